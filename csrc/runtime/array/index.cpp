// a[key] and a[key] = source.
#include <cstring>

#include "array.h"
#include "runtime/classes.h"
#include "runtime/containers.h"
#include "shuffle.h"
#include "support/short_runs.h"

namespace sf {
namespace {

bool is_integer_index(Value part) {
  return part.is_int() || (kind_of(part) == Kind::NumpyInt && class_id_of(part) != kNumpyBool);
}

// What a key picks: a view, and for fancy indexing the offsets that replace some of its axes.
struct Selection {
  Array* view;
  bool is_fancy = false;
  bool is_element = false;
  Shape picked{};  // The broadcast shape of the index arrays.
  const int64_t* offsets = nullptr;
  int picked_at = 0;  // Where those axes go among the view's.

  Shape shape() const {
    Shape all;
    for (int axis = 0; axis <= view->shape.dimensions; ++axis) {
      for (int i = 0; axis == picked_at && i < picked.dimensions; ++i) all.append(picked[i]);
      if (axis < view->shape.dimensions) all.append(view->shape[axis]);
    }
    return all;
  }

  // The offset in the buffer of each selected element, in C order.
  const int64_t* positions() const {
    if (!view->shape.dimensions && !view->offset) return offsets;
    int64_t* all = allocate_array<int64_t>(shape().count());
    int64_t* next = all;
    Extents strides = view->strides;
    auto descend = [&](auto& self, int axis, bool has_picked, int64_t at) -> void {
      if (axis == picked_at && !has_picked) {
        for (int64_t i = 0, count = picked.count(); i < count; ++i) self(self, axis, true, at + offsets[i]);
      } else if (axis == view->shape.dimensions) {
        *next++ = at;
      } else {
        for (int64_t i = 0; i < view->shape[axis]; ++i)
          self(self, axis + 1, has_picked, at + i * strides[axis]);
      }
    };
    descend(descend, 0, false, view->offset);
    return all;
  }
};

class Selector {
 public:
  explicit Selector(const Array* array) : array_(array) {
    selection_.view = view_of(array);
    selection_.view->shape = {};
  }

  Selection select(Value key) {
    Items given = is_tuple(kind_of(key)) ? items_of(key) : Items{&key, 1};
    Value* parts = allocate_array<Value>(given.size);
    int used = 0, ellipses = 0;
    for (size_t i = 0; i < given.size; ++i) {
      bool is_basic =
          given[i] == None || given[i] == Ellipsis || given[i].is(Kind::Slice) || is_integer_index(given[i]);
      parts[i] = is_basic ? given[i] : index_array(given[i]);
      selection_.is_fancy |= !is_basic;
      ellipses += given[i] == Ellipsis;
      used += axes_used_by(parts[i]);
    }
    if (used > array_->shape.dimensions || ellipses > 1) raise(kIndexError);
    for (Value part : Items{parts, given.size}) apply_part(part, array_->shape.dimensions - used);
    while (axis_ < array_->shape.dimensions) keep_axis();
    selection_.is_element = !selection_.is_fancy && !ellipses && !selection_.view->shape.dimensions;
    if (selection_.is_fancy) combine_indices();
    return selection_;
  }

 private:
  struct Indices {
    const Array* array;
    int axis;
  };

  static Array* index_array(Value part) {
    Array* indices = as_array(part);
    if (!part.is(Kind::Array) && !indices->shape.count()) return cast(indices, kInt64);
    if (indices->dtype == kFloat64 || !indices->shape.dimensions) decline("this index");
    return indices;
  }

  static int axes_used_by(Value part) {
    if (part == None || part == Ellipsis) return 0;
    return part.is(Kind::Array) && part.as<Array>()->dtype == kNumpyBool ? part.as<Array>()->shape.dimensions
                                                                         : 1;
  }

  void add_axis(int64_t extent, int64_t stride) {
    Array* view = selection_.view;
    view->shape.append(extent);
    view->strides[view->shape.dimensions - 1] = stride;
  }

  void keep_axis() {
    add_axis(array_->shape[axis_], array_->strides[axis_]);
    ++axis_;
  }

