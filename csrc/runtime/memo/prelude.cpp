#include "prelude.h"

#include "ledger.h"
#include "runtime/heap.h"

namespace sf {
namespace {

constexpr int64_t kBytesPerCycle = 16;

}  // namespace

void save_prelude(Items variables) { heap().memo.prelude.save(variables); }

Value Prelude::resume(sf_state state, uint64_t grid_number) {
  site.skips = 0;
  account(site, -100);
  if (!is_saved_ || grid_number != grid_number_ ||
      !std::equal(state_.begin(), state_.end(), state.bytes, state.bytes + state.size)) {
    is_saved_ = false;
    state_.assign(state.bytes, state.bytes + state.size);
    grid_number_ = grid_number;
    started_at_ = cycles();
    return Value();
  }
  std::ranges::copy(arena_, allocate_array<char>(arena_.size()));
  context.resumed = variables_.data();
  account(site, site.cost - arena_.size() / kBytesPerCycle);
  return live_state_;
}

void Prelude::start(Value live_state) {
  live_state_ = live_state;
  context.wants_prelude = true;
}

void Prelude::save(Items variables) {
  size_t bytes = context.top - heap().base;
  if (!heap().written.empty() || bytes > kMostBytes) return give_up(site);
  learn_cost(site, cycles() - started_at_);
  account(site, -100 - bytes / kBytesPerCycle);
  arena_.assign(heap().base, context.top);
  variables_.assign(variables.begin(), variables.end());
  variables_.emplace_back();
  is_saved_ = true;
}

}  // namespace sf
