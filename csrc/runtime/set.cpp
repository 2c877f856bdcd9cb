// Answers from bitmaps where it can, and builds tables where it must.
#include <algorithm>
#include <cstring>
#include <span>

#include "containers.h"
#include "set_table.h"

namespace sf {

// The set is a copy of `left` if there is no `right`.
struct Derivation {
  Op op;
  bool is_in_place;
  int depth;
  Set *left, *right;
};

namespace {

constexpr int kDeepestDerivation = 24;
constexpr uint64_t kRemoved = uint64_t{1} << 63;  // Marks an entry of the log.
constexpr Bitmap kNoBits{};

// The set as it is now, for a table to be derived from later.
Set* snapshot(Set* set) {
  if (set->origin && set->origin->depth >= kDeepestDerivation) with_table(set);
  if (set->kind == Kind::FrozenSet) return set;
  if (set->table) set->flags |= kShared;
  Set* copy = new (allocate(sizeof(Set))) Set(*set);
  copy->flags &= kShared;
  copy->bitmap = nullptr;
  return copy;
}

// Makes `result` the outcome of an operation on sets that both have bitmaps.
Set* derive(Set* result, Op op, Set* left, Set* right) {
  uint32_t size = left->size;
  Bitmap* bitmap = right ? combine_bits(op, left->bitmap, right->bitmap, size) : widened(left->bitmap);
  Derivation* origin = new (allocate(sizeof(Derivation)))
      Derivation{op, result == left, 1, snapshot(left), right ? snapshot(right) : nullptr};
  for (const Set* part : {origin->left, origin->right}) {
    if (part && part->origin) origin->depth = std::max(origin->depth, part->origin->depth + 1);
  }
  before_write(result);
  result->flags &= ~kShared;
  result->size = size;
  result->bitmap = bitmap;
  result->origin = origin;
  result->logged = result->log_capacity = 0;
  result->table = nullptr;
  result->order = nullptr;
  result->term = Value();
  ++result->version;
  return result;
}

Set* table_from(const Derivation* origin, Kind kind) {
  if (!origin) return table::new_set(kind);
  Set *left = with_table(origin->left), *right = origin->right ? with_table(origin->right) : nullptr;
  if (!right) return table::copy(kind, left);
  if (!origin->is_in_place) return table::combine(origin->op, left, right);
  Set* changed = snapshot(left);
  table::combine_in_place(origin->op, changed, right);
  return changed;
}

SF_INLINE void flip(Bitmap*& bitmap, Bit bit) {
  if (bit.word >= bitmap->size) bitmap = widened(bitmap, bit.word);
  bitmap->words()[bit.word] ^= bit.mask;
}

// Flips a member's bit in a set whose table is put off.
void log_change(Set* set, Bit bit, Value entry) {
  if (set->logged == set->log_capacity) {
    set->log_capacity = checked_size(std::max<size_t>(32, size_t{set->logged} * 4));
    set->log = std::copy_n(set->log, set->logged, allocate_array<Value>(set->log_capacity)) - set->logged;
  }
  set->log[set->logged++] = entry;
  flip(set->bitmap, bit);
}

bool has_bitmap(Value value) { return is_set(kind_of(value)) && value.as<Set>()->bitmap; }
bool can_derive(Set* set, Value other) { return set->bitmap && has_bitmap(other) && other != set; }

Value tabled(Value iterable) { return is_set(kind_of(iterable)) ? with_table(iterable.as<Set>()) : iterable; }

}  // namespace

Value empty_set() {
  static constexpr Set kEmpty = [] {
    Set set{};
    static_cast<Object&>(set) = {Kind::Set, 0, kSet, 0};
    set.bitmap = const_cast<Bitmap*>(&kNoBits);
    set.hash = -1;
    return set;
  }();
  return new (allocate(sizeof(Set))) Set(kEmpty);
}

Set* new_set(Kind kind) {
  Set* set = empty_set().as<Set>();
  *static_cast<Object*>(set) = {kind, 0, kind == Kind::Set ? kSet : kFrozenSet, 0};
  return set;
}

void build_table(Set* set) {
  Set* built = table_from(set->origin, set->kind);
  for (Value entry : Items{set->log, set->logged}) {
    entry.bits& kRemoved ? void(table::discard(built, Value(entry.bits ^ kRemoved)))
                         : table::add(built, entry);
  }
  set->flags |= built->flags & kShared;
  set->table = built->table;
  set->mask = built->mask;
  set->fill = built->fill;
  set->finger = built->finger;
  set->origin = nullptr;
  set->logged = set->log_capacity = 0;
}

void settle(Set* set) {
  set->order = table::members(with_table(set)).at;
  if (set->bitmap) return;
  Bitmap* bitmap = const_cast<Bitmap*>(&kNoBits);
  for (Bit bit; Value member : table::members(set)) {
    if (!find_bit(member, bit)) return;
    flip(bitmap, bit);
  }
  set->bitmap = bitmap;
}

size_t storage_bytes(const Set* set) {
  return (size_t{set->mask} + 1 + set->size) * sizeof(Value) + (set->bitmap ? set->bitmap->bytes() : 0);
}

void move_storage(Set* set, void* memory) {
  Items order = table::members(set);
  Value* table = static_cast<Value*>(memory);
  Value* members = std::copy_n(set->table, size_t{set->mask} + 1, table);
  Value* end = std::ranges::copy(order, members).out;
  if (set->bitmap)
    set->bitmap =
        static_cast<Bitmap*>(std::memcpy(static_cast<void*>(end), set->bitmap, set->bitmap->bytes()));
  set->table = table;
  set->order = members;
  set->flags |= kShared;
}

Items members_in_table_order(Set* set) {
  Items members = table::members(with_table(set));
  if (!(set->flags & kGlobal)) set->order = members.at;
  return members;
}

Items members_in_any_order(Set* set) {
  if (set->table) return table::members(set);
  spend(set->size);
  Value* members = allocate_array<Value>(set->size);
  list_bits(set->bitmap, members);
  return {members, set->size};
}

Items members_in_order(Set* set) {
  if (set->size > 1 && set->order_unknown) decline("the order of a set whose members hash by address");
  return set->size > 1 ? members_in_table_order(set) : members_in_any_order(set);
}

Value to_set(Value iterable) { return set_from(Kind::Set, iterable); }

Set* set_from(Kind kind, Value iterable) {
  Set* set = new_set(kind);
  if (has_bitmap(iterable)) return derive(set, Op::Or, iterable.as<Set>(), nullptr);
  set_update(set, iterable);
  return set;
}

bool set_contains(Set* set, Value member) {
  if (!set->bitmap || !member.is_plain()) return table::contains(with_table(set), member);
  Bit bit;
  return find_bit(member, bit) && set->bitmap->has(bit);
}

void set_add_slowly(Set* set, Value member) {
  Bit bit;
  if (!set->bitmap || !find_bit(member, bit)) {
    uint32_t size = set->size;
    table::add(with_table(set), member);
    if (set->size != size) set->bitmap = nullptr;
  } else if (!set->bitmap->has(bit)) {
    if (!set->table) return ++set->size, log_change(set, bit, member);
    table::add(set, member);
    flip(set->bitmap, bit);
  }
}

bool set_discard(Set* set, Value member) {
  Bit bit;
  if (set->bitmap && member.is_plain() && !set_contains(set, member)) return false;
  if (!set->bitmap || !find_bit(member, bit)) {
    bool was_there = table::discard(with_table(set), member);
    if (was_there) set->bitmap = nullptr;
    return was_there;
  }
  if (!set->table) return --set->size, log_change(set, bit, Value(member.bits | kRemoved)), true;
  table::discard(set, member);
  flip(set->bitmap, bit);
  return true;
}

Value set_pop(Set* set) {
  if (set->order_unknown) members_in_order(set);
  Value member = table::pop(with_table(set));
  if (Bit bit; set->bitmap && find_bit(member, bit)) flip(set->bitmap, bit);
  return member;
}

void set_clear(Set* set) { table::clear(with_table(set)); }

void set_update(Value target, Value iterable) {
  Set* set = target.as<Set>();
  Kind kind = kind_of(iterable);
  if (is_set(kind) || kind == Kind::Dict) return set_operator_in_place(Op::Or, set, iterable);
  if (kind == Kind::ByteList) {
    spend(iterable.object()->size);
    // Rows are mostly runs of one colour.
    for (int previous = -1; uint8_t byte : std::span(iterable.as<List>()->bytes, iterable.object()->size)) {
      if (byte != std::exchange(previous, byte)) set_add(set, small_int(byte));
    }
    return;
  }
  for_each(iterable, [set](Value member) { set_add(set, member); });
}

bool is_subset(Set* a, Set* b) {
  if (a->size > b->size) return false;
  if (!a->bitmap || !b->bitmap)
    return std::ranges::all_of(members_in_any_order(a),
                               [b](Value member) { return set_contains(b, member); });
  return is_within(a->bitmap, b->bitmap);
}

Set* set_operator(Op op, Set* set, Value other) {
  if (can_derive(set, other)) return derive(new_set(set->kind), op, set, other.as<Set>());
  return table::combine(op, with_table(set), tabled(other));
}

void set_operator_in_place(Op op, Set* set, Value other) {
  if (can_derive(set, other)) return void(derive(set, op, set, other.as<Set>()));
  with_table(set)->bitmap = nullptr;
  table::combine_in_place(op, set, tabled(other));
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
  if (b.is(Kind::Set) && length(a).integer() <= b.object()->size) return set_operator(op, b.as<Set>(), a);
  if (b.is(Kind::View) && length(b).integer() > length(a).integer()) std::swap(a, b);
  Set* result = new_set(Kind::Set);
  for_each(b, [&](Value member) {
    if (contains(a, member)) set_add(result, member);
  });
  return result;
}

}  // namespace sf
