// Tries the moves of a guided search's positions on one kernel, and rates what comes of each. It only reads
// the graph.
#pragma once

#include "clicks.h"
#include "engine/faults.h"
#include "graph.h"

namespace sf {

constexpr double kDistancePerHeuristicStep = 4;

// The shortcuts and the guides that one search uses.
struct Tactics {
  Likeness likeness;
  bool uses_search_key, uses_heuristic, measures, rates_novelty, reads_grid_facts;
  enum { kLearned, kEveryBlob, kEveryCell } clicks;
};

// What the explorers of one search share.
struct Terrain {
  Terrain(const Problem& problem, Tactics chosen, Faults& faults, Clicks& clicks, Budget& budget);

  const Problem& problem;
  const Tactics tactics;
  Faults& faults;
  Clicks& clicks;
  Budget& budget;
  Graph graph;
  Facts facts;
  Novelty novelty;
  uint32_t cost_limit = UINT32_MAX;  // Positions that cost this much cannot lead to a shorter plan.
};

// All that came of some positions, for the search to take in.
struct Harvest {
  struct Child {
    Place place;
    size_t move_at, move_size, position_at, position_size;
    bool has_estimate;
    uint64_t parts_failed;
  };
  struct Clearing {
    PlaceId parent;
    Plan move;
  };

  Move move_of(const Child& child) const { return {actions.data() + child.move_at, child.move_size}; }
  Key position_of(const Child& child) const {
    return {positions.data() + child.position_at, child.position_size};
  }
  void clear();

  std::vector<Child> children;
  std::vector<sf_action> actions;
  std::vector<uint8_t> positions;
  std::vector<Clearing> clearings;
  std::vector<uint32_t> faults;
  size_t transitions = 0, scanned = 0, points_found = 0, time_outs = 0;
  uint64_t parts_read = 0, parts_held = 0;
};

class alignas(64) Explorer {
 public:
  explicit Explorer(Terrain& terrain) : terrain_(terrain), stepper_(terrain.problem.aim) {}

  // Each is false, and adds no children, if the position is left for later or for the kernel that this one
  // helps. `scan_seconds` are for trying every click.
  bool expand(const sf_kernel& kernel, PlaceId id, double scan_seconds);
  // Makes just the one move. Its child may be no better than a rival.
  bool make(const sf_kernel& kernel, PlaceId parent, Move move);
  void stand_at_start();

  Harvest harvest;

 private:
  enum Effect { kNone, kNew, kLeft };

  void open(const sf_kernel& kernel, PlaceId id);
  bool try_moves(const sf_kernel& kernel, double scan_seconds);
  Effect try_move(const sf_kernel& kernel, Move move);
  Effect keep(const sf_kernel& kernel, const Taken& taken, Move move);
  bool identify(const sf_kernel& kernel, const Taken& taken, Place& place);
  bool estimate(const sf_kernel& kernel, Harvest::Child& child);
  bool is_new_effect(const Place& place);
  bool note_fault(const sf_kernel& kernel, sf_status status);
  bool close(const sf_kernel& kernel, bool is_whole);
  void rate_novelty(const sf_kernel& kernel, Harvest::Child& child);

  Terrain& terrain_;
  const Tactics& tactics_ = terrain_.tactics;
  Stepper stepper_;
  Moves moves_;
  BlobFinder blobs_;
  std::vector<Clicks::Candidate> candidates_;

  // Of the position that is being expanded.
  PlaceId id_ = 0;
  sf_state state_{};
  OpenGrid grid_, child_grid_;
  Likeness::RowHashes row_hashes_{};
  uint64_t grid_hash_ = 0;
  std::vector<std::pair<uint64_t, Spent>> effects_;
  std::optional<Estimate> best_seen_;
  std::vector<uint64_t> facts_, child_facts_;
  size_t first_child_ = 0, first_fault_ = 0;
  bool keeps_any_ = false;
};

}  // namespace sf
