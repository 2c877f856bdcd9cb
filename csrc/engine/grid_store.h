// Interned parts of grids. A grid is 8 bands and a band 8 rows, each stored once, so a grid costs 8 ids.
#pragma once

#include "frames.h"
#include "support/id_table.h"
#include "support/pool.h"
#include "support/varint.h"

namespace sf {

// Records of 32 bytes, each stored once. Threads share them.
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

 private:
  Pool<32> pool_;
  SharedIdTable table_;
};

using Eight = std::array<uint32_t, 8>;
using Bands = Eight;

constexpr size_t kLongestBands = 8 * kLongestVarint;

inline uint8_t* write_bands(uint8_t* out, const Bands& bands) {
  for (uint32_t band : bands) out = write_varint(out, band);
  return out;
}

inline Bands read_bands(const uint8_t*& in) {
  Bands bands;
  for (uint32_t& band : bands) band = read_varint(in);
  return bands;
}

// A stored grid, unpacked.
struct OpenGrid {
  alignas(64) Cells cells{};
  Bands bands{};
  std::array<Eight, 8> rows{};
};

class GridStore {
 public:
  Bands add(sf_grid grid);
  // `changed` has a bit for each row in which the prediction differs from `parent`.
  Bands add(const sf_prediction& prediction, uint64_t changed, const OpenGrid& parent);
  // Unpacks only the rows that differ from those that `into` holds.
  void open(const Bands& bands, OpenGrid& into) const;

 private:
  Interned<PackedRow> rows_;
  std::array<Interned<Eight>, 8> bands_;  // One for each place in the grid, which keeps their ids short.
};

}  // namespace sf
