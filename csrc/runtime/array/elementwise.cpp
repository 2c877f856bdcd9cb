// Operators and other functions that work element by element, under numpy 2's rules for promotion.
#include <functional>
#include <span>

#include "array.h"
#include "runtime/classes.h"
#include "runtime/containers.h"
#include "runtime/natives.h"
#include "runtime/numbers.h"

namespace sf {
namespace {

bool is_python_number(Value value) { return value.is_int() || class_id_of(value) == kFloat; }

// A Python int takes the other side's dtype.
Dtype common_dtype(Value a, Dtype left, Value b, Dtype right) {
  if (is_python_number(a) == is_python_number(b)) return promote(left, right);
  auto [weak, strong] = is_python_number(a) ? std::pair(a, right) : std::pair(b, left);
  if (!weak.is_int()) return kFloat64;
  if (strong == kNumpyBool) return kInt64;
  if (strong != kFloat64 && wrap(weak.integer(), strong) != weak.integer())
    decline("an int that does not fit the dtype");
  return strong;
}

int64_t int_result(Op op, int64_t a, int64_t b, Dtype dtype) {
  uint64_t left = a, right = b, bits = item_size(dtype) * 8;
  switch (op) {
    case Op::Add: return left + right;
    case Op::Sub: return left - right;
    case Op::Mul: return left * right;
    case Op::And: return a & b;
    case Op::Or: return a | b;
    case Op::Xor: return a ^ b;
    case Op::LShift: return right < bits ? left << right : 0;
    case Op::RShift: return a >> std::min<uint64_t>(right, 63);
    case Op::FloorDiv: return b == 0 ? 0 : b == -1 ? 0 - left : a / b - (a % b != 0 && (a < 0) != (b < 0));
    case Op::Mod: return b == 0 || b == -1 ? 0 : a % b + (a % b != 0 && (a < 0) != (b < 0) ? b : 0);
    case Op::Pow: {
      if (b < 0) raise(kValueError);
      uint64_t result = 1;
      for (; right; right >>= 1, left *= left) result *= right & 1 ? left : 1;
      return result;
    }
    default: decline("this operator on arrays");
  }
}

double float_result(Op op, double a, double b) {
  if (op > Op::Pow || (b == 0 && op >= Op::Div && op <= Op::Mod)) decline("this operation on numpy floats");
  // numpy's own pow() may round differently, except where it squares or takes a root.
  if (op == Op::Pow && b != 2 && b != 0.5) decline("this power of numpy floats");
  if (op == Op::Pow && b == 2 && a != static_cast<float>(a)) decline("this power of numpy floats");
  if (op == Op::Pow && b == 0.5 && !(is_whole(a) && a > 0 && a < 0x1p24 && std::pow(a, b) == std::sqrt(a))) {
    if (a != 0 || std::signbit(a)) decline("this power of numpy floats");
  }
  char* top = context.top;
  double result = float_arithmetic(op, a, b).as<Float>()->number;
  context.top = top;
  return result;
}

void check_operator(Op op, Dtype dtype) {
  bool is_logical = op == Op::Add || op == Op::Mul || (op >= Op::And && op <= Op::Xor);
  if (dtype == kNumpyBool && !is_logical && op != Op::Div) decline("this operator on numpy bools");
}

// Two operands, broadcast against each other.
struct Operands {
  Operands(Value a, Value b)
      : left(as_array(a)), right(as_array(b)), shape(broadcast(left->shape, right->shape)) {}

  bool are_narrow() const { return left->buffer->is_narrow && right->buffer->is_narrow; }
  bool have_floats() const { return left->dtype == kFloat64 || right->dtype == kFloat64; }

  template <class In, class Out, class Function>
  Out* map(Out* __restrict out, Function function) const {
    int64_t count = shape.count();
    const In* a = elements<In>(broadcast_to(left, shape));
    if (!right->shape.dimensions) {
      In b = *elements<In>(right);
      for (int64_t i = 0; i < count; ++i) out[i] = function(a[i], b);
    } else {
      const In* b = elements<In>(broadcast_to(right, shape));
      for (int64_t i = 0; i < count; ++i) out[i] = function(a[i], b[i]);
    }
    return out;
  }

