// Ints beyond 63 bits, which in world models are mostly bit masks and hashes.
#include <algorithm>
#include <bit>
#include <charconv>

#include "numbers.h"

namespace sf {
namespace {

using Wide = unsigned __int128;

// Any int, as an endless run of limbs.
struct Limbs {
  explicit Limbs(Value number) {
    small = number.integer();
    if (!number.is_int()) big = number.as<BigInt>();
    size = big ? big->size : 1;
    sign = static_cast<int64_t>(big ? big->limbs()[size - 1] : small) >> 63;
  }
  uint64_t operator[](int64_t i) const {
    return i < 0 ? 0 : i >= size ? sign : big ? big->limbs()[i] : small;
  }

  BigInt* big = nullptr;
  uint64_t small;
  int64_t size;
  uint64_t sign;
};

template <class Limb>
Value build(int64_t count, Limb limb) {
  spend(count);
  BigInt* number = make<BigInt>(Kind::BigInt, kInt, checked_size(count), count * sizeof(uint64_t));
  uint64_t* limbs = number->limbs();
  for (int64_t i = 0; i < count; ++i) limbs[i] = limb(i);
  while (count > 1 && limbs[count - 1] == static_cast<uint64_t>(static_cast<int64_t>(limbs[count - 2]) >> 63))
    --count;
  number->size = count;
  int64_t low = limbs[0];
  return count == 1 && low >= kMinInt && low <= kMaxInt ? small_int(low) : Value(number);
}

Value add(Limbs a, Limbs b, bool subtract) {
  Wide carry = subtract;
  return build(std::max(a.size, b.size) + 1, [&](int64_t i) {
    Wide sum = carry + a[i] + (subtract ? ~b[i] : b[i]);
    carry = sum >> 64;
    return static_cast<uint64_t>(sum);
  });
}

bool is_negative(Value number) { return Limbs(number).sign; }
Value negated(Value number) { return add(Limbs(small_int(0)), Limbs(number), true); }
Value magnitude(Value number) { return is_negative(number) ? negated(number) : number; }

Value multiply(Limbs a, Limbs b) {
  int64_t count = a.size + b.size;
  spend(count * count / 2);
  uint64_t* product = allocate_array<uint64_t>(count);
  std::fill_n(product, count, 0);
  for (int64_t i = 0; i < count; ++i) {
    Wide carry = 0;
    for (int64_t j = 0; i + j < count; ++j) {
      carry += static_cast<Wide>(a[i]) * b[j] + product[i + j];
      product[i + j] = static_cast<uint64_t>(carry);
      carry >>= 64;
    }
  }
  return int_from_limbs(product, count);
}

// Left for a positive distance, right for a negative one.
Value shift(Limbs a, int64_t distance) {
  int64_t whole = distance >> 6, bits = distance & 63;
  return build(std::max<int64_t>(a.size + whole + 1, 1), [&](int64_t i) {
    return a[i - whole] << bits | (bits ? a[i - whole - 1] >> (64 - bits) : 0);
  });
}

struct Division {
  Value quotient, remainder;
};

Division divide_magnitudes(Value a, Value b) {
  Limbs n(a), d(b);
  uint64_t* quotient = allocate_array<uint64_t>(n.size + 1);
  std::fill_n(quotient, n.size + 1, 0);
  if (bit_length(b) <= 64) {
    Wide remainder = 0;
    for (int64_t i = n.size - 1; i >= 0; --i) {
      remainder = remainder << 64 | n[i];
      quotient[i] = static_cast<uint64_t>(remainder / d[0]);
      remainder %= d[0];
    }
    return {int_from_limbs(quotient, n.size + 1), make_int(remainder)};
  }
  for (int64_t bit = bit_length(a) - bit_length(b); bit >= 0; --bit) {
    Value part = shift(d, bit);
    if (compare_integers(a, part) < 0) continue;
    a = add(Limbs(a), Limbs(part), true);
    quotient[bit / 64] |= uint64_t{1} << bit % 64;
  }
  return {int_from_limbs(quotient, n.size + 1), a};
}

Division floor_divide(Value a, Value b) {
  if (b == small_int(0)) raise(kZeroDivisionError);
  auto [quotient, remainder] = divide_magnitudes(magnitude(a), magnitude(b));
  if (is_negative(a)) remainder = negated(remainder);
  if (is_negative(a) == is_negative(b)) return {quotient, remainder};
  if (remainder == small_int(0)) return {negated(quotient), remainder};
  return {add(Limbs(small_int(-1)), Limbs(quotient), true), add(Limbs(remainder), Limbs(b), false)};
}

Value power(Value base, int64_t exponent) {
  Value result = small_int(1);
  for (; exponent; exponent >>= 1) {
    if (exponent & 1) result = binary<Op::Mul, Value>(result, base);
    if (exponent > 1) base = binary<Op::Mul, Value>(base, base);
  }
  return result;
}

}  // namespace

Value int_from_limbs(const uint64_t* limbs, size_t count) {
  return build(count, [limbs](int64_t i) { return limbs[i]; });
}

Value make_int(__int128 number) {
  if (number >= kMinInt && number <= kMaxInt) return small_int(static_cast<int64_t>(number));
  return build(2, [number](int64_t i) { return static_cast<uint64_t>(number >> 64 * i); });
}

Value int_from_double(double whole) {
  if (!std::isfinite(whole)) decline("infinity as an int");
  if (std::fabs(whole) < 0x1p61) return small_int(static_cast<int64_t>(whole));
  int exponent;
  double fraction = std::frexp(whole, &exponent);
  return shift(Limbs(small_int(static_cast<int64_t>(std::ldexp(fraction, 53)))), exponent - 53);
}

Value big_arithmetic(Op op, Value a, Value b) {
  Limbs left(a), right(b);
  int64_t widest = std::max(left.size, right.size);
  switch (op) {
    case Op::Add:
    case Op::Sub: return add(left, right, op == Op::Sub);
    case Op::Mul: return multiply(left, right);
    case Op::FloorDiv: return floor_divide(a, b).quotient;
    case Op::Mod: return floor_divide(a, b).remainder;
    case Op::And: return build(widest, [&](int64_t i) { return left[i] & right[i]; });
    case Op::Or: return build(widest, [&](int64_t i) { return left[i] | right[i]; });
    case Op::Xor: return build(widest, [&](int64_t i) { return left[i] ^ right[i]; });
    case Op::LShift:
    case Op::RShift:
      if (right.sign) raise(kValueError);
      if (!b.is_int()) decline("a shift this long");
      return shift(left, op == Op::LShift ? b.integer() : -b.integer());
    case Op::Pow:
      if (b.is_int() && !right.sign) return power(a, b.integer());
      [[fallthrough]];
    default: return float_arithmetic(op, to_double(a), to_double(b));
  }
}

int compare_integers(Value a, Value b) {
  Limbs left(a), right(b);
  if (left.sign != right.sign) return left.sign ? -1 : 1;
  for (int64_t i = std::max(left.size, right.size) - 1; i >= 0; --i) {
    if (left[i] != right[i]) return left[i] < right[i] ? -1 : 1;
  }
  return 0;
}

int64_t hash_integer(Value number) {
  int64_t hash = divide_magnitudes(magnitude(number), small_int((int64_t{1} << 61) - 1)).remainder.integer();
  return !is_negative(number) ? hash : hash == 1 ? -2 : -hash;
}

int64_t bit_length(Value number) {
  Limbs limbs(magnitude(number));
  int64_t top = limbs.size - 1;
  if (top && !limbs[top]) --top;
  return top * 64 + std::bit_width(limbs[top]);
}

int64_t bit_count(Value number) {
  Limbs limbs(magnitude(number));
  int64_t count = 0;
  for (int64_t i = 0; i < limbs.size; ++i) count += std::popcount(limbs[i]);
  return count;
}

std::string integer_digits(Value number, int base) {
  if (char text[72]; number.is_int())
    return {text, std::to_chars(text, std::end(text), number.integer(), base).ptr};
  // CPython refuses to print decimals of much more than this.
  if (base == 10 && bit_length(number) > 14000) decline("printing an int this long");
  std::string digits;
  Value rest = magnitude(number);
  do {
    Division step = divide_magnitudes(rest, small_int(base));
    digits += "0123456789abcdef"[step.remainder.integer()];
    rest = step.quotient;
  } while (rest != small_int(0));
  if (is_negative(number)) digits += '-';
  return {digits.rbegin(), digits.rend()};
}

}  // namespace sf
