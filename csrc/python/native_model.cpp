#include "native_model.h"

#include "runtime/runtime.h"

namespace sf {
namespace {

void run(const EntryPoint& entry, const Request& request, Answer& answer) {
  Value state = thaw(Value(request.state));
  auto [id, x, y] = request.action;
  Value arguments[] = {state, thaw_grid(request.grid), small_int(id), point_value(x), point_value(y)};
  Items given{arguments, request.entry == Entry::Step ? 5u : 2u};
  Value result = call_with(bound(context.slots[entry.slot]), given.from(!entry.takes_state));
  if (request.entry == Entry::Step) return read_prediction(result, state, *answer.prediction);
  if (request.entry == Entry::SearchActions) answer.moves = answer.move_list.read(result);
  if (request.entry == Entry::IsWinCondition) answer.holds = truth(result);
}

}  // namespace

NativeAnswer answer_natively(Heap& heap, const EntryPoint& entry, const Request& request, Answer& answer) {
  heap.begin_transition();
  heap.memo.set_grid(request.grid);
  try {
    NativeAnswer result{NativeAnswer::kAnswered, false, 0, nullptr};
    try {
      run(entry, request, answer);
    } catch (const Raised&) {
      result.ending = NativeAnswer::kRaised;
    }
    if ((result.wrote_globals = !heap.written.empty())) heap.keep_written();
    return result;
  } catch (const Declined& declined) {
    return {NativeAnswer::kDeclined, !heap.written.empty(), context.line, declined.why};
  }
}

}  // namespace sf
