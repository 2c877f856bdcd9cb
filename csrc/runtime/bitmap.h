// A set of colours and cells of the grid, as bits.
#pragma once

#include "context.h"

namespace sf {

struct Bit {
  uint64_t word, mask;
};

// False if the value has no bit. The first word is for the ints below 64, and the rest for first coordinates.
template <class V>
SF_INLINE bool find_bit(V value, Bit& bit) {
  constexpr uint64_t kCoordinates = uint64_t{63} << 33 | 63 << 4;
  if (!value.is_int()) {
    bit = {(value.bits >> 33) + 1, uint64_t{1} << (value.bits >> 4 & 63)};
    return (value.bits & ~kCoordinates) == pack_pair(small_int(0), small_int(0)).bits;
  }
  bit = {0, uint64_t{1} << (value.bits >> 1 & 63)};
  return value.bits < 128;
}

// Its words follow it. Most boards are far smaller than the grid, so it has only as many as it needs.
struct Bitmap {
  uint64_t size;

  SF_INLINE uint64_t* words() const { return const_cast<uint64_t*>(&size + 1); }
  SF_INLINE bool has(Bit bit) const { return bit.word < size && words()[bit.word] & bit.mask; }
  size_t bytes() const { return (size + 1) * sizeof(uint64_t); }
};

enum class Op : uint8_t;

// A copy, with room for that word.
Bitmap* widened(const Bitmap* bitmap, uint64_t word = 0);
// `op` is Or, And, Sub or Xor. Also counts the members.
Bitmap* combine_bits(Op op, const Bitmap* a, const Bitmap* b, uint32_t& count);
bool is_within(const Bitmap* a, const Bitmap* b);
// Writes the members, and returns their end.
Value* list_bits(const Bitmap* bitmap, Value* out);

}  // namespace sf
