#include "bitmap.h"

#include <algorithm>
#include <bit>

#include "number.h"
#include "support/vectorised.h"

namespace sf {
namespace {

// A bitmap grows by this many words at a time, and is worked on in such runs.
constexpr size_t kRun = 8;

SF_INLINE Bitmap* new_bitmap(size_t size) {
  return new (allocate((size + 1) * sizeof(uint64_t))) Bitmap{size};
}

SF_INLINE const uint64_t* run_at(const Bitmap* bitmap, size_t start) {
  static constexpr uint64_t kZeros[kRun] = {};
  return start < bitmap->size ? bitmap->words() + start : kZeros;
}

template <class Combine>
SF_INLINE Bitmap* combine_words(const Bitmap* a, const Bitmap* b, size_t size, uint32_t& count,
                                Combine combine) {
  Bitmap* result = new_bitmap(size);
  uint64_t members = 0;
  if (size)
    members =
        std::popcount(result->words()[0] = combine(a->size ? a->words()[0] : 0, b->size ? b->words()[0] : 0));
  for (size_t start = 1; start < size; start += kRun) {
    const uint64_t *left = run_at(a, start), *right = run_at(b, start);
    uint64_t* __restrict out = result->words() + start, any = 0;
    for (size_t i = 0; i < kRun; ++i) any |= out[i] = combine(left[i], right[i]);
    for (size_t i = 0; any && i < kRun; ++i) members += std::popcount(out[i]);
  }
  count = members;
  return result;
}

}  // namespace

SF_VECTORISED Bitmap* widened(const Bitmap* bitmap, uint64_t word) {
  // Cells seldom come alone, so room is made for a board of 16, 32 or 64.
  size_t wanted = word < bitmap->size ? bitmap->size
                  : word              ? std::max<size_t>(std::bit_ceil(word), 2 * kRun) + 1
                                      : 1;
  Bitmap* copy = new_bitmap(wanted);
  copy->words()[0] = bitmap->size ? bitmap->words()[0] : 0;
  for (size_t start = 1; start < wanted; start += kRun) {
    __builtin_memcpy(copy->words() + start, run_at(bitmap, start), kRun * sizeof(uint64_t));
  }
  return copy;
}

SF_VECTORISED Bitmap* combine_bits(Op op, const Bitmap* a, const Bitmap* b, uint32_t& count) {
  auto [least, most] = std::minmax(a->size, b->size);
  switch (op) {
    case Op::Or: return combine_words(a, b, most, count, [](uint64_t x, uint64_t y) { return x | y; });
    case Op::And: return combine_words(a, b, least, count, [](uint64_t x, uint64_t y) { return x & y; });
    case Op::Sub: return combine_words(a, b, a->size, count, [](uint64_t x, uint64_t y) { return x & ~y; });
    default: return combine_words(a, b, most, count, [](uint64_t x, uint64_t y) { return x ^ y; });
  }
}

bool is_within(const Bitmap* a, const Bitmap* b) {
  uint64_t outside = 0;
  size_t i = 0;
  for (; i < std::min(a->size, b->size); ++i) outside |= a->words()[i] & ~b->words()[i];
  for (; i < a->size; ++i) outside |= a->words()[i];
  return !outside;
}

Value* list_bits(const Bitmap* bitmap, Value* out) {
  for (size_t word = 0; word < bitmap->size; ++word) {
    for (uint64_t bits = bitmap->words()[word]; bits; bits &= bits - 1) {
      Value low = small_int(std::countr_zero(bits));
      *out++ = word ? pack_pair(small_int(word - 1), low) : low;
    }
  }
  return out;
}

}  // namespace sf
