// Every choice here is CPython's, since each one shows in the order of iteration.
#include "set_table.h"

#include <algorithm>
#include <cstring>

#include "containers.h"

namespace sf::table {
namespace {

constexpr size_t kSmallestTable = 8;

// Offers each slot on the probe path to `is_final`, and returns the one that it accepts.
template <class IsFinal>
SF_INLINE Value* probe(Value* table, size_t mask, int64_t hash, IsFinal is_final) {
  constexpr size_t kLinearProbes = 9;
  size_t perturbation = hash;
  for (size_t start = hash & mask;; start = (start * 5 + 1 + (perturbation >>= 5)) & mask) {
    Value* slot = table + start;
    if (is_final(slot)) return slot;
    if (start + kLinearProbes > mask) continue;
    for (size_t i = 1; i <= kLinearProbes; ++i) {
      if (is_final(slot + i)) return slot + i;
    }
  }
}

// The member's slot, or the empty one that ends its path. Reports each tombstone on the way.
template <class OnDeleted>
SF_INLINE Value* find_slot(const Set* set, Value member, OnDeleted on_deleted) {
  int64_t hash = hash_of(member);
  bool bits_decide = member.is_plain() && !(set->flags & kMixed);
  return probe(set->table, set->mask, hash, [&](Value* slot) {
    if (*slot == member || !*slot) return true;
    if (*slot == Deleted) return on_deleted(slot), false;
    return !bits_decide && is_same_key(*slot, member, hash);
  });
}

SF_INLINE Value* find_slot(const Set* set, Value member) {
  // A set is looked for as the frozenset that equals it.
  if (SF_UNLIKELY(member.is(Kind::Set))) member = set_from(Kind::FrozenSet, member);
  return find_slot(set, member, [](Value*) {});
}

Value* empty_table(size_t slots) {
  return static_cast<Value*>(
      std::memset(allocate(checked_size(slots) * sizeof(Value)), 0, slots * sizeof(Value)));
}

void place_all(Set* set, Items all) {
  for (Value member : all)
    *probe(set->table, set->mask, hash_of(member), [](Value* slot) { return !*slot; }) = member;
}

void resize(Set* set, size_t more_than) {
  size_t slots = kSmallestTable;
  while (slots <= more_than) slots *= 2;
  Items kept = members(set);
  set->table = empty_table(slots);
  set->mask = slots - 1;
  set->fill = set->size;
  place_all(set, kept);
}

void regrow(Set* set) { resize(set, size_t{set->size} * (set->size > 50000 ? 2 : 4)); }

void make_room(Set* set, size_t extra) {
  if ((set->fill + extra) * 5 >= size_t{set->mask} * 3) resize(set, (set->size + extra) * 2);
}

Value* copy_table(const Set* set) {
  size_t bytes = (size_t{set->mask} + 1) * sizeof(Value);
  return static_cast<Value*>(std::memcpy(allocate(bytes), set->table, bytes));
}

void merge_set(Set* set, const Set* other) {
  if (other == set || !other->size) return;
  own(set);
  make_room(set, other->size);
  set->order_unknown |= other->order_unknown;
  if (set->fill) {
    for (Value member : members(other)) add(set, member);
    return;
  }
  if (set->mask == other->mask && other->fill == other->size) {
    std::memcpy(set->table, other->table, (size_t{set->mask} + 1) * sizeof(Value));
  } else {
    place_all(set, members(other));
  }
  set->fill = set->size = other->size;
  set->flags |= other->flags & kMixed;
}

// Iterates for an operation whose result inherits any doubt about the order.
template <class Visit>
void for_each_feeding(Set* result, Value iterable, Visit visit) {
  if (!is_set(kind_of(iterable))) return for_each(iterable, visit);
  result->order_unknown |= iterable.as<Set>()->order_unknown;
  for (Value member : members(iterable.as<Set>())) visit(member);
}

Set* intersection(Set* set, Value other) {
  if (other == set) return copy(set->kind, set);
  Set* result = table::new_set(set->kind);
  if (is_set(kind_of(other)) && other.object()->size > set->size) other = std::exchange(set, other.as<Set>());
  if (other.is(Kind::Generator) || other.is(Kind::Iterator)) {
    // CPython stops drawing from it once nothing more can be found.
    Cursor cursor = iterate(other);
    for (Value member; (member = advance(cursor));) {
      if (hash_of(member), !contains(set, member)) continue;
      add(result, member);
      if (result->size >= set->size) break;
    }
    return result;
  }
  for_each_feeding(result, other, [&](Value member) {
    if (member.is(Kind::Set)) decline("a set within a set");
    if (contains(set, member)) add(result, member);
  });
  return result;
}

void subtract(Set* set, Value other) {
  if (other == set) return clear(set);
  if (is_set(kind_of(other))) {
    if (other.object()->size / 8 > set->size) other = intersection(set, other);
    for (Value member : members(other.as<Set>())) discard(set, member);
  } else {
    for_each(other, [set](Value member) { hash_of(member), discard(set, member); });
  }
  if (set->fill - set->size > set->mask / 4) own(set), regrow(set);
}

Set* difference(Set* set, Value other) {
  bool is_dict = is_exact_dict(other);
  if ((!is_dict && !is_set(kind_of(other))) || set->size / 4 > other.object()->size) {
    Set* result = copy(set->kind, set);
    subtract(result, other);
    return result;
  }
  Set* result = table::new_set(set->kind);
  for_each_feeding(result, set, [&](Value member) {
    if (!(is_dict ? contains_slowly(other, member) : contains(other.as<Set>(), member))) add(result, member);
  });
  return result;
}

void toggle(Set* set, Value other) {
  if (other == set) return clear(set);
  if (!is_exact_dict(other) && !is_set(kind_of(other))) other = copy(Kind::Set, other);
  for_each_feeding(set, other, [set](Value member) {
    if (!discard(set, member)) add(set, member);
  });
}

void update(Set* set, Value iterable) {
  if (is_set(kind_of(iterable))) return merge_set(set, iterable.as<Set>());
  if (is_exact_dict(iterable)) own(set), make_room(set, iterable.object()->size);
  for_each(iterable, [set](Value member) { add(set, member); });
}

}  // namespace

Set* new_set(Kind kind) {
  Set* set = empty_set().as<Set>();
  *static_cast<Object*>(set) = {kind, 0, kind == Kind::Set ? kSet : kFrozenSet, 0};
  set->bitmap = nullptr;
  set->table = empty_table(kSmallestTable);
  set->mask = kSmallestTable - 1;
  return set;
}

void own(Set* set) {
  ++set->version;
  set->order = nullptr;
  if (SF_LIKELY(set->is_writable())) return;
  before_write(set);
  if (set->flags & kShared) {
    set->table = copy_table(set);
    if (set->bitmap) set->bitmap = widened(set->bitmap);
  }
  set->flags &= ~kShared;
  set->term = Value();
}

Set* copy(Kind kind, Value iterable) {
  Set* set = table::new_set(kind);
  update(set, iterable);
  return set;
}

Items members(const Set* set) {
  spend(set->size);
  if (set->order) return {set->order, set->size};
  Value* all = allocate_array<Value>(set->size + 1);
  Value* next = all;
  for (Value slot : Items{set->table, size_t{set->mask} + 1}) {
    *next = slot;
    next += (slot.bits != 0) & (slot != Deleted);
  }
  return {all, set->size};
}

bool contains(const Set* set, Value member) { return !!*find_slot(set, member); }

void add(Set* set, Value member) {
  if (!member.is_plain()) heap().hashed_an_address = false;
  Value* tombstone = nullptr;
  Value* old_table = set->table;
  Value* slot = find_slot(set, member, [&](Value* deleted) { tombstone = deleted; });
  if (*slot) return;
  own(set);
  if (!member.is_plain()) {
    set->flags |= kMixed;
    set->order_unknown |= heap().hashed_an_address;
  }
  ++set->size;
  set->table[(tombstone ? tombstone : slot) - old_table] = member;
  if (!tombstone && size_t{++set->fill} * 5 >= size_t{set->mask} * 3) regrow(set);
}

bool discard(Set* set, Value member) {
  size_t position = find_slot(set, member) - set->table;
  if (!set->table[position]) return false;
  own(set);
  set->table[position] = Deleted;
  --set->size;
  return true;
}

Value pop(Set* set) {
  if (!set->size) raise(kKeyError);
  own(set);
  size_t position = set->finger & set->mask;
  while (!is_member(set->table[position])) position = (position + 1) & set->mask;
  set->finger = position + 1;
  --set->size;
  return std::exchange(set->table[position], Deleted);
}

namespace {

void take_table(Set* set, const Set* source) {
  own(set);
  Set kept = *set;
  *set = *source;
  set->flags |= kept.flags & kVisited;
  set->finger = kept.finger;
  set->version = kept.version;
}

}  // namespace

void clear(Set* set) { take_table(set, table::new_set(set->kind)); }

Set* combine(Op op, Set* set, Value other) {
  if (op == Op::And) return intersection(set, other);
  if (op == Op::Sub) return difference(set, other);
  Set* result = copy(set->kind, op == Op::Or ? Value(set) : other);
  if (op == Op::Xor) toggle(result, set);
  if (op == Op::Or && other != set) update(result, other);
  return result;
}

void combine_in_place(Op op, Set* set, Value other) {
  switch (op) {
    case Op::Or: return update(set, other);
    case Op::Sub: return subtract(set, other);
    case Op::Xor: return toggle(set, other);
    default: return take_table(set, intersection(set, other));
  }
}

}  // namespace sf::table
