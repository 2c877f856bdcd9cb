// Tuples, and unpacking.
#pragma once

#include "context.h"

namespace sf {

struct Tuple : Object {
  SF_INLINE Value* items() { return reinterpret_cast<Value*>(this + 1); }
};

SF_INLINE Tuple* new_tuple(uint32_t size, uint16_t cls = kTuple) {
  return make<Tuple>(Kind::Tuple, cls, size, size * sizeof(Value));
}

SF_API Value make_tuple(Items items);
SF_API Value to_tuple(Value iterable);

SF_API Value boxed_pair(Value first, Value second);

template <class A, class B>
SF_INLINE Value pair_of(A first, B second) {
  return SF_LIKELY(fits_pair(first, second)) ? pack_pair(first, second) : boxed_pair(first, second);
}

// For any size but two.
template <class... T>
SF_INLINE Value tuple_of(T... values) {
  Tuple* tuple = new_tuple(sizeof...(values));
  [[maybe_unused]] Value* item = tuple->items();
  ((*item++ = values), ...);
  return tuple;
}

// A tuple of exactly `count` items, which is never a pair.
SF_API Value unpack_slowly(Value iterable, uint32_t count);
// Likewise, with a list of what is left over at index `before`.
SF_API Value unpack_around_star(Value iterable, uint32_t before, uint32_t after);

SF_INLINE Value unpack(Value iterable, uint32_t count) {
  if (iterable.is_likely(Kind::Tuple) && SF_LIKELY(iterable.object()->size == count)) return iterable;
  return unpack_slowly(iterable, count);
}

SF_INLINE Value unpacked(Value tuple, uint32_t index) { return tuple.as<Tuple>()->items()[index]; }

// Unpacking into two leaves a pair as it is.
SF_INLINE Value unpack_two(Value iterable) {
  return SF_LIKELY(iterable.is_pair()) ? iterable : unpack(iterable, 2);
}
SF_INLINE Value first_of_two(Value two) {
  return SF_LIKELY(two.is_pair()) ? first_of(two) : unpacked(two, 0);
}
SF_INLINE Value second_of_two(Value two) {
  return SF_LIKELY(two.is_pair()) ? second_of(two) : unpacked(two, 1);
}

}  // namespace sf
