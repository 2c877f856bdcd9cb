// A world model behind kernel.h. Compiled code answers what it can, and CPython the rest.
//
// Both sides have their own copy of the model's globals. When CPython changes its copy, the kernel's is made
// again. When the kernel changes its own, CPython repeats those calls before it next has to answer.
#pragma once

#include <deque>

#include "cpython_model.h"
#include "engine/frames.h"
#include "engine/state.h"
#include "helper_kernel.h"
#include "tally.h"
#include "watch.h"

namespace sf {

// The two engines gave different answers to one call.
struct Disagreement : std::runtime_error {
  using std::runtime_error::runtime_error;
};

class ModelKernel : public Answerer, public Tally {
 public:
  // `linker` is an engine.linker.Linker.
  // Unless it `is_checked`, the kernel is never compared with CPython.
  ModelKernel(py::object linker, bool is_checked);

  sf_status answer(const Request& request);
  NativeModel& native() { return native_; }

  // From here on calls come in no meaningful order, so what the model writes to globals must not matter.
  void start_branching();
  // Since then: the line or the name of a global that was written to.
  std::optional<py::object> written_global() const;
  // False if they cannot be undone, as CPython made them.
  bool undo_writes();
  // Such a state may equal no other, not even its own copy.
  bool has_opaque_states() const { return !numbering_.opaque_states.empty(); }
  // Adds what the helpers have done to the counts, and throws whatever has made one give up.
  void hear_helpers();

  py::object fetch_state(sf_state state) { return native_.bridge.fetch_state(state); }

  // What follows lets a Backtester use one entry many times.
  sf_status enter(int32_t level, sf_grid entry);
  // Enters in CPython alone, so another entry must follow.
  sf_status pass_through(int32_t level, sf_grid entry);
  sf_state entered_state() const { return entered_state_; }
  // Of CPython's globals and the entered state: see engine/portrait.py. None if there can be none.
  py::object take_portrait() { return portrait_ = portray(); }
  // Whether no step has changed a global. If CPython has taken any, only a portrait from before can tell.
  bool is_as_entered();
  bool has_grown(size_t term_bytes) const {
    return native_.heap.terms.bytes() > term_bytes || numbering_.opaque_states.size() > 1;
  }
  const Audits& audits() const { return audits_; }
  void resume(const Audits& audits) { audits_ = audits, native_.heap.timer_wound_at = 0; }

 private:
  struct KeptRequest {
    Request request;
    State state;
    Cells grid;
  };

  py::object portray() const { return linker_.attr("portray")(entered_); }
  sf_status fall_back(const Request& request);
  sf_status check(const Request& request, sf_status native_status);
  const char* error();
  const sf_kernel* helper(uint32_t number);
  void load_globals();
  void catch_up();

  py::object linker_;
  Numbering numbering_;
  NativeModel native_;
  CPythonModel cpython_;
  sf_prediction ignored_;
  std::deque<NativeModel> helper_models_;
  std::deque<HelperKernel> helpers_;

  bool is_checked_;
  bool is_stale_ = false;
  bool is_branching_ = false;
  size_t reloads_ = 0, calls_until_reload_ = 0;
  Audits audits_;
  py::object entered_ = py::none(), portrait_ = py::none();
  State entered_state_;
  bool has_written_ = false, has_fallen_back_ = false;  // Since the entry.
  std::vector<KeptRequest> unrepeated_;
  std::optional<Request> unexplained_;  // Raised natively, where errors have no message.
  std::optional<Watch> watch_, branching_watch_;
  int written_line_ = 0;
};

}  // namespace sf
