// Making, reshaping and converting arrays. compiler/library/numpy.py builds the rest on these.
#include <span>

#include "array.h"
#include "runtime/classes.h"
#include "runtime/containers.h"
#include "runtime/natives.h"
#include "runtime/numbers.h"

namespace sf {
namespace {

Value asarray(Value value, Value dtype) {
  return is_given(dtype) ? as_array(value, dtype_from(dtype)) : as_array(value);
}

Value array(Value value, Value dtype, Value copy) {
  if (copy && copy != True) decline("array() with this copy argument");
  Value result = asarray(value, dtype);
  return result == value ? copy_array(value.as<Array>()) : result;
}

Array* copy_in_c_order(const Array* array) {
  Array* copy = copy_array(array);
  copy->buffer->may_be_permuted = false;
  return copy;
}

Value full(Value shape, Value fill, Value dtype) {
  return copy_in_c_order(broadcast_to(asarray(fill, dtype).as<Array>(), shape_from(shape)));
}

template <int64_t fill>
Value filled(Value shape, Value dtype) {
  return full(shape, small_int(fill), is_given(dtype) ? dtype : class_at(kFloat64));
}

Value full_like(Value model, Value fill, Value dtype) {
  Array* like = as_array(model);
  Value result = full(shape_value(like->shape), fill, is_given(dtype) ? dtype : dtype_value(like->dtype));
  result.as<Array>()->buffer->may_be_permuted = !keeps_c_order(like);
  return result;
}

template <int64_t fill>
Value filled_like(Value model, Value dtype) {
  return full_like(model, small_int(fill), dtype);
}

Value arange(Value first, Value stop, Value step, Value dtype) {
  for (Value bound : {first, stop, step}) {
    if (bound && dtype_of_scalar(bound) != kInt64) decline("arange() of what is not an int");
  }
  int64_t start = stop ? to_index(first) : 0, stride = step ? to_index(step) : 1;
  if (!stride) decline("arange() with no step");
  int64_t count = checked_size(range_length(start, to_index(or_else(stop, first)), stride));
  int64_t* numbers = allocate_array<int64_t>(count);
  for (int64_t i = 0; i < count; ++i) numbers[i] = start + i * stride;
  Array* range = array_of_words({1, {count}}, kInt64, numbers);
  return is_given(dtype) && count ? asarray(call_method(literal("tolist"), Value(), Value(range)), dtype)
                                  : asarray(range, dtype);
}

Value with_shape(Array* array, Shape shape) {
  int64_t known = 1, *missing = nullptr;
  for (int64_t& extent : std::span(shape.extents.data(), shape.dimensions)) {
    if (extent == -1 && !missing) {
      missing = &extent;
    } else {
      known = checked_size(known * checked_size(extent));
    }
  }
  if (missing && known) *missing = array->shape.count() / known;
  if ((missing && !known) || shape.count() != array->shape.count()) raise(kValueError);
  if (!is_contiguous(array) || !keeps_c_order(array)) {
    // Whether numpy copies here depends on details of its layout, which only a write would show.
    array->buffer->is_sealed = true;
    (array = copy_in_c_order(array))->buffer->is_sealed = true;
  }
  Array* view = view_of(array);
  view->shape = shape;
  view->strides = contiguous_strides(shape);
  return view;
}

// Takes its numbers as one tuple or as several arguments.
Value spread(Value arguments) {
  return length(arguments).integer() == 1 ? get_item(arguments, small_int(0)) : arguments;
}

Value flatten(Value value) { return with_shape(copy_in_c_order(as_array(value)), {1, {-1}}); }

Value ravel(Value value) {
  Array* array = as_array(value);
  if (!array->shape.count()) return new_array({1, {0}}, array->dtype, array->dtype != kFloat64);
  return is_contiguous(array) || array->buffer->may_be_permuted ? with_shape(array, {1, {-1}})
                                                                : flatten(array);
}

Value transpose(Value value, Value axes) {
  Array *array = as_array(value), *view = view_of(array);
  int dimensions = array->shape.dimensions;
  Items order = is_given(axes) ? items_of(axes) : Items{};
  unsigned used = 0;
  if (order.size && order.size != static_cast<size_t>(dimensions)) raise(kValueError);
  for (int axis = 0; axis < dimensions; ++axis) {
    int from = order.size ? axis_from(order[axis], dimensions) : dimensions - 1 - axis;
    if (std::exchange(used, used | 1 << from) >> from & 1) raise(kValueError);
    view->shape.extents[axis] = array->shape[from];
    view->strides[axis] = array->strides[from];
  }
  return view;
}

Value concatenate_arrays(Value arrays, Value along) {
  if (!is_list(kind_of(arrays)) && !is_tuple(kind_of(arrays)))
    decline("concatenate() of what is not a list or tuple");
  Value parts = empty_list();
  for (Value part : items_of(arrays)) push(parts, as_array(part));
  if (!parts.object()->size) raise(kValueError);
  Array* first = items_of(parts)[0].as<Array>();
  Shape shape = first->shape;
  Dtype dtype = first->dtype;
  int axis = axis_from(or_else(along, small_int(0)), shape.dimensions);
  for (Value part : items_of(parts).from(1)) {
    Shape other = part.as<Array>()->shape;
    int64_t extra = std::exchange(other.extents[axis], shape[axis]);
    if (other != shape) raise(kValueError);
    shape.extents[axis] += extra;
    dtype = promote(dtype, part.as<Array>()->dtype);
  }
  Array* result = filled<0>(shape_value(shape), dtype_value(dtype)).as<Array>();
  Array* window = view_of(result);
  for (Value part : items_of(parts)) {
    window->shape = part.as<Array>()->shape;
    array_set(window, Ellipsis, part);
    window->offset += window->shape[axis] * window->strides[axis];
    result->buffer->may_be_permuted |= !keeps_c_order(part.as<Array>());
  }
  return result;
}

Value python_scalar(Value scalar) { return call_method(literal("item"), Value(), scalar); }

Value to_lists(Value value) {
  if (!value.is(Kind::Array)) return python_scalar(value);
  Array* array = value.as<Array>();
  if (!array->shape.dimensions) return python_scalar(unwrapped(array));
  int64_t size = array->shape[0];
  if (array->shape.dimensions <= 2 && array->buffer->is_narrow && array->dtype != kNumpyBool) {
    // The rows borrow one copy of the elements.
    uint8_t* bytes = copy_array(array)->buffer->bytes;
    int64_t width = run_length(array);
    auto row_at = [&](int64_t y) {
      List* row = make<List>(Kind::ByteList, kList, width);
      row->flags = kShared;
      row->bytes = bytes + y * width;
      return row;
    };
    if (array->shape.dimensions == 1) return row_at(0);
    List* rows = new_list(Kind::List, size, size);
    for (int64_t y = 0; y < size; ++y) rows->items[y] = row_at(y);
    return rows;
  }
  Value items = empty_list();
  for (int64_t i = 0; i < size; ++i) push(items, to_lists(array_get(array, small_int(i))));
  return items;
}

Value item(Value self, Value index) {
  if (index) return python_scalar(array_get(flatten(self).as<Array>(), small_int(to_index(index))));
  if (self.as<Array>()->shape.count() != 1) raise(kValueError);
  return python_scalar(element_at(self.as<Array>(), self.as<Array>()->offset));
}

Value contiguous(Value value, Value dtype) {
  Array* array = asarray(value, dtype).as<Array>();
  if (!array->shape.dimensions) decline("ascontiguousarray() of a scalar");
  if (array != value || (!is_contiguous(array) && !array->buffer->may_be_permuted))
    return copy_in_c_order(array);
  return array->buffer->may_be_permuted ? with_shape(array, array->shape) : value;
}

Value nonzero_tuple(Value value) { return make_tuple(nonzero(as_array(value))); }
Value shape_of(Value value) { return shape_value(as_array(value)->shape); }
Value dimensions_of(Value value) { return small_int(as_array(value)->shape.dimensions); }

const Natives kNatives = {
    {"numpy.array", "object dtype? * copy?", array},
    {"numpy.asarray", "a dtype?", asarray},
    {"numpy.full", "shape fill_value dtype?", full},
    {"numpy.zeros", "shape dtype?", filled<0>},
    {"numpy.ones", "shape dtype?", filled<1>},
    {"numpy.empty", "shape dtype?", filled<0>},
    {"numpy.full_like", "a fill_value dtype?", full_like},
    {"numpy.zeros_like", "a dtype?", filled_like<0>},
    {"numpy.ones_like", "a dtype?", filled_like<1>},
    {"numpy.empty_like", "prototype / dtype?", filled_like<0>},
    {"numpy.arange", "first stop? step? / dtype?", arange},
    {"numpy.copy", "a", [](Value value) { return Value(copy_array(as_array(value))); }},
    {"numpy.concatenate", "arrays / axis?", concatenate_arrays},
    {"numpy.reshape", "a shape /",
     [](Value value, Value shape) { return with_shape(as_array(value), shape_from(shape)); }},
    {"numpy.ravel", "a", ravel},
    {"numpy.transpose", "a axes?", transpose},
    {"numpy.nonzero", "a", nonzero_tuple},
    {"numpy.shape", "a", shape_of},
    {"numpy.ndim", "a", dimensions_of},
    {"numpy.ndarray.shape", "@self", shape_of},
    {"numpy.ndarray.ndim", "@self", dimensions_of},
    {"numpy.ndarray.size", "@self",
     [](Value self) { return Value(small_int(self.as<Array>()->shape.count())); }},
    {"numpy.ndarray.dtype", "@self", [](Value self) { return dtype_value(self.as<Array>()->dtype); }},
    {"numpy.ndarray.T", "@self", [](Value self) { return transpose(self, Value()); }},
    {"numpy.ndarray.copy", "self /", [](Value self) { return Value(copy_in_c_order(self.as<Array>())); }},
    {"numpy.ndarray.astype", "self / dtype * copy?",
     [](Value self, Value dtype, Value copy) {
       return copy && !truth(copy) ? asarray(self, dtype) : cast(self.as<Array>(), dtype_from(dtype));
     }},
    {"numpy.ascontiguousarray", "a dtype?", contiguous},
    {"numpy.ndarray.reshape", "self / *shape",
     [](Value self, Value shape) { return with_shape(self.as<Array>(), shape_from(spread(shape))); }},
    {"numpy.ndarray.transpose", "self / *axes",
     [](Value self, Value axes) { return transpose(self, spread(axes)); }},
    {"numpy.ndarray.ravel", "self /", ravel},
    {"numpy.ndarray.flatten", "self /", [](Value self) { return ravel(copy_in_c_order(self.as<Array>())); }},
    {"numpy.ndarray.nonzero", "self /", nonzero_tuple},
    {"numpy.ndarray.tolist", "self /", to_lists},
    {"numpy.ndarray.item", "self index? /", item},
    {"numpy.ndarray.fill", "self value /",
     [](Value self, Value value) {
       return to_double(value), array_set(self.as<Array>(), Ellipsis, value), None;
     }},
};

}  // namespace
}  // namespace sf
