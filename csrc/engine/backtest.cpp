#include "backtest.h"

#include <map>

#include "status.h"

namespace sf {
namespace {

constexpr int kDetailsPerLevel = 3;
constexpr size_t kMostDetails = 60;

// Walks a trace. Each step starts from the recorded grid, with the model's own state threaded through.
class Replay {
 public:
  Replay(const sf_kernel& kernel, std::string_view trace)
      : kernel_(kernel), trace_(trace), level_(trace_.step().level), entry_(trace_.after()) {}

  // Calls `judge(index, step)` for each step but the RESETs. False if time-outs cut the walk short.
  template <class Judge>
  bool run(Judge judge) {
    for (size_t index = 0; trace_.next(); ++index) {
      if (time_outs_ == kMostTimeOuts) return false;
      const RecordedStep& step = trace_.step();
      if (step.action.id == SF_RESET) {
        entered_.reset();
      } else {
        predict(step.action);
        judge(index, step);
      }
      if (step.level != level_) level_ = step.level, entry_ = trace_.after();
    }
    return true;
  }

  sf_status enter_if_needed() {
    if (entered_ == level_) return SF_OK;
    sf_state state{};
    sf_status status = unless_aborted(kernel_.enter(kernel_.self, level_, entry_.data(), &state));
    if (status == SF_OK) state_ = state;
    entered_ = status == SF_OK ? std::optional(level_) : std::nullopt;
    return status;
  }

  bool holds(const RecordedStep& step) const {
    return is_valid() && has_outcome(prediction_, step) && (step.flags || !difference_.rows);
  }

  Predicted predicted() const {
    if (is_valid()) return {cells_of(prediction_), prediction_.flags, ""};
    return {std::nullopt, 0, status_ == SF_OK ? kNotColours : kernel_.error(kernel_.self)};
  }

  // Whether the model's win condition holds, or fails, on the recorded grid.
  bool misjudges_win() {
    int wins = 0;
    if (!entered_) return false;
    return count(kernel_.is_win_condition(kernel_.self, state_, trace_.after().data(), &wins)) != SF_OK ||
           wins;
  }

  const Cells& grid() const { return trace_.after(); }
  int32_t level() const { return level_; }
  Position position() const { return {trace_.after(), state_}; }

 private:
  bool is_valid() const { return status_ == SF_OK && difference_.has_only_colours; }

  sf_status count(sf_status status) {
    time_outs_ = std::min(kMostTimeOuts, time_outs_ + (unless_aborted(status) == SF_TIMED_OUT));
    return status;
  }

  void predict(sf_action action) {
    status_ = enter_if_needed();
    if (status_ == SF_OK)
      status_ = kernel_.step(kernel_.self, state_, trace_.before().data(), action, &prediction_);
    if (count(status_) != SF_OK) return;
    difference_ = compare_rows(prediction_, trace_.after().data());
    if (is_valid()) state_ = prediction_.state;
  }

  const sf_kernel& kernel_;
  TraceReader trace_;
  int32_t level_;
  Cells entry_;
  std::optional<int32_t> entered_;
  State state_;
  sf_status status_ = SF_OK;
  sf_prediction prediction_{};
  Difference difference_{};
  int time_outs_ = 0;
};

}  // namespace

bool has_outcome(const sf_prediction& prediction, const RecordedStep& step) {
  return clears(prediction.flags) == clears(step.flags) && !((prediction.flags ^ step.flags) & SF_DEAD);
}

Backtest backtest(const sf_kernel& kernel, std::string_view trace, bool has_details) {
  Backtest result;
  Replay replay(kernel, trace);
  std::map<int32_t, int> details_in;
  result.stopped_early = !replay.run([&](size_t index, const RecordedStep& step) {
    ++result.transitions;
    if (!replay.holds(step)) {
      result.mismatches.push_back(index);
      if (has_details && details_in[replay.level()]++ < kDetailsPerLevel &&
          result.details.size() < kMostDetails) {
        result.details.push_back({index, replay.level(), replay.predicted(), step, replay.grid()});
      }
    }
    if (kernel.is_win_condition && !clears(step.flags) && replay.misjudges_win()) {
      result.win_condition_mismatches.push_back(index);
    }
  });
  return result;
}

Position position_after(const sf_kernel& kernel, std::string_view trace) {
  Replay replay(kernel, trace);
  if (!replay.run([](size_t, const RecordedStep&) {}))
    throw ModelFailed("the model keeps timing out on the trace, as a backtest will show");
  require(kernel, replay.enter_if_needed());
  return replay.position();
}

std::vector<Predicted> simulate(const sf_kernel& kernel, Position position,
                                const std::vector<sf_action>& actions) {
  std::vector<Predicted> predictions;
  for (sf_action action : actions) {
    sf_prediction prediction;
    sf_status status =
        unless_aborted(kernel.step(kernel.self, position.state, position.grid.data(), action, &prediction));
    if (status != SF_OK || !compare_rows(prediction, position.grid.data()).has_only_colours) {
      predictions.push_back({std::nullopt, 0, status == SF_OK ? kNotColours : kernel.error(kernel.self)});
      break;
    }
    position = {cells_of(prediction), prediction.state};
    predictions.push_back({position.grid, prediction.flags, "", prediction.state});
    if (prediction.flags) break;
  }
  return predictions;
}

}  // namespace sf
