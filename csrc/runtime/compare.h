// Truth, equality, order and identity.
#pragma once

#include "context.h"

namespace sf {

enum class Cmp : uint8_t { Eq, Ne, Lt, Le, Gt, Ge };

SF_API bool truth_slowly(Value value);
// The result is a value, as arrays and instances may return anything.
SF_API Value compare_slowly(Cmp op, Value a, Value b);
SF_API bool holds_slowly(Cmp op, Value a, Value b);
SF_API bool identical(Value a, Value b);

template <class A>
SF_INLINE bool truth(A a) {
  if (a.bits == True.bits) return true;
  if (a.bits == False.bits) return false;
  if (a.is_int()) return a.bits != small_int(0).bits;
  return a.bits != None.bits && (a.is_pair() || truth_slowly(a));
}

template <class T>
SF_INLINE bool apply(Cmp op, T a, T b) {
  switch (op) {
    case Cmp::Eq: return a == b;
    case Cmp::Ne: return a != b;
    case Cmp::Lt: return a < b;
    case Cmp::Le: return a <= b;
    case Cmp::Gt: return a > b;
    default: return a >= b;
  }
}

template <Cmp op, class A, class B>
SF_INLINE bool bits_decide(A a, B b) {
  return op <= Cmp::Ne ? SF_LIKELY(a.is_plain()) && SF_LIKELY(b.is_plain()) : SF_LIKELY(are_ints(a, b));
}

// A comparison whose truth is all that is wanted.
template <Cmp op, class A, class B>
SF_INLINE bool holds(A a, B b) {
  if (SF_LIKELY((bits_decide<op>(a, b)))) return apply<int64_t>(op, a.bits, b.bits);
  if (op <= Cmp::Ne && is_bool(a) && is_bool(b)) return apply<int64_t>(op, a.bits, b.bits);
  return holds_slowly(op, a, b);
}

template <Cmp op, class A, class B>
SF_INLINE Value compare(A a, B b) {
  if (SF_LIKELY((bits_decide<op>(a, b)))) return boolean(apply<int64_t>(op, a.bits, b.bits));
  return compare_slowly(op, a, b);
}

// For a comparison that is both kept and tested, as in a chain.
template <Cmp op, class A, class B>
SF_INLINE bool compare_into(Value& result, A a, B b) {
  if (!bits_decide<op>(a, b)) return truth(result = compare_slowly(op, a, b));
  return apply<int64_t>(op, a.bits, b.bits) ? (result = True, true) : (result = False, false);
}

// Equality as containers use it, where an object always equals itself.
template <class A, class B>
SF_INLINE bool equal(A a, B b) {
  if (a.bits == b.bits) return true;
  return SF_UNLIKELY(!a.is_plain() || !b.is_plain()) && holds_slowly(Cmp::Eq, a, b);
}

template <class Result, class A, class B>
SF_INLINE Result smaller(A a, B b) {
  return Result(holds<Cmp::Lt>(b, a) ? b.bits : a.bits);
}

template <class Result, class A, class B>
SF_INLINE Result larger(A a, B b) {
  return Result(holds<Cmp::Gt>(b, a) ? b.bits : a.bits);
}

}  // namespace sf
