#include "shuffle.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "support/short_runs.h"

#if defined(__x86_64__)
#include <immintrin.h>
#endif

namespace sf {
namespace {

constexpr int64_t kSide = 8;

uint64_t load(const uint8_t* bytes) {
  uint64_t word;
  return std::memcpy(&word, bytes, kSide), word;
}

void store(uint8_t* bytes, uint64_t word) { std::memcpy(bytes, &word, kSide); }

#if defined(__x86_64__)
void transpose(uint64_t (&rows)[kSide]) {
  __m128i twos[4], fours[4];
  for (int i = 0; i < 4; ++i)
    twos[i] = _mm_unpacklo_epi8(_mm_cvtsi64_si128(rows[2 * i]), _mm_cvtsi64_si128(rows[2 * i + 1]));
  for (int i = 0; i < 2; ++i) {
    fours[i] = _mm_unpacklo_epi16(twos[2 * i], twos[2 * i + 1]);
    fours[i + 2] = _mm_unpackhi_epi16(twos[2 * i], twos[2 * i + 1]);
  }
  for (int i = 0; i < 2; ++i) {
    _mm_storeu_si128(reinterpret_cast<__m128i*>(rows + 4 * i),
                     _mm_unpacklo_epi32(fours[2 * i], fours[2 * i + 1]));
    _mm_storeu_si128(reinterpret_cast<__m128i*>(rows + 4 * i + 2),
                     _mm_unpackhi_epi32(fours[2 * i], fours[2 * i + 1]));
  }
}
#else
void transpose(uint64_t (&rows)[kSide]) {
  auto* bytes = reinterpret_cast<uint8_t*>(rows);
  for (int y = 0; y < kSide; ++y) {
    for (int x = 0; x < y; ++x) std::swap(bytes[y * kSide + x], bytes[x * kSide + y]);
  }
}
#endif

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
  if (column_stride == 0) {
    if (row_stride == 0) columns *= std::exchange(rows, 1);
    for (int64_t y = 0; y < rows && columns; ++y) fill_bytes(to + y * columns, from[y * row_stride], columns);
  } else if (column_stride == 1) {
    for (int64_t y = 0; y < rows; ++y) move_bytes(to + y * columns, from + y * row_stride, columns);
  } else if (column_stride == -1 && columns >= kSide) {
    for (int64_t y = 0; y < rows; ++y, to += columns, from += row_stride) {
      for_each_eight(columns,
                     [=](int64_t x) { store(to + x, __builtin_bswap64(load(from - x - (kSide - 1)))); });
    }
  } else if (std::abs(row_stride) == 1 && rows >= kSide && columns >= kSide) {
    // Rows that are read backwards are written from the last to the first.
    int64_t pitch = row_stride * columns;
    if (row_stride < 0) from -= rows - 1, to += (rows - 1) * columns;
    for_each_eight(rows, [=](int64_t y) {
      for_each_eight(columns, [=](int64_t x) {
        uint64_t block[kSide];
        for (int64_t i = 0; i < kSide; ++i) block[i] = load(from + y + (x + i) * column_stride);
        transpose(block);
        for (int64_t i = 0; i < kSide; ++i) store(to + (y + i) * pitch + x, block[i]);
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
