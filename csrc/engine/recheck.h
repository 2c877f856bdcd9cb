// Tries some of a search's moves again, to see that the model is a function of its arguments, as it assumed.
#pragma once

#include "expander.h"

namespace sf {

class Recheck {
 public:
  // Keeps the first transitions of the search, and an even sample of the rest.
  void note(const Successor& successor, Key key) {
    if (!--until_next_) keep(successor, key);
  }

  struct Sample {
    Successor successor;
    uint64_t grid_hash;
  };

  size_t size() const { return samples_.size(); }
  // In an order that soon visits every part of the search.
  const Sample& shuffled(size_t index) const;

  // Goes on while the budget lasts. Unless it `compares_states`, only the grids must repeat.
  bool passes(const sf_kernel& kernel, Expander& expander, bool compares_states, Budget& budget) const;

 private:
  static constexpr size_t kFirst = 256, kMost = 4096;

  void keep(const Successor& successor, Key key);

  std::vector<Sample> samples_;
  size_t until_next_ = 1, stride_ = 1;
};

}  // namespace sf
