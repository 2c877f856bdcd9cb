// Takes a set of assignments through one attempt at a level, all at once, and keeps those that predict it.
//
// The assignments that have led to the same hidden state travel together, as a party. Each step runs once for
// each party and each way of choosing what that step reads, and the parties then form anew. So unknowns that
// different steps read add to the work, rather than multiply it.
#pragma once

#include <functional>
#include <map>
#include <set>

#include "engine/backtest.h"
#include "trials.h"

namespace sf {

// A step has changed a global, so that one trial may have seen what another left.
struct Entangled : std::exception {};

// Steps that were mispredicted, and how badly.
using Cost = std::pair<uint32_t, uint64_t>;

struct Mesh {
  uint32_t most_misses;
  // Only the least wrong go on from each step, which is quick but may lose the best in the end.
  bool is_greedy;
};

class Sieve {
 public:
  // `is_intact` tells whether the model's globals are as they were. With no `state`, init_state has failed.
  Sieve(Chooser& chooser, const sf_kernel& kernel, std::function<bool()> is_intact,
        std::optional<State> state, Diagram::Set set, Cost cost);

  // The attempt is a trace with no RESET and one level. Its `waived` steps hold whatever is predicted.
  void sift(std::string_view attempt, const std::set<size_t>& waived, Mesh mesh);
  // Keeps those under which the plan, from where the attempt ends, loses the level or, if it must, does not
  // clear it.
  void keep_doubters(const std::vector<sf_action>& plan, bool must_clear);
  std::map<Cost, Diagram::Set> survivors();

 private:
  // What the assignments of a party have in common. The grid is empty while it is the record's.
  struct Party {
    Cost cost;
    std::string state, grid;
    bool is_done = false;
    auto operator<=>(const Party&) const = default;
  };
  // Says what a party becomes, if it goes on. The prediction is null if the model failed.
  using Judge = std::function<std::optional<Party>(const Party&, const sf_prediction*)>;

  void advance(sf_grid grid, sf_action action, const Judge& judge);

  Chooser& chooser_;
  const sf_kernel& kernel_;
  std::function<bool()> is_intact_;
  bool is_entered_;
  std::map<Party, Diagram::Set> parties_;
  Cells last_grid_{};
};

}  // namespace sf
