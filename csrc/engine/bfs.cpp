#include "bfs.h"

#include "status.h"

namespace sf {
namespace {

constexpr size_t kTransitionsPerCheck = 32;
constexpr size_t kMostChecksums = 1 << 16;

}  // namespace

Bfs::Bfs(const sf_kernel& kernel, const Position& start, const std::optional<std::vector<sf_action>>& actions)
    : kernel_(kernel), nodes_(kernel), asks_model_(!actions) {
  nodes_.add({start.state, grids_.add(start.grid.data()), 0, 0});
  if (!actions) return;
  for (const sf_action& action : *actions) offered_.push_back(moves_.add({&action, 1}));
}

Search Bfs::run(const Limits& limits) {
  limits_ = limits;
  started_ = Clock::now();
  for (NodeId next = 1; !result_.outcome;) {
    if (next > nodes_.size()) {
      result_.outcome = time_outs_ || skipped_a_node_ ? "incomplete" : "exhausted";
    } else if (result_.depth == limits.depth) {
      result_.outcome = "depth";
    } else {
      for (size_t layer_end = nodes_.size(); next <= layer_end && !result_.outcome; ++next) {
        expand(next);
        if (!result_.outcome && checksums_.size() < kMostChecksums) checksums_.push_back(checksum_);
      }
      result_.depth += !result_.outcome || result_.plan;
    }
  }
  result_.states = nodes_.size();
  result_.optimal = result_.plan && !moves_.has_macros() && !time_outs_ && !skipped_a_node_;
  return result_;
}

bool Bfs::is_repeatable(size_t nodes, double seconds) {
  result_.outcome = nullptr;
  result_.plan.reset();
  limits_.seconds = seconds;
  limits_.bytes = SIZE_MAX;
  started_ = Clock::now();
  for (NodeId id = 1; id <= std::min(nodes, checksums_.size()); ++id) {
    expand(id);
    if (result_.outcome) return !result_.plan;
    if (checksum_ != checksums_[id - 1]) return false;
  }
  return true;
}

void Bfs::expand(NodeId id) {
  checksum_ = 0;
  grids_.open(nodes_[id].grid, parent_);
  if (asks_model_) list_moves(nodes_[id].state);
  for (MoveId move : offered_) {
    NodeId reached = take(id, move);
    checksum_ = mix(checksum_, reached);
    if (reached == kCleared) {
      result_.plan = plan_to(id);
      result_.plan->insert(result_.plan->end(), moves_[move].begin(), moves_[move].begin() + actions_taken_);
      result_.outcome = "found";
    }
    if (result_.outcome) return;
  }
}

void Bfs::list_moves(sf_state state) {
  sf_moves listed{};
  offered_.clear();
  sf_status status =
      unless_aborted(kernel_.search_actions(kernel_.self, state, parent_.cells.data(), &listed));
  if (status != SF_OK) {
    // Failing at the start, it is broken; failing later, it hides what lies beyond.
    if (nodes_.size() == 1) require(kernel_, status);
    skipped_a_node_ = true;
    fail(status);
    return;
  }
  for (uint32_t i = 0, start = 0; i < listed.count; start = listed.ends[i++]) {
    offered_.push_back(moves_.add({listed.actions + start, listed.actions + listed.ends[i]}));
  }
}

NodeId Bfs::take(NodeId parent, MoveId move) {
  sf_prediction prediction;
  prediction.state = nodes_[parent].state;
  sf_grid grid = parent_.cells.data();
  Cells midway;
  Difference difference{};
  actions_taken_ = 0;
  for (sf_action action : moves_[move]) {
    if (actions_taken_++) grid = (midway = cells_of(prediction)).data();
    if (++result_.transitions % kTransitionsPerCheck == 0) check_limits();
    sf_status status = kernel_.step(kernel_.self, prediction.state, grid, action, &prediction);
    if (status != SF_OK) return fail(status);
    difference = compare_rows(prediction, parent_.cells.data());
    if (!difference.has_only_colours) return fail(status);
    if (prediction.flags) return prediction.flags & SF_DEAD ? kDied : kCleared;
  }
  return nodes_.add({prediction.state, grids_.add(prediction, difference.rows, parent_), parent, move});
}

NodeId Bfs::fail(sf_status status) {
  if (unless_aborted(status) == SF_TIMED_OUT && ++time_outs_ >= kMostTimeOuts) result_.outcome = "incomplete";
  if (!result_.errors++) result_.first_error = status == SF_OK ? kNotColours : kernel_.error(kernel_.self);
  if (status == SF_TIMED_OUT) check_limits();
  return kFailed;
}

void Bfs::check_limits() {
  if (std::chrono::duration<double>(Clock::now() - started_).count() > limits_.seconds)
    result_.outcome = "time";
  if (grids_.bytes() + nodes_.bytes() + moves_.bytes() + limits_.kernel_bytes() > limits_.bytes)
    result_.outcome = "memory";
}

std::vector<sf_action> Bfs::plan_to(NodeId id) const {
  std::vector<sf_action> backwards;
  for (; nodes_[id].parent; id = nodes_[id].parent) {
    MoveTable::Move move = moves_[nodes_[id].move];
    backwards.insert(backwards.end(), move.rbegin(), move.rend());
  }
  return {backwards.rbegin(), backwards.rend()};
}

}  // namespace sf
