// Grids at four bits a cell, and their comparison with predictions.
#pragma once

#include <array>
#include <cstdint>

#include "kernel.h"

namespace sf {

using Cells = std::array<uint8_t, SF_CELLS>;

// Byte x holds cell x, and cell x + 32 above it, so packing takes no shuffles.
struct PackedRow {
  uint64_t words[SF_SIDE / 16];
  bool operator==(const PackedRow&) const = default;
};

using HalfRow = uint64_t __attribute__((vector_size(SF_SIDE / 2), aligned(1), may_alias));

constexpr uint64_t kLowNibbles = 0x0f0f0f0f0f0f0f0f;

inline const HalfRow* halves(const void* row) { return static_cast<const HalfRow*>(row); }
inline HalfRow* halves(void* row) { return static_cast<HalfRow*>(row); }

inline PackedRow pack_row(const uint8_t* cells) {
  PackedRow row;
  *halves(&row) = halves(cells)[0] | halves(cells)[1] << 4;
  return row;
}

inline void unpack_row(const PackedRow& row, uint8_t* cells) {
  halves(cells)[0] = *halves(&row) & kLowNibbles;
  halves(cells)[1] = *halves(&row) >> 4 & kLowNibbles;
}

struct Difference {
  uint64_t rows;  // Bit y is set if row y differs.
  bool has_only_colours;
};

Difference compare_rows(const sf_prediction& prediction, sf_grid grid);
// `ignored` is as in sf_notes.
uint64_t count_wrong_cells(const sf_prediction& prediction, sf_grid grid, const uint64_t* ignored);
Cells cells_of(const sf_prediction& prediction);

inline constexpr const char* kNotColours = "the predicted grid holds a number that is not a colour, 0 to 15";

}  // namespace sf
