#include "set_cache.h"

#include <algorithm>

#include "containers.h"

namespace sf {

Set* SetCache::copy_of(Value term, Set* (*rebuild)(Value term)) {
  Entry& entry = entries_[term.bits * kGoldenRatio >> (64 - kIndexBits)];
  if (entry.term != term) {
    Set* built = rebuild(term);
    settle(built);
    // Each copy would work its hash out again. With plain members, that can run none of the model's code.
    if (built->kind == Kind::FrozenSet && !(built->flags & kMixed)) hash_of(built);
    size_t bytes = sizeof(Set) + storage_bytes(built);
    if (used_ + bytes > memory_.size()) {
      is_full_ = bytes <= memory_.size();
      return built;
    }
    memory_.populate_up_to(used_ + bytes);
    Set* kept = new (memory_.begin() + used_) Set(*built);
    used_ += bytes;
    move_storage(kept, kept + 1);
    kept->term = heap().terms.intern(built->kind, built->cls, {kept->order, kept->size});
    entry = {term, kept};
  }
  return new (allocate(sizeof(Set))) Set(*entry.set);
}

void SetCache::clear() {
  if (used_) entries_.fill({});
  used_ = 0;
  is_full_ = false;
}

}  // namespace sf
