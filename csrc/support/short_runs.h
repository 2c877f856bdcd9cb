// Most runs of bytes are a few pixels long, for which a call to the C library costs more than the work.
#pragma once

#include <cstdint>
#include <cstring>

namespace sf {

template <size_t kSize>
struct Run {
  uint8_t bytes[kSize];
};

// The two runs may overlap.
inline __attribute__((always_inline)) void move_bytes(uint8_t* to, const uint8_t* from, size_t count) {
  auto both_ends = [&](auto first) __attribute__((always_inline)) {
    decltype(first) last;
    std::memcpy(&first, from, sizeof first);
    std::memcpy(&last, from + count - sizeof last, sizeof last);
    std::memcpy(to, &first, sizeof first);
    std::memcpy(to + count - sizeof last, &last, sizeof last);
  };
  if (count > 64) {
    std::memmove(to, from, count);
  } else if (count >= 32) {
    both_ends(Run<32>());
  } else if (count >= 16) {
    both_ends(Run<16>());
  } else if (count >= 8) {
    both_ends(Run<8>());
  } else if (count >= 4) {
    both_ends(Run<4>());
  } else if (count >= 2) {
    both_ends(Run<2>());
  } else if (count) {
    *to = *from;
  }
}

inline __attribute__((always_inline)) void fill_bytes(uint8_t* to, uint8_t byte, size_t count) {
  auto both_ends = [&](auto word) {
    std::memcpy(to, &word, sizeof word);
    std::memcpy(to + count - sizeof word, &word, sizeof word);
  };
  uint64_t word = byte * uint64_t{0x0101010101010101};
  if (count > 16) {
    std::memset(to, byte, count);
  } else if (count >= 8) {
    both_ends(word);
  } else if (count >= 4) {
    both_ends(static_cast<uint32_t>(word));
  } else if (count >= 2) {
    both_ends(static_cast<uint16_t>(word));
  } else if (count) {
    *to = byte;
  }
}

}  // namespace sf
