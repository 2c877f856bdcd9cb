// The model as compiled code, with one thread's copy of its globals.
#pragma once

#include <array>

#include "bridge.h"
#include "request.h"
#include "runtime/heap.h"

namespace sf {

// Where one of the model's functions is among the slots.
struct EntryPoint {
  int slot = -1;
  bool takes_state = false;
};

struct NativeAnswer {
  sf_status status;    // SF_DEFERRED if it declined.
  bool wrote_globals;  // If it also declined, the globals are no longer of use.
  int line;
  const char* why;
};

class NativeModel {
 public:
  // `linker` is an engine.linker.Linker.
  NativeModel(py::object linker, std::shared_ptr<Commons> commons, Numbering& numbering);

  // Copies them from CPython. Returns what stood in the way, if that is worth telling.
  const char* load_globals();
  bool can_answer(Entry entry) const { return is_loaded_ && entries_[static_cast<size_t>(entry)].slot >= 0; }
  bool is_loaded() const { return is_loaded_; }
  bool has(Entry entry) const { return has_entry_[static_cast<size_t>(entry)]; }

  // These never touch CPython.
  NativeAnswer answer(const Request& request, Answer& answer);
  bool are_same(sf_state a, sf_state b);
  uint64_t hash(sf_state state);
  void begin(bool measures);
  bool is_measuring() const { return is_measuring_; }
  Outline& outline();

  Heap heap;
  Bridge bridge;

 private:
  sf_status run(const Request& request, Answer& answer);

  py::object linker_;
  std::array<EntryPoint, kEntries> entries_;
  std::array<bool, kEntries> has_entry_{};
  bool is_loaded_ = false, is_measuring_ = false, heeds_ignore_;
  Outline outline_;
};

}  // namespace sf
