// numpy's arrays and scalars, for bools, ints and float64.
//
// A dtype says how values behave, not how they are stored: elements are bytes while they all fit in one, and
// 64-bit words otherwise. Views share a Buffer, so it can widen under them.
#pragma once

#include <algorithm>
#include <array>

#include "runtime/compare.h"
#include "runtime/number.h"

namespace sf {

// One of the ClassIds from kNumpyBool to kFloat64.
using Dtype = uint16_t;

constexpr int kMaxDimensions = 4;
using Extents = std::array<int64_t, kMaxDimensions>;

struct Shape {
  int dimensions = 0;
  Extents extents{};

  int64_t operator[](int axis) const { return extents[axis]; }
  bool operator==(const Shape&) const = default;
  void append(int64_t extent) {
    if (dimensions == kMaxDimensions) decline("an array of more than four dimensions");
    extents[dimensions++] = extent;
  }
  int64_t count() const {
    uint64_t product = 1;
    for (int axis = 0; axis < dimensions; ++axis)
      product = checked_size(product * checked_size(extents[axis]));
    return product;
  }
};

struct Buffer : Object {
  union {
    uint8_t* bytes;
    int64_t* words;
    double* reals;
  };
  bool is_narrow;
  bool is_borrowed;      // Copied before a write.
  bool is_sealed;        // It may or may not share memory in numpy, so a write is CPython's to do.
  bool may_be_permuted;  // numpy may have laid it out in another order than C's.
};

struct Array : Object {
  Buffer* buffer;
  int64_t offset;
  Shape shape;
  Extents strides;  // In elements.
  Dtype dtype;
};

inline bool is_numpy(Value value) {
  if (value.is_object()) return value.object()->kind == Kind::Array || value.object()->cls == kFloat64;
  return !value.is_plain() && subtag_of(value) >= kFirstNumpyTag;
}

// Dtypes and scalars.

Dtype dtype_from(Value description);
Value dtype_value(Dtype dtype);
int item_size(Dtype dtype);
inline bool is_unsigned(Dtype dtype) { return dtype != kFloat64 && (dtype - kUInt8) % 2 == 0; }
inline bool is_signed_int(Dtype dtype) { return dtype >= kInt8 && (dtype - kInt8) % 2 == 0; }
Dtype promote(Dtype a, Dtype b);
// C's conversion, which wraps around.
int64_t wrap(int64_t number, Dtype dtype);
Value make_scalar(int64_t number, Dtype dtype);
// The dtype that an array of this one number would have; kNoClass if it is no number.
Dtype dtype_of_scalar(Value scalar);

// Making and reading arrays.

Array* new_array(Shape shape, Dtype dtype, bool is_narrow);
// Takes over `words`, or copies them to bytes if they all fit.
Array* array_of_words(Shape shape, Dtype dtype, int64_t* words);
Array* view_of(const Array* array);
// From an array, a number, or nested sequences. May return its argument.
Array* as_array(Value value);
Array* as_array(Value value, Dtype dtype);
Array* cast(const Array* array, Dtype dtype);
Array* copy_array(const Array* array);
Shape shape_from(Value extents);
Value shape_value(Shape shape);
int axis_from(Value axis, int dimensions);
Extents contiguous_strides(Shape shape);
bool is_contiguous(const Array* array);
// Whether numpy would give a result computed from this array C's layout.
bool keeps_c_order(const Array* array);
Shape broadcast(Shape a, Shape b);
Array* broadcast_to(const Array* array, Shape shape);
Value element_at(const Array* array, int64_t offset);
// A scalar if the array has no dimensions.
inline Value unwrapped(Array* array) {
  return array->shape.dimensions ? array : element_at(array, array->offset);
}

// All the elements in C order, converted to T. They may be the array's own.
template <class T>
const T* elements(const Array* array);
// One byte for each element: 1 unless it is zero.
const uint8_t* truths(const Array* array);

// Calls `visit(offset in a, offset in b)` for the start of each run along the last axis. The shapes are
// equal.
template <class Visit>
void for_each_run(const Array* a, const Array* b, Visit visit) {
  int outer = std::max(a->shape.dimensions - 1, 0);
  Extents size{1, 1, 1}, step_a{}, step_b{};
  for (int axis = 0; axis < outer; ++axis) {
    size[3 - outer + axis] = a->shape[axis];
    step_a[3 - outer + axis] = a->strides[axis];
    step_b[3 - outer + axis] = b->strides[axis];
  }
  for (int64_t i = 0; i < size[0]; ++i) {
    for (int64_t j = 0; j < size[1]; ++j) {
      int64_t at_a = a->offset + i * step_a[0] + j * step_a[1],
              at_b = b->offset + i * step_b[0] + j * step_b[1];
      for (int64_t k = 0; k < size[2]; ++k) visit(at_a + k * step_a[2], at_b + k * step_b[2]);
    }
  }
}

inline int64_t run_length(const Array* array) {
  return array->shape.dimensions ? array->shape[array->shape.dimensions - 1] : 1;
}
inline int64_t run_stride(const Array* array) {
  return array->shape.dimensions ? array->strides[array->shape.dimensions - 1] : 0;
}

// What the rest of the runtime calls.

int64_t array_length(const Array* array);
bool array_truth(const Array* array);
bool array_contains(Array* array, Value item);
Value array_get(Array* array, Value key);
void array_set(Array* array, Value key, Value source);
// One array of indices for each axis.
Items nonzero(const Array* array);
Value array_arithmetic(Op op, Value a, Value b);
Value array_arithmetic_in_place(Op op, Array* a, Value b);
Value array_compare(Cmp op, Value a, Value b);
Value array_unary(Unary op, Value operand);
Value freeze_array(const Array* array);
Array* thaw_array(Value term);

}  // namespace sf
