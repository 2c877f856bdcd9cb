#include "expander.h"

#include <numeric>

#include "status.h"

namespace sf {

Expander::Expander(const NodeStore& nodes, GridStore& grids, const Repertoire& repertoire)
    : nodes_(nodes),
      grids_(grids),
      asks_model_(!repertoire),
      actions_(repertoire.value_or(std::vector<sf_action>())) {
  ends_.assign(actions_.size() + 1, 0);
  std::iota(ends_.begin(), ends_.end(), 0);
}

void Expander::expand(const sf_kernel& kernel, Chunk& chunk, const Options& options) {
  // False if it is for another kernel to make this call again.
  auto can_report = [&](sf_status status, const Successor& successor) {
    if (status == SF_DEFERRED) return false;
    if (successor.ending < Successor::kRaised || !options.needs_error || chunk.error) return true;
    if (kernel.error) chunk.error = status == SF_OK ? kNotColours : kernel.error(kernel.self);
    return chunk.error.has_value();
  };
  for (; chunk.nodes_left; chunk.move = 0) {
    sf_status listed = open(kernel, chunk.node);
    if (listed != SF_OK) {
      Successor failure{.parent = id_,
                        .move = 0,
                        .actions = 0,
                        .ending = listed == SF_TIMED_OUT ? Successor::kTimedOut : Successor::kUnlisted};
      if (!can_report(listed, failure)) return;
      chunk.successors.push_back(failure);
    }
    chunk.has_macros |= actions_.size() >= ends_.size();
    while (chunk.move + 1 < ends_.size()) {
      Successor successor{.parent = id_, .move = chunk.move, .actions = 0, .ending = Successor::kRaised};
      if (!can_report(take(kernel, successor, chunk, options.may_skip_repeats), successor)) return;
      chunk.successors.push_back(successor);
      ++chunk.move;
      if (successor.ending == Successor::kCleared || successor.ending == Successor::kTimedOut) return;
      if (options.budget.overrun()) return;
    }
    if (--chunk.nodes_left) chunk.node = nodes_.after(chunk.node);
    if (listed == SF_TIMED_OUT || (asks_model_ && options.budget.overrun())) return void(chunk.move = 0);
  }
}

std::optional<uint32_t> Expander::visit(const sf_kernel& kernel, NodeId id) {
  return open(kernel, id) == SF_OK ? std::optional(ends_.size() - 1) : std::nullopt;
}

std::span<const sf_action> Expander::move(uint32_t number) const {
  return {actions_.data() + ends_[number], actions_.data() + ends_[number + 1]};
}

Successor Expander::retake(const sf_kernel& kernel, uint32_t move, Chunk& chunk) {
  Successor successor{.parent = id_, .move = move, .actions = 0, .ending = Successor::kRaised};
  take(kernel, successor, chunk, false);
  return successor;
}

sf_status Expander::open(const sf_kernel& kernel, NodeId id) {
  Node node = nodes_[id_ = id];
  grids_.open(node.bands(), grid_);
  state_ = node.state();
  if (!asks_model_) return SF_OK;
  sf_moves listed{};
  sf_status status = unless_aborted(kernel.search_actions(kernel.self, state_, grid_.cells.data(), &listed));
  ends_.resize(1);
  if (status == SF_OK) ends_.insert(ends_.end(), listed.ends, listed.ends + listed.count);
  actions_.assign(listed.actions, listed.actions + ends_.back());
  return status;
}

sf_status Expander::take(const sf_kernel& kernel, Successor& successor, Chunk& chunk, bool may_skip) {
  std::span<const sf_action> actions = move(successor.move);
  auto step = may_skip && !has_rejected_a_grid_ && actions.size() == 1 ? kernel.explore : kernel.step;
  sf_prediction prediction;
  sf_state state = state_;
  sf_grid grid = grid_.cells.data();
  Difference difference{};
  for (sf_action action : actions) {
    if (successor.actions++)
      state = midway_state_ = prediction.state, grid = (midway_grid_ = cells_of(prediction)).data();
    if (sf_status status = step(kernel.self, state, grid, action, &prediction); status != SF_OK) {
      if (unless_aborted(status) != SF_RAISED)
        successor.ending = status == SF_REPEATED ? Successor::kRepeated : Successor::kTimedOut;
      return status;
    }
    difference = compare_rows(prediction, grid_.cells.data());
    if (!difference.has_only_colours) return has_rejected_a_grid_ = true, SF_OK;
    if (prediction.flags)
      return successor.ending = prediction.flags & SF_DEAD ? Successor::kDied : Successor::kCleared, SF_OK;
  }
  Bands bands = grids_.add(prediction, difference.rows, grid_);
  uint8_t written[kLongestBands];
  size_t start = chunk.keys.size();
  chunk.keys.insert(chunk.keys.end(), written, write_bands(written, bands));
  chunk.keys.insert(chunk.keys.end(), prediction.state.bytes, prediction.state.bytes + prediction.state.size);
  successor.key_size = chunk.keys.size() - start;
  successor.hash = hash_node(bands, prediction.state_hash);
  successor.ending = Successor::kReached;
  return SF_OK;
}

}  // namespace sf
