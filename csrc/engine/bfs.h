// Exact breadth-first search.
//
// Any thread may expand a chunk of a layer, but only the first adds to the node store, and it takes the
// chunks in order. So the number of threads has no effect on the result.
#pragma once

#include <deque>

#include "backtest.h"
#include "recheck.h"

namespace sf {

struct Limits {
  size_t depth;
  double seconds;
  size_t bytes;  // For the whole process.
  size_t threads;
};

struct Search {
  const char* outcome;
  std::optional<std::vector<sf_action>> plan;
  bool optimal = false;
  size_t states = 0, transitions = 0, depth = 0, errors = 0, threads = 1;
  std::optional<std::string> first_error;
};

class Bfs {
 public:
  Bfs(const sf_kernel& kernel, const Position& start, Repertoire repertoire);

  Search run(const Limits& limits);
  // See recheck.h. It takes about `seconds` at most.
  bool is_repeatable(bool compares_states, double seconds);
  // The ways from the start through each of the transitions that it samples.
  size_t samples() const { return recheck_.size(); }
  std::vector<sf_action> sampled_path(size_t index) { return plan_to(recheck_.shuffled(index).successor); }

 private:
  void search();
  // Each takes some of the next `count` nodes, and returns how many.
  size_t expand_alone(size_t count);
  size_t expand_together(size_t count, const std::vector<const sf_kernel*>& helpers);
  std::vector<const sf_kernel*> ready_helpers(size_t count);
  void claim(Chunk& chunk, size_t nodes);
  void finish(Chunk& chunk, bool may_skip_repeats);
  void merge(Chunk& chunk);
  void note_failure(const Successor& successor, const Chunk& chunk);
  bool is_over_limits();
  std::vector<sf_action> plan_to(const Successor& last);
  double elapsed() const { return budget_->elapsed(); }
  size_t nodes_per_chunk() const;

  const sf_kernel& kernel_;
  Repertoire repertoire_;
  GridStore grids_;
  NodeStore nodes_;
  std::deque<Expander> expanders_;
  std::vector<Chunk> chunks_;
  Recheck recheck_;

  Limits limits_{};
  std::optional<Budget> budget_;
  double hiring_seconds_ = 0;
  Search result_{};
  NodeId last_claimed_ = 0;
  size_t expanded_ = 0;
  std::optional<Successor> clearing_;
  int time_outs_ = 0;
  bool skipped_a_node_ = false, has_macros_ = false;
};

}  // namespace sf
