// One call into a model, which either engine can answer.
#pragma once

#include <string>

#include "kernel.h"
#include "runtime/contract.h"

namespace sf {

// In the order of manifest.ENTRY_POINTS.
enum class Entry { Step, SearchActions, IsWinCondition };
constexpr size_t kEntries = 3;

struct Request {
  Entry entry;
  sf_state state;
  sf_grid grid;
  sf_action action;
};

struct Answer {
  sf_prediction* prediction = nullptr;
  MoveList move_list;
  sf_moves moves{};
  bool holds = false;
};

}  // namespace sf
