// A hash set of ids, whose records are kept elsewhere. It compares contents, never hashes alone.
#pragma once

#include <cstdint>
#include <cstring>

#include "support/pages.h"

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
  size_t i = 0;
  for (; i + 1 < count; i += 2) seed = mix(word(i), word(i + 1) ^ seed);
  return i < count ? mix(word(i), seed) : seed;
}

class IdTable {
 public:
  IdTable() { resize(512); }

  // Finds the id for which `matches` holds, or else adds the one that `create` returns.
  template <class Matches, class Create>
  uint32_t intern(uint64_t full_hash, Matches matches, Create create) {
    uint32_t hash = static_cast<uint32_t>(full_hash >> 32);
    Slot* slot = probe(hash, matches);
    if (slot->id) return slot->id;
    uint32_t id = create();
    *slot = {id, hash};
    if (++count_ * 4 > (mask_ + 1) * 3) resize((mask_ + 1) * 2);
    return id;
  }

  void erase(uint64_t full_hash, uint32_t id) {
    size_t hole =
        probe(static_cast<uint32_t>(full_hash >> 32), [id](uint32_t other) { return other == id; }) - slots();
    for (size_t i = (hole + 1) & mask_; slots()[i].id; i = (i + 1) & mask_) {
      if (((i - slots()[i].hash) & mask_) < ((i - hole) & mask_)) continue;
      slots()[hole] = slots()[i];
      hole = i;
    }
    slots()[hole] = {};
    --count_;
  }

  size_t size() const { return count_; }
  // Counts the next doubling once it is near, as the old and new slots then exist together.
  size_t bytes() const { return pages_.size() * (count_ * 16 > (mask_ + 1) * 11 ? 3 : 1); }

 private:
  struct Slot {
    uint32_t id, hash;
  };

  Slot* slots() const { return reinterpret_cast<Slot*>(pages_.begin()); }

  template <class Matches>
  Slot* probe(uint32_t hash, Matches matches) const {
    for (size_t i = hash;; ++i) {
      Slot* slot = slots() + (i & mask_);
      if (!slot->id || (slot->hash == hash && matches(slot->id))) return slot;
    }
  }

  void resize(size_t capacity) {
    Pages old = std::exchange(pages_, Pages(capacity * sizeof(Slot), Pages::Use::kAll));
    mask_ = capacity - 1;
    for (Slot* slot = reinterpret_cast<Slot*>(old.begin()); slot != reinterpret_cast<Slot*>(old.end());
         ++slot) {
      if (slot->id) *probe(slot->hash, [](uint32_t) { return false; }) = *slot;
    }
  }

  Pages pages_;
  size_t mask_ = 0;
  size_t count_ = 0;
};

}  // namespace sf
