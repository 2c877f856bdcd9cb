#include "model_kernel.h"

#include <pybind11/stl.h>

#include <chrono>

#include "engine/status.h"

namespace sf {
namespace {

// The first calls are all checked against CPython, and later ones ever more seldom.
constexpr size_t kCheckedAtFirst = 8;
constexpr size_t kMostUnrepeated = 1024;
constexpr size_t kMostTermBytes = 64 << 20;

int64_t hash_bytes(const void* bytes, int64_t size) { return PyHash_GetFuncDef()->hash(bytes, size); }

class Stopwatch {
 public:
  explicit Stopwatch(double& total) : total_(total) {}
  ~Stopwatch() {
    total_ += std::chrono::duration<double>(std::chrono::steady_clock::now() - started_).count();
  }

 private:
  double& total_;
  std::chrono::steady_clock::time_point started_ = std::chrono::steady_clock::now();
};

}  // namespace

template <class Call>
sf_status ModelKernel::guarded(void* self, Call call) {
  ModelKernel& kernel = *static_cast<ModelKernel*>(self);
  try {
    return kernel.abort_ ? SF_ABORTED : call(kernel);
  } catch (...) {
    kernel.abort_ = std::current_exception();
    return SF_ABORTED;
  }
}

ModelKernel::ModelKernel(py::object linker, bool is_checked)
    : linker_(linker),
      heap_(hash_bytes),
      bridge_(heap_, linker.attr("describer")),
      cpython_(linker.attr("model"), bridge_),
      is_checked_(is_checked) {
  auto points = linker.attr("entry_points")().cast<std::vector<std::optional<std::pair<int, bool>>>>();
  for (size_t i = 0; i < kEntries; ++i) {
    if (points[i]) entries_[i] = {points[i]->first, points[i]->second};
  }
  heap_.memo.sites.resize(linker.attr("memo_sites").cast<size_t>());
  interface_.self = this;
  interface_.identity = [](void*, sf_state state) { return canon(Value(state)).bits; };
  interface_.error = [](void* self) { return static_cast<ModelKernel*>(self)->error(); };
  interface_.enter = [](void* self, int32_t level, sf_grid entry, sf_state* state) {
    return guarded(self, [&](ModelKernel& kernel) { return kernel.enter(level, entry, state); });
  };
  interface_.step = [](void* self, sf_state state, sf_grid grid, sf_action action,
                       sf_prediction* prediction) {
    static_cast<ModelKernel*>(self)->answer_.prediction = prediction;
    return guarded(self,
                   [&](ModelKernel& kernel) { return kernel.answer({Entry::Step, state, grid, action}); });
  };
  if (points[static_cast<size_t>(Entry::SearchActions)]) {
    interface_.search_actions = [](void* self, sf_state state, sf_grid grid, sf_moves* moves) {
      sf_status status = guarded(
          self, [&](ModelKernel& kernel) { return kernel.answer({Entry::SearchActions, state, grid, {}}); });
      return *moves = static_cast<ModelKernel*>(self)->answer_.moves, status;
    };
  }
  if (points[static_cast<size_t>(Entry::IsWinCondition)]) {
    interface_.is_win_condition = [](void* self, sf_state state, sf_grid grid, int* holds) {
      sf_status status = guarded(
          self, [&](ModelKernel& kernel) { return kernel.answer({Entry::IsWinCondition, state, grid, {}}); });
      return *holds = static_cast<ModelKernel*>(self)->answer_.holds, status;
    };
  }
}

sf_status ModelKernel::enter(int32_t level, sf_grid entry, sf_state* state) {
  Stopwatch stopwatch(entering_seconds);
  catch_up();
  unexplained_.reset();
  py::object entered;
  if (sf_status status = cpython_.enter(level, entry, entered); status != SF_OK) return status;
  if (heap_.terms.bytes() > kMostTermBytes) heap_.terms = Terms();
  bridge_.start_level();
  reloads_ = 0;
  load_globals();
  *state = bridge_.store_state(entered).bits;
  return SF_OK;
}

void ModelKernel::load_globals() {
  is_stale_ = false;
  watch_.reset();
  py::object slots = linker_.attr("slots")();
  const char* obstacle = nullptr;
  try {
    is_native_ = !slots.is_none();
    if (is_native_) return bridge_.load_globals(slots);
  } catch (const Declined& declined) {
    obstacle = declined.why;
  } catch (const Raised&) {
    obstacle = "a __hash__ that raises";
  }
  if (obstacle) reasons[{0, std::string(obstacle) + ", among the globals"}];
  is_native_ = false;
  bridge_.load_globals(py::list());
}

sf_status ModelKernel::answer(const Request& request) {
  unexplained_.reset();
  if (SF_UNLIKELY(is_stale_ || heap_.is_crowded())) {
    if (calls_until_reload_ && calls_until_reload_--) return fall_back(request);
    catch_up();
    load_globals();
  }
  size_t entry = static_cast<size_t>(request.entry);
  if (!is_native_ || entries_[entry].slot < 0) return fall_back(request);

  NativeAnswer native = answer_natively(heap_, entries_[entry], request, answer_);
  if (SF_UNLIKELY(native.ending == NativeAnswer::kDeclined)) {
    ++reasons[{native.line, native.why}];
    is_stale_ = native.wrote_globals;
    return fall_back(request);
  }
  native_steps += request.entry == Entry::Step;
  sf_status status = native.ending == NativeAnswer::kRaised ? SF_RAISED : SF_OK;
  if (native.wrote_globals && is_branching_ && !written_line_) written_line_ = heap_.first_write_line;
  if (SF_UNLIKELY((++calls_[entry] > next_check_[entry] && is_checked_) ||
                  unrepeated_.size() == kMostUnrepeated)) {
    next_check_[entry] = calls_[entry] < kCheckedAtFirst ? 0 : calls_[entry] * 2;
    return check(request, status);
  }
  if (native.wrote_globals && !is_branching_) {
    // Only CPython can say what the error was, and it must not repeat the call twice.
    if (status != SF_OK) return check(request, status);
    unrepeated_.push_back({request, {}});
    std::copy_n(request.grid, SF_CELLS, unrepeated_.back().grid.begin());
  }
  if (status != SF_OK) unexplained_ = request;
  return status;
}

sf_status ModelKernel::fall_back(const Request& request) {
  fallbacks += request.entry == Entry::Step;
  catch_up();
  if (!is_native_ || is_stale_) return cpython_.answer(request, answer_);
  if (!watch_) watch_.emplace(cpython_.globals());
  sf_status status = cpython_.answer(request, answer_);
  if (watch_->changed()) {
    // Copying the globals after every call would be slower than CPython alone.
    is_stale_ = true;
    calls_until_reload_ = (size_t{1} << std::min<size_t>(reloads_++ / 4, 10)) - 1;
  }
  return status;
}

// Answers again in CPython, and insists on the same answer.
sf_status ModelKernel::check(const Request& request, sf_status native_status) {
  Stopwatch stopwatch(checking_seconds);
  bool is_step = request.entry == Entry::Step && native_status == SF_OK;
  Answer native = answer_;
  sf_prediction predicted = is_step ? *answer_.prediction : sf_prediction{};
  Cells cells = is_step ? cells_of(predicted) : Cells{};
  if (is_step && !compare_rows(predicted, request.grid).has_only_colours) native_status = SF_RAISED;
  catch_up();
  watch_.reset();
  sf_status status = cpython_.answer(request, answer_);
  if (status == SF_TIMED_OUT) {
    is_stale_ = true;
    return status;
  }
  bool agrees = status == native_status;
  if (agrees && status == SF_OK) {
    const sf_prediction* judged = answer_.prediction;
    agrees = is_step ? cells == cells_of(*judged) && predicted.flags == judged->flags &&
                           canon(Value(predicted.state)) == canon(Value(judged->state))
             : request.entry == Entry::SearchActions ? native.move_list == answer_.move_list
                                                     : native.holds == answer_.holds;
  }
  if (!agrees) throw Disagreement("the kernel and CPython gave different answers");
  return status;
}

void ModelKernel::catch_up() {
  Answer repeated;
  repeated.prediction = &ignored_;
  for (KeptRequest& kept : std::exchange(unrepeated_, {})) {
    kept.request.grid = kept.grid.data();
    cpython_.answer(kept.request, repeated);
    watch_.reset();
  }
}

const char* ModelKernel::error() {
  if (unexplained_) {
    answer_.prediction = &ignored_;
    guarded(this, [](ModelKernel& kernel) { return kernel.check(*kernel.unexplained_, SF_RAISED); });
    unexplained_.reset();
  }
  return cpython_.error().c_str();
}

void ModelKernel::start_branching() {
  catch_up();
  is_branching_ = true;
  native_steps = fallbacks = 0;
  checking_seconds = 0;
  std::erase_if(reasons, [](const auto& reason) { return reason.second; });
  calls_ = next_check_ = {};
  branching_watch_.emplace(cpython_.globals());
}

std::optional<py::object> ModelKernel::written_global() const {
  if (written_line_) return py::int_(written_line_);
  std::optional<std::string> name = branching_watch_->changed();
  return name ? std::optional<py::object>(py::str(*name)) : std::nullopt;
}

}  // namespace sf
