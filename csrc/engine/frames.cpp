#include "frames.h"

#include <cstring>

#include "support/vectorised.h"

namespace sf {
namespace {

using HalfRow = uint64_t __attribute__((vector_size(SF_SIDE / 2), aligned(1), may_alias));

constexpr uint64_t kLowNibbles = 0x0f0f0f0f0f0f0f0f;

const HalfRow* halves(const void* row) { return static_cast<const HalfRow*>(row); }
HalfRow* halves(void* row) { return static_cast<HalfRow*>(row); }
uint64_t any_bits(const HalfRow& half) { return half[0] | half[1] | half[2] | half[3]; }

}  // namespace

PackedRow pack_row(const uint8_t* cells) {
  PackedRow row;
  *halves(&row) = halves(cells)[0] | halves(cells)[1] << 4;
  return row;
}

void unpack_row(const PackedRow& row, uint8_t* cells) {
  halves(cells)[0] = *halves(&row) & kLowNibbles;
  halves(cells)[1] = *halves(&row) >> 4 & kLowNibbles;
}

PackedFrame pack_frame(sf_grid grid) {
  PackedFrame frame;
  for (size_t y = 0; y < SF_SIDE; ++y) frame[y] = pack_row(grid + y * SF_SIDE);
  return frame;
}

SF_VECTORISED void unpack_frame(const PackedFrame& frame, uint8_t* cells) {
  for (size_t y = 0; y < SF_SIDE; ++y) unpack_row(frame[y], cells + y * SF_SIDE);
}

SF_VECTORISED Difference compare_rows(const sf_prediction& prediction, sf_grid grid) {
  uint64_t rows = 0;
  HalfRow all_bits{};
  for (size_t y = 0; y < SF_SIDE; ++y, grid += SF_SIDE) {
    const HalfRow* predicted = halves(prediction.rows[y]);
    HalfRow changed = (predicted[0] ^ halves(grid)[0]) | (predicted[1] ^ halves(grid)[1]);
    all_bits |= changed;
    rows |= uint64_t{any_bits(changed) != 0} << y;
  }
  return {rows, !(any_bits(all_bits) & ~kLowNibbles)};
}

Cells cells_of(const sf_prediction& prediction) {
  Cells cells;
  for (size_t y = 0; y < SF_SIDE; ++y) std::memcpy(&cells[y * SF_SIDE], prediction.rows[y], SF_SIDE);
  return cells;
}

}  // namespace sf
