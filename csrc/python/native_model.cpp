#include "native_model.h"

#include <pybind11/stl.h>

#include "runtime/numbers.h"
#include "runtime/reading.h"
#include "runtime/runtime.h"

namespace sf {

NativeModel::NativeModel(py::object linker, std::shared_ptr<Commons> commons, Numbering& numbering)
    : heap(std::move(commons)), bridge(heap, linker.attr("describer"), numbering), linker_(linker) {
  auto points = linker.attr("entry_points")().cast<std::vector<std::optional<std::pair<int, bool>>>>();
  for (size_t i = 0; i < kEntries; ++i) {
    if ((has_entry_[i] = points[i].has_value())) entries_[i] = {points[i]->first, points[i]->second};
  }
  heap.memo.sites.resize(linker.attr("memo_sites").cast<size_t>());
  heeds_ignore_ = linker.attr("model").attr("heeds_ignore").cast<bool>();
  heap.hints.resize(linker.attr("hints").cast<size_t>());
}

const char* NativeModel::load_globals() {
  py::object slots = linker_.attr("slots")();
  const char* obstacle = nullptr;
  try {
    if ((is_loaded_ = !slots.is_none())) return bridge.load_globals(slots), nullptr;
  } catch (const Declined& declined) {
    obstacle = declined.why;
  }
  is_loaded_ = false;
  bridge.load_globals(py::list());
  return obstacle;
}

SF_INLINE sf_status NativeModel::run(const Request& request, Answer& answer) {
  const EntryPoint& entry = entries_[static_cast<size_t>(request.entry)];
  Prelude& prelude = heap.memo.prelude;
  bool may_resume = request.is_exploring && is_worth_remembering(prelude.site);
  Value state = may_resume ? prelude.resume(request.state, heap.memo.grid_number()) : Value();
  if (!state) {
    state = thaw(unpack_state(request.state));
    if (may_resume) prelude.start(state);
  }
  auto [id, x, y] = request.action;
  Value arguments[] = {state, thaw_grid(request.grid), small_int(id), point_value(x), point_value(y)};
  Items given{arguments, request.entry == Entry::Step ? 5u : request.entry == Entry::IsSubgoal ? 3u : 2u};
  Value result = call_with(bound(context.slots[entry.slot]), given.from(!entry.takes_state));
  if (!result) return SF_REPEATED;
  switch (request.entry) {
    case Entry::Step:
      answer.set_state(freeze_state(read_prediction(result, state, *answer.prediction)));
      if (SF_UNLIKELY(reading)) reading->check_copies();
      if (SF_UNLIKELY(heeds_ignore_)) answer.notes.ignored = answer.ignored.read(result);
      break;
    case Entry::SearchActions: answer.moves = answer.move_list.read(result); break;
    case Entry::SearchKey: answer.key = hash_data(freeze_state(result)); break;
    case Entry::Heuristic: answer.steps = to_double(result); break;
    default: answer.holds = truth(result);
  }
  if (is_measuring_) heap.gauges.read(answer.notes);
  return SF_OK;
}

NativeAnswer NativeModel::answer(const Request& request, Answer& answer) {
  heap.begin_transition();
  heap.memo.begin_call(request.grid, request.is_exploring);
  answer.notes = {};
  if (SF_UNLIKELY(reading)) reading->begin_call();
  if (is_measuring_) heap.gauges.start();
  try {
    NativeAnswer result{SF_RAISED, false, 0, nullptr};
    try {
      result.status = run(request, answer);
    } catch (const Raised&) {
      answer.notes.line = context.line;
    }
    if (!heap.written.empty()) {
      result = {result.status, true, heap.first_write_line, nullptr};
      heap.keep_written();
    } else if (result.status == SF_OK) {
      heap.memo.finish_step();
    }
    return result;
  } catch (const Declined& declined) {
    return {SF_DEFERRED, !heap.written.empty(), context.line, declined.why};
  }
}

void NativeModel::begin(bool measures) {
  // A result that is remembered from an unmeasured call would skip the helper's gauges.
  if (std::exchange(is_measuring_, measures) != measures) heap.memo.forget();
  heap.memo.forget_repeats();
}

Outline& NativeModel::outline() {
  if (context.heap != &heap) heap.begin_transition();
  return outline_;
}

bool NativeModel::are_same(sf_state a, sf_state b) {
  heap.begin_transition();
  return have_same_data(unpack_state(a), unpack_state(b));
}

uint64_t NativeModel::hash(sf_state state) {
  heap.begin_transition();
  return hash_data(unpack_state(state));
}

}  // namespace sf
