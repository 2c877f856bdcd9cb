#include "grid_store.h"

#include <bit>

#include "support/vectorised.h"

namespace sf {

Bands GridStore::add(sf_grid grid) {
  sf_prediction whole;
  for (size_t y = 0; y < SF_SIDE; ++y) whole.rows[y] = grid + y * SF_SIDE;
  return add(whole, UINT64_MAX, OpenGrid());
}

Bands GridStore::add(const sf_prediction& prediction, uint64_t changed, const OpenGrid& parent) {
  // Looking all the rows up before any band keeps several lookups under way at once.
  std::array<Eight, 8> rows = parent.rows;
  for (uint64_t left = changed; left; left &= left - 1) {
    size_t y = std::countr_zero(left);
    rows[y / 8][y % 8] = rows_.add(pack_row(prediction.rows[y]));
  }
  Bands bands = parent.bands;
  while (changed) {
    size_t band = std::countr_zero(changed) / 8;
    bands[band] = bands_[band].add(rows[band]);
    changed &= ~(uint64_t{0xff} << band * 8);
  }
  return bands;
}

SF_VECTORISED static void unpack_band(const Interned<PackedRow>& stored, const Eight& rows, uint8_t* cells) {
  for (size_t row = 0; row < 8; ++row) unpack_row(stored[rows[row]], cells + row * SF_SIDE);
}

void GridStore::open(const Bands& bands, OpenGrid& into) const {
  for (size_t band = 0; band < 8; ++band) {
    if (bands[band] == into.bands[band]) continue;
    const Eight& rows = bands_[band][bands[band]];
    unpack_band(rows_, rows, &into.cells[band * 8 * SF_SIDE]);
    into.rows[band] = rows;
  }
  into.bands = bands;
}

}  // namespace sf
