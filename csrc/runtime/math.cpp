// The numeric builtins, and the math module. Both sides call the same C library.
#include <charconv>
#include <cstring>
#include <numeric>

#include "array/array.h"
#include "classes.h"
#include "containers.h"
#include "natives.h"
#include "numbers.h"

namespace sf {
namespace {

Value number_from(Value value) {
  Value number = plain_number(value);
  if (!number && value == None) raise(kTypeError);
  if (!number) decline("this value as a number");
  return number;
}

template <double (*to_whole)(double)>
Value rounded(Value value) {
  Value number = number_from(value);
  return number.is(Kind::Float) ? int_from_double(to_whole(number.as<Float>()->number)) : number;
}

// Any spelling but the plainest is CPython's to accept or refuse.
double parse_float(Value text) {
  std::string_view digits = ascii_of(text);
  double number;
  auto [end, error] = std::from_chars(digits.begin(), digits.end(), number);
  if (error != std::errc() || end != digits.end()) decline("this string as a float");
  return number;
}

Value parse_int(Value text, int64_t base) {
  std::string_view whole = ascii_of(text);
  if (int32_t number; !whole.empty() && std::from_chars(whole.begin(), whole.end(), number, base) ==
                                            std::from_chars_result{whole.end(), {}}) {
    if (whole.size() < 2 || whole[0] != '0') return small_int(number);
  }
  std::string_view digits = ascii_of(call_method(literal("strip"), Value(), make_str(ascii_of(text))));
  bool is_negative = digits.starts_with('-');
  digits.remove_prefix(is_negative || digits.starts_with('+'));
  bool may_have_prefix = base != 10 && digits.size() > 1 && digits[0] == '0' &&
                         std::strchr("xXoObB", digits[1]) && digits[1] > '9';
  if (may_have_prefix && base == 16 && (digits[1] | 32) == 'b') may_have_prefix = false;
  if (may_have_prefix || digits.size() > 4000 || digits.find('_') != digits.npos)
    decline("this string as an int");
  if (digits.empty()) raise(kValueError);
  Value number = small_int(0);
  for (char c : digits) {
    int digit = std::isdigit(c) ? c - '0' : std::isalpha(c) ? std::tolower(c) - 'a' + 10 : base;
    if (digit >= base) raise(kValueError);
    number = binary<Op::Add, Value>(binary<Op::Mul, Value>(number, small_int(base)), small_int(digit));
  }
  return is_negative ? negate<Value>(number) : number;
}

Value to_integer(Value value, Value base) {
  if (!base) return value ? to_int_slowly(value) : small_int(0);
  if (!value || !base.is_int() || base.integer() < 2 || base.integer() > 36) decline("this base");
  return parse_int(value, base.integer());
}

Value to_float(Value value) {
  return make_float(!value ? 0 : value.is_str() ? parse_float(value) : to_double(number_from(value)));
}

Value round_to(Value value, Value digits) {
  if (!is_given(digits)) return round_slowly(value);
  int64_t places = to_index(digits);
  if (class_id_of(value) == kFloat64 && places >= 0 && places <= 15) {
    double scale = std::pow(10.0, places), scaled = std::nearbyint(to_double(value) * scale);
    if (std::isfinite(scaled)) return make_float(scaled / scale, kFloat64);
  }
  if (value.is_int() && places < 0 && places > -16) {
    Value unit = arithmetic(Op::Pow, small_int(10), small_int(-places));
    if (std::abs(value.integer()) < int64_t{1} << 50)
      return binary<Op::Mul, Value>(round_quotient(value, unit), unit);
  }
  if (is_numpy(value) || places < 0 || places > 100) decline("rounding to these digits");
  if (!value.is(Kind::Float)) return number_from(value);
  char text[512];
  double number = value.as<Float>()->number;
  std::from_chars(text, std::to_chars(text, text + sizeof text, number, std::chars_format::fixed, places).ptr,
                  number);
  return make_float(number);
}

// CPython sums a run of floats with Neumaier's compensation.
Value sum(Value iterable, Value start) {
  Value total = or_else(start, small_int(0));
  if (total.is_str()) raise(kTypeError);
  if (iterable.is(Kind::ByteList) && total.is_int()) {
    List* list = iterable.as<List>();
    return binary<Op::Add, Value>(
        total, small_int(std::accumulate(list->bytes, list->bytes + list->size, int64_t{0})));
  }
  Cursor cursor = iterate(iterable);
  Value item;
  while (total.is_int() && (item = advance(cursor))) total = binary<Op::Add, Value>(total, item);
  if (class_id_of(total) == kFloat) {
    double running = total.as<Float>()->number, lost = 0;
    while ((item = advance(cursor)) && class_id_of(item) >= kBool && class_id_of(item) <= kFloat) {
      double term = to_double(item), next = running + term;
      if (item.is(Kind::Float))
        lost += std::fabs(running) >= std::fabs(term) ? running - next + term : term - next + running;
      running = next;
    }
    total = make_float(lost != 0 && std::isfinite(lost) ? running + lost : running);
    if (!item) return total;
    total = arithmetic(Op::Add, total, item);
  } else if (total.is_int()) {
    return total;
  }
  while ((item = advance(cursor))) total = binary<Op::Add, Value>(total, item);
  return total;
}

Value power(Value base, Value exponent, Value modulus) {
  if (!is_given(modulus)) return arithmetic(Op::Pow, base, exponent);
  if (!is_integer(base) || !exponent.is_int() || exponent.integer() < 0 || !is_integer(modulus) ||
      !truth(modulus)) {
    decline("this modular power");
  }
  auto reduced = [modulus](Value a, Value b) {
    return binary<Op::Mod, Value>(binary<Op::Mul, Value>(a, b), modulus);
  };
  Value result = reduced(small_int(1), small_int(1));
  for (int64_t bits = exponent.integer(); bits; bits >>= 1, base = reduced(base, base)) {
    if (bits & 1) result = reduced(result, base);
  }
  return result;
}

// A result that is not finite may stand for one of CPython's errors.
Value finite(double result) {
  if (!std::isfinite(result)) decline("a math function outside its domain");
  return make_float(result);
}

template <double (*function)(double)>
Value real(Value x) {
  return finite(function(to_double(x)));
}

template <double (*function)(double, double)>
Value real_of_two(Value x, Value y) {
  return finite(function(to_double(x), to_double(y)));
}

// Both CPython's hypot() and a square root of an exact sum round correctly.
Value hypot(Value coordinates) {
  double squares = 0;
  for (Value coordinate : items_of(coordinates)) {
    double x = to_double(coordinate);
    if (!is_whole(x * 256) || std::fabs(x) > 0x1p14) decline("hypot() of these floats");
    squares += x * x;
  }
  return make_float(std::sqrt(squares));
}

Value gcd(Value numbers) {
  int64_t divisor = 0;
  for (Value number : items_of(numbers)) divisor = std::gcd(divisor, to_index(number));
  return make_int(divisor);
}

Value isqrt(Value number) {
  if (to_index(number) < 0) raise(kValueError);
  if (to_index(number) > int64_t{1} << 50) decline("isqrt() of an int this large");
  return small_int(static_cast<int64_t>(std::sqrt(to_double(number))));
}

Value logarithm(Value x, Value base) {
  return base ? arithmetic(Op::Div, real<std::log>(x), real<std::log>(base)) : real<std::log>(x);
}

const Natives kNatives = {
    {"builtins.bool", "value? /", [](Value value) { return boolean(value && truth(value)); }},
    {"builtins.int", "value? / base?", to_integer},
    {"builtins.float", "value? /", to_float},
    {"builtins.abs", "value /", [](Value value) { return absolute<Value>(value); }},
    {"builtins.round", "number ndigits?", round_to},
    {"builtins.sum", "iterable / start?", sum},
    {"builtins.pow", "base exp mod?", power},
    {"builtins.divmod", "a b /",
     [](Value a, Value b) {
       if (is_model_object(a) || is_model_object(b)) decline("divmod() of instances");
       return pair_of(binary<Op::FloorDiv, Value>(a, b), binary<Op::Mod, Value>(a, b));
     }},
    {"builtins.int.bit_length", "self /",
     [](Value self) { return Value(small_int(bit_length(number_from(self)))); }},
    {"builtins.int.bit_count", "self /",
     [](Value self) { return Value(small_int(bit_count(number_from(self)))); }},
    {"builtins.float.is_integer", "self /", [](Value self) { return boolean(is_whole(to_double(self))); }},
    {"math.floor", "x /", rounded<std::floor>},
    {"math.ceil", "x /", rounded<std::ceil>},
    {"math.trunc", "x /",
     [](Value x) { return is_numpy(x) ? decline("trunc() of a numpy value"), x : rounded<std::trunc>(x); }},
    {"math.sqrt", "x /", real<std::sqrt>},
    {"math.exp", "x /", real<std::exp>},
    {"math.log", "x base? /", logarithm},
    {"math.log2", "x /", real<std::log2>},
    {"math.log10", "x /", real<std::log10>},
    {"math.sin", "x /", real<std::sin>},
    {"math.cos", "x /", real<std::cos>},
    {"math.tan", "x /", real<std::tan>},
    {"math.asin", "x /", real<std::asin>},
    {"math.acos", "x /", real<std::acos>},
    {"math.atan", "x /", real<std::atan>},
    {"math.tanh", "x /", real<std::tanh>},
    {"math.fabs", "x /", real<std::fabs>},
    {"math.atan2", "y x /", real_of_two<std::atan2>},
    {"math.pow", "x y /", real_of_two<std::pow>},
    {"math.fmod", "x y /", real_of_two<std::fmod>},
    {"math.copysign", "x y /", real_of_two<std::copysign>},
    {"math.degrees", "x /", [](Value x) { return make_float(to_double(x) * (180 / M_PI)); }},
    {"math.radians", "x /", [](Value x) { return make_float(to_double(x) * (M_PI / 180)); }},
    {"math.isinf", "x /", [](Value x) { return boolean(std::isinf(to_double(x))); }},
    {"math.isfinite", "x /", [](Value x) { return boolean(std::isfinite(to_double(x))); }},
    {"math.isnan", "x /", [](Value x) { return boolean(std::isnan(to_double(x))); }},
    {"math.hypot", "*coordinates", hypot},
    {"math.gcd", "*integers", gcd},
    {"math.isqrt", "n /", isqrt},
};

}  // namespace

Value round_slowly(Value number) {
  if (class_id_of(number) == kNumpyBool) decline("round() of a numpy bool");
  return rounded<std::nearbyint>(number);
}

Value round_quotient(Value a, Value b) {
  if (!a.is_int() || !b.is_int() || b == small_int(0)) return round_slowly(arithmetic(Op::Div, a, b));
  return int_from_double(std::nearbyint(to_double(a) / to_double(b)));
}

Value to_int_slowly(Value value) {
  return value.is_str() ? parse_int(value, 10) : rounded<std::trunc>(value);
}

}  // namespace sf
