#include "trace.h"

#include <bit>
#include <cstring>
#include <stdexcept>

#include "support/vectorised.h"

namespace sf {
namespace {

constexpr const char* kCutShort = "the packed trace is cut short";

SF_VECTORISED void unpack_rows(uint64_t which, const char* packed, uint8_t* cells) {
  for (; which; which &= which - 1, packed += sizeof(PackedRow)) {
    PackedRow row;
    *halves(&row) = *halves(packed);
    unpack_row(row, cells + std::countr_zero(which) * SF_SIDE);
  }
}

}  // namespace

void TraceWriter::append(sf_action action, sf_grid grid, int32_t level, uint16_t flags) {
  RecordedStep step{action, flags, level, 0};
  PackedRow rows[SF_SIDE];
  size_t count = 0;
  for (size_t y = 0; y < SF_SIDE; ++y, grid += SF_SIDE) {
    if (!std::memcmp(grid, &last_[y * SF_SIDE], SF_SIDE)) continue;
    std::memcpy(&last_[y * SF_SIDE], grid, SF_SIDE);
    step.changed_rows |= uint64_t{1} << y;
    rows[count++] = pack_row(grid);
  }
  bytes_.append(reinterpret_cast<const char*>(&step), sizeof step);
  bytes_.append(reinterpret_cast<const char*>(rows), count * sizeof(PackedRow));
}

TraceReader::TraceReader(std::string_view bytes) : rest_(bytes) {
  if (!next()) throw std::invalid_argument(kCutShort);
}

const char* TraceReader::take(size_t count) {
  if (count > rest_.size()) throw std::invalid_argument(kCutShort);
  const char* start = rest_.data();
  rest_.remove_prefix(count);
  return start;
}

bool TraceReader::next() {
  if (rest_.empty()) return false;
  // The older buffer is two grids behind.
  std::swap(before_, after_);
  unpack_rows(step_.changed_rows, rows_, after_->data());
  std::memcpy(&step_, take(sizeof step_), sizeof step_);
  rows_ = take(std::popcount(step_.changed_rows) * sizeof(PackedRow));
  unpack_rows(step_.changed_rows, rows_, after_->data());
  return true;
}

}  // namespace sf
