// Floats, and ints beyond 63 bits.
#pragma once

#include <cmath>
#include <string>
#include <utility>

#include "number.h"

namespace sf {

// Two's complement, low limb first, as short as can be, and never in the range of a small int.
struct BigInt : Object {
  uint64_t* limbs() { return reinterpret_cast<uint64_t*>(this + 1); }
};

// NaN equals itself in containers by identity alone, which the kernel does not track.
inline Value make_float(double number, uint16_t cls = kFloat) {
  if (SF_UNLIKELY(std::isnan(number))) decline("NaN");
  Float* boxed = make<Float>(Kind::Float, cls);
  boxed->number = number;
  return boxed;
}

inline bool is_whole(double number) { return std::isfinite(number) && number == std::trunc(number); }
inline bool is_integer(Value value) { return value.is_int() || value.is(Kind::BigInt); }

// The int or float that `value` is, be it a bool, a numpy scalar or an IntEnum; absent for any other.
Value plain_number(Value value);
// Declines for what is not a number, or is an int that would need rounding.
double to_double(Value value);
// Negative, zero or positive. Both are plain numbers.
int compare_numbers(Value a, Value b);
std::pair<double, double> float_divmod(double a, double b);
Value float_arithmetic(Op op, double a, double b);

Value make_int(__int128 number);
Value int_from_double(double whole);
Value int_from_limbs(const uint64_t* limbs, size_t count);
// These take ints of any size.
Value big_arithmetic(Op op, Value a, Value b);
int compare_integers(Value a, Value b);
int64_t hash_integer(Value number);
int64_t bit_length(Value number);
int64_t bit_count(Value number);
std::string integer_digits(Value number, int base);

// False unless it is Python's own float, or an int that is far too small to be rounded.
SF_INLINE bool read_real(Value value, double& real) {
  if (value.is_int()) return real = value.integer(), value.integer() == static_cast<int32_t>(value.integer());
  return value.is(Kind::Float) && (real = value.as<Float>()->number, value.object()->cls == kFloat);
}

}  // namespace sf
