// Calls a model that numba has compiled, through the C function that engine/numba_model.py makes of it.
#include <sys/time.h>
#include <time.h>

#include "array/array.h"
#include "classes.h"
#include "containers.h"
#include "kernel.h"

namespace sf {
namespace {

// Changes the grid and the state in place. Returns the flags, or -1 for an error.
using NumbaStep = int64_t (*)(uint8_t* grid, int64_t* state, int64_t size, int64_t action, int64_t x,
                              int64_t y);

// Numba's code spends no fuel, so a runaway loop is left to the worker's timer, wound up here.
void wind_up_timer(int64_t seconds) {
  timespec now;
  clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
  if (std::exchange(heap().timer_wound_at, now.tv_sec) == now.tv_sec) return;
  itimerval timer{{}, {seconds, 0}};
  setitimer(ITIMER_PROF, &timer, nullptr);
}

}  // namespace

// Captures the C function's address, the time that a step may take, and the info for each set of flags.
Value call_numba(Function* function, const Value* parameters) {
  const Value* captured = function->captured();
  if (!parameters[0].is(Kind::Array)) decline("this state");
  Array *grid = copy_array(as_array(parameters[1])), *given = parameters[0].as<Array>();
  int64_t size = given->shape.count();
  int64_t* state = allocate_array<int64_t>(size);
  std::copy_n(elements<int64_t>(given), size, state);
  auto number = [parameters](size_t i) { return parameters[i] == None ? -1 : parameters[i].integer(); };
  // The timer counts the time of every thread.
  wind_up_timer(captured[1].integer() * heap().commons.use_count());
  auto step = reinterpret_cast<NumbaStep>(captured[0].integer());
  int64_t flags = step(grid->buffer->bytes, state, size, number(2), number(3), number(4));
  if (flags < 0) raise(kValueError);
  return tuple_of(Value(grid), unpacked(captured[2], flags),
                  Value(array_of_words(given->shape, kInt64, state)));
}

}  // namespace sf
