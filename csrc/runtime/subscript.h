// Indexing and slicing.
#pragma once

#include "dict.h"
#include "list.h"
#include "tuple.h"

namespace sf {

struct Slice : Object {
  Value start, stop, step;
};

SF_API Value make_slice(Value start, Value stop, Value step);
SF_API Value get_item_slowly(Value container, Value key);
SF_API void set_item_slowly(Value container, Value key, Value item);
SF_API Value get_named_slowly(Value container, Value name, Hint& hint);
SF_API void set_named_slowly(Value container, Value name, Value item, Hint& hint);
SF_API void delete_item(Value container, Value key);
SF_API Int length_slowly(Value container);

// A missing bound is None.
SF_API Value get_slice(Value container, Value start, Value stop);
SF_API void set_slice(Value container, Value start, Value stop, Value source);
// container[start:stop] = [item] * count
SF_API void fill_slice(Value container, Value start, Value stop, Value item, Value count);

// Paints a rectangle of a list of rows. False, with nothing painted, for what a loop should do instead.
SF_API bool fill_block(Value grid, Int top, Int rows, Int left, Int columns, Int colour);

template <class K>
SF_INLINE Value get_item(Value container, K key) {
  if (SF_LIKELY(key.is_int())) {
    uint64_t index = key.integer();
    if (SF_LIKELY(container.is_object())) {
      List* list = container.as<List>();
      if (SF_LIKELY(index < list->size)) {
        if (SF_LIKELY(list->kind == Kind::List)) return list->items[index];
        if (list->kind == Kind::ByteList) return small_int(list->bytes[index]);
        if (list->kind == Kind::Tuple) return unpacked(container, index);
      }
    } else if (container.is_pair() && index < 2) {
      return index ? second_of(container) : first_of(container);
    }
  }
  return get_item_slowly(container, key);
}

// For the second index of two, which is most often into a row of colours.
template <class K>
SF_INLINE Value get_cell(Value row, K key) {
  if (SF_LIKELY(key.is_int()) && row.is_likely(Kind::ByteList) &&
      SF_LIKELY(static_cast<uint64_t>(key.integer()) < row.object()->size)) {
    return small_int(row.as<List>()->bytes[key.integer()]);
  }
  return get_item(row, key);
}

// For an index written as 0 or 1, which is most often into a pair.
SF_INLINE Value get_coordinate(Value container, Int key) {
  if (SF_LIKELY(container.is_pair())) return key.integer() ? second_of(container) : first_of(container);
  return get_item(container, key);
}

// For a key written as a string.
SF_INLINE Value get_named(Value container, Value name, Hint& hint) {
  if (container.is_likely(Kind::Dict)) {
    if (is_at(container.as<Dict>(), name, hint)) return container.as<Dict>()->values[hint];
  }
  return get_named_slowly(container, name, hint);
}

SF_INLINE void set_named(Value container, Value name, Value item, Hint& hint) {
  if (container.is_likely(Kind::Dict) && SF_LIKELY(container.object()->is_writable())) {
    if (is_at(container.as<Dict>(), name, hint)) return void(container.as<Dict>()->values[hint] = item);
  }
  set_named_slowly(container, name, item, hint);
}

template <class K, class V>
SF_INLINE void set_item(Value container, K key, V item) {
  if (SF_LIKELY(key.is_int()) && SF_LIKELY(container.is_object())) {
    List* list = container.as<List>();
    uint64_t index = key.integer();
    if (SF_LIKELY(index < list->size) && SF_LIKELY(list->is_writable())) {
      if (SF_LIKELY(list->kind == Kind::ByteList) && SF_LIKELY(item.is_byte())) {
        list->bytes[index] = static_cast<uint8_t>(item.integer());
        return;
      }
      if (list->kind == Kind::List) {
        list->items[index] = item;
        return;
      }
    }
  }
  set_item_slowly(container, key, item);
}

SF_INLINE Int length(Value container) {
  if (SF_LIKELY(container.is_object()) && SF_LIKELY(container.object()->kind <= Kind::Dict)) {
    return small_int(container.object()->size);
  }
  return length_slowly(container);
}

}  // namespace sf
