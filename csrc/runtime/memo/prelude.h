// What a step has done before it first looks at the action, which is the same for every move from one node.
//
// The arena is copied as it stands, and copied back to the same place, so nothing in it has to be understood.
// The model names the variables that it still needs: see compiler/prelude.py.
#pragma once

#include <vector>

#include "kernel.h"
#include "runtime/remember.h"

namespace sf {

class Prelude {
 public:
  // If this is where the last prelude started, brings back its arena and returns its live state.
  Value resume(sf_state state, uint64_t grid_number);
  // Otherwise the step starts afresh, and may go on to save().
  void start(Value live_state);
  void save(Items variables);
  void forget() { is_saved_ = false; }

  MemoSite site{};

 private:
  static constexpr size_t kMostBytes = 1 << 20;

  std::vector<uint8_t> state_;
  uint64_t grid_number_ = 0;
  int64_t started_at_ = 0;
  bool is_saved_ = false;
  Value live_state_;
  std::vector<char> arena_;
  std::vector<Value> variables_;
};

}  // namespace sf
