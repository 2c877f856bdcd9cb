// Tuples and ranges, and what all sequences have in common.
#include <algorithm>
#include <cstring>

#include "classes.h"
#include "containers.h"
#include "natives.h"

namespace sf {

Value boxed_pair(Value first, Value second) {
  Tuple* tuple = new_tuple(2);
  tuple->items()[0] = first;
  tuple->items()[1] = second;
  return tuple;
}

Value make_tuple(Items items) {
  if (items.size == 2) return pair_of(items[0], items[1]);
  Tuple* tuple = new_tuple(items.size);
  std::ranges::copy(items, tuple->items());
  return tuple;
}

Value to_tuple(Value iterable) {
  return class_id_of(iterable) == kTuple ? iterable : make_tuple(items_of(iterable));
}

Items items_of(Value iterable) {
  switch (kind_of(iterable)) {
    case Kind::Tuple: return tuple_items(iterable);
    case Kind::Pair: return tuple_items(boxed_pair(first_of(iterable), second_of(iterable)));
    case Kind::List:
    case Kind::Deque: return {iterable.as<List>()->items, iterable.object()->size};
    case Kind::ByteList: {
      List* list = iterable.as<List>();
      Value* items = allocate_array<Value>(list->size);
      std::transform(list->bytes, list->bytes + list->size, items,
                     [](int64_t number) { return small_int(number); });
      return {items, list->size};
    }
    case Kind::Set:
    case Kind::FrozenSet: return members_in_order(iterable.as<Set>());
    case Kind::View:
      if (const Dict* dict = iterable.as<View>()->dict;
          iterable.object()->size != kViewOfItems && dict->size == dict->keys->used) {
        Value* items = allocate_array<Value>(dict->size);
        std::copy_n(iterable.object()->size == kViewOfKeys ? dict->keys->keys + 1 : dict->values, dict->size,
                    items);
        return {items, dict->size};
      }
      [[fallthrough]];
    default: {
      List* list = new_list(Kind::List, 0, 16);
      for_each(iterable, [list](Value item) { push(list, item); });
      return {list->items, list->size};
    }
  }
}

Value unpack_slowly(Value iterable, uint32_t count) {
  Tuple* tuple = new_tuple(count);
  Cursor cursor = iterate(iterable);
  for (uint32_t i = 0; i < count; ++i) {
    if (!(tuple->items()[i] = advance(cursor))) raise(kValueError);
  }
  if (advance(cursor)) raise(kValueError);
  return tuple;
}

Value unpack_around_star(Value iterable, uint32_t before, uint32_t after) {
  Items items = items_of(iterable);
  if (items.size < before + after) raise(kValueError);
  Tuple* tuple = new_tuple(before + 1 + after);
  Value* rest = std::copy_n(items.at, before, tuple->items());
  *rest = make_list({items.at + before, items.size - before - after});
  std::copy_n(items.end() - after, after, rest + 1);
  return tuple;
}

size_t position_in(int64_t index, size_t size) {
  size_t position = index < 0 ? index + size : index;
  if (position >= size) raise(kIndexError);
  return position;
}

Span span_of(Value start, Value stop, Value step, int64_t size) {
  if (step == None && are_ints(start, stop) && start.bits <= stop.bits &&
      static_cast<uint64_t>(stop.integer()) <= static_cast<uint64_t>(size)) {
    return {start.integer(), 1, stop.integer() - start.integer()};
  }
  int64_t stride = step == None ? 1 : to_index(step);
  int64_t lowest = stride < 0 ? -1 : 0, highest = size + lowest;
  auto bound_at = [&](Value given, int64_t otherwise) {
    if (given == None) return otherwise;
    int64_t index = to_index(given);
    return std::clamp(index < 0 ? index + size : index, lowest, highest);
  };
  int64_t first = bound_at(start, stride < 0 ? highest : lowest),
          last = bound_at(stop, stride < 0 ? lowest : highest);
  return {first, stride,
          stride == 1 ? std::max<int64_t>(last - first, 0) : range_length(first, last, stride)};
}

int64_t find_item(Value sequence, Value item, size_t start, size_t stop) {
  if (sequence.is(Kind::ByteList) && item.is_plain()) {
    List* list = sequence.as<List>();
    stop = std::min<size_t>(stop, list->size);
    const void* found = item.is_byte() && start < stop
                            ? std::memchr(list->bytes + start, item.integer(), stop - start)
                            : nullptr;
    return found ? static_cast<const uint8_t*>(found) - list->bytes : -1;
  }
  Items items = items_of(sequence);
  spend(items.size);
  for (size_t i = start; i < std::min(stop, items.size); ++i) {
    if (equal(items[i], item)) return i;
  }
  return -1;
}

size_t index_of_item(Value sequence, Value item) {
  int64_t position = find_item(sequence, item);
  if (position < 0) raise(kValueError);
  return position;
}

Value make_range(int64_t start, int64_t stop, int64_t step) {
  if (std::max({std::abs(start), std::abs(stop), std::abs(step)}) > kMaxInt / 4)
    decline("a range this large");
  if (step == 0) raise(kValueError);
  Range* range = make<Range>(Kind::Range, kRange);
  range->start = start;
  range->stop = stop;
  range->step = step;
  return range;
}

namespace {

Value index(Value self, Value item, Value start, Value stop) {
  if (!start) return small_int(index_of_item(self, item));
  Span span = span_of(small_int(to_index(start)), stop ? small_int(to_index(stop)) : None, None,
                      length(self).integer());
  int64_t position = find_item(self, item, span.start, span.start + span.count);
  if (position < 0) raise(kValueError);
  return small_int(position);
}

Value count(Value self, Value item) {
  if (List* list = self.as<List>(); self.is(Kind::ByteList) && item.is_byte()) {
    return small_int(std::count(list->bytes, list->bytes + list->size, static_cast<uint8_t>(item.integer())));
  }
  return small_int(std::ranges::count_if(items_of(self), [item](Value each) { return equal(each, item); }));
}

Value range(Value first, Value stop, Value step) {
  if (!stop) return make_range(0, to_index(first), 1);
  return make_range(to_index(first), to_index(stop), step ? to_index(step) : 1);
}

Value has(Value self, Value item) { return boolean(contains(self, item)); }

const Natives kNatives = {
    {"builtins.tuple", "iterable? /",
     [](Value iterable) { return iterable ? to_tuple(iterable) : tuple_of(); }},
    {"builtins.tuple.index", "self item start? stop? /", index},
    {"builtins.list.index", "self item start? stop? /", index},
    {"collections.deque.index", "self item start? stop? /", index},
    {"builtins.range.index", "self item /",
     [](Value self, Value item) { return Value(small_int(index_of_item(self, item))); }},
    {"builtins.tuple.count", "self item /", count},
    {"builtins.list.count", "self item /", count},
    {"collections.deque.count", "self item /", count},
    {"builtins.range", "first stop? step? /", range},
    {"builtins.range.start", "@self", [](Value self) { return Value(small_int(self.as<Range>()->start)); }},
    {"builtins.range.stop", "@self", [](Value self) { return Value(small_int(self.as<Range>()->stop)); }},
    {"builtins.range.step", "@self", [](Value self) { return Value(small_int(self.as<Range>()->step)); }},
    {"builtins.list.__contains__", "self item /", has},
    {"builtins.tuple.__contains__", "self item /", has},
    {"builtins.dict.__contains__", "self item /", has},
    {"builtins.set.__contains__", "self item /", has},
    {"builtins.frozenset.__contains__", "self item /", has},
    {"builtins.list.__getitem__", "self key /", get_item_slowly},
    {"builtins.dict.__getitem__", "self key /", get_item_slowly},
};

}  // namespace
}  // namespace sf
