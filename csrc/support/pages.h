// Zeroed memory straight from the system, which goes straight back to it.
#pragma once

#include <sys/mman.h>

#include <algorithm>
#include <cstddef>
#include <new>
#include <utility>

namespace sf {

class Pages {
 public:
  enum class Use { kAll, kAllInTime, kSome };

  Pages() = default;
  // Faulting pages in together is several times cheaper than touching them one by one.
  Pages(size_t bytes, Use use) : size_(bytes) {
    void* start =
        mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (start == MAP_FAILED) throw std::bad_alloc();
    start_ = static_cast<char*>(start);
    if (use == Use::kSome) return;
    if (bytes >= kHugePage) madvise(start, bytes, MADV_HUGEPAGE);
    if (use == Use::kAll) madvise(start, bytes, kPopulateWrite);
  }
  Pages(Pages&& other) noexcept { *this = std::move(other); }
  Pages& operator=(Pages&& other) noexcept {
    std::swap(start_, other.start_);
    std::swap(size_, other.size_);
    std::swap(populated_, other.populated_);
    return *this;
  }
  ~Pages() {
    if (start_) munmap(start_, size_);
  }

  char* begin() const { return start_; }
  char* end() const { return start_ + size_; }
  size_t size() const { return size_; }
  bool holds(const void* address) const { return address >= begin() && address < end(); }

  // For memory that is used from the bottom up.
  void populate_up_to(size_t bytes) {
    constexpr size_t kStep = 16 * kPage;
    for (; populated_ < std::min(bytes, size_); populated_ += kStep)
      madvise(start_ + populated_, std::min(kStep, size_ - populated_), kPopulateWrite);
  }

  // Gives whole pages back. They read as zeros from then on.
  void zero(size_t from, size_t to) { madvise(start_ + from, to - from, MADV_DONTNEED); }

  static constexpr size_t kPage = 4 << 10, kHugePage = 2 << 20;

 private:
  static constexpr int kPopulateWrite = 23;  // Older C libraries lack the name; older systems ignore it.
  char* start_ = nullptr;
  size_t size_ = 0, populated_ = 0;
};

}  // namespace sf