  Value finish(Array* result) const {
    result->buffer->may_be_permuted = !keeps_c_order(left) || !keeps_c_order(right);
    return unwrapped(result);
  }

  template <class Function>
  Value map_numbers(Dtype dtype, Function function) const {
    if (dtype == kFloat64) {
      Array* result = new_array(shape, dtype, false);
      map<double>(result->buffer->reals, function);
      return finish(result);
    }
    int64_t* words = map<int64_t>(allocate_array<int64_t>(shape.count()), function);
    if (dtype != kInt64)
      std::transform(words, words + shape.count(), words, [dtype](int64_t x) { return wrap(x, dtype); });
    return finish(array_of_words(shape, dtype, words));
  }

  template <class Function>
  Value map_bytes(Dtype dtype, Function function) const {
    Array* result = new_array(shape, dtype, true);
    map<uint8_t>(result->buffer->bytes, function);
    return finish(result);
  }

  Array *left, *right;
  Shape shape;
};

template <Op op>
Value on_arrays(const Operands& both, Dtype dtype) {
  if constexpr (op >= Op::And && op <= Op::Xor) {
    if (both.are_narrow() && dtype != kFloat64)
      return both.map_bytes(dtype, [](uint8_t a, uint8_t b) {
        return op == Op::And ? a & b : op == Op::Or ? a | b : a ^ b;
      });
  }
  return both.map_numbers(dtype, [dtype]<class T>(T a, T b) {
    if constexpr (std::is_same_v<T, double>) {
      return float_result(op, a, b);
    } else {
      return int_result(op, a, b, dtype);
    }
  });
}

template <Cmp op>
Value compare_arrays(const Operands& both) {
  auto test = [](auto a, auto b) { return apply(op, a, b); };
  if (both.are_narrow()) return both.map_bytes(kNumpyBool, test);
  Array* result = new_array(both.shape, kNumpyBool, true);
  both.have_floats() ? both.map<double>(result->buffer->bytes, test)
                     : both.map<int64_t>(result->buffer->bytes, test);
  return both.finish(result);
}

template <bool wants_larger>
Value extreme(Value a, Value b) {
  Operands both(a, b);
  Dtype dtype = common_dtype(a, both.left->dtype, b, both.right->dtype);
  return both.map_numbers(dtype,
                          [](auto x, auto y) { return wants_larger ? std::max(x, y) : std::min(x, y); });
}

Value where(Value condition, Value a, Value b) {
  if (!a) return make_tuple(nonzero(as_array(condition)));
  if (!b) raise(kValueError);
  Dtype dtype = common_dtype(a, as_array(a)->dtype, b, as_array(b)->dtype);
  Array *mask = as_array(condition), *chosen = as_array(a, dtype), *other = as_array(b, dtype);
  Shape shape = broadcast(broadcast(mask->shape, chosen->shape), other->shape);
  Array* result = new_array(shape, dtype, chosen->buffer->is_narrow && other->buffer->is_narrow);
  const uint8_t* flags = truths(broadcast_to(mask, shape));
  auto select = [&]<class T>(T* __restrict out) {
    const T *yes = elements<T>(broadcast_to(chosen, shape)), *no = elements<T>(broadcast_to(other, shape));
    for (int64_t i = 0, count = shape.count(); i < count; ++i) out[i] = flags[i] ? yes[i] : no[i];
  };
  Buffer* buffer = result->buffer;
  buffer->is_narrow   ? select(buffer->bytes)
  : dtype == kFloat64 ? select(buffer->reals)
                      : select(buffer->words);
  buffer->may_be_permuted = !keeps_c_order(mask) || !keeps_c_order(chosen) || !keeps_c_order(other);
  return result;
}

Value is_in(Value values, Value candidates, Value invert) {
  Array *array = as_array(values), *wanted = as_array(candidates);
  Array* result = new_array(array->shape, kNumpyBool, true);
  uint8_t* out = result->buffer->bytes;
  int64_t count = array->shape.count(), choices = wanted->shape.count();
  bool flip = invert && truth(invert);
  spend(count / 16 * choices);
  auto mark = [&]<class T>(const T* have, const T* want) {
    std::fill_n(out, count, 0);
    for (int64_t j = 0; j < choices; ++j) {
      std::transform(have, have + count, out, out,
                     [choice = want[j]](T x, uint8_t found) { return found | (x == choice); });
    }
    if (flip) std::transform(out, out + count, out, [](uint8_t found) { return found ^ 1; });
  };
  if (array->buffer->is_narrow && wanted->buffer->is_narrow) {
    mark(elements<uint8_t>(array), elements<uint8_t>(wanted));
  } else if (array->dtype == kFloat64 || wanted->dtype == kFloat64) {
    mark(elements<double>(array), elements<double>(wanted));
  } else {
    mark(elements<int64_t>(array), elements<int64_t>(wanted));
  }
  return result;
}

// Those that keep an int array as it is, or turn it into floats, depending on numpy's version, take floats
// only.
template <double (*function)(double), bool takes_wide_ints = false>
Value real(Value value) {
  Array* array = as_array(value);
  if (array->dtype != kFloat64 && !(takes_wide_ints && item_size(array->dtype) >= 4))
    decline("this function of numpy ints");
  Array* result = cast(array, kFloat64);
  for (double& x : std::span(result->buffer->reals, result->buffer->size)) {
    if (std::isnan(x = function(x))) decline("NaN");
  }
  return unwrapped(result);
}

template <Op op>
Value logical(Value a, Value b) {
  return array_arithmetic(op, cast(as_array(a), kNumpyBool), cast(as_array(b), kNumpyBool));
}

template <Op op>
Value as_function(Value a, Value b) {
  return array_arithmetic(op, a, b);
}

Value abs(Value value) { return array_unary(Unary::Abs, value); }

const Natives kNatives = {
    {"numpy.where", "condition x? y? /", where},
    {"numpy.isin", "element test_elements * invert?", is_in},
    {"numpy.maximum", "a b /", extreme<true>},
    {"numpy.minimum", "a b /", extreme<false>},
    {"numpy.absolute", "x /", abs},
    {"numpy.abs", "x /", abs},
    {"numpy.add", "a b /", as_function<Op::Add>},
    {"numpy.subtract", "a b /", as_function<Op::Sub>},
    {"numpy.multiply", "a b /", as_function<Op::Mul>},
    {"numpy.logical_and", "a b /", logical<Op::And>},
    {"numpy.logical_or", "a b /", logical<Op::Or>},
    {"numpy.logical_xor", "a b /", logical<Op::Xor>},
    {"numpy.logical_not", "x /",
     [](Value value) { return array_unary(Unary::Invert, cast(as_array(value), kNumpyBool)); }},
    {"numpy.sqrt", "x /", real<std::sqrt, true>},
    {"numpy.floor", "x /", real<std::floor>},
    {"numpy.ceil", "x /", real<std::ceil>},
    {"numpy.rint", "x /", real<std::nearbyint, true>},
    {"numpy.round", "a", real<std::nearbyint>},
    {"numpy.ndarray.round", "self /", real<std::nearbyint>},
};

}  // namespace

Value array_arithmetic(Op op, Value a, Value b) {
  Dtype left = dtype_of_scalar(a), right = dtype_of_scalar(b);
  if (left != kNoClass && right != kNoClass) {
    Dtype dtype = common_dtype(a, left, b, right);
    check_operator(op, dtype);
    if (dtype == kFloat64 || op == Op::Div)
      return make_float(float_result(op, to_double(a), to_double(b)), kFloat64);
    return make_scalar(
        wrap(int_result(op, plain_number(a).integer(), plain_number(b).integer(), dtype), dtype), dtype);
  }
  // A numpy int repeats a list, where an array would multiply it.
  if (op == Op::Mul && !a.is(Kind::Array) && !b.is(Kind::Array)) {
    return left == kNoClass ? arithmetic(op, a, small_int(to_index(b)))
                            : arithmetic(op, small_int(to_index(a)), b);
  }
  Operands both(a, b);
  Dtype dtype = common_dtype(a, both.left->dtype, b, both.right->dtype);
  check_operator(op, dtype);
  switch (op) {
    case Op::Add: return on_arrays<Op::Add>(both, dtype);
    case Op::Sub: return on_arrays<Op::Sub>(both, dtype);
    case Op::Mul: return on_arrays<Op::Mul>(both, dtype);
    case Op::Div: return on_arrays<Op::Div>(both, kFloat64);
    case Op::FloorDiv: return on_arrays<Op::FloorDiv>(both, dtype);
    case Op::Mod: return on_arrays<Op::Mod>(both, dtype);
    case Op::Pow:
      if (both.left->dtype == kNumpyBool) decline("a power of numpy bools");
      return on_arrays<Op::Pow>(both, dtype);
    case Op::And: return on_arrays<Op::And>(both, dtype);
    case Op::Or: return on_arrays<Op::Or>(both, dtype);
    case Op::Xor: return on_arrays<Op::Xor>(both, dtype);
    case Op::LShift: return on_arrays<Op::LShift>(both, dtype);
    case Op::RShift: return on_arrays<Op::RShift>(both, dtype);
    default: decline("this operator on arrays");
  }
}

Value array_arithmetic_in_place(Op op, Array* a, Value b) {
  Array* result = as_array(array_arithmetic(op, a, b));
  bool casts_safely = result->dtype == a->dtype || (is_signed_int(a->dtype) && result->dtype != kFloat64);
  if (!casts_safely || result->shape != a->shape) decline("this in-place operator on an array");
  array_set(a, Ellipsis, result);
  return a;
}

Value array_compare(Cmp op, Value a, Value b) {
  Dtype left = dtype_of_scalar(a), right = dtype_of_scalar(b);
  if (left != kNoClass && right != kNoClass) {
    bool has_floats = left == kFloat64 || right == kFloat64;
    return make_scalar(has_floats ? apply(op, to_double(a), to_double(b))
                                  : apply(op, plain_number(a).integer(), plain_number(b).integer()),
                       kNumpyBool);
  }
  bool is_scalar_against_none = (a == None && right != kNoClass) || (b == None && left != kNoClass);
  if (is_scalar_against_none && op <= Cmp::Ne) return boolean(op == Cmp::Ne);
  Operands both(a, b);
  switch (op) {
    case Cmp::Eq: return compare_arrays<Cmp::Eq>(both);
    case Cmp::Ne: return compare_arrays<Cmp::Ne>(both);
    case Cmp::Lt: return compare_arrays<Cmp::Lt>(both);
    case Cmp::Le: return compare_arrays<Cmp::Le>(both);
    case Cmp::Gt: return compare_arrays<Cmp::Gt>(both);
    default: return compare_arrays<Cmp::Ge>(both);
  }
}

Value array_unary(Unary op, Value operand) {
  Operands both(operand, True);
  Dtype dtype = both.left->dtype;
  if (dtype == kNumpyBool && op >= Unary::Invert)
    return both.map_bytes(dtype, [op](uint8_t x, uint8_t) { return x ^ (op == Unary::Invert); });
  if (dtype == kNumpyBool || (dtype == kFloat64 && op == Unary::Invert)) raise(kTypeError);
  return both.map_numbers(dtype, [op]<class T>(T x, T) -> T {
    if constexpr (std::is_same_v<T, double>) {
      return op == Unary::Neg ? -x : op == Unary::Abs ? std::fabs(x) : x;
    } else {
      return op == Unary::Invert                               ? ~x
             : op == Unary::Neg || (op == Unary::Abs && x < 0) ? 0 - static_cast<uint64_t>(x)
                                                               : x;
    }
  });
}

bool array_contains(Array* array, Value item) {
  Array* matches = as_array(array_compare(Cmp::Eq, array, item));
  const uint8_t* flags = truths(matches);
  return std::any_of(flags, flags + matches->shape.count(), std::identity());
}

}  // namespace sf
