// The hash table. Every choice here is CPython's, since each one shows in the order of iteration.
#include <algorithm>
#include <cstring>

#include "containers.h"
#include "natives.h"

namespace sf {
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

void place_all(Set* set, Items members) {
  for (Value member : members)
    *probe(set->table, set->mask, hash_of(member), [](Value* slot) { return !*slot; }) = member;
}

void resize(Set* set, size_t more_than) {
  size_t slots = kSmallestTable;
  while (slots <= more_than) slots *= 2;
  Items members = members_in_any_order(set);
  set->table = empty_table(slots);
  set->mask = slots - 1;
  set->fill = set->size;
  place_all(set, members);
}

void regrow(Set* set) { resize(set, size_t{set->size} * (set->size > 50000 ? 2 : 4)); }

void make_room(Set* set, size_t extra) {
  if ((set->fill + extra) * 5 >= size_t{set->mask} * 3) resize(set, (set->size + extra) * 2);
}

Value* copy_table(const Set* set) {
  size_t bytes = (size_t{set->mask} + 1) * sizeof(Value);
  return static_cast<Value*>(std::memcpy(allocate(bytes), set->table, bytes));
}

SF_INLINE void own_table(Set* set) {
  if (SF_LIKELY(set->is_writable())) return;
  before_write(set);
  if (set->flags & kShared) set->table = copy_table(set);
  set->flags &= ~kShared;
  set->term = Value();
}

void merge_set(Set* set, const Set* other) {
  if (other == set || !other->size) return;
  own_table(set);
  make_room(set, other->size);
  set->order_unknown |= other->order_unknown;
  if (set->fill) {
    for (Value member : members_in_any_order(other)) set_add(set, member);
    return;
  }
  if (set->mask == other->mask && other->fill == other->size) {
    std::memcpy(set->table, other->table, (size_t{set->mask} + 1) * sizeof(Value));
  } else {
    place_all(set, members_in_any_order(other));
  }
  set->fill = set->size = other->size;
  set->flags |= other->flags & kMixed;
}

// Iterates for an operation whose result inherits any doubt about the order.
template <class Visit>
void for_each_feeding(Set* result, Value iterable, Visit visit) {
  if (!is_set(kind_of(iterable))) return for_each(iterable, visit);
  result->order_unknown |= iterable.as<Set>()->order_unknown;
  for (Value member : members_in_any_order(iterable.as<Set>())) visit(member);
}

Set* intersection(Set* set, Value other) {
  if (other == set) return set_from(set->kind, set);
  Set* result = new_set(set->kind);
  if (is_set(kind_of(other)) && other.object()->size > set->size) other = std::exchange(set, other.as<Set>());
  if (other.is(Kind::Generator) || other.is(Kind::Iterator)) {
    // CPython stops drawing from it once nothing more can be found.
    Cursor cursor = iterate(other);
    for (Value member; (member = advance(cursor));) {
      if (hash_of(member), !set_contains(set, member)) continue;
      set_add(result, member);
      if (result->size >= set->size) break;
    }
    return result;
  }
  for_each_feeding(result, other, [&](Value member) {
    if (member.is(Kind::Set)) decline("a set within a set");
    if (set_contains(set, member)) set_add(result, member);
  });
  return result;
}

void subtract(Set* set, Value other) {
  if (other == set) return set_clear(set);
  if (is_set(kind_of(other))) {
    if (other.object()->size / 8 > set->size) other = intersection(set, other);
    for (Value member : members_in_any_order(other.as<Set>())) set_discard(set, member);
  } else {
    for_each(other, [set](Value member) { hash_of(member), set_discard(set, member); });
  }
  if (set->fill - set->size > set->mask / 4) own_table(set), regrow(set);
}

bool is_exact_dict(Value value) { return kind_of(value) == Kind::Dict && value.object()->cls == kDict; }

Set* difference(Set* set, Value other) {
  bool is_dict = is_exact_dict(other);
  if ((!is_dict && !is_set(kind_of(other))) || set->size / 4 > other.object()->size) {
    Set* result = set_from(set->kind, set);
    subtract(result, other);
    return result;
  }
  Set* result = new_set(set->kind);
  for_each_feeding(result, set, [&](Value member) {
    if (!(is_dict ? contains(other, member) : set_contains(other.as<Set>(), member))) set_add(result, member);
  });
  return result;
}

void toggle(Set* set, Value other) {
  if (other == set) return set_clear(set);
  if (!is_exact_dict(other) && !is_set(kind_of(other))) other = to_set(other);
  for_each_feeding(set, other, [set](Value member) {
    if (!set_discard(set, member)) set_add(set, member);
  });
}

}  // namespace

