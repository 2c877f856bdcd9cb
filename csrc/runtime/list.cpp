#include <algorithm>
#include <bit>
#include <cstring>

#include "classes.h"
#include "containers.h"
#include "kernel.h"
#include "lazy.h"
#include "natives.h"
#include "support/short_runs.h"

namespace sf {
namespace {

size_t width_of(Kind kind) { return kind == Kind::ByteList ? 1 : sizeof(Value); }

Kind storage_for(Items items) {
  uint64_t stray_bits = 0;
  for (Value item : items) stray_bits |= (item.bits ^ 1) & ~uint64_t{0x1fe};
  return stray_bits ? Kind::List : Kind::ByteList;
}

// Copies all of `from` to `to[at:]`, whose storage is at least as wide.
SF_INLINE void copy_into(List* to, size_t at, const List* from) {
  if (to->kind == Kind::ByteList) {
    move_bytes(to->bytes + at, from->bytes, from->size);
  } else if (from->kind == Kind::ByteList) {
    for (size_t i = 0; i < from->size; ++i) to->items[at + i] = small_int(from->bytes[i]);
  } else {
    std::memmove(to->items + at, from->items, from->size * sizeof(Value));
  }
}

Kind wider(Kind a, Kind b) { return std::max(a, b); }

SF_INLINE List* borrow(List* copy, const List* original) {
  constexpr uint64_t kKept =
      std::bit_cast<uint64_t>(Object{Kind{UINT8_MAX}, kShared | kFromTerm, UINT16_MAX, UINT32_MAX});
  static_cast<Object&>(*copy) = std::bit_cast<Object>(std::bit_cast<uint64_t>(Object(*original)) & kKept);
  copy->bytes = original->bytes;
  return copy;
}

// The first write to a row of a copied grid.
SF_INLINE void own_row(List* list) {
  if (list->is_writable()) return;
  if (list->flags != kShared || list->size != SF_SIDE) return reserve(list, list->size, Kind::ByteList);
  uint8_t* storage = static_cast<uint8_t*>(allocate(sizeof(uint64_t) + SF_SIDE)) + sizeof(uint64_t);
  list->bytes = static_cast<uint8_t*>(std::memcpy(storage, list->bytes, SF_SIDE));
  list->capacity() = SF_SIDE;
  list->flags = 0;
}

// Whether container[start:stop] is that many bytes of a list, with no bound left to clamp.
SF_INLINE bool is_byte_run(Value container, Value start, Value stop, uint64_t count) {
  return container.is(Kind::ByteList) && start.is_int() && stop.is_int() &&
         static_cast<uint64_t>(stop.integer()) <= container.object()->size && start.bits <= stop.bits &&
         static_cast<uint64_t>(stop.integer() - start.integer()) == count;
}

List* as_list(Value iterable) {
  return (is_list(kind_of(iterable)) ? iterable : to_list(iterable)).as<List>();
}

void replace_run(List* list, size_t start, size_t count, List* source) {
  if (source == list) source = copy_list(source);
  if (list->kind == Kind::ByteList) source = narrowed(source);
  size_t size = list->size - count + source->size, tail = list->size - start - count;
  reserve(list, size, source->kind);
  size_t width = width_of(list->kind);
  if (count != source->size) {
    std::memmove(list->bytes + (start + source->size) * width, list->bytes + (start + count) * width,
                 tail * width);
  }
  copy_into(list, start, source);
  list->size = size;
}

}  // namespace

void reserve(List* list, size_t size, Kind kind) {
  before_write(list);
  kind = wider(kind, list->kind);
  if (!(list->flags & kShared) && kind == list->kind && size <= list->capacity()) return;
  size_t capacity =
      checked_size(size > list->size ? std::max<size_t>({size, 2 * size_t{list->size}, 8}) : list->size);
  List old = *list;
  list->bytes =
      static_cast<uint8_t*>(allocate(sizeof(uint64_t) + capacity * width_of(kind))) + sizeof(uint64_t);
  list->capacity() = capacity;
  list->kind = kind;
  list->flags &= ~(kShared | kFromTerm);
  copy_into(list, 0, &old);
}

Value make_list(Items items) {
  List* list = new_list(storage_for(items), items.size, items.size);
  if (list->kind == Kind::List) {
    std::ranges::copy(items, list->items);
  } else {
    std::ranges::transform(items, list->bytes, [](Value item) { return item.integer(); });
  }
  return list;
}

List* narrowed(List* list) {
  if (list->kind == Kind::ByteList || (list->size && !list->items[0].is_byte())) return list;
  Items items{list->items, list->size};
  return storage_for(items) == Kind::ByteList ? make_list(items).as<List>() : list;
}

List* copy_list(List* list) {
  if (list->flags & kShared) return borrow(allocate_array<List>(1), list);
  List* copy = new_list(list->kind, list->size, list->size);
  copy_into(copy, 0, list);
  return copy;
}

Value to_list(Value iterable) {
  return is_list(kind_of(iterable)) ? copy_list(iterable.as<List>()) : make_list(items_of(iterable));
}

void collect_slowly(Collector* collector, Value item) {
  List* list = finish_list(*collector).as<List>();
  push_slowly(list, item);
  size_t width = width_of(list->kind);
  uint8_t* end = list->bytes + list->capacity() * width;
  *collector = {list, list->bytes + list->size * width, width == 1 ? end : nullptr,
                width == 1 ? nullptr : end};
}

void push_slowly(List* list, Value item) {
  if (!list->size && list->kind == Kind::ByteList && list->is_writable() &&
      list->capacity() >= sizeof(Value) && !item.is_byte()) {
    // An empty list's room serves for either width.
    list->kind = Kind::List;
    list->capacity() /= sizeof(Value);
    list->items[list->size++] = item;
    return;
  }
  reserve(list, list->size + 1, item.is_byte() ? Kind::ByteList : Kind::List);
  push(list, item);
}

void extend(Value target, Value iterable) {
  List* list = target.as<List>();
  if (Kind kind = kind_of(iterable); is_list(kind) || is_tuple(kind))
    return replace_run(list, list->size, 0, as_list(iterable));
  // A generator may look at the list as it grows.
  for_each(iterable, [list](Value item) { push(list, item); });
}

Value repeat_item(Value item, Value count) {
  if (!count.is_int()) return arithmetic(Op::Mul, make_list({&item, 1}), count);
  uint32_t size = checked_size(std::max<int64_t>(count.integer(), 0));
  if (!item.is_byte()) {
    List* list = new_list(Kind::List, size, size);
    return std::fill_n(list->items, size, item), list;
  }
  List* list = new_list(Kind::ByteList, size, size);
  fill_bytes(list->bytes, item.integer(), size);
  return list;
}

Value repeat_list(List* list, int64_t times) {
  uint32_t size = checked_size(uint64_t{checked_size(std::max<int64_t>(times, 0))} * list->size);
  List* result = new_list(list->kind, size, size);
  for (size_t at = 0; at < size; at += list->size) copy_into(result, at, list);
  return result;
}

Value concatenate_lists(List* a, List* b) {
  uint32_t size = checked_size(size_t{a->size} + b->size);
  List* result = new_list(wider(a->kind, b->kind), size, size);
  copy_into(result, 0, a);
  copy_into(result, a->size, b);
  return result;
}

Value copy_rows(RowCopy how, Value rows) {
  if (rows.is(Kind::LazyGrid)) return thaw_grid(rows.as<Lazy>()->cells);
  if (Value copy = copy_global_grid(rows)) return copy;
  auto copy_row = [how](Value row) -> Value {
    if (is_list(kind_of(row))) return copy_list(row.as<List>());
    if (how == RowCopy::Method) return call_method(literal("copy"), Value(), row);
    return how == RowCopy::List ? to_list(row) : get_slice(row, None, None);
  };
  Items originals = items_of(rows);
  List* copy = new_list(Kind::List, originals.size, originals.size);
  List* headers = allocate_array<List>(originals.size);
  Value* copies = copy->items;
#pragma GCC unroll 4
  for (size_t i = 0; i < originals.size; ++i) {
    Value row = originals[i];
    bool can_borrow = row.is(Kind::ByteList) && row.object()->flags & kShared;
    copies[i] = SF_LIKELY(can_borrow) ? borrow(headers + i, row.as<List>()) : copy_row(row);
  }
  return copy;
}

Value list_slice(List* list, Span span) {
  if (span.step == 1 && span.count == list->size) return copy_list(list);
  List* part = new_list(list->kind, span.count, span.count);
  if (span.step == 1) {
    List run = *part;
    run.bytes = list->bytes + span.start * width_of(list->kind);
    copy_into(part, 0, &run);
  } else if (list->kind == Kind::ByteList) {
    for (int64_t i = 0; i < span.count; ++i) part->bytes[i] = list->bytes[span.start + i * span.step];
  } else {
    for (int64_t i = 0; i < span.count; ++i) part->items[i] = list->items[span.start + i * span.step];
  }
  return part;
}

void assign_slice(List* list, Span span, Value source) {
  size_t size = list->size;
  List* items = as_list(source);
  if (list->size != size) decline("a list that changes while a slice of it is assigned");
  if (span.step == 1) return replace_run(list, span.start, span.count, items);
  if (items->size != span.count) raise(kValueError);
  items = copy_list(items);
  for (int64_t i = 0; i < span.count; ++i)
    set_item(Value(list), small_int(span.start + i * span.step), items->at(i));
}

void delete_slice(List* list, Span span) {
  if (span.step == 1) return replace_run(list, span.start, span.count, empty_list().as<List>());
  for (int64_t i = 0; i < span.count; ++i)
    pop_at(list, span.start + (span.step > 0 ? span.count - 1 - i : i) * span.step);
}

void set_slice(Value container, Value start, Value stop, Value source) {
  if (source.is(Kind::ByteList) && is_byte_run(container, start, stop, source.object()->size)) {
    own_row(container.as<List>());
    return move_bytes(container.as<List>()->bytes + start.integer(), source.as<List>()->bytes,
                      source.object()->size);
  }
  set_item_slowly(container, make_slice(start, stop, None), source);
}

void fill_slice(Value container, Value start, Value stop, Value item, Value count) {
  if (item.is_byte() && count.is_int() && is_byte_run(container, start, stop, count.integer())) {
    own_row(container.as<List>());
    return fill_bytes(container.as<List>()->bytes + start.integer(), item.integer(), count.integer());
  }
  set_slice(container, start, stop, repeat_item(item, count));
}

bool fill_block(Value grid, Int top, Int rows, Int left, Int columns, Int colour) {
  int64_t first = top.integer(), x = left.integer(), width = columns.integer();
  if (!colour.is_byte() || (first | x | width) < 0 || kind_of(grid) != Kind::List ||
      first + rows.integer() > grid.object()->size)
    return false;
  spend(rows.integer());
  Items painted{grid.as<List>()->items + first, static_cast<size_t>(rows.integer())};
  for (Value row : painted) {
    if (!row.is(Kind::ByteList) || x + width > row.object()->size) return false;
  }
  for (Value row : painted) {
    own_row(row.as<List>());
    fill_bytes(row.as<List>()->bytes + x, colour.integer(), width);
  }
  return true;
}

void set_list_item(List* list, size_t position, Value item) {
  if (list->kind == Kind::ByteList && item.is_byte()) {
    own_row(list);
    list->bytes[position] = item.integer();
  } else {
    reserve(list, list->size, Kind::List);
    list->items[position] = item;
  }
}

Value pop_at(List* list, size_t position) {
  if (!list->is_writable()) reserve(list, list->size, list->kind);
  Value item = list->at(position);
  size_t width = width_of(list->kind);
  if (position == --list->size) return item;
  if (position == 0 && width > 1) {
    // Lists serve as queues, so the front is dropped without moving the rest.
    uint64_t capacity = list->capacity();
    ++list->items;
    list->capacity() = capacity - 1;
  } else {
    std::memmove(list->bytes + position * width, list->bytes + (position + 1) * width,
                 (list->size - position) * width);
  }
  return item;
}

void insert_at(List* list, int64_t index, Value item) {
  int64_t size = list->size;
  spend(size / 16);
  replace_run(list, std::clamp<int64_t>(index < 0 ? index + size : index, 0, size), 0,
              make_list({&item, 1}).as<List>());
}

void reverse_list(List* list) {
  reserve(list, list->size, list->kind);
  if (list->kind == Kind::ByteList) {
    std::reverse(list->bytes, list->bytes + list->size);
  } else {
    std::reverse(list->items, list->items + list->size);
  }
}

void clear_list(List* list) {
  reserve(list, 0, list->kind);
  list->size = 0;
}

namespace {

template <auto change, class... Arguments>
Value changing(Value self, Arguments... arguments) {
  change(self.as<List>(), arguments...);
  return None;
}

const Natives kNatives = {
    {"builtins.list", "iterable? /",
     [](Value iterable) { return iterable ? to_list(iterable) : empty_list(); }},
    {"builtins.list.append", "self item /", changing<push, Value>},
    {"builtins.list.extend", "self iterable /", changing<extend, Value>},
    {"builtins.list.reverse", "self /", changing<reverse_list>},
    {"builtins.list.clear", "self /", changing<clear_list>},
    {"builtins.list.copy", "self /", to_list},
    {"builtins.list.insert", "self index item /",
     [](Value self, Value index, Value item) { return changing<insert_at>(self, to_index(index), item); }},
    {"builtins.list.pop", "self index? /",
     [](Value self, Value index) {
       return pop_at(self.as<List>(), position_in(index ? to_index(index) : -1, self.object()->size));
     }},
    {"builtins.list.remove", "self item /",
     [](Value self, Value item) { return changing<pop_at>(self, index_of_item(self, item)); }},
    {"builtins.list.sort", "self / * key? reverse?",
     [](Value self, Value key, Value reverse) {
       return changing<sort_list>(self, or_else(key, None), reverse && to_index(reverse));
     }},
};

}  // namespace
}  // namespace sf