  // The picked axes stay in place if nothing separates the indices, and come first otherwise.
  void note_fancy() {
    selection_.picked_at = !has_seen_fancy_ ? selection_.view->shape.dimensions
                           : is_separated_  ? 0
                                            : selection_.picked_at;
    has_seen_fancy_ = true;
  }

  void apply_part(Value part, int spare_axes) {
    if (part.is(Kind::Array)) {
      note_fancy();
      Array* indices = part.as<Array>();
      if (indices->dtype != kNumpyBool) return void(indices_[count_++] = {indices, axis_++});
      for (int i = 0; i < indices->shape.dimensions; ++i) {
        if (indices->shape[i] != array_->shape[axis_ + i]) decline("a mask of another shape");
      }
      for (Value along : nonzero(indices)) indices_[count_++] = {along.as<Array>(), axis_++};
      return;
    }
    if (is_integer_index(part)) {
      note_fancy();
      selection_.view->offset += position_in(to_index(part), array_->shape[axis_]) * array_->strides[axis_];
      ++axis_;
      return;
    }
    is_separated_ = has_seen_fancy_;
    if (part == None) return add_axis(1, 0);
    if (part == Ellipsis) {
      while (spare_axes--) keep_axis();
      return;
    }
    Slice* slice = part.as<Slice>();
    Span span = span_of(slice->start, slice->stop, slice->step, array_->shape[axis_]);
    if (span.count) selection_.view->offset += span.start * array_->strides[axis_];
    add_axis(span.count, span.count > 1 ? span.step * array_->strides[axis_] : array_->strides[axis_]);
    ++axis_;
  }

  void combine_indices() {
    for (int i = 0; i < count_; ++i) {
      Shape shape = indices_[i].array->shape;
      try {
        selection_.picked = broadcast(selection_.picked, shape);
      } catch (const Raised&) {
        raise(kIndexError);
      }
    }
    int64_t count = selection_.picked.count();
    int64_t* offsets = allocate_array<int64_t>(count);
    std::fill_n(offsets, count, 0);
    for (int i = 0; i < count_; ++i) {
      const int64_t* indices = elements<int64_t>(broadcast_to(indices_[i].array, selection_.picked));
      int64_t extent = array_->shape[indices_[i].axis], stride = array_->strides[indices_[i].axis];
      for (int64_t j = 0; j < count; ++j) {
        int64_t index = indices[j] + (indices[j] < 0 ? extent : 0);
        if (index < 0 || index >= extent) decline("an index array that is out of bounds");
        offsets[j] += index * stride;
      }
    }
    selection_.offsets = offsets;
  }

