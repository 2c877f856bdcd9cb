// The loops over narrow elements that no compiler vectorises by itself.
#pragma once

#include <cstdint>

namespace sf {

// Copies `rows` x `columns` bytes, spaced by these strides, into C order.
void gather_bytes(uint8_t* to, const uint8_t* from, int64_t rows, int64_t columns, int64_t row_stride,
                  int64_t column_stride);

// to[i] = table[keys[i]], where every key is below `size`.
void translate_bytes(uint8_t* to, const uint8_t* keys, int64_t count, const uint8_t* table, int64_t size);

}  // namespace sf
