#include "backtester.h"

#include <cstring>

#include "engine/status.h"

namespace sf {
namespace {

// These bound the memory, however many traces there are.
constexpr size_t kMostPlaces = 512, kMostKept = 48, kMostKeptTermBytes = 4 << 20;
// A kernel for a new place has to enter every level on the way there.
constexpr size_t kDeepest = 16;

}  // namespace

bool Backtester::Place::is_entered_by(int32_t other_level, sf_grid other_entry) const {
  return parent && level == other_level && !std::memcmp(entry.data(), other_entry, SF_CELLS);
}

Backtester::Backtester(py::object link, bool is_self_contained)
    : link_(std::move(link)), is_self_contained_(is_self_contained) {
  rebuild(root_);
  static constexpr auto of = [](void* self) { return static_cast<Backtester*>(self); };
  static constexpr auto inner = [](void* self) -> const sf_kernel& { return of(self)->current(); };
  interface_.self = this;
  interface_.enter = [](void* self, int32_t level, sf_grid entry, sf_state* state) {
    return of(self)->guarded([&] {
      Stopwatch stopwatch(of(self)->tally.entering_seconds);
      sf_status status = of(self)->enter(level, entry);
      if (status != SF_OK) of(self)->place_ = nullptr;
      return *state = of(self)->kernel_->entered_state(), status;
    });
  };
  interface_.step = [](void* self, auto... rest) { return inner(self).step(inner(self).self, rest...); };
  interface_.error = [](void* self) { return inner(self).error(inner(self).self); };
  if (current().is_win_condition) {
    interface_.is_win_condition = [](void* self, auto... rest) {
      return inner(self).is_win_condition(inner(self).self, rest...);
    };
  }
}

Backtest Backtester::run(std::string_view trace, bool has_details) {
  tally = {};
  place_ = &root_;
  Backtest result;
  try {
    result = backtest(interface_, trace, has_details);
  } catch (const Aborted&) {
    // One of the two below knows why.
  }
  rethrow();
  if (kernel_) kernel_->rethrow();
  Stopwatch stopwatch(tally.entering_seconds);
  finish();
  return result;
}

void Backtester::finish() {
  if (place_ == &root_) return;
  leave_tree_if_changed();
  if (place_) leave_kernel_if_wanted();
  release();
  if (places_ == kMostPlaces || kept_ == kMostKept) {
    // Only what later traces come back to will be kept again.
    root_.children.clear();
    places_ = kept_ = 0;
  }
}

sf_status Backtester::enter(int32_t level, sf_grid entry) {
  leave_tree_if_changed();
  if (!place_) return kernel_->enter(level, entry);
  Place* next = find_child(level, entry);
  if (!next && place_->is_entered_by(level, entry)) return enter_again();
  if (!next) next = add_child(level, entry);
  leave_kernel_if_wanted();
  sf_status status = SF_OK;
  if (next && next->kernel) {
    use(std::move(next->kernel));
    --kept_;
  } else {
    if (!kernel_) rebuild(*place_);
    status = kernel_->enter(level, entry);
    if (next && next->visits && status == SF_OK) kernel_->take_portrait();
  }
  if ((place_ = next)) ++place_->visits;
  return status;
}

sf_status Backtester::enter_again() {
  if (place_->is_settled) return SF_OK;
  py::object before = kernel_->take_portrait();
  sf_status status = kernel_->enter(place_->level, place_->entry.data());
  if (status != SF_OK) return status;
  place_->is_settled = !before.is_none() && before.equal(kernel_->take_portrait());
  if (!place_->is_settled) place_ = add_child(place_->level, place_->entry.data());
  return SF_OK;
}

Backtester::Place* Backtester::find_child(int32_t level, sf_grid entry) {
  for (Place& child : place_->children) {
    if (child.is_entered_by(level, entry)) return &child;
  }
  return nullptr;
}

Backtester::Place* Backtester::add_child(int32_t level, sf_grid entry) {
  if (!is_self_contained_ || places_ == kMostPlaces || place_->depth == kDeepest) return nullptr;
  ++places_;
  Place& child = place_->children.emplace_back(place_, place_->depth + 1, level);
  std::copy_n(entry, SF_CELLS, child.entry.begin());
  return &child;
}

void Backtester::leave_tree_if_changed() {
  if (place_ && place_ != &root_ && !kernel_->is_as_entered()) place_ = nullptr;
}

// On a first visit it moves on instead, so that a lone trace costs one run of the model.
void Backtester::leave_kernel_if_wanted() {
  if (place_->visits < 2 || kept_ == kMostKept || kernel_->has_grown(kMostKeptTermBytes)) return;
  place_->kernel = release();
  ++kept_;
}

void Backtester::use(std::unique_ptr<ModelKernel> kernel) {
  release();
  kernel_ = std::move(kernel);
  kernel_->resume(audits_);
}

std::unique_ptr<ModelKernel> Backtester::release() {
  if (kernel_) tally.take(*kernel_), audits_ = kernel_->audits();
  return std::move(kernel_);
}

// Starts a fresh run of the model, and brings it to the place.
void Backtester::rebuild(const Place& place) {
  if (!place.parent) return use(std::make_unique<ModelKernel>(link_(), true));
  rebuild(*place.parent);
  require(current(), kernel_->pass_through(place.level, place.entry.data()));
}

}  // namespace sf
