// Operators, for every type that has them.
#include <algorithm>

#include "array/array.h"
#include "classes.h"
#include "containers.h"
#include "numbers.h"

namespace sf {
namespace {

struct MethodNames {
  std::string_view plain, reflected, in_place;
};

#define SF_METHODS(name) {"__" name "__", "__r" name "__", "__i" name "__"}
constexpr MethodNames kMethods[] = {
    SF_METHODS("add"),      SF_METHODS("sub"), SF_METHODS("mul"),    SF_METHODS("truediv"),
    SF_METHODS("floordiv"), SF_METHODS("mod"), SF_METHODS("pow"),    SF_METHODS("and"),
    SF_METHODS("or"),       SF_METHODS("xor"), SF_METHODS("lshift"), SF_METHODS("rshift"),
    SF_METHODS("matmul"),
};

constexpr int64_t kExactInDouble = int64_t{1} << 53;

Value by_method(std::string_view name, Value self, Value other) {
  Value method = special_method(self, name);
  return method ? call(method, self, other) : NotImplemented;
}

bool is_set_operator(Op op) { return op == Op::Sub || op == Op::And || op == Op::Or || op == Op::Xor; }
bool is_set_view(Value value) { return value.is(Kind::View) && value.object()->size != kViewOfValues; }
bool is_repeatable(Kind kind) { return is_list(kind) || is_tuple(kind) || kind == Kind::Str; }

Value repeat(Value sequence, int64_t times) {
  Kind kind = kind_of(sequence);
  if (is_list(kind)) return repeat_list(sequence.as<List>(), times);
  if (is_tuple(kind)) return to_tuple(repeat_list(to_list(sequence).as<List>(), times));
  return concatenate(items_of(repeat_item(sequence, small_int(times))));
}

Value on_containers(Op op, Value a, Value b) {
  Kind left = kind_of(a), right = kind_of(b);
  if (op == Op::Add) {
    if (left == Kind::Str && right == Kind::Str) return join_fields(a, b);
    if (is_tuple(left) && is_tuple(right)) {
      Items first = items_of(a), second = items_of(b);
      Tuple* joined = new_tuple(checked_size(first.size + second.size));
      std::ranges::copy(second, std::ranges::copy(first, joined->items()).out);
      return joined->size == 2 ? make_tuple(tuple_items(joined)) : joined;
    }
  }
  if (is_set_operator(op) && (is_set_view(a) || is_set_view(b))) return view_operator(op, a, b);
  if (op == Op::Mul && is_repeatable(left)) return repeat(a, to_index(b));
  if (op == Op::Mul && is_repeatable(right)) return repeat(b, to_index(a));
  if (op == Op::Mod && left == Kind::Str) return percent_format(a, b);
  if (left == Kind::Dict && right == Kind::Dict) return dict_operator(op, a.as<Dict>(), b.as<Dict>(), false);
  if ((a == None && !b.is_object()) || (b == None && !a.is_object())) raise(kTypeError);
  decline("this operator on these types");
}

Value float_power(double base, double exponent) {
  if (base == 0 && exponent < 0 && std::isfinite(exponent)) raise(kZeroDivisionError);
  // The square of a number of 24 bits is exact, so pow() could not give another.
  double result = exponent == 2 && base == static_cast<float>(base) ? base * base : std::pow(base, exponent);
  if (std::isinf(result) && std::isfinite(base) && std::isfinite(exponent)) decline("a float this large");
  return make_float(result);
}

}  // namespace

Value plain_number(Value value) {
  switch (kind_of(value)) {
    case Kind::Int:
    case Kind::BigInt:
    case Kind::Float: return value;
    case Kind::Bool:
    case Kind::NumpyInt: return small_int(payload_of(value));
    default: return is_integer(underlying(value)) ? underlying(value) : Value();
  }
}

double to_double(Value value) {
  if (value.is(Kind::Float)) return value.as<Float>()->number;
  if (!value.is_int()) value = plain_number(value);
  if (!value.is_int() || std::abs(value.integer()) > kExactInDouble) decline("this value as a float");
  return static_cast<double>(value.integer());
}

int compare_numbers(Value a, Value b) {
  bool is_left_float = a.is(Kind::Float), is_right_float = b.is(Kind::Float);
  if (!is_left_float && !is_right_float) return compare_integers(a, b);
  if (!is_right_float) return -compare_numbers(b, a);
  double right = b.as<Float>()->number;
  if (is_left_float || (a.is_int() && std::abs(a.integer()) <= kExactInDouble)) {
    double left = to_double(a);
    return (left > right) - (left < right);
  }
  // Floats that come near an int this large are whole.
  return std::isinf(right) ? (right > 0 ? -1 : 1) : compare_integers(a, int_from_double(std::trunc(right)));
}

std::pair<double, double> float_divmod(double a, double b) {
  double remainder = std::fmod(a, b), quotient = (a - remainder) / b;
  if (remainder == 0) {
    remainder = std::copysign(0.0, b);
  } else if ((b < 0) != (remainder < 0)) {
    remainder += b;
    quotient -= 1;
  }
  if (quotient == 0) return {std::copysign(0.0, a / b), remainder};
  double floored = std::floor(quotient);
  return {quotient - floored > 0.5 ? floored + 1 : floored, remainder};
}

Value float_arithmetic(Op op, double a, double b) {
  if (b == 0 && op >= Op::Div && op <= Op::Mod) raise(kZeroDivisionError);
  switch (op) {
    case Op::Add: return make_float(a + b);
    case Op::Sub: return make_float(a - b);
    case Op::Mul: return make_float(a * b);
    case Op::Div: return make_float(a / b);
    case Op::FloorDiv: return make_float(float_divmod(a, b).first);
    case Op::Mod: return make_float(float_divmod(a, b).second);
    case Op::Pow: return float_power(a, b);
    default: raise(kTypeError);
  }
}

__attribute__((noinline)) static Value on_any(Op op, Value a, Value b) {
  if (is_set_operator(op) && is_set(kind_of(a)) && is_set(kind_of(b)))
    return set_operator(op, a.as<Set>(), b);
  if (op == Op::Add && is_list(kind_of(a)) && is_list(kind_of(b)))
    return concatenate_lists(a.as<List>(), b.as<List>());
  uint16_t left_class = class_id_of(a), right_class = class_id_of(b);
  auto is_builtin_number = [](uint16_t cls) { return cls >= kBool && cls <= kFloat; };
  if (!is_builtin_number(left_class) || !is_builtin_number(right_class)) {
    if (is_numpy(a) || is_numpy(b)) return array_arithmetic(op, a, b);
    if (is_model_object(a) || is_model_object(b)) {
      const MethodNames& names = kMethods[static_cast<int>(op)];
      if (special_method(b, names.reflected) && left_class != right_class && is_instance(b, class_of(a))) {
        decline("an operator between a class and its subclass");
      }
      Value result = by_method(names.plain, a, b);
      if (result == NotImplemented && left_class != right_class) result = by_method(names.reflected, b, a);
      if (result != NotImplemented) return result;
      if (underlying(a) != a || underlying(b) != b) return arithmetic(op, underlying(a), underlying(b));
    }
    return on_containers(op, a, b);
  }
  if (left_class == kFloat || right_class == kFloat || op == Op::Div)
    return float_arithmetic(op, to_double(a), to_double(b));
  Value left = plain_number(a), right = plain_number(b);
  int64_t result;
  if (left.is_int() && right.is_int() && op == Op::Add && try_on_ints<Op::Add>(left.bits, right.bits, result))
    return Value(result);
  Value number = big_arithmetic(op, left, right);
  return left_class == kBool && right_class == kBool && op >= Op::And && op <= Op::Xor
             ? boolean(truth(number))
             : number;
}

Value arithmetic(Op op, Value a, Value b) {
  double left, right;
  bool is_real = (!are_ints(a, b) || op == Op::Div) && read_real(a, left) && read_real(b, right);
  return is_real ? float_arithmetic(op, left, right) : on_any(op, a, b);
}

Value arithmetic_in_place(Op op, Value a, Value b) {
  if (a.is_int() || a.is(Kind::Float)) return arithmetic(op, a, b);
  Kind left = kind_of(a), right = kind_of(b);
  if (left == Kind::Array) return array_arithmetic_in_place(op, a.as<Array>(), b);
  if (is_list(left) && op == Op::Add && !is_numpy(b)) return extend(a, b), a;
  if (is_list(left) && op == Op::Mul && !is_numpy(b))
    return set_slice(a, None, None, arithmetic(op, a, b)), a;
  if (left == Kind::Set && is_set(right) && is_set_operator(op))
    return set_operator_in_place(op, a.as<Set>(), b), a;
  if (left == Kind::Dict && right == Kind::Dict) return dict_operator(op, a.as<Dict>(), b.as<Dict>(), true);
  if (class_id_of(a) == kDict && op == Op::Or && !is_numpy(b)) return update_dict(a.as<Dict>(), b), a;
  if (is_list(left) || left == Kind::Dict || left == Kind::Deque) decline("this operator on these types");
  Value result = by_method(kMethods[static_cast<int>(op)].in_place, a, b);
  return result != NotImplemented ? result : arithmetic(op, a, b);
}

Value unary(Unary op, Value operand) {
  constexpr std::string_view kNames[] = {"__neg__", "__pos__", "__invert__", "__abs__"};
  if (is_numpy(operand)) return array_unary(op, operand);
  if (Value method = special_method(operand, kNames[static_cast<int>(op)])) return call(method, operand);
  Value number = plain_number(operand);
  if (!number) decline("this operator on this type");
  if (number.is(Kind::Float)) {
    double real = number.as<Float>()->number;
    if (op == Unary::Invert) raise(kTypeError);
    return make_float(op == Unary::Neg ? -real : op == Unary::Abs ? std::fabs(real) : real);
  }
  if (op == Unary::Pos || (op == Unary::Abs && compare_integers(number, small_int(0)) >= 0)) return number;
  return binary<Op::Sub, Value>(small_int(op == Unary::Invert ? -1 : 0), number);
}

}  // namespace sf
