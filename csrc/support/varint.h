// Numbers in as few bytes as they need, seven bits to a byte.
#pragma once

#include <cstddef>
#include <cstdint>

namespace sf {

constexpr size_t kLongestVarint = 5;

inline uint8_t* write_varint(uint8_t* out, uint32_t number) {
  for (; number >= 128; number >>= 7) *out++ = static_cast<uint8_t>(number | 128);
  *out++ = static_cast<uint8_t>(number);
  return out;
}

inline uint32_t read_varint(const uint8_t*& in) {
  uint32_t number = *in & 127;
  for (int shift = 7; *in++ >= 128; shift += 7) number |= uint32_t{*in & 127u} << shift;
  return number;
}

}  // namespace sf
