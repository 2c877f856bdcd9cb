// Numbers the moves that a search tries. A move is one action, or several taken as one.
#pragma once

#include <span>
#include <vector>

#include "node_store.h"

namespace sf {

class MoveTable {
 public:
  using Move = std::span<const sf_action>;

  MoveId add(Move move) {
    uint64_t hash = 0;
    for (sf_action action : move) hash = mix(hash, uint64_t{1} * action.id << 32 ^ action.x << 16 ^ action.y);
    auto matches = [&](MoveId id) {
      Move known = (*this)[id];
      return known.size() == move.size() && !std::memcmp(known.data(), move.data(), move.size_bytes());
    };
    return table_.intern(hash, matches, [&] {
      actions_.insert(actions_.end(), move.begin(), move.end());
      ends_.push_back(actions_.size());
      return ends_.size() - 1;
    });
  }

  Move operator[](MoveId id) const { return {actions_.data() + ends_[id - 1], actions_.data() + ends_[id]}; }
  bool has_macros() const { return actions_.size() >= ends_.size(); }
  size_t bytes() const {
    return actions_.capacity() * sizeof(sf_action) + ends_.capacity() * sizeof(size_t) + table_.bytes();
  }

 private:
  std::vector<sf_action> actions_;
  std::vector<size_t> ends_{0};
  IdTable table_;
};

}  // namespace sf
