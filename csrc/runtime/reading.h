// How compiled code reads unknowns while they are being fitted: see engine/hypotheses/prelude.py.
#pragma once

#include <functional>
#include <vector>

#include "value.h"

namespace sf {

class Reading {
 public:
  struct Mark {
    size_t reads, copies;
  };

  explicit Reading(std::function<uint32_t(uint32_t)> choose) : choose_(std::move(choose)) {}

  void begin_call();
  uint32_t read(uint32_t unknown);
  // The model is given a copy of a container with unknowns in it, which will do only if it is left alone.
  void lend(Value copy, Value twin) { copies_.emplace_back(copy, twin); }
  void check_copies() const;

  // These let a helper's result be remembered, together with the choices that it rests on.
  Mark mark() { return {marked_ = reads_.size(), copies_.size()}; }
  bool has_lent_since(Mark mark) const { return copies_.size() > mark.copies; }
  Items reads_since(Mark mark) const;
  // Reads them in their order, as the helper would, for as long as they come out the same.
  bool gives_again(Items reads);

 private:
  std::function<uint32_t(uint32_t)> choose_;
  std::vector<uint64_t> reads_;       // The unknown above the candidate. None recurs between two marks.
  std::vector<size_t> listed_until_;  // For each unknown, the length of `reads_` when it was last added.
  size_t marked_ = 0;
  std::vector<std::pair<Value, Value>> copies_;
};

// Null but in a fit, which has one thread.
inline Reading* reading = nullptr;

}  // namespace sf
