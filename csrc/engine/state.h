// A copy of a state that a kernel has handed out.
#pragma once

#include <vector>

#include "kernel.h"

namespace sf {

class State {
 public:
  State() = default;
  State(sf_state state) { *this = state; }
  State& operator=(sf_state state) { return bytes_.assign(state.bytes, state.bytes + state.size), *this; }
  operator sf_state() const { return {bytes_.data(), static_cast<uint32_t>(bytes_.size())}; }

 private:
  std::vector<uint8_t> bytes_;
};

}  // namespace sf
