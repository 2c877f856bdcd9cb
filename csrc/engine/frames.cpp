#include "frames.h"

#include <bit>
#include <cstring>

#if defined(__x86_64__)
#include <immintrin.h>
#endif

namespace sf {
namespace {

Difference compare_portably(const sf_prediction& prediction, sf_grid grid) {
  auto any_bits = [](const HalfRow& half) { return half[0] | half[1] | half[2] | half[3]; };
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

#if defined(__x86_64__)
// No compiler finds the one instruction that tests a whole vector.
__attribute__((target("avx2"))) Difference compare_with_avx2(const sf_prediction& prediction, sf_grid grid) {
  uint64_t rows = 0;
  HalfRow all_bits{};
#pragma GCC unroll 8
  for (size_t y = SF_SIDE; y--;) {
    const HalfRow *predicted = halves(prediction.rows[y]), *known = halves(grid + y * SF_SIDE);
    HalfRow changed = (predicted[0] ^ known[0]) | (predicted[1] ^ known[1]);
    all_bits |= changed;
    rows = rows * 2 + _mm256_testz_si256(__m256i(changed), __m256i(changed));
  }
  return {~rows, !!_mm256_testz_si256(__m256i(all_bits), _mm256_set1_epi64x(~kLowNibbles))};
}
#endif

}  // namespace

Difference compare_rows(const sf_prediction& prediction, sf_grid grid) {
#if defined(__x86_64__)
  if (__builtin_cpu_supports("avx2")) return compare_with_avx2(prediction, grid);
#endif
  return compare_portably(prediction, grid);
}

uint64_t count_wrong_cells(const sf_prediction& prediction, sf_grid grid, const uint64_t* ignored) {
  uint64_t count = 0;
  for (uint64_t rows = compare_rows(prediction, grid).rows; rows; rows &= rows - 1) {
    size_t y = std::countr_zero(rows);
    uint64_t wrong = 0;
    for (size_t x = 0; x < SF_SIDE; ++x)
      wrong |= uint64_t{prediction.rows[y][x] != grid[y * SF_SIDE + x]} << x;
    count += std::popcount(ignored ? wrong & ~ignored[y] : wrong);
  }
  return count;
}

Cells cells_of(const sf_prediction& prediction) {
  Cells cells;
  for (size_t y = 0; y < SF_SIDE; ++y) std::memcpy(&cells[y * SF_SIDE], prediction.rows[y], SF_SIDE);
  return cells;
}

}  // namespace sf
