// One call into a model, which either engine can answer.
#pragma once

#include <exception>

#include "kernel.h"
#include "runtime/contract.h"
#include "runtime/outline.h"
#include "runtime/terms.h"

namespace sf {

// In the order of cpython.Model.entry_points.
enum class Entry { Step, SearchActions, IsWinCondition, SearchKey, Heuristic, IsSubgoal, IsGoal };
constexpr size_t kEntries = 7;

struct Request {
  Entry entry;
  sf_state state;
  sf_grid grid;
  sf_action action;  // For a subgoal, its number.
  bool is_exploring = false;
};

struct Answer {
  sf_prediction* prediction = nullptr;
  StatePacker packer;
  MoveList move_list;
  IgnoredCells ignored;
  sf_moves moves{};
  bool holds = false;
  uint64_t key = 0;
  double steps = 0;
  sf_notes notes{};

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
  void serve(const auto& model) {
    interface_.self = static_cast<Self*>(this);
    interface_.step = step<Self, false>;
    interface_.explore = step<Self, true>;
    interface_.notes = &answer_.notes;
    interface_.begin = [](void* self, int measures) { static_cast<Self*>(self)->native().begin(measures); };
    interface_.fields = [](void* self, sf_state state) {
      return static_cast<Self*>(self)->native().outline().fields(state);
    };
    interface_.items = [](void*, uint64_t data, uint64_t* hashes, uint32_t most) {
      return hash_items(Value(data), hashes, most);
    };
    interface_.with_number = [](void* self, sf_state state, uint64_t name, int32_t number) {
      return static_cast<Self*>(self)->native().outline().with_number(state, name, number);
    };
    if (model.has(Entry::SearchActions))
      interface_.search_actions = hook<Self, Entry::SearchActions, &Answer::moves>;
    if (model.has(Entry::IsWinCondition))
      interface_.is_win_condition = hook<Self, Entry::IsWinCondition, &Answer::holds>;
    if (model.has(Entry::IsGoal)) interface_.is_goal = hook<Self, Entry::IsGoal, &Answer::holds>;
    if (model.has(Entry::SearchKey)) interface_.search_key = hook<Self, Entry::SearchKey, &Answer::key>;
    if (model.has(Entry::Heuristic)) interface_.heuristic = hook<Self, Entry::Heuristic, &Answer::steps>;
    if (model.has(Entry::IsSubgoal)) {
      interface_.is_subgoal = [](void* self, sf_state state, sf_grid grid, uint32_t number, int* holds) {
        sf_status status =
            ask<Self>(self, {Entry::IsSubgoal, state, grid, {static_cast<int16_t>(number), 0, 0}});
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

  template <class Self, Entry entry, auto part, class Result>
  static sf_status hook(void* self, sf_state state, sf_grid grid, Result* result) {
    sf_status status = ask<Self>(self, {entry, state, grid, {}});
    return *result = static_cast<Self*>(self)->answer_.*part, status;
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
