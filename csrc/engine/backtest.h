// Replays recorded play against a model.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "state.h"
#include "trace.h"

namespace sf {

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

// A mismatch, with the level that it was played in and what was recorded of it.
struct Detail {
  size_t index;
  int32_t level;
  Predicted predicted;
  RecordedStep step;
  Cells grid;
};

struct Backtest {
  size_t transitions = 0;
  std::vector<size_t> mismatches;
  std::vector<Detail> details;  // For the first few mismatches of each level.
  std::vector<size_t> win_condition_mismatches;
  bool stopped_early = false;
};

bool has_outcome(const sf_prediction& prediction, const RecordedStep& step);

Backtest backtest(const sf_kernel& kernel, std::string_view trace, bool has_details);

// Where the trace ends, with the state that a backtest would have there.
Position position_after(const sf_kernel& kernel, std::string_view trace);

// Feeds each predicted grid to the next step. Stops after an error, a death or the level's end.
std::vector<Predicted> simulate(const sf_kernel& kernel, Position position,
                                const std::vector<sf_action>& actions);

}  // namespace sf
