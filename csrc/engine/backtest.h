// Replays recorded play against a model.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "frames.h"
#include "state.h"

namespace sf {

struct RecordedStep {
  sf_action action;
  int32_t level;  // After the action.
  uint32_t flags;
};

// `frames` starts with the opening grid, so it is one longer than `steps`.
struct Trace {
  int32_t opening_level;
  std::vector<RecordedStep> steps;
  std::vector<PackedFrame> frames;
};

// A grid with the model's hidden state.
struct Position {
  Cells grid;
  State state;
};

// A grid and flags, or else an error.
struct Predicted {
  std::optional<Cells> grid;
  uint32_t flags = 0;
  std::string error;
  State state{};
};

struct Backtest {
  size_t transitions = 0;
  std::vector<size_t> mismatches;
  std::vector<std::pair<size_t, Predicted>> details;  // For the first few mismatches of each level.
  std::vector<size_t> win_condition_mismatches;
  bool stopped_early = false;
};

Backtest backtest(const sf_kernel& kernel, const Trace& trace);

// Where the trace ends, with the state that a backtest would have there.
Position position_after(const sf_kernel& kernel, const Trace& trace);

// Feeds each predicted grid to the next step. Stops after an error, a death or the level's end.
std::vector<Predicted> simulate(const sf_kernel& kernel, Position position,
                                const std::vector<sf_action>& actions);

}  // namespace sf
