// A hash set of ids, whose records are kept elsewhere. It compares contents, never hashes alone.
#pragma once

#include <atomic>
#include <mutex>
#include <vector>

#include "support/hash.h"
#include "support/pages.h"

namespace sf {

// One thread may insert while others look. They may then miss an id, but never find a wrong one.
class IdTable {
 public:
  IdTable() { grow(Pages::kPage / sizeof(Slot)); }

  // The id for which `matches` holds, or 0.
  template <class Matches>
  uint32_t find(uint64_t hash, Matches matches) const {
    size_t capacity = capacity_.load(std::memory_order_acquire);
    const Slot* slots = slots_.load(std::memory_order_acquire);
    for (size_t i = home(hash, capacity);; i = i + 1 == capacity ? 0 : i + 1) {
      uint64_t slot = slots[i].load(std::memory_order_acquire);
      if (!slot || (slot >> 32 == hash >> 32 && matches(static_cast<uint32_t>(slot)))) return slot;
    }
  }

  void insert(uint64_t hash, uint32_t id) {
    if (++count_ * 5 > capacity() * 4) grow(next_capacity());
    place(slots_.load(std::memory_order_relaxed), capacity(), hash >> 32 << 32 | id);
  }

  void prefetch(uint64_t hash) const {
    __builtin_prefetch(slots_.load(std::memory_order_relaxed) + home(hash, capacity()));
  }

  void clear() {
    generations_.clear();
    count_ = capacity_ = 0;
    grow(Pages::kPage / sizeof(Slot));
  }

  size_t size() const { return count_; }
  // How much more memory it will take, if it is about to grow.
  size_t imminent_bytes() const {
    return count_ * 4 > capacity() * 3 ? (next_capacity() - capacity()) * sizeof(Slot) : 0;
  }

 private:
  using Slot = std::atomic<uint64_t>;  // The top half of the hash, and the id.

  static size_t home(uint64_t hash, size_t capacity) { return (hash >> 32) * capacity >> 32; }

  static void place(Slot* slots, size_t capacity, uint64_t slot) {
    size_t i = home(slot, capacity);
    while (slots[i].load(std::memory_order_relaxed)) i = i + 1 == capacity ? 0 : i + 1;
    slots[i].store(slot, std::memory_order_release);
  }

  size_t capacity() const { return capacity_.load(std::memory_order_relaxed); }
  size_t next_capacity() const {
    return capacity() < kSmall ? capacity() * 4 : capacity() + capacity() / 3 / kSmall * kSmall + kSmall;
  }

  // Slots lie in order of hash, so the old ones can be given back as the new ones are first touched.
  void grow(size_t wanted) {
    constexpr size_t kRun = Pages::kHugePage / sizeof(Slot);
    generations_.emplace_back(wanted * sizeof(Slot),
                              wanted < 2 * kRun ? Pages::Use::kAll : Pages::Use::kAllInTime);
    Slot* fresh = reinterpret_cast<Slot*>(generations_.back().begin());
    for (size_t start = 0; start < capacity(); start += kRun) {
      size_t end = std::min(start + kRun, capacity());
      for (const Slot *old = slots_.load(std::memory_order_relaxed) + start, *stop = old + (end - start);
           old != stop; ++old) {
        if (uint64_t slot = old->load(std::memory_order_relaxed)) place(fresh, wanted, slot);
      }
      generations_.end()[-2].zero(start * sizeof(Slot), end * sizeof(Slot));
    }
    slots_.store(fresh, std::memory_order_release);
    capacity_.store(wanted, std::memory_order_release);
  }

  static constexpr size_t kSmall = 1 << 15;

  std::atomic<Slot*> slots_ = nullptr;
  std::atomic<size_t> capacity_ = 0;
  alignas(64) size_t count_ = 0;
  std::vector<Pages> generations_;  // The earlier ones are empty, and mapped only for those still looking.
};

// For any number of threads, which take a lock only to add a record.
class SharedIdTable {
 public:
  // Finds the id for which `matches` holds, or else adds the one that `create` returns, which may intern too.
  template <class Matches, class Create>
  uint32_t intern(uint64_t hash, Matches matches, Create create) {
    if (uint32_t id = table_.find(hash, matches)) [[likely]]
      return id;
    std::lock_guard lock(adding);
    if (uint32_t id = table_.find(hash, matches)) return id;
    uint32_t id = create();
    table_.insert(hash, id);
    return id;
  }

  // For when no other thread is at work.
  IdTable& alone() { return table_; }

  std::recursive_mutex adding;

 private:
  alignas(64) IdTable table_;
};

}  // namespace sf
