// Interned grids. A grid is 8 bands, a band 8 rows, and each is stored once, so a grid costs what changed.
#pragma once

#include "frames.h"
#include "support/id_table.h"
#include "support/pool.h"

namespace sf {

using GridId = uint32_t;

// Records of 32 bytes, each stored once.
template <class Record>
class Interned {
 public:
  static_assert(sizeof(Record) == 32);

  uint32_t add(const Record& record) {
    auto matches = [&](uint32_t id) { return !std::memcmp(&(*this)[id], &record, sizeof record); };
    return table_.intern(hash_words(&record, 4, 0), matches, [&] {
      uint32_t id = pool_.add();
      *pool_.at<Record>(id) = record;
      return id;
    });
  }

  const Record& operator[](uint32_t id) const { return *pool_.at<Record>(id); }
  size_t bytes() const { return pool_.bytes() + table_.bytes(); }

 private:
  Pool<32> pool_;
  IdTable table_;
};

using Eight = std::array<uint32_t, 8>;

// A stored grid, unpacked.
struct OpenGrid {
  alignas(64) Cells cells{};
  GridId id = 0;
  Eight bands{};
  std::array<Eight, 8> rows{};
};

class GridStore {
 public:
  GridId add(sf_grid grid);
  // `changed` has a bit for each row in which the prediction differs from `parent`.
  GridId add(const sf_prediction& prediction, uint64_t changed, const OpenGrid& parent);
  // Unpacks only the rows that differ from those that `into` holds.
  void open(GridId id, OpenGrid& into) const;

  size_t bytes() const { return rows_.bytes() + bands_.bytes() + grids_.bytes(); }

 private:
  Interned<PackedRow> rows_;
  Interned<Eight> bands_, grids_;
};

}  // namespace sf
