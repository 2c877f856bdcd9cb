// Tries the moves of stored nodes on one kernel, and lists what comes of each. It only reads the node store.
#pragma once

#include <optional>
#include <string>

#include "budget.h"
#include "node_store.h"
#include "state.h"

namespace sf {

// The actions to try everywhere, unless they are to come from the model's search_actions.
using Repertoire = std::optional<std::vector<sf_action>>;

struct Successor {
  enum Ending : uint8_t { kReached, kRepeated, kDied, kCleared, kRaised, kTimedOut, kUnlisted };

  NodeId parent;
  uint32_t move;
  uint32_t actions;  // How many of the move's were taken.
  uint32_t key_size = 0;
  uint64_t hash = 0;
  Ending ending;
};

// A run of nodes to expand, which one expander may leave for another to finish.
struct alignas(64) Chunk {
  NodeId node;
  size_t nodes_left = 0;
  uint32_t move = 0;

  std::vector<Successor> successors;
  std::vector<uint8_t> keys;  // Of those reached, end to end.
  bool has_macros = false;
  std::optional<std::string> error;
};

class alignas(64) Expander {
 public:
  struct Options {
    bool may_skip_repeats;  // Only if this kernel's earlier chunks all come before this one.
    bool needs_error;       // A helper cannot explain an error, so it then stops at one.
    Budget& budget;
  };

  Expander(const NodeStore& nodes, GridStore& grids, const Repertoire& repertoire);

  // Also stops at a cleared level, a time-out or a deferred call.
  void expand(const sf_kernel& kernel, Chunk& chunk, const Options& options);

  // For going over a node again. Returns the number of its moves, or none if the model fails to list them.
  std::optional<uint32_t> visit(const sf_kernel& kernel, NodeId id);
  std::span<const sf_action> move(uint32_t number) const;
  Successor retake(const sf_kernel& kernel, uint32_t move, Chunk& chunk);

 private:
  sf_status open(const sf_kernel& kernel, NodeId id);
  sf_status take(const sf_kernel& kernel, Successor& successor, Chunk& chunk, bool may_skip);

  const NodeStore& nodes_;
  GridStore& grids_;
  bool asks_model_;
  bool has_rejected_a_grid_ = false;  // The kernel does not know, and would skip that error's repeats.
  std::vector<sf_action> actions_;
  std::vector<uint32_t> ends_;  // Of each move, after a 0.

  NodeId id_ = 0;
  sf_state state_{};
  OpenGrid grid_;
  State midway_state_;
  Cells midway_grid_;
};

}  // namespace sf
