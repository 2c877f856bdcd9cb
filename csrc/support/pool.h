// Append-only storage whose records never move, and are named by 32-bit ids.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <vector>

#include "support/pages.h"

namespace sf {

// Ids count units of `kUnit` bytes. Id 0 is never handed out. One thread may add while others read.
template <size_t kUnit>
class Pool {
 public:
  uint32_t add(size_t units = 1) {
    if (next_ + units > blocks_ * kBlockUnits) grow(units);
    next_ += units;
    return static_cast<uint32_t>(next_ - units);
  }

  template <class T>
  T* at(uint32_t id) const {
    return reinterpret_cast<T*>(directory_.load(std::memory_order_acquire)[id / kBlockUnits] +
                                id % kBlockUnits * kUnit);
  }

  // Where a record does not fit, the rest of the block is left as zeros, and it starts the next one.
  static uint32_t next_block(uint32_t id) { return (id / kBlockUnits + 1) * kBlockUnits; }
  size_t bytes() const { return blocks_ * kBlockBytes; }

 private:
  static constexpr size_t kBlockBytes = 16 << 10, kBlockUnits = kBlockBytes / kUnit;

  // A small pool stays small, and a large one gets huge pages.
  void grow(size_t units) {
    size_t wanted = bytes() >= 2 * Pages::kHugePage ? Pages::kHugePage : bytes() / 4;
    size_t added = std::max(wanted / kUnit, units + kBlockUnits) / kBlockUnits;
    if ((blocks_ + added) * kBlockUnits > UINT32_MAX) throw std::bad_alloc();
    pages_.emplace_back(added * kBlockBytes, Pages::Use::kAll);
    if (directories_.empty() || blocks_ + added > directories_.back().size()) {
      std::vector<char*> larger(2 * (blocks_ + added));
      std::copy_n(directory_.load(), blocks_, larger.begin());
      directories_.push_back(std::move(larger));
      directory_ = directories_.back().data();
    }
    next_ = std::max<size_t>(1, blocks_ * kBlockUnits);
    for (size_t i = 0; i < added; ++i)
      directories_.back()[blocks_++] = pages_.back().begin() + i * kBlockBytes;
  }

  std::atomic<char**> directory_ = nullptr;
  alignas(64) size_t next_ = 1;
  size_t blocks_ = 0;
  std::vector<Pages> pages_;
  std::vector<std::vector<char*>> directories_;  // A reader may still be in an earlier one.
};

}  // namespace sf
