// The experiment's part of schema_fast._core.
#include "bindings.h"
#include "engine/jury.h"
#include "engine/portfolio.h"

namespace sf {
namespace {

constexpr size_t kBytes = size_t{2} << 30;

using Member = std::pair<ModelKernel*, Position>;

std::vector<Juror> jurors_from(const std::vector<Member>& members) {
  std::vector<Juror> jurors;
  for (const auto& [model, position] : members) jurors.push_back({&model->interface(), position.state});
  return jurors;
}

class ModelJury : public Jury {
 public:
  ModelJury(const std::vector<Member>& members, const std::vector<sf_action>& offered, bool offers_clicks)
      : Jury(jurors_from(members), members.at(0).second.grid, offered, offers_clicks),
        members_(members),
        offered_(offered),
        offers_clicks_(offers_clicks) {}

  // The outcome, and any plan. Unless it `is_thorough`, it tries only the jury's own choice of clicks.
  std::pair<std::string, std::optional<Plan>> search(std::set<std::string> techniques, bool is_thorough,
                                                     size_t most_moves, double seconds) {
    return minding_jurors([&] {
      Problem problem{interface(), start(), {}, !is_thorough, offered_, offers_clicks_, most_moves};
      Portfolio portfolio(problem, std::move(techniques));
      portfolio.run({seconds, seconds, seconds, seconds / 4, kBytes, 1});
      return std::pair(std::string(portfolio.outcome() ? portfolio.outcome() : "time"), portfolio.plan());
    });
  }

  template <class Job>
  std::invoke_result_t<Job> minding_jurors(Job job) {
    try {
      return job();
    } catch (const Aborted&) {
      for (const Member& member : members_) member.first->rethrow();
      throw;
    }
  }

 private:
  std::vector<Member> members_;
  std::vector<sf_action> offered_;
  bool offers_clicks_;
};

}  // namespace

void bind_experiment(py::module_& module) {
  py::class_<ModelJury>(module, "Jury")
      .def(py::init<const std::vector<Member>&, const std::vector<sf_action>&, bool>(),
           py::keep_alive<1, 2>())
      .def("search", &ModelJury::search)
      .def("split_by",
           [](ModelJury& self, const Plan& plan) {
             return self.minding_jurors([&] { return self.split_by(plan); });
           })
      .def_readwrite("bits_to_beat", &Jury::bits_to_beat)
      .def_readwrite("needs_all", &Jury::needs_all)
      .def_readwrite("steps", &Jury::steps)
      .def_readwrite("most_steps", &Jury::most_steps)
      .def_readonly("has_seen_fatal_split", &Jury::has_seen_fatal_split);
}

}  // namespace sf
