// The runtime's own access to containers, beyond what generated code needs.
#pragma once

#include <string>

#include "heap.h"
#include "runtime.h"

namespace sf {

// Sequences.

struct Deque : List {
  Value maxlen;
  uint32_t version;
};

// The items that a slice picks from a sequence.
struct Span {
  int64_t start, step, count;
};

inline Items tuple_items(Value tuple) { return {tuple.as<Tuple>()->items(), tuple.object()->size}; }
inline bool is_list(Kind kind) { return kind <= Kind::List; }
inline bool is_tuple(Kind kind) { return kind == Kind::Tuple || kind == Kind::Pair; }

// Everything that `iterable` yields. A list's own storage may be returned, so its items must not change.
Items items_of(Value iterable);
Span span_of(Value start, Value stop, Value step, int64_t size);
// Counts a negative index from the end. Raises IndexError.
size_t position_in(int64_t index, size_t size);

List* copy_list(List* list);
// The same items as bytes if they all fit; otherwise the list itself.
List* narrowed(List* list);
// Readies a list for a write, with room for `size` items of `kind`.
void reserve(List* list, size_t size, Kind kind);
Value list_slice(List* list, Span span);
void assign_slice(List* list, Span span, Value source);
void delete_slice(List* list, Span span);
void set_list_item(List* list, size_t position, Value item);
void insert_at(List* list, int64_t index, Value item);
void reverse_list(List* list);
void clear_list(List* list);
Value pop_at(List* list, size_t position);
Value concatenate_lists(List* a, List* b);
Value repeat_list(List* list, int64_t times);
void sort_list(List* list, Value key, bool reverse);
// The position of the first equal item, or -1.
int64_t find_item(Value sequence, Value item, size_t start = 0, size_t stop = SIZE_MAX);
// Raises ValueError.
size_t index_of_item(Value sequence, Value item);

Deque* new_deque(Value maxlen);
void deque_append(Deque* deque, Value item);
Value deque_pop(Deque* deque, size_t position);

Value make_range(int64_t start, int64_t stop, int64_t step);
inline int64_t size_of(const Range* range) { return range_length(range->start, range->stop, range->step); }

template <class Visit>
void for_each(Value iterable, Visit visit) {
  Cursor cursor = iterate(iterable);
  while (Value item = advance(cursor)) visit(item);
}

// Dicts.

struct DefaultDict : Dict {
  Value factory;
};

enum ViewOf : uint32_t { kViewOfKeys, kViewOfValues, kViewOfItems };

// `size` is a ViewOf.
struct View : Object {
  Dict* dict;
};

size_t keys_bytes(size_t capacity);
Keys* place_keys(void* memory, size_t capacity);
// The key must be new, and there must be room.
void append_key(Keys* keys, Value key);

inline bool is_exact_dict(Value value) {
  return kind_of(value) == Kind::Dict && value.object()->cls == kDict;
}

Dict* new_dict(Kind kind, uint16_t cls);
Dict* copy_dict(Dict* dict, uint16_t cls);
// Returns the value, or absent.
Value remove_key(Dict* dict, Value key);
void clear_dict(Dict* dict);
// Afterwards the first `size` keys and values are all there is.
void close_gaps(Dict* dict);
// dict[key] for a key that is not there.
Value missing_item(Dict* dict, Value key);
void update_dict(Dict* dict, Value source);
bool equal_dicts(Dict* a, Dict* b);
Value dict_operator(Op op, Dict* a, Dict* b, bool in_place);
Value counter_operator(Op op, Dict* a, Dict* b);
bool view_contains(View* view, Value item);
uint8_t instance_flags(uint16_t cls);

template <class Visit>
void for_each_entry(const Dict* dict, Visit visit) {
  for (uint32_t i = 0; i < dict->keys->used; ++i) {
    if (Value key = dict->keys->keys[i + 1]; key != Deleted) visit(key, dict->values[i]);
  }
}

// Sets.

inline bool is_set(Kind kind) { return kind == Kind::Set || kind == Kind::FrozenSet; }
inline bool is_member(Value slot) { return slot && slot != Deleted; }

Set* new_set(Kind kind);
Set* set_from(Kind kind, Value iterable);
bool set_contains(Set* set, Value member);
bool set_discard(Set* set, Value member);
Value set_pop(Set* set);
void set_clear(Set* set);
bool is_subset(Set* a, Set* b);

// Declines if CPython's order cannot be known.
Items members_in_order(Set* set);
// The same, but never declines.
Items members_in_table_order(Set* set);
Items members_in_any_order(Set* set);

void build_table(Set* set);
inline Set* with_table(Set* set) {
  if (!set->table) build_table(set);
  return set;
}
// For a set that will be used many times: gives it its table, its order and, if it can have one, a bitmap.
void settle(Set* set);
// Has a set with a table borrow a copy of its storage, made in `memory`.
size_t storage_bytes(const Set* set);
void move_storage(Set* set, void* memory);

// `op` is Or, And, Sub or Xor, and `other` any iterable.
Set* set_operator(Op op, Set* set, Value other);
void set_operator_in_place(Op op, Set* set, Value other);
// For operands of which one is a view of a dict's keys or items.
Value view_operator(Op op, Value a, Value b);

// Hashes, which are CPython's.

int64_t hash_slowly(Value value);

constexpr uint64_t kTupleHashSeed = 2870177450012600261;

SF_INLINE uint64_t tuple_hash_step(uint64_t state, int64_t item_hash) {
  state += static_cast<uint64_t>(item_hash) * 14029467366897019727u;
  return (state << 31 | state >> 33) * 11400714785074694791u;
}

SF_INLINE int64_t tuple_hash_end(uint64_t state, size_t size) {
  state += size ^ (kTupleHashSeed ^ 3527539);
  return state == UINT64_MAX ? 1546275796 : state;
}

SF_INLINE int64_t hash_of(Value value) {
  auto of_small = [](int64_t number) { return number - (number == -1); };
  if (value.is_pair()) {
    uint64_t state = tuple_hash_step(kTupleHashSeed, of_small(first_of(value).integer()));
    return tuple_hash_end(tuple_hash_step(state, of_small(second_of(value).integer())), 2);
  }
  if (value.is_int() && value.bits + (uint64_t{1} << 60) < uint64_t{1} << 61)
    return of_small(value.integer());
  return value.is_str() ? str_of(value)->hash : hash_slowly(value);
}

// For keys whose bits differ. As in CPython, a model's __eq__ counts only where the hashes agree.
inline bool is_same_key(Value known, Value key, int64_t hash) {
  if (known.is_plain() && key.is_plain()) return false;
  return hash_of(known) == hash && holds_slowly(Cmp::Eq, known, key);
}

uint32_t find_any_key(const Keys* keys, Value key);

// The key's position, or 0.
SF_INLINE uint32_t find_key(const Keys* keys, Value key) {
  if (SF_UNLIKELY(!key.is_plain() || keys->mixed)) return find_any_key(keys, key);
  for (size_t slot = home_slot(keys, hash_of(key));; slot = (slot + 1) & (UINT64_MAX >> keys->shift)) {
    uint32_t position = keys->index[slot];
    if (keys->keys[position] == key || !position) return position;
  }
}

SF_INLINE Value lookup(const Dict* dict, Value key) {
  uint32_t position = find_key(dict->keys, key);
  return position ? dict->values[position - 1] : Value();
}

// Also leaves the hint pointing at it.
inline Value lookup(const Dict* dict, Value name, Hint& hint) {
  uint32_t position = find_key(dict->keys, name);
  return position ? dict->values[hint = position - 1] : Value();
}

// Strings.

// Declines unless `value` is a string whose bytes are its characters.
std::string_view ascii_of(Value value);
Value to_str(Value value);
void append_repr(std::string& out, Value value);
Value percent_format(Value format, Value arguments);

}  // namespace sf
