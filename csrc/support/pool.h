// Append-only storage whose records never move, and are named by 32-bit ids.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "support/pages.h"

namespace sf {

// Ids count units of `kUnit` bytes. Id 0 is never handed out.
template <size_t kUnit>
class Pool {
 public:
  uint32_t add(size_t units = 1) {
    if (next_ + units > blocks_.size() * kBlockUnits) grow(units);
    next_ += units;
    return static_cast<uint32_t>(next_ - units);
  }

  template <class T>
  T* at(uint32_t id) const {
    return reinterpret_cast<T*>(blocks_[id / kBlockUnits] + id % kBlockUnits * kUnit);
  }

  // Forgets the record `id`, and all later ones.
  void truncate(uint32_t id) { next_ = std::max<size_t>(id, newest_pages_); }
  uint32_t end() const { return static_cast<uint32_t>(next_); }
  size_t bytes() const { return blocks_.size() * kBlockUnits * kUnit; }

 private:
  static constexpr size_t kBlockUnits = 2048;

  // A small pool stays small, and a large one gets huge pages.
  void grow(size_t units) {
    size_t wanted = std::clamp(bytes() / 2, kBlockUnits * kUnit, 2 * Pages::kHugePage) / kUnit;
    size_t blocks = (std::max(wanted, units + 1) + kBlockUnits - 1) / kBlockUnits;
    if ((blocks_.size() + blocks) * kBlockUnits > UINT32_MAX) throw std::bad_alloc();
    pages_.emplace_back(blocks * kBlockUnits * kUnit, Pages::Use::kAll);
    next_ = newest_pages_ = std::max<size_t>(1, blocks_.size() * kBlockUnits);
    for (size_t i = 0; i < blocks; ++i) blocks_.push_back(pages_.back().begin() + i * kBlockUnits * kUnit);
  }

  std::vector<Pages> pages_;
  std::vector<char*> blocks_;
  size_t next_ = 1;
  size_t newest_pages_ = 1;
};

}  // namespace sf
