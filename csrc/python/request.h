// One call into a model, which either engine can answer.
#pragma once

#include <exception>

#include "kernel.h"
#include "runtime/contract.h"
#include "runtime/packed_state.h"
#include "runtime/terms.h"

namespace sf {

// In the order of manifest.ENTRY_POINTS.
enum class Entry { Step, SearchActions, IsWinCondition };
constexpr size_t kEntries = 3;

struct Request {
  Entry entry;
  sf_state state;
  sf_grid grid;
  sf_action action;
  bool is_exploring = false;
};

struct Answer {
  sf_prediction* prediction = nullptr;
  StatePacker packer;
  MoveList move_list;
  sf_moves moves{};
  bool holds = false;

  void set_state(Value frozen) {
    prediction->state = packer.pack(frozen);
    prediction->state_hash = hash_data(frozen);
  }
};

// Turns the calls of kernel.h into requests. No exception may cross that interface, so one is kept for later.
class Answerer {
 public:
  virtual ~Answerer() = default;

  const sf_kernel& interface() const { return interface_; }
  // Throws whatever has made the kernel give up.
  void rethrow() const {
    if (abort_) std::rethrow_exception(abort_);
  }

 protected:
  template <class Self>
  void serve(bool has_search_actions, bool has_win_condition) {
    interface_.self = static_cast<Self*>(this);
    interface_.step = step<Self, false>;
    interface_.explore = step<Self, true>;
    if (has_search_actions) {
      interface_.search_actions = [](void* self, sf_state state, sf_grid grid, sf_moves* moves) {
        sf_status status = ask<Self>(self, {Entry::SearchActions, state, grid, {}});
        return *moves = static_cast<Self*>(self)->answer_.moves, status;
      };
    }
    if (has_win_condition) {
      interface_.is_win_condition = [](void* self, sf_state state, sf_grid grid, int* holds) {
        sf_status status = ask<Self>(self, {Entry::IsWinCondition, state, grid, {}});
        return *holds = static_cast<Self*>(self)->answer_.holds, status;
      };
    }
  }

  template <class Call>
  sf_status guarded(Call call) {
    try {
      return abort_ ? SF_ABORTED : call();
    } catch (...) {
      abort_ = std::current_exception();
      return SF_ABORTED;
    }
  }

  sf_kernel interface_{};
  Answer answer_;

 private:
  template <class Self>
  static sf_status ask(void* self, const Request& request) {
    Self& kernel = *static_cast<Self*>(self);
    return kernel.guarded([&] { return kernel.answer(request); });
  }

  template <class Self, bool is_exploring>
  static sf_status step(void* self, sf_state state, sf_grid grid, sf_action action,
                        sf_prediction* prediction) {
    static_cast<Self*>(self)->answer_.prediction = prediction;
    return ask<Self>(self, {Entry::Step, state, grid, action, is_exploring});
  }

  std::exception_ptr abort_;
};

}  // namespace sf