  const Array* array_;
  Selection selection_{};
  Indices indices_[kMaxDimensions];
  int count_ = 0, axis_ = 0;
  bool has_seen_fancy_ = false, is_separated_ = false;
};

// The element's offset if `key` is an int for each axis; otherwise -1.
SF_INLINE int64_t element_offset(const Array* array, Value key) {
  auto along = [array](int axis, Value index) {
    return position_in(to_index(index), array->shape[axis]) * array->strides[axis];
  };
  if (array->shape.dimensions == 1 && is_integer_index(key)) return array->offset + along(0, key);
  if (array->shape.dimensions != 2 || !(key.is_pair() || (key.is(Kind::Tuple) && key.object()->size == 2)))
    return -1;
  Value row = first_of_two(key), column = second_of_two(key);
  return is_integer_index(row) && is_integer_index(column) ? array->offset + along(0, row) + along(1, column)
                                                           : -1;
}

// The commonest of views: a picture's rows and columns, each picked by a slice. False for any other key.
SF_INLINE bool find_window(const Array* array, Value key, Array& window) {
  Items parts = key.is(Kind::Tuple) ? tuple_items(key) : Items{&key, 1};
  if (array->shape.dimensions != 2 || parts.size > 2 || (parts.size && !parts[0].is(Kind::Slice)))
    return false;
  window = *array;
  window.flags = 0;
  for (size_t axis = 0; axis < parts.size; ++axis) {
    const Slice* slice = parts[axis].as<Slice>();
    if (!parts[axis].is(Kind::Slice) || slice->step != None) return false;
    Span span = span_of(slice->start, slice->stop, None, array->shape[axis]);
    if (span.count) window.offset += span.start * array->strides[axis];
    window.shape.extents[axis] = span.count;
  }
  return true;
}

void prepare_write(Buffer* buffer, bool needs_words) {
  if (buffer->is_sealed) decline("a write to an array that may share its memory");
  before_write(buffer);
  if (buffer->is_narrow && needs_words) {
    int64_t* words = allocate_array<int64_t>(buffer->size);
    std::copy_n(buffer->bytes, buffer->size, words);
    buffer->words = words;
    buffer->is_narrow = false;
  } else if (buffer->is_borrowed) {
    buffer->bytes = static_cast<uint8_t*>(std::memcpy(allocate(buffer->size), buffer->bytes, buffer->size));
  }
  buffer->is_borrowed = false;
}

// `source` has the target's dtype and shape. Floats are moved as words.
template <class To, class From>
void copy_runs(const Array* target, To* to, const Array* source, const From* from) {
  int64_t length = run_length(target), to_stride = run_stride(target), from_stride = run_stride(source);
  for_each_run(target, source, [&](int64_t at, int64_t start) {
    if (to_stride == 1 && from_stride == 0) {
      if constexpr (sizeof(To) == 1) {
        fill_bytes(to + at, from[start], length);
      } else {
        std::fill_n(to + at, length, from[start]);
      }
    } else if (to_stride == 1 && from_stride == 1) {
      if constexpr (sizeof(To) == 1) {
        move_bytes(to + at, from + start, length);
      } else {
        std::copy_n(from + start, length, to + at);
      }
    } else {
      for (int64_t i = 0; i < length; ++i) to[at + i * to_stride] = from[start + i * from_stride];
    }
  });
}

void assign_view(const Array* target, const Array* source) {
  spend(target->shape.count() / 8);
  if (!target->shape.count()) return;
  const Buffer *to = target->buffer, *from = source->buffer;
  if (to->is_narrow) return copy_runs(target, to->bytes, source, from->bytes);
  if (from->is_narrow) return copy_runs(target, to->words, source, from->bytes);
  copy_runs(target, to->words, source, from->words);
}

void fill_where(Array* array, const Array* mask, uint8_t byte) {
  prepare_write(array->buffer, false);
  const uint8_t* chosen = elements<uint8_t>(mask->buffer == array->buffer ? copy_array(mask) : mask);
  int64_t length = run_length(array), stride = run_stride(array);
  for_each_run(array, array, [&](int64_t start, int64_t) {
    uint8_t* __restrict run = array->buffer->bytes + start;
    if (stride == 1) {
      for (int64_t i = 0; i < length; ++i) run[i] = chosen[i] ? byte : run[i];
    } else {
      for (int64_t i = 0; i < length; ++i) run[i * stride] = chosen[i] ? byte : run[i * stride];
    }
    chosen += length;
  });
}

// table[indices], as in recolouring a picture.
Array* look_up_bytes(const Array* table, const Array* indices) {
  const uint8_t *entries = elements<uint8_t>(table), *keys = elements<uint8_t>(indices);
  int64_t count = indices->shape.count();
  uint8_t highest = 0;
  for (int64_t i = 0; i < count; ++i) highest = std::max(highest, keys[i]);
  if (count && highest >= table->shape[0]) raise(kIndexError);
  Array* result = new_array(indices->shape, table->dtype, true);
  translate_bytes(result->buffer->bytes, keys, count, entries, table->shape[0]);
  result->buffer->may_be_permuted = !keeps_c_order(indices);
  return result;
}

}  // namespace

Value array_get(Array* array, Value key) {
  if (int64_t offset = element_offset(array, key); offset >= 0) return element_at(array, offset);
  if (Array* indices = key.as<Array>();
      key.is(Kind::Array) && array->shape.dimensions == 1 && array->buffer->is_narrow) {
    if (indices->buffer->is_narrow && indices->dtype != kNumpyBool && indices->shape.dimensions)
      return look_up_bytes(array, indices);
  }
  if (Array window; find_window(array, key, window)) return view_of(&window);
  Selection selection = Selector(array).select(key);
  if (!selection.is_fancy) return selection.is_element ? unwrapped(selection.view) : selection.view;
  const Buffer* from = array->buffer;
  Array* result = new_array(selection.shape(), array->dtype, from->is_narrow);
  const int64_t* positions = selection.positions();
  Buffer* to = result->buffer;
  spend(to->size / 4);
  for (size_t i = 0; i < to->size; ++i) {
    if (from->is_narrow) {
      to->bytes[i] = from->bytes[positions[i]];
    } else {
      to->words[i] = from->words[positions[i]];
    }
  }
  to->may_be_permuted = true;
  return result;
}

void array_set(Array* array, Value key, Value source) {
  Buffer* buffer = array->buffer;
  Value number = kind_of(source) == Kind::NumpyInt ? small_int(payload_of(source)) : source;
  bool is_small =
      buffer->is_narrow && array->dtype != kNumpyBool && number.is_byte() && number.integer() < 128;
  int64_t offset = element_offset(array, key);
  if (offset >= 0 && is_small) {
    prepare_write(buffer, false);
    buffer->bytes[offset] = number.integer();
    return;
  }
  if (Array window; is_small && find_window(array, key, window) && window.strides[1] == 1) {
    prepare_write(buffer, false);
    spend(window.shape[0]);
    for (int64_t y = 0; y < window.shape[0]; ++y)
      fill_bytes(buffer->bytes + window.offset + y * window.strides[0], number.integer(), window.shape[1]);
    return;
  }
  Array* values = as_array(source, array->dtype);
  bool is_mask = key.is(Kind::Array) && key.as<Array>()->dtype == kNumpyBool;
  if (is_mask && key.as<Array>()->shape == array->shape && !values->shape.dimensions && buffer->is_narrow &&
      values->buffer->is_narrow) {
    return fill_where(array, key.as<Array>(), values->buffer->bytes[values->offset]);
  }
  Array window;
  Selection selection = find_window(array, key, window) ? Selection{&window} : Selector(array).select(key);
  int most_dimensions = selection.is_element ? 0 : is_mask ? selection.shape().dimensions : kMaxDimensions;
  if (values->shape.dimensions > (source.is(Kind::Array) ? most_dimensions : selection.shape().dimensions))
    decline("this assignment");
  if (values->buffer == buffer) values = copy_array(values);
  values = broadcast_to(values, selection.shape());
  prepare_write(buffer, !values->buffer->is_narrow);
  if (!selection.is_fancy) return assign_view(selection.view, values);
  const int64_t* positions = selection.positions();
  int64_t count = values->shape.count();
  auto scatter = [&](auto* to, const auto* from) {
    for (int64_t i = 0; i < count; ++i) to[positions[i]] = from[i];
  };
  if (buffer->is_narrow) return scatter(buffer->bytes, elements<uint8_t>(values));
  if (array->dtype == kFloat64) return scatter(buffer->reals, elements<double>(values));
  scatter(buffer->words, elements<int64_t>(values));
}

Items nonzero(const Array* array) {
  int dimensions = array->shape.dimensions;
  if (!dimensions) decline("nonzero() of a scalar");
  const uint8_t* flags = truths(array);
  int64_t size = array->shape.count(), count = std::count(flags, flags + size, 1);
  int64_t* indices = allocate_array<int64_t>(count * dimensions);
  const uint8_t* next = flags;
  for (int64_t i = 0; i < count; ++i) {
    next = static_cast<const uint8_t*>(std::memchr(next, 1, flags + size - next));
    uint32_t rest = next++ - flags;
    for (int axis = dimensions - 1; axis >= 0; rest /= array->shape[axis--])
      indices[axis * count + i] = rest % array->shape[axis];
  }
  Value* axes = allocate_array<Value>(dimensions);
  for (int axis = 0; axis < dimensions; ++axis)
    axes[axis] = array_of_words({1, {count}}, kInt64, indices + axis * count);
  return {axes, static_cast<size_t>(dimensions)};
}

}  // namespace sf
