// Exact breadth-first search.
#pragma once

#include <chrono>
#include <functional>

#include "backtest.h"
#include "move_table.h"

namespace sf {

struct Limits {
  size_t depth;
  double seconds;
  size_t bytes;
  std::function<size_t()> kernel_bytes;  // What the kernel's states take up.
};

struct Search {
  const char* outcome;
  std::optional<std::vector<sf_action>> plan;
  bool optimal = false;
  size_t states = 0, transitions = 0, depth = 0, errors = 0;
  std::optional<std::string> first_error;
};

class Bfs {
 public:
  // With no `actions`, the moves come from the model's search_actions.
  Bfs(const sf_kernel& kernel, const Position& start, const std::optional<std::vector<sf_action>>& actions);

  Search run(const Limits& limits);

  // Expands the first nodes again, for up to `seconds`. A model that is a function of its arguments, as a
  // search assumes, gives the same successors.
  bool is_repeatable(size_t nodes, double seconds);

 private:
  using Clock = std::chrono::steady_clock;
  // What came of a move, if not a node.
  enum Ending : NodeId { kCleared = UINT32_MAX, kDied = UINT32_MAX - 1, kFailed = UINT32_MAX - 2 };

  void expand(NodeId id);
  void list_moves(sf_state state);
  NodeId take(NodeId parent, MoveId move);
  NodeId fail(sf_status status);
  void check_limits();
  std::vector<sf_action> plan_to(NodeId id) const;

  const sf_kernel& kernel_;
  GridStore grids_;
  NodeStore nodes_;
  MoveTable moves_;
  std::vector<MoveId> offered_;
  bool asks_model_;
  OpenGrid parent_;

  Limits limits_{};
  Clock::time_point started_;
  Search result_{};
  int time_outs_ = 0;
  bool skipped_a_node_ = false;
  size_t actions_taken_ = 0;  // Of the last move.
  uint64_t checksum_ = 0;
  std::vector<uint64_t> checksums_;
};

}  // namespace sf
