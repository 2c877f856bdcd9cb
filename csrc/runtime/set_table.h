// CPython's hash table for sets. These functions take sets whose tables are built, and ignore bitmaps.
#pragma once

#include "number.h"
#include "set.h"

namespace sf::table {

Set* new_set(Kind kind);
bool contains(const Set* set, Value member);
void add(Set* set, Value member);
bool discard(Set* set, Value member);
Value pop(Set* set);
// In the order of iteration.
Items members(const Set* set);
// Readies the set for a change.
void own(Set* set);

// `op` is Or, And, Sub or Xor. `other` is any iterable.
Set* combine(Op op, Set* set, Value other);
void combine_in_place(Op op, Set* set, Value other);
Set* copy(Kind kind, Value iterable);
void clear(Set* set);

}  // namespace sf::table
