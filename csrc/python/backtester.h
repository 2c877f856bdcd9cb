// Backtests one trace after another, each as if on a fresh run of the model, without paying for that.
//
// Until a step changes a global, all that a self-contained model holds follows from the levels that it has
// entered, in order. Those histories form a tree of places. A place that traces keep coming to keeps a
// kernel, with its own run of the model, and to enter there again is only to switch to that kernel. A kernel
// whose globals have changed is off the tree: it sees out its trace by running init_state, and is dropped.
#pragma once

#include <list>
#include <memory>

#include "engine/backtest.h"
#include "model_kernel.h"

namespace sf {

class Backtester : public Answerer {
 public:
  // `link` gives an engine.linker.Linker on a fresh run of the model.
  Backtester(py::object link, bool is_self_contained);

  // It is of no more use once this has thrown.
  Backtest run(std::string_view trace, bool has_details);

  Tally tally;  // Of the last run.

 private:
  struct Place {
    Place* parent = nullptr;
    size_t depth = 0;
    int32_t level = 0;
    Cells entry{};
    std::list<Place> children{};
    size_t visits = 0;
    bool is_settled = false;  // To enter it again, as a RESET does, was seen to change nothing.
    std::unique_ptr<ModelKernel> kernel{};

    bool is_entered_by(int32_t other_level, sf_grid other_entry) const;
  };

  sf_status enter(int32_t level, sf_grid entry);
  sf_status enter_again();
  Place* find_child(int32_t level, sf_grid entry);
  Place* add_child(int32_t level, sf_grid entry);
  void leave_tree_if_changed();
  void leave_kernel_if_wanted();
  void use(std::unique_ptr<ModelKernel> kernel);
  std::unique_ptr<ModelKernel> release();
  void rebuild(const Place& place);
  void finish();
  const sf_kernel& current() const { return kernel_->interface(); }

  py::object link_;
  bool is_self_contained_;
  Place root_;
  size_t places_ = 0, kept_ = 0;
  Place* place_ = nullptr;               // Null when off the tree.
  std::unique_ptr<ModelKernel> kernel_;  // Null only before a trace's first entry.
  Audits audits_;
};

}  // namespace sf
