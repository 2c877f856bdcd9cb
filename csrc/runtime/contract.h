// Reads what a model's functions return. Anything irregular is declined, for CPython to judge.
#pragma once

#include <array>
#include <vector>

#include "kernel.h"
#include "value.h"

namespace sf {

// Fills in the rows and the flags, and returns the next state. `state` is the live one that the model was
// given.
Value read_prediction(Value result, Value state, sf_prediction& prediction);

// The cells that a step does not vouch for, as sf_notes has them.
class IgnoredCells {
 public:
  // Null if there are none, or they are over half of the grid.
  const uint64_t* read(Value result);
  const uint64_t* cover(const std::vector<std::array<int64_t, 4>>& rectangles);

 private:
  std::array<uint64_t, SF_SIDE> rows_;
};

class MoveList {
 public:
  sf_moves read(Value result);
  bool operator==(const MoveList& other) const;

 private:
  bool add_action(Value action);

  std::vector<sf_action> actions_;
  std::vector<uint32_t> ends_;
};

inline Value point_value(int16_t coordinate) {
  return coordinate == SF_NO_POINT ? None : small_int(coordinate);
}

}  // namespace sf