Set* new_set(Kind kind) {
  Set* set = make<Set>(kind, kind == Kind::Set ? kSet : kFrozenSet);
  set->table = empty_table(kSmallestTable);
  set->mask = kSmallestTable - 1;
  set->fill = set->finger = 0;
  set->order_unknown = false;
  set->hash = -1;
  set->term = Value();
  return set;
}

Value empty_set() { return new_set(Kind::Set); }
Value to_set(Value iterable) { return set_from(Kind::Set, iterable); }

Set* set_from(Kind kind, Value iterable) {
  Set* set = new_set(kind);
  set_update(set, iterable);
  return set;
}

Items members_in_any_order(const Set* set) {
  spend(set->size);
  Value* members = allocate_array<Value>(set->size + 1);
  Value* next = members;
  for (Value slot : Items{set->table, size_t{set->mask} + 1}) {
    *next = slot;
    next += (slot.bits != 0) & (slot != Deleted);
  }
  return {members, set->size};
}

void require_order(const Set* set) {
  if (set->order_unknown && set->size > 1) decline("the order of a set whose members hash by address");
}

bool set_contains(const Set* set, Value member) { return !!*find_slot(set, member); }

void set_add(Value target, Value member) {
  Set* set = target.as<Set>();
  own_table(set);
  if (!member.is_plain()) heap().hashed_an_address = false;
  Value* tombstone = nullptr;
  Value* slot = find_slot(set, member, [&](Value* deleted) { tombstone = deleted; });
  if (*slot) return;
  if (!member.is_plain()) {
    set->flags |= kMixed;
    set->order_unknown |= heap().hashed_an_address;
  }
  ++set->size;
  *(tombstone ? tombstone : slot) = member;
  if (!tombstone && size_t{++set->fill} * 5 >= size_t{set->mask} * 3) regrow(set);
}

bool set_discard(Set* set, Value member) {
  size_t position = find_slot(set, member) - set->table;
  if (!set->table[position]) return false;
  own_table(set);
  set->table[position] = Deleted;
  --set->size;
  return true;
}

Value set_pop(Set* set) {
  if (!set->size) raise(kKeyError);
  require_order(set);
  own_table(set);
  size_t position = set->finger & set->mask;
  while (!is_member(set->table[position])) position = (position + 1) & set->mask;
  set->finger = position + 1;
  --set->size;
  return std::exchange(set->table[position], Deleted);
}

namespace {

void take_table(Set* set, const Set* source) {
  own_table(set);
  Set kept = *set;
  *set = *source;
  set->flags |= kept.flags & kVisited;
  set->finger = kept.finger;
}

}  // namespace

void set_clear(Set* set) { take_table(set, new_set(set->kind)); }

void set_update(Value target, Value iterable) {
  Set* set = target.as<Set>();
  if (is_set(kind_of(iterable))) return merge_set(set, iterable.as<Set>());
  if (is_exact_dict(iterable)) own_table(set), make_room(set, iterable.object()->size);
  for_each(iterable, [set](Value member) { set_add(set, member); });
}

bool is_subset(const Set* a, const Set* b) {
  return a->size <= b->size &&
         std::ranges::all_of(members_in_any_order(a), [b](Value member) { return set_contains(b, member); });
}

Set* set_operator(Op op, Set* set, Value other) {
  if (op == Op::And) return intersection(set, other);
  if (op == Op::Sub) return difference(set, other);
  Set* result = set_from(set->kind, op == Op::Or ? Value(set) : other);
  if (op == Op::Xor) toggle(result, set);
  if (op == Op::Or && other != set) set_update(result, other);
  return result;
}

void set_operator_in_place(Op op, Set* set, Value other) {
  switch (op) {
    case Op::Or: return set_update(set, other);
    case Op::Sub: return subtract(set, other);
    case Op::Xor: return toggle(set, other);
    default: return take_table(set, intersection(set, other));
  }
}

Value view_operator(Op op, Value a, Value b) {
  if (op != Op::And) {
    if (op == Op::Xor && a.is(Kind::View) && a.object()->size == kViewOfItems) decline("^ on a dict's items");
    bool is_keys = a.is(Kind::View) && a.object()->size == kViewOfKeys && is_exact_dict(a.as<View>()->dict);
    Set* result = set_from(Kind::Set, is_keys ? Value(a.as<View>()->dict) : a);
    set_operator_in_place(op, result, b);
    return result;
  }
  if (!a.is(Kind::View)) std::swap(a, b);
  if (b.is(Kind::Set) && length(a).integer() <= b.object()->size) return intersection(b.as<Set>(), a);
  if (b.is(Kind::View) && length(b).integer() > length(a).integer()) std::swap(a, b);
  Set* result = new_set(Kind::Set);
  for_each_feeding(result, b, [&](Value member) {
    if (contains(a, member)) set_add(result, member);
  });
  return result;
}

}  // namespace sf
