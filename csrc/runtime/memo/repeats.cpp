#include "repeats.h"

#include "support/hash.h"

namespace sf {

bool Repeats::has_seen(Items key, uint64_t grid_number) {
  uint64_t* ring = reinterpret_cast<uint64_t*>(ring_.begin());
  index_.populate_up_to(index_.size());
  size_t length = key.size + kHeadWords;
  auto start_of = [&](uint64_t end) { return ring + (end - length) % kWords; };
  unfinished_ = reinterpret_cast<uint64_t*>(index_.begin()) +
                (hash_words(key.at, key.size, grid_number) >> (64 - kIndexBits));
  if (uint64_t known = *unfinished_; known > oldest_ && known + kWords >= end_ + length) {
    const uint64_t* head = ring + (known - kHeadWords) % kWords;
    if (head[0] == key.size && head[1] == grid_number &&
        !std::memcmp(start_of(known), key.at, key.size * sizeof(Value)))
      return true;
  }
  if (end_ % kWords + length > kWords) end_ += kWords - end_ % kWords;
  uint64_t* words = start_of(end_ += length);
  ring_.populate_up_to(end_ * sizeof(uint64_t));
  std::memcpy(words, key.at, key.size * sizeof(Value));
  words[key.size] = key.size;
  words[key.size + 1] = grid_number;
  return false;
}

}  // namespace sf
