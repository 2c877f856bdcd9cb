// Storage, shapes and conversions.
#include "array.h"

#include <span>

#include "kernel.h"
#include "runtime/classes.h"
#include "runtime/containers.h"
#include "runtime/lazy.h"
#include "runtime/numbers.h"
#include "shuffle.h"

namespace sf {
namespace {

constexpr size_t kStoredRun = 64;

Array* array_over(Shape shape, Dtype dtype, void* data, bool is_narrow) {
  Buffer* buffer = make<Buffer>(Kind::Buffer, kNoClass, shape.count());
  buffer->bytes = static_cast<uint8_t*>(data);
  buffer->is_narrow = is_narrow;
  buffer->is_borrowed = buffer->is_sealed = buffer->may_be_permuted = false;
  Array* array = make<Array>(Kind::Array, kNdarray);
  array->buffer = buffer;
  array->offset = 0;
  array->shape = shape;
  array->strides = contiguous_strides(shape);
  array->dtype = dtype;
  return array;
}

template <class To, class From>
const To* gather(const Array* array, const From* data) {
  int64_t count = array->shape.count(), length = run_length(array), stride = run_stride(array);
  spend(count / 8);
  bool is_whole_run = is_contiguous(array);
  if constexpr (std::is_same_v<To, From>) {
    if (is_whole_run) return data + array->offset;
  }
  To* gathered = allocate_array<To>(count);
  if (is_whole_run) return std::copy_n(data + array->offset, count, gathered), gathered;
  if constexpr (sizeof(To) == 1 && sizeof(From) == 1) {
    if (array->shape.dimensions == 2)
      return gather_bytes(gathered, data + array->offset, array->shape[0], length, array->strides[0], stride),
             gathered;
  }
  To* next = gathered;
  for_each_run(array, array, [&](int64_t start, int64_t) {
    if (stride == 1) {
      std::copy_n(data + start, length, next);
    } else {
      for (int64_t i = 0; i < length; ++i) next[i] = static_cast<To>(data[start + i * stride]);
    }
    next += length;
  });
  return gathered;
}

bool is_nested(Value value) {
  Kind kind = kind_of(value);
  return is_list(kind) || is_tuple(kind) || kind == Kind::Range || kind == Kind::Array;
}

// Walks nested sequences, as np.array() does, and collects their innermost parts.
class Nesting {
 public:
  explicit Nesting(Value outermost) {
    for (Value part = outermost; is_nested(part);) {
      shape.append(length(part).integer());
      if (!shape[shape.dimensions - 1]) {
        if (part.is(Kind::Array)) decline("an empty array within a list");
        break;
      }
      part = get_item(part, small_int(0));
    }
    leaves = new_list(Kind::ByteList, 0, shape.count());
    walk(outermost, 0);
    if (dtype == kNoClass) dtype = kFloat64;
  }

  Shape shape;
  Dtype dtype = kNoClass;
  List* leaves;

 private:
  void meet(Dtype found) { dtype = dtype == kNoClass ? found : promote(dtype, found); }

