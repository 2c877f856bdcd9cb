#include "shuffle.h"

#include <algorithm>
#include <cstring>

#if defined(__x86_64__)
#include <immintrin.h>
#endif

namespace sf {
namespace {

constexpr int64_t kSide = 8;

// Eight bytes that lie side by side, going up or down from `first`.
uint64_t load_eight(const uint8_t* first, bool is_downward) {
  uint64_t word;
  std::memcpy(&word, first - (is_downward ? kSide - 1 : 0), kSide);
  return is_downward ? __builtin_bswap64(word) : word;
}

void transpose(uint64_t (&rows)[kSide]) {
  auto swap_corners = [&](int distance, uint64_t mask) {
    for (int i = 0; i < kSide; ++i) {
      if (i & distance) continue;
      uint64_t different = (rows[i] >> 8 * distance ^ rows[i + distance]) & mask;
      rows[i] ^= different << 8 * distance;
      rows[i + distance] ^= different;
    }
  };
  swap_corners(4, 0x00000000ffffffff);
  swap_corners(2, 0x0000ffff0000ffff);
  swap_corners(1, 0x00ff00ff00ff00ff);
}

// The last eight overlap those before, so that there is no ragged end.
template <class Visit>
void for_each_eight(int64_t count, Visit visit) {
  for (int64_t start = 0; start < count; start += kSide) visit(std::min(start, count - kSide));
}

#if defined(__x86_64__)
__attribute__((target("ssse3"))) void translate_by_shuffling(uint8_t* to, const uint8_t* keys, int64_t count,
                                                             const uint8_t* table, int64_t size) {
  __m128i entries{};
  std::memcpy(&entries, table, size);
  for (int64_t start = 0; start < count; start += sizeof entries) {
    int64_t at = std::min<int64_t>(start, count - sizeof entries);
    _mm_storeu_si128(reinterpret_cast<__m128i*>(to + at),
                     _mm_shuffle_epi8(entries, _mm_loadu_si128(reinterpret_cast<const __m128i*>(keys + at))));
  }
}
#endif

}  // namespace

void gather_bytes(uint8_t* to, const uint8_t* from, int64_t rows, int64_t columns, int64_t row_stride,
                  int64_t column_stride) {
  if (columns >= kSide && std::abs(column_stride) == 1) {
    for (int64_t y = 0; y < rows; ++y, to += columns, from += row_stride) {
      for_each_eight(columns, [=](int64_t x) {
        uint64_t word = load_eight(from + x * column_stride, column_stride < 0);
        std::memcpy(to + x, &word, kSide);
      });
    }
  } else if (rows >= kSide && columns >= kSide && std::abs(row_stride) == 1) {
    for_each_eight(rows, [=](int64_t y) {
      for_each_eight(columns, [=](int64_t x) {
        uint64_t block[kSide];
        for (int64_t i = 0; i < kSide; ++i)
          block[i] = load_eight(from + y * row_stride + (x + i) * column_stride, row_stride < 0);
        transpose(block);
        for (int64_t i = 0; i < kSide; ++i) std::memcpy(to + (y + i) * columns + x, &block[i], kSide);
      });
    });
  } else {
    for (int64_t y = 0; y < rows; ++y) {
      for (int64_t x = 0; x < columns; ++x) *to++ = from[y * row_stride + x * column_stride];
    }
  }
}

void translate_bytes(uint8_t* to, const uint8_t* keys, int64_t count, const uint8_t* table,
                     [[maybe_unused]] int64_t size) {
#if defined(__x86_64__)
  if (size <= 16 && count >= 16 && __builtin_cpu_supports("ssse3"))
    return translate_by_shuffling(to, keys, count, table, size);
#endif
  std::transform(keys, keys + count, to, [table](uint8_t key) { return table[key]; });
}

}  // namespace sf
