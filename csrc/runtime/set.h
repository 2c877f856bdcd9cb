// Sets. Models iterate over them, so a set has the table that CPython would have built: the same hashes,
// probes, growth and tombstones, and hence the same order.
//
// Most sets hold cells of the grid or colours, and most are never iterated over. While all members are such,
// a bitmap answers every other question, and the table is put off: the set only records how it would have
// been built, as an operation on other sets and then a log of changes.
#pragma once

#include "bitmap.h"
#include "compare.h"

namespace sf {

struct Derivation;

struct Set : Object {
  Bitmap* bitmap;  // Null if some member has no bit.

  // While the table is put off.
  Value* log;
  uint32_t logged, log_capacity;
  const Derivation* origin;  // Null for an empty set.

  Value* table;  // Absent, Deleted or a member.
  uint32_t mask, fill;
  uint32_t finger;  // Where pop() looks first.
  uint32_t version;
  bool order_unknown;

  // Each is worked out at most once between changes.
  const Value* order;
  int64_t hash;  // Or -1.
  Value term;
};

SF_API Value empty_set();
SF_API Value to_set(Value iterable);
SF_API void set_add_slowly(Set* set, Value member);
SF_API void set_update(Value set, Value iterable);
SF_API bool contains_slowly(Value container, Value item);

template <class V>
SF_INLINE void set_add(Value target, V member) {
  Set* set = target.as<Set>();
  Bit bit;
  if (SF_UNLIKELY(set->logged >= set->log_capacity || !find_bit(member, bit) ||
                  bit.word >= set->bitmap->size))
    return set_add_slowly(set, member);
  uint64_t& word = set->bitmap->words()[bit.word];
  uint32_t is_new = !(word & bit.mask);
  word |= bit.mask;
  set->log[set->logged] = member;
  set->logged += is_new;
  set->size += is_new;
}

template <class V>
SF_INLINE bool contains(Value container, V item) {
  if (SF_LIKELY(container.is_object()) &&
      SF_LIKELY(container.is(Kind::Set) || container.is(Kind::FrozenSet))) {
    Bit bit;
    if (const Bitmap* bitmap = container.as<Set>()->bitmap;
        SF_LIKELY(bitmap) && SF_LIKELY(find_bit(item, bit))) {
      return bitmap->has(bit);
    }
  }
  return contains_slowly(container, item);
}

}  // namespace sf
