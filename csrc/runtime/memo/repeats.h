// Spots, halfway through a step, that the rest of it has been done before.
//
// Most transitions of a search lead to a known state, and most of their time goes on drawing it. Just before
// the model starts to draw, it shows every variable that it will go on to read: see compiler/checkpoint.py.
#pragma once

#include "runtime/remember.h"
#include "support/pages.h"

namespace sf {

class Repeats {
 public:
  // Whether a step with this key has been finished. If not, it is noted, for finish().
  bool has_seen(Items key, uint64_t grid_number);
  void finish() { *unfinished_ = end_; }
  void forget() { oldest_ = end_; }

 private:
  // Repeats come from near relatives, so a short memory that stays in cache finds most of them.
  static constexpr size_t kWords = 1 << 16, kIndexBits = 13, kHeadWords = 2;

  // Each key is followed by its size and its grid number, and is known by where these end.
  Pages ring_{kWords * sizeof(uint64_t), Pages::Use::kSome},
      index_{sizeof(uint64_t) << kIndexBits, Pages::Use::kSome};
  uint64_t oldest_ = 0, end_ = 0;
  uint64_t* unfinished_ = nullptr;
};

}  // namespace sf
