#include <algorithm>
#include <cstring>

#include "array/array.h"
#include "classes.h"
#include "containers.h"
#include "numbers.h"

namespace sf {
namespace {

constexpr std::string_view kMethods[] = {"__eq__", "__ne__", "__lt__", "__le__", "__gt__", "__ge__"};

Cmp mirrored(Cmp op) {
  constexpr Cmp kMirrors[] = {Cmp::Eq, Cmp::Ne, Cmp::Gt, Cmp::Ge, Cmp::Lt, Cmp::Le};
  return kMirrors[static_cast<int>(op)];
}

Value by_method(Cmp op, Value self, Value other) {
  if (Value method = special_method(self, kMethods[static_cast<int>(op)])) return call(method, self, other);
  if (op != Cmp::Ne || !special_method(self, "__eq__")) return NotImplemented;
  Value same = by_method(Cmp::Eq, self, other);
  return same == NotImplemented ? same : boolean(!truth(same));
}

Value by_methods(Cmp op, Value a, Value b) {
  if (is_model_object(a) && is_model_object(b) && class_of(a) != class_of(b) &&
      is_subclass(class_of(b), class_of(a))) {
    std::swap(a, b);
    op = mirrored(op);
  }
  Value result = by_method(op, a, b);
  return result != NotImplemented ? result : by_method(mirrored(op), b, a);
}

Value compare_sequences(Cmp op, Value a, Value b) {
  if (a.is(Kind::ByteList) && b.is(Kind::ByteList)) {
    List *left = a.as<List>(), *right = b.as<List>();
    int order = std::memcmp(left->bytes, right->bytes, std::min(left->size, right->size));
    return boolean(order ? apply(op, order, 0) : apply(op, left->size, right->size));
  }
  Nested nested;
  Items left = items_of(a), right = items_of(b);
  if (op <= Cmp::Ne && left.size != right.size) return boolean(op == Cmp::Ne);
  for (size_t i = 0; i < std::min(left.size, right.size); ++i) {
    if (!equal(left[i], right[i]))
      return op <= Cmp::Ne ? boolean(op == Cmp::Ne) : compare_slowly(op, left[i], right[i]);
  }
  return boolean(apply(op, left.size, right.size));
}

bool compare_sets(Cmp op, Set* a, Set* b) {
  if (op == Cmp::Ne) return !compare_sets(Cmp::Eq, a, b);
  return apply(op, a->size, b->size) && (op >= Cmp::Gt ? is_subset(b, a) : is_subset(a, b));
}

// Kinds whose values may be compared with each other.
Kind family_of(Value value) {
  switch (Kind kind = kind_of(value)) {
    case Kind::ByteList: return Kind::List;
    case Kind::Pair: return Kind::Tuple;
    case Kind::Str: return str_of(value)->is_bytes ? Kind::Buffer : kind;
    case Kind::FrozenSet: return Kind::Set;
    case Kind::View: return value.object()->size == kViewOfValues ? kind : Kind::Set;
    case Kind::Bool:
    case Kind::BigInt:
    case Kind::Float: return Kind::Int;
    case Kind::Opaque:
    case Kind::Dtype:
    case Kind::Method:
    case Kind::Slice: decline("a comparison with this value");
    default: return kind;
  }
}

Set* as_set(Value value) { return (value.is(Kind::View) ? to_set(value) : value).as<Set>(); }

// Absent unless it is a small int, a bool, or numpy's form of one.
SF_INLINE Value as_int(Value value) {
  if (value.is_int()) return value;
  return is_bool(value) || ((value.bits & 7) == 4 && subtag_of(value) >= kFirstNumpyTag)
             ? small_int(payload_of(value))
             : Value();
}

bool is_immutable_data(Kind kind) {
  return is_tuple(kind) || kind == Kind::Int || kind == Kind::Str || kind == Kind::Float ||
         kind == Kind::BigInt || kind == Kind::FrozenSet || kind == Kind::Range || kind == Kind::NumpyInt;
}

}  // namespace

bool truth_slowly(Value value) {
  if (value.is_pair()) return true;
  if (value.is_object() && value.object()->kind <= Kind::Dict && value.object()->cls < kBuiltinClasses)
    return value.object()->size;
  Kind kind = kind_of(value);
  if (is_model_object(value)) {
    if (Value method = special_method(value, "__bool__")) {
      Value result = call(method, value);
      if (!is_bool(result)) decline("a __bool__ that does not return a bool");
      return result == True;
    }
    if (special_method(value, "__len__")) return truth(length_slowly(value));
    if (kind == Kind::Instance) return underlying(value) == value || truth(underlying(value));
  }
  if (kind <= Kind::FrozenSet) return kind == Kind::Instance || value.object()->size;
  switch (kind) {
    case Kind::Str: return str_of(value)->size;
    case Kind::NumpyInt: return payload_of(value);
    case Kind::Float: return value.as<Float>()->number != 0;
    case Kind::Range:
    case Kind::View: return truth(length_slowly(value));
    case Kind::Array: return array_truth(value.as<Array>());
    case Kind::Opaque:
    case Kind::Marker: decline("the truth of this value");
    default: return true;
  }
}

Value compare_slowly(Cmp op, Value a, Value b) {
  if ((a.is_int() || is_bool(a)) && (b.is_int() || is_bool(b)))
    return boolean(apply<int64_t>(op, as_int(a).bits, as_int(b).bits));
  if (is_numpy(a) || is_numpy(b)) return array_compare(op, a, b);
  if (a.is(Kind::Dtype) && op <= Cmp::Ne) return boolean(apply(op, dtype_from(a), dtype_from(b)));
  if (is_model_object(a) || is_model_object(b)) {
    kind_of(a), kind_of(b);
    if (Value result = by_methods(op, a, b); result != NotImplemented) return result;
    a = underlying(a);
    b = underlying(b);
  }
  Kind family = family_of(a);
  if (family == family_of(b)) {
    switch (family) {
      case Kind::Int: return boolean(apply(op, compare_numbers(plain_number(a), plain_number(b)), 0));
      case Kind::Buffer:
      case Kind::Str: return boolean(apply(op, text_of(a), text_of(b)));
      case Kind::List:
      case Kind::Tuple:
      case Kind::Deque: return compare_sequences(op, a, b);
      case Kind::Set: return boolean(compare_sets(op, as_set(a), as_set(b)));
      case Kind::Range:
      case Kind::Dict: {
        if (op > Cmp::Ne) decline("the order of dicts or ranges");
        Nested nested;
        if (family == Kind::Range) return compare_sequences(op, a, b);
        return boolean(equal_dicts(a.as<Dict>(), b.as<Dict>()) == (op == Cmp::Eq));
      }
      default: break;
    }
  }
  if (op > Cmp::Ne && (is_address(a) || is_address(b))) decline("the order of ids");
  if (op > Cmp::Ne) raise(kTypeError);
  return boolean(apply(op, a.bits, b.bits));
}

bool holds_slowly(Cmp op, Value a, Value b) {
  bool is_none_test = (a == None && !b.is_object()) || (b == None && !a.is_object());
  if (op <= Cmp::Ne && is_none_test) return apply(op, a.bits, b.bits);
  if (Value left = as_int(a), right = as_int(b); left && right)
    return apply<int64_t>(op, left.bits, right.bits);
  if (double left, right; read_real(a, left) && read_real(b, right)) return apply(op, left, right);
  return truth(compare_slowly(op, a, b));
}

// Whether equal immutable values are one object is an accident of CPython's, except for its smallest ints.
bool identical(Value a, Value b) {
  Kind kind = kind_of(a);
  if (kind == Kind::Dtype && b.is(Kind::Dtype)) return dtype_from(a) == dtype_from(b);
  if (!is_immutable_data(kind) || class_id_of(a) != class_id_of(b) || class_id_of(a) == kNumpyBool)
    return a == b;
  if (kind == Kind::Int && a.integer() >= -5 && a.integer() <= 256) return a == b;
  if (a == b && a.is_object() && heap().arena.holds(a.object())) return true;
  if (equal(a, b)) decline("`is` between equal numbers, strings or tuples");
  return false;
}

static bool contains_any(Value container, Value item);

// The short sequences that pixels are tested against need none of the general case's set-up.
bool contains_slowly(Value container, Value item) {
  if (container.is_pair() && item.is_plain())
    return item == first_of(container) || item == second_of(container);
  if (container.is(Kind::ByteList) && item.is_byte() && container.object()->size <= 8) {
    const uint8_t* bytes = container.as<List>()->bytes;
    return std::find(bytes, bytes + container.object()->size, item.integer()) !=
           bytes + container.object()->size;
  }
  return contains_any(container, item);
}

__attribute__((noinline)) static bool contains_any(Value container, Value item) {
  if (container.is(Kind::Tuple) && container.object()->cls == kTuple) {
    spend(container.object()->size);
    for (Value each : tuple_items(container)) {
      if (equal(each, item)) return true;
    }
    return false;
  }
  Kind kind = kind_of(container);
  if (is_set(kind)) return set_contains(container.as<Set>(), item);
  if (kind == Kind::Dict) return find_key(container.as<Dict>()->keys, item);
  if (Value method = special_method(container, "__contains__")) return truth(call(method, container, item));
  switch (kind) {
    case Kind::Pair: return equal(first_of(container), item) || equal(second_of(container), item);
    case Kind::ByteList:
    case Kind::List:
    case Kind::Tuple:
    case Kind::Deque: return find_item(container, item) >= 0;
    case Kind::View: return view_contains(container.as<View>(), item);
    case Kind::Array: return array_contains(container.as<Array>(), item);
    case Kind::Str:
      if (class_id_of(container) != class_id_of(item)) decline("looking in a string for what is not one");
      return text_of(container).find(text_of(item)) != std::string_view::npos;
    case Kind::Class: decline("`in` on a class");
    case Kind::Range:
      if (Range* range = container.as<Range>(); item.is_int()) {
        int64_t offset = item.integer() - range->start;
        return offset % range->step == 0 && offset / range->step >= 0 &&
               offset / range->step < size_of(range);
      }
      [[fallthrough]];
    default: {
      Cursor cursor = iterate(container);
      while (Value each = advance(cursor)) {
        if (equal(each, item)) return true;
      }
      return false;
    }
  }
}

}  // namespace sf
