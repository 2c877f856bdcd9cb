#include "grid_store.h"

#include <bit>

namespace sf {

GridId GridStore::add(sf_grid grid) {
  sf_prediction whole;
  for (size_t y = 0; y < SF_SIDE; ++y) whole.rows[y] = grid + y * SF_SIDE;
  return add(whole, UINT64_MAX, OpenGrid());
}

GridId GridStore::add(const sf_prediction& prediction, uint64_t changed, const OpenGrid& parent) {
  if (!changed) return parent.id;
  Eight bands = parent.bands;
  while (changed) {
    size_t band = std::countr_zero(changed) / 8;
    Eight rows = parent.rows[band];
    for (; changed >> band * 8 & 0xff; changed &= changed - 1) {
      size_t y = std::countr_zero(changed);
      rows[y % 8] = rows_.add(pack_row(prediction.rows[y]));
    }
    bands[band] = bands_.add(rows);
  }
  return grids_.add(bands);
}

void GridStore::open(GridId id, OpenGrid& into) const {
  const Eight& bands = grids_[id];
  for (size_t band = 0; band < 8; ++band) {
    if (bands[band] == into.bands[band]) continue;
    const Eight& rows = bands_[bands[band]];
    for (size_t row = 0; row < 8; ++row) {
      if (rows[row] != into.rows[band][row])
        unpack_row(rows_[rows[row]], &into.cells[(band * 8 + row) * SF_SIDE]);
    }
    into.rows[band] = rows;
  }
  into.bands = bands;
  into.id = id;
}

}  // namespace sf
