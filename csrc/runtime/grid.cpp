#include "grid.h"

#include <bit>
#include <cstring>

#include "heap.h"
#include "support/vectorised.h"

namespace sf {
namespace {

using Words = uint64_t __attribute__((vector_size(32), aligned(8), may_alias));

constexpr size_t kWords = sizeof(Words) / sizeof(uint64_t);

// Returns the headers, which are yet to be filled in.
SF_INLINE List* lay_out(List* grid) {
  *static_cast<Object*>(grid) = {Kind::List, 0, kList, SF_SIDE};
  Value* items = allocate_array<Value>(SF_SIDE + 1) + 1;
  grid->items = items;
  grid->capacity() = SF_SIDE;
  List* rows = allocate_array<List>(SF_SIDE);
  Words addresses = Words{0, 1, 2, 3} * sizeof(List) + Value(rows).bits;
  for (size_t y = 0; y < SF_SIDE; y += kWords, addresses += kWords * sizeof(List))
    *reinterpret_cast<Words*>(items + y) = addresses;
  return rows;
}

}  // namespace

SF_VECTORISED void fill_grid(List* grid, const uint8_t* cells) {
  constexpr uint64_t kHead = std::bit_cast<uint64_t>(Object{Kind::ByteList, kShared, kList, SF_SIDE});
  uint64_t first = reinterpret_cast<uint64_t>(cells);
  Words two_rows{kHead, first, kHead, first + SF_SIDE};
  Words* rows = reinterpret_cast<Words*>(lay_out(grid));
  for (size_t i = 0; i < SF_SIDE / 2; ++i, two_rows += Words{0, 2 * SF_SIDE, 0, 2 * SF_SIDE})
    rows[i] = two_rows;
}

SF_VECTORISED Value copy_global_grid(Value grid) {
  bool is_candidate = grid.is(Kind::List) && grid.object()->flags & kGlobal && grid.object()->size == SF_SIDE;
  if (!is_candidate || !heap().written.empty()) return Value();
  RowTemplate& known = heap().row_template;
  if (known.source != grid.object()) {
    known.source = nullptr;
    for (List* copy = known.rows; Value row : Items{grid.as<List>()->items, SF_SIDE}) {
      if (!row.is(Kind::ByteList) || !(row.object()->flags & kShared)) return Value();
      *copy = *row.as<List>();
      copy++->flags &= kShared | kFromTerm;
    }
    known.source = grid.object();
  }
  List* copy = allocate_array<List>(1);
  Words* rows = reinterpret_cast<Words*>(lay_out(copy));
#pragma GCC unroll 32
  for (size_t i = 0; i < SF_SIDE / 2; ++i) rows[i] = reinterpret_cast<const Words*>(known.rows)[i];
  return copy;
}

SF_VECTORISED bool find_rows(const Value* rows, const uint8_t** bytes) {
  constexpr uint64_t kFlags = std::bit_cast<uint64_t>(Object{{}, UINT8_MAX, 0, 0}),
                     kPlain = std::bit_cast<uint64_t>(Object{Kind::ByteList, 0, kList, SF_SIDE});
  uint64_t tags = 0;
  for (size_t y = 0; y < SF_SIDE; ++y) tags |= rows[y].bits;
  if (!Value(tags).is_object()) return false;
#pragma GCC unroll 16
  for (size_t y = 0; y < SF_SIDE; ++y) {
    if (SF_UNLIKELY((*rows[y].as<uint64_t>() & ~kFlags) != kPlain)) return false;
    bytes[y] = rows[y].as<List>()->bytes;
  }
  return true;
}

}  // namespace sf
