// Lists. One of small ints is stored as bytes, and widens when it must. A copy of borrowed storage borrows
// it too, so copying a grid costs one header a row, and only the rows that are drawn on are duplicated.
#pragma once

#include "context.h"

namespace sf {

struct List : Object {
  union {
    uint8_t* bytes;
    Value* items;
  };

  // Only storage that is not borrowed has a capacity, which lies just before it.
  SF_INLINE uint64_t& capacity() { return reinterpret_cast<uint64_t*>(bytes)[-1]; }
  SF_INLINE Value at(size_t index) const {
    return kind == Kind::ByteList ? small_int(bytes[index]) : items[index];
  }
};

SF_INLINE List* new_list(Kind kind, uint32_t size, uint64_t capacity) {
  size_t width = kind == Kind::ByteList ? 1 : sizeof(Value);
  List* list = make<List>(kind, kList, size, sizeof(uint64_t) + capacity * width);
  list->bytes = reinterpret_cast<uint8_t*>(list + 1) + sizeof(uint64_t);
  list->capacity() = capacity;
  return list;
}

SF_INLINE Value empty_list() { return new_list(Kind::ByteList, 0, 64); }

SF_API Value make_list(Items items);
SF_API Value to_list(Value iterable);
SF_API void push_slowly(List* list, Value item);
SF_API void extend(Value list, Value iterable);
// [item] * count
SF_API Value repeat_item(Value item, Value count);

// The ways in which a comprehension may copy each row: row[:], list(row) and row.copy().
enum class RowCopy : uint8_t { Slice, List, Method };
SF_API Value copy_rows(RowCopy how, Value rows);

template <class... T>
SF_INLINE Value list_of(T... values) {
  if ((values.is_byte() && ...)) {
    List* list = new_list(Kind::ByteList, sizeof...(values), sizeof...(values));
    uint8_t* byte = list->bytes;
    ((*byte++ = static_cast<uint8_t>(values.integer())), ...);
    return list;
  }
  Value items[] = {values...};
  return make_list({items, sizeof...(values)});
}

// Appends to what is known to be a list.
SF_INLINE void push(Value target, Value item) {
  List* list = target.as<List>();
  if (SF_LIKELY(list->is_writable()) && SF_LIKELY(list->size < list->capacity())) {
    if (list->kind != Kind::ByteList) {
      list->items[list->size++] = item;
      return;
    }
    if (item.is_byte()) {
      list->bytes[list->size++] = static_cast<uint8_t>(item.integer());
      return;
    }
  }
  push_slowly(list, item);
}

// Builds the list of a comprehension, which nothing else can see until it is finished. Its ends stay in
// registers.
struct Collector {
  List* list;
  uint8_t *next, *bytes_end, *items_end;  // Only the end for the list's kind of storage is not null.
};

// Appends, with whatever room and width that takes.
SF_API void collect_slowly(Collector* collector, Value item);

SF_INLINE Collector start_list() {
  List* list = empty_list().as<List>();
  return {list, list->bytes, list->bytes + list->capacity(), nullptr};
}

template <class V>
SF_INLINE void collect(Collector& collector, V item) {
  if (item.is_byte() && collector.next < collector.bytes_end) {
    *collector.next++ = static_cast<uint8_t>(item.integer());
  } else if (SF_LIKELY(collector.next < collector.items_end)) {
    *reinterpret_cast<Value*>(collector.next) = item;
    collector.next += sizeof(Value);
  } else {
    Collector spilled = collector;
    collect_slowly(&spilled, item);
    collector = spilled;
  }
}

SF_INLINE Value finish_list(const Collector& collector) {
  collector.list->size = (collector.next - collector.list->bytes) / (collector.items_end ? sizeof(Value) : 1);
  return collector.list;
}

}  // namespace sf
