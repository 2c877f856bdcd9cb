// Sets. Models iterate over them, so a set has the table that CPython would have built: the same hashes,
// probes, growth and tombstones, and hence the same order.
#pragma once

#include "context.h"

namespace sf {

struct Set : Object {
  Value* table;  // Absent, Deleted or a member.
  uint32_t mask;
  uint32_t fill;
  uint32_t finger;  // Where pop() looks first.
  bool order_unknown;
  int64_t hash;  // Of a frozenset, once known; else -1.
  Value term;    // The stored form, once known.
};

SF_API Value empty_set();
SF_API Value to_set(Value iterable);
SF_API void set_add(Value set, Value member);
SF_API void set_update(Value set, Value iterable);

}  // namespace sf
