#include "set_cache.h"

#include <algorithm>

#include "containers.h"

namespace sf {

Set* SetCache::copy_of(Value term, Set* (*rebuild)(Value term)) {
  Entry& entry = entries_[term.bits * kGoldenRatio >> (64 - kIndexBits)];
  if (entry.term != term) {
    Set* built = rebuild(term);
    size_t slots = size_t{built->mask} + 1, bytes = sizeof(Set) + slots * sizeof(Value);
    if (used_ + bytes > memory_.size()) {
      is_full_ = bytes <= memory_.size();
      return built;
    }
    Set* kept = new (memory_.begin() + used_) Set(*built);
    most_used_ = std::max(most_used_, used_ += bytes);
    kept->table = reinterpret_cast<Value*>(kept + 1);
    std::copy_n(built->table, slots, kept->table);
    kept->flags |= kShared;
    kept->term = heap().terms.intern(built->kind, built->cls, members_in_any_order(built));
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
