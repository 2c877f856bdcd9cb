// The hash tables of recently thawed sets, so that a set that stays in the state is not rebuilt each step.
#pragma once

#include <array>

#include "set.h"
#include "support/pages.h"

namespace sf {

class SetCache {
 public:
  // A set that borrows its table from the cache, for this transition.
  Set* copy_of(Value term, Set* (*rebuild)(Value term));

  bool is_full() const { return is_full_; }
  void clear();

 private:
  struct Entry {
    Value term;
    const Set* set;
  };

  static constexpr int kIndexBits = 12;
  std::array<Entry, 1 << kIndexBits> entries_{};
  Pages memory_{2 << 20, Pages::Use::kSome};
  size_t used_ = 0;
  bool is_full_ = false;
};

}  // namespace sf
