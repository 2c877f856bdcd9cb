// A state as the engine holds it: the items of its outermost container, at a byte or a few each.
//
// That container differs in nearly every state, while what it holds recurs. So only the latter is interned.
#pragma once

#include <vector>

#include "kernel.h"
#include "value.h"

namespace sf {

class StatePacker {
 public:
  // Takes the result of freeze_state(). The bytes last until the next call.
  sf_state pack(Value frozen);

 private:
  std::vector<uint8_t> bytes_;
};

// Like a result of freeze_state(), it may be a loose term.
Value unpack_state(sf_state state);

}  // namespace sf
