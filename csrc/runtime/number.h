// Arithmetic. Small ints are done inline; all else goes through arithmetic().
#pragma once

#include "context.h"

namespace sf {

struct Float : Object {
  double number;
};

enum class Op : uint8_t { Add, Sub, Mul, Div, FloorDiv, Mod, Pow, And, Or, Xor, LShift, RShift, MatMul };
enum class Unary : uint8_t { Neg, Pos, Invert, Abs };

SF_API Value arithmetic(Op op, Value a, Value b);
SF_API Value arithmetic_in_place(Op op, Value a, Value b);
SF_API Value unary(Unary op, Value operand);
SF_API Value round_slowly(Value number);
SF_API Value to_int_slowly(Value value);
// round(a / b), without the float in between.
SF_API Value round_quotient(Value a, Value b);

constexpr const char* kTooLarge = "an int beyond 63 bits here";

template <class Result>
SF_INLINE Result expect(Value value) {
  if (Result().is_int() && SF_UNLIKELY(!value.is_int())) decline(kTooLarge);
  return Result(value.bits);
}

// Works on tagged words. False if the result is not a small int, or is an error.
template <Op op>
SF_INLINE bool try_on_ints(int64_t a, int64_t b, int64_t& result) {
  if constexpr (op == Op::Add) {
    return SF_LIKELY(!__builtin_add_overflow(a, b - 1, &result));
  } else if constexpr (op == Op::Sub) {
    return SF_LIKELY(!__builtin_sub_overflow(a, b - 1, &result));
  } else if constexpr (op == Op::Mul) {
    if (SF_UNLIKELY(__builtin_mul_overflow(a >> 1, b - 1, &result))) return false;
    return result |= 1, true;
  } else if constexpr (op == Op::FloorDiv || op == Op::Mod) {
    int64_t n = a >> 1, d = b >> 1;
    if (SF_UNLIKELY(d <= 0)) return false;
    int64_t quotient = n / d, remainder = n % d, borrow = remainder >> 63;
    result = small_int(op == Op::Mod ? remainder + (d & borrow) : quotient + borrow).bits;
    return true;
  } else if constexpr (op == Op::And || op == Op::Or || op == Op::Xor) {
    result = op == Op::And ? a & b : op == Op::Or ? a | b : (a ^ b) | 1;
    return true;
  } else if constexpr (op == Op::LShift || op == Op::RShift) {
    if (static_cast<uint64_t>(b >> 1) > 62) return false;
    result =
        (op == Op::LShift ? static_cast<int64_t>(static_cast<uint64_t>(a - 1) << (b >> 1)) : a >> (b >> 1)) |
        1;
    return op == Op::RShift || (result - 1) >> (b >> 1) == a - 1;
  } else {
    return false;
  }
}

template <Op op, class Result, bool in_place = false, class A, class B>
SF_INLINE Result binary(A a, B b) {
  int64_t result;
  if (SF_LIKELY(are_ints(a, b)) && try_on_ints<op>(a.bits, b.bits, result)) return Int(result);
  if (Result().is_int() && op <= Op::Mul) decline(kTooLarge);
  return expect<Result>(in_place ? arithmetic_in_place(op, a, b) : arithmetic(op, a, b));
}

template <class Result, class A>
SF_INLINE Result negate(A a) {
  if (SF_LIKELY(a.is_int() && a.integer() != kMinInt)) return Result(2 - a.bits);
  return expect<Result>(unary(Unary::Neg, a));
}

template <class Result, class A>
SF_INLINE Result absolute(A a) {
  if (SF_LIKELY(a.is_int() && a.integer() != kMinInt)) return Result(a.integer() < 0 ? 2 - a.bits : a.bits);
  return expect<Result>(unary(Unary::Abs, a));
}

template <class Result, class A>
SF_INLINE Result to_int(A a) {
  if (SF_LIKELY(a.is_int())) return Result(a.bits);
  return expect<Result>(is_bool(a) ? small_int(payload_of(a)) : to_int_slowly(a));
}

}  // namespace sf
