// Fast hashes for the stores. Nothing is ever taken for equal on a hash alone.
#pragma once

#include <cstdint>
#include <cstring>

namespace sf {

inline uint64_t mix(uint64_t a, uint64_t b) {
  unsigned __int128 product =
      static_cast<unsigned __int128>(a ^ 0x2d358dccaa6c78a5) * (b ^ 0x8bb84b93962eacc9);
  return static_cast<uint64_t>(product) ^ static_cast<uint64_t>(product >> 64);
}

inline uint64_t hash_words(const void* data, size_t count, uint64_t seed) {
  auto word = [data](size_t index) {
    uint64_t value;
    std::memcpy(&value, static_cast<const char*>(data) + index * 8, 8);
    return value;
  };
  // Two chains, so that their multiplications overlap.
  uint64_t other = ~seed;
  size_t i = 0;
  for (; i + 3 < count; i += 4)
    seed = mix(word(i), word(i + 1) ^ seed), other = mix(word(i + 2), word(i + 3) ^ other);
  if (i + 1 < count) seed = mix(word(i), word(i + 1) ^ seed);
  if (count % 2) other = mix(word(count - 1), other);
  return mix(seed, other);
}

inline uint64_t hash_bytes(const void* data, size_t count) {
  uint64_t rest = count;
  for (size_t i = count & ~size_t{7}; i < count; ++i) rest = rest << 8 | static_cast<const uint8_t*>(data)[i];
  return hash_words(data, count / 8, rest);
}

}  // namespace sf
