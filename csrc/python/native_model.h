// The model as compiled code.
#pragma once

#include <array>

#include "request.h"
#include "runtime/heap.h"

namespace sf {

// Where one of the model's functions is among the slots.
struct EntryPoint {
  int slot = -1;
  bool takes_state = false;
};

using EntryPoints = std::array<EntryPoint, kEntries>;

struct NativeAnswer {
  enum { kAnswered, kRaised, kDeclined } ending;
  bool wrote_globals;  // If it also declined, the globals are no longer of use.
  int line;
  const char* why;
};

NativeAnswer answer_natively(Heap& heap, const EntryPoint& entry, const Request& request, Answer& answer);

}  // namespace sf
