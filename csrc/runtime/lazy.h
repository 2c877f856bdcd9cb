// A container that has not been copied out of its term, or out of the engine's grid, yet.
#pragma once

#include "dict.h"

namespace sf {

struct Lazy : Object {
  Value term;
  const uint8_t* cells;
};

static_assert(sizeof(Lazy) >= sizeof(Dict), "force() works in place");

}  // namespace sf