  void walk(Value part, int depth) {
    if (depth == shape.dimensions) {
      if (dtype_of_scalar(part) == kNoClass) decline("an array of what is not a number");
      meet(dtype_of_scalar(part));
      return push(leaves, plain_number(part));
    }
    if (!is_nested(part) || length(part).integer() != shape[depth]) decline("an array from ragged lists");
    if (depth + 1 == shape.dimensions && part.is(Kind::ByteList) && shape[depth]) {
      meet(kInt64);
      return extend(leaves, part);
    }
    for (Value item : items_of(part)) walk(item, depth + 1);
  }
};

int64_t truncated(double number, Dtype dtype) {
  if (dtype == kNumpyBool) return number != 0;
  if (!(std::fabs(number) < 0x1p62) ||
      wrap(static_cast<int64_t>(number), dtype) != static_cast<int64_t>(number)) {
    decline("a float that does not fit the dtype");
  }
  return static_cast<int64_t>(number);
}

}  // namespace

template <class T>
const T* elements(const Array* array) {
  const Buffer* buffer = array->buffer;
  if (buffer->is_narrow) return gather<T>(array, buffer->bytes);
  return array->dtype == kFloat64 ? gather<T>(array, buffer->reals) : gather<T>(array, buffer->words);
}

template const uint8_t* elements(const Array*);
template const int64_t* elements(const Array*);
template const double* elements(const Array*);

const uint8_t* truths(const Array* array) {
  return elements<uint8_t>(array->dtype == kNumpyBool ? array : cast(array, kNumpyBool));
}

Array* new_array(Shape shape, Dtype dtype, bool is_narrow) {
  return array_over(shape, dtype, allocate(shape.count() * (is_narrow ? 1 : 8)), is_narrow);
}

Array* array_of_words(Shape shape, Dtype dtype, int64_t* words) {
  int64_t count = shape.count(), all_bits = 0;
  for (int64_t i = 0; i < count; ++i) all_bits |= words[i];
  if (all_bits >> 8) return array_over(shape, dtype, words, false);
  Array* array = new_array(shape, dtype, true);
  std::copy_n(words, count, array->buffer->bytes);
  return array;
}

Array* view_of(const Array* array) {
  Array* view = new (allocate(sizeof(Array))) Array(*array);
  view->flags = 0;
  return view;
}

Array* cast(const Array* array, Dtype dtype) {
  int64_t count = array->shape.count();
  Array* result;
  if (dtype == kFloat64) {
    result = new_array(array->shape, dtype, false);
    std::copy_n(elements<double>(array), count, result->buffer->reals);
  } else if (array->buffer->is_narrow && (dtype != kInt8 || array->dtype == kInt8)) {
    result = new_array(array->shape, dtype, true);
    const uint8_t* bytes = elements<uint8_t>(array);
    if (dtype == kNumpyBool) {
      std::transform(bytes, bytes + count, result->buffer->bytes, [](uint8_t byte) { return byte != 0; });
    } else {
      std::copy_n(bytes, count, result->buffer->bytes);
    }
  } else {
    int64_t* words = allocate_array<int64_t>(count);
    if (array->dtype == kFloat64) {
      std::ranges::transform(std::span(elements<double>(array), count), words,
                             [=](double x) { return truncated(x, dtype); });
    } else {
      std::ranges::transform(std::span(elements<int64_t>(array), count), words,
                             [=](int64_t x) { return wrap(x, dtype); });
    }
    result = array_of_words(array->shape, dtype, words);
  }
  result->buffer->may_be_permuted = !keeps_c_order(array);
  return result;
}

Array* copy_array(const Array* array) { return cast(array, array->dtype); }

Array* as_array(Value value) {
  if (value.is(Kind::Array)) return value.as<Array>();
  if (value.is(Kind::LazyGrid)) {
    Array* grid =
        array_over({2, {SF_SIDE, SF_SIDE}}, kInt64, const_cast<uint8_t*>(value.as<Lazy>()->cells), true);
    grid->buffer->is_borrowed = true;
    return grid;
  }
  Nesting nesting(value);
  List* leaves = nesting.leaves;
  if (nesting.dtype == kFloat64) {
    Array* array = new_array(nesting.shape, kFloat64, false);
    for (size_t i = 0; i < leaves->size; ++i) array->buffer->reals[i] = to_double(leaves->at(i));
    return array;
  }
  if (leaves->kind == Kind::ByteList) return array_over(nesting.shape, nesting.dtype, leaves->bytes, true);
  Array* array = new_array(nesting.shape, nesting.dtype, false);
  for (size_t i = 0; i < leaves->size; ++i) array->buffer->words[i] = leaves->items[i].integer();
  return array;
}

// Arrays wrap around, but numpy refuses a Python int that does not fit.
Array* as_array(Value value, Dtype dtype) {
  Array* array = as_array(value);
  if (array->dtype == dtype) return array;
  Array* result = cast(array, dtype);
  bool may_overflow =
      !value.is(Kind::Array) && dtype != kNumpyBool && dtype != kFloat64 && array->dtype != kFloat64;
  if (may_overflow && !(array->buffer->is_narrow && result->buffer->is_narrow)) {
    const int64_t* wanted = elements<int64_t>(array);
    if (!std::equal(wanted, wanted + array->shape.count(), elements<int64_t>(result)))
      decline("an int that does not fit the dtype");
  }
  return result;
}

Shape shape_from(Value extents) {
  Shape shape;
  for (Value extent : is_nested(extents) ? items_of(extents) : Items{&extents, 1})
    shape.append(to_index(extent));
  return shape;
}

Value shape_value(Shape shape) {
  Value extents[kMaxDimensions];
  std::ranges::transform(shape.extents, extents, [](int64_t number) { return small_int(number); });
  return make_tuple({extents, static_cast<size_t>(shape.dimensions)});
}

int axis_from(Value axis, int dimensions) {
  int64_t index = to_index(axis);
  if (index < -dimensions || index >= dimensions) decline("an axis that the array lacks");
  return index < 0 ? index + dimensions : index;
}

Extents contiguous_strides(Shape shape) {
  Extents strides{};
  for (int64_t axis = shape.dimensions - 1, stride = 1; axis >= 0; stride *= shape[axis--])
    strides[axis] = stride;
  return strides;
}

bool is_contiguous(const Array* array) {
  Extents expected = contiguous_strides(array->shape);
  for (int axis = 0; axis < array->shape.dimensions; ++axis) {
    if (array->shape[axis] != 1 && array->strides[axis] != expected[axis]) return false;
  }
  return true;
}

bool keeps_c_order(const Array* array) {
  int64_t previous = INT64_MAX;
  for (int axis = 0; axis < array->shape.dimensions; ++axis) {
    if (array->shape[axis] > 1 &&
        std::abs(array->strides[axis]) > std::exchange(previous, std::abs(array->strides[axis])))
      return false;
  }
  return !array->buffer->may_be_permuted || array->shape.dimensions < 2;
}

Shape broadcast(Shape a, Shape b) {
  if (a.dimensions < b.dimensions) std::swap(a, b);
  for (int axis = 0; axis < b.dimensions; ++axis) {
    int64_t& extent = a.extents[a.dimensions - b.dimensions + axis];
    if (extent != b[axis] && extent != 1 && b[axis] != 1) raise(kValueError);
    if (extent == 1) extent = b[axis];
  }
  return a;
}

Array* broadcast_to(const Array* array, Shape shape) {
  Array* view = view_of(array);
  view->shape = shape;
  view->strides = {};
  for (int axis = 0; axis < array->shape.dimensions; ++axis) {
    int target = shape.dimensions - array->shape.dimensions + axis;
    if (array->shape[axis] == 1) continue;
    if (target < 0 || array->shape[axis] != shape[target]) decline("shapes that do not fit each other");
    view->strides[target] = array->strides[axis];
  }
  return view;
}

Value element_at(const Array* array, int64_t offset) {
  const Buffer* buffer = array->buffer;
  if (array->dtype == kFloat64) return make_float(buffer->reals[offset], kFloat64);
  return make_scalar(buffer->is_narrow ? buffer->bytes[offset] : buffer->words[offset], array->dtype);
}

int64_t array_length(const Array* array) {
  if (!array->shape.dimensions) raise(kTypeError);
  return array->shape[0];
}

bool array_truth(const Array* array) {
  if (array->shape.count() == 0) decline("the truth of an empty array");
  if (array->shape.count() > 1) raise(kValueError);
  return truths(array)[0];
}

// The data is stored in runs, so that states share those that have not changed.
Value freeze_array(const Array* array) {
  Array* plain = copy_array(array);
  Terms& terms = heap().terms;
  size_t bytes = plain->shape.count() * (plain->buffer->is_narrow ? 1 : 8);
  Value parts = new_list(Kind::List, 0, 3 + bytes / kStoredRun + 1);
  push(parts, small_int(plain->dtype * 2 + plain->buffer->is_narrow));
  push(parts, small_int(item_size(plain->dtype)));
  push(parts, freeze(shape_value(plain->shape)));
  for (size_t at = 0; at < bytes; at += kStoredRun) {
    size_t size = std::min(kStoredRun, bytes - at);
    push(parts, terms.intern_bytes(Kind::ByteList, kList, size, plain->buffer->bytes + at, size));
  }
  return terms.intern(Kind::Array, kNdarray, items_of(parts));
}

Array* thaw_array(Value term) {
  Items parts = payload(term);
  Array* array = new_array(shape_from(parts[2]), parts[0].integer() / 2, parts[0].integer() % 2);
  uint8_t* next = array->buffer->bytes;
  for (Value run : parts.from(3)) next = std::copy_n(byte_payload(run), run.object()->size, next);
  return array;
}

}  // namespace sf
