// Loops. They run on cursors that live in registers; an iterator object exists only where a model asks for
// one.
#pragma once

#include "dict.h"
#include "list.h"

namespace sf {

struct Range : Object {
  int64_t start, stop, step;
};

struct Cursor {
  Object* source;
  uint64_t position;
};

struct Advance {
  Value item;
  uint64_t position;
};

SF_API Cursor iterate_slowly(Value iterable);
SF_API Advance advance_slowly(Object* source, uint64_t position);
// For `mapping.items()` and `mapping.values()`: goes over the keys, and current_value() gives the rest.
SF_API Cursor iterate_dict(Value mapping);
SF_API int64_t to_index_slowly(Value value);

SF_INLINE Cursor iterate(Value iterable) {
  if (SF_LIKELY(iterable.is_object()) && SF_LIKELY(iterable.object()->kind <= Kind::List)) {
    spend(iterable.object()->size);
    return {iterable.object(), 0};
  }
  return iterate_slowly(iterable);
}

// The next item, or absent at the end.
SF_INLINE Value advance(Cursor& cursor) {
  List* list = static_cast<List*>(cursor.source);
  if (SF_LIKELY(list->kind <= Kind::List)) {
    if (cursor.position >= list->size) return Value();
    Value item = SF_LIKELY(list->kind == Kind::List) ? list->items[cursor.position]
                                                     : small_int(list->bytes[cursor.position]);
    if (!item) __builtin_unreachable();
    return ++cursor.position, item;
  }
  Advance next = advance_slowly(cursor.source, cursor.position);
  cursor.position = next.position;
  return next.item;
}

// The top half of a position remembers what the container was like, as CPython objects to a change.
SF_INLINE uint64_t stamp_of(const Dict* dict) {
  return (dict->size + dict->keys->used * uint64_t{65599}) << 32;
}

// For a cursor from iterate_dict().
SF_INLINE Value advance_key(Cursor& cursor) {
  const Dict* dict = static_cast<Dict*>(cursor.source);
  if (uint64_t index = cursor.position - stamp_of(dict);
      SF_LIKELY(index <= dict->size && dict->size == dict->keys->used)) {
    return index < dict->size ? (++cursor.position, dict->keys->keys[index + 1]) : Value();
  }
  return advance(cursor);
}

SF_INLINE Value current_value(const Cursor& cursor) {
  return static_cast<Dict*>(cursor.source)->values[static_cast<uint32_t>(cursor.position) - 1];
}

template <class A>
SF_INLINE int64_t to_index(A value) {
  return SF_LIKELY(value.is_int()) ? value.integer() : to_index_slowly(value);
}

SF_INLINE int64_t range_length(int64_t start, int64_t stop, int64_t step) {
  if (SF_UNLIKELY(step == 0)) raise(kValueError);
  int64_t span = step > 0 ? stop - start : start - stop;
  return span > 0 ? (span - 1) / (step > 0 ? step : -step) + 1 : 0;
}

// Fuel is paid a batch at a time, so that a long range costs nothing until it is really walked.
struct Counter {
  int64_t current, step, batch, reserve;
};

SF_INLINE void pay_for_batch(Counter& counter) {
  counter.batch = counter.reserve < 256 ? counter.reserve : 256;
  counter.reserve -= counter.batch;
  spend(counter.batch);
}

template <class A, class B, class C>
SF_INLINE Counter count_range(A start, B stop, C step) {
  int64_t first = to_index(start), end = to_index(stop), stride = to_index(step);
  Counter counter{first - stride, stride, 0, range_length(first, end, stride)};
  pay_for_batch(counter);
  return counter;
}

SF_INLINE bool count_on(Counter& counter) {
  if (counter.batch == 0) {
    if (SF_LIKELY(counter.reserve == 0)) return false;
    pay_for_batch(counter);
  }
  --counter.batch;
  counter.current += counter.step;
  return true;
}

SF_INLINE Int counted(const Counter& counter) { return small_int(counter.current); }

// A generator's variables follow it in memory. `size` says where it resumes.
struct Generator : Object {
  static constexpr uint32_t kFinished = UINT32_MAX, kRunning = UINT32_MAX - 1;
  Value (*resume)(Generator*, uint32_t point);
};

template <class Frame>
SF_INLINE Frame* start_generator(Value (*resume)(Generator*, uint32_t)) {
  Frame* frame = static_cast<Frame*>(allocate(sizeof(Frame)));
  *frame = Frame();
  *static_cast<Generator*>(frame) = {{Kind::Generator, 0, kNoClass, 0}, resume};
  return frame;
}

SF_API Value make_iterator(Value iterable);
// min() and max() of one argument.
SF_API Value least_of(Value iterable);
SF_API Value greatest_of(Value iterable);

}  // namespace sf
