// The fit's part of schema_fast._core.
#include "bindings.h"
#include "engine/fit/sieve.h"
#include "runtime/reading.h"

namespace sf {
namespace {

// Compiled code reads from the newest.
struct ReadChooser : Chooser {
  explicit ReadChooser(double seconds)
      : Chooser(seconds), own([this](uint32_t unknown) { return choose(unknown); }) {
    reading = &own;
  }
  ~ReadChooser() { close(); }

  void close() {
    if (reading == &own) reading = nullptr;
  }

  Reading own;
};

struct ModelSieve : Sieve {
  ModelSieve(ReadChooser& chooser, ModelKernel& model, bool is_entered, Diagram::Set set, Cost cost)
      : Sieve(
            chooser, model.interface(), [&] { return chooser.running || model.is_as_entered(); },
            is_entered ? std::optional<State>(model.entered_state()) : std::nullopt, set, cost),
        model(model) {}

  ModelKernel& model;
};

void bind_diagram(py::module_& module) {
  py::class_<Diagram>(module, "Diagram")
      .def("add_unknown", &Diagram::add_unknown)
      .def("among", [](Diagram& self, uint32_t unknown,
                       const std::vector<uint32_t>& candidates) { return self.among(unknown, candidates); })
      .def("both", &Diagram::both)
      .def("any_of", [](Diagram& self, const std::vector<Diagram::Set>& sets) { return self.any_of(sets); })
      .def("options", &Diagram::options)
      .def("node", [](const Diagram& self, Diagram::Set set) {
        std::vector<std::pair<uint32_t, Diagram::Set>> edges;
        for (auto [candidate, rest] : self[set].edges) edges.emplace_back(candidate, rest);
        return std::pair(std::min(self[set].unknown, self.unknowns()), edges);
      });
}

}  // namespace

void bind_fit(py::module_& module) {
  bind_diagram(module);
  py::register_exception<TooManyTrials>(module, "TooManyTrials");
  py::register_exception<Entangled>(module, "Entangled");

  py::class_<ReadChooser>(module, "Chooser")
      .def(py::init<double>())
      .def("choose", &Chooser::choose)
      .def("close", &ReadChooser::close)
      .def("allow", [](ReadChooser& self, double seconds) { self.seconds = self.timer.elapsed() + seconds; })
      .def_readonly("diagram", &Chooser::diagram)
      .def_readwrite("refuted", &Chooser::refuted)
      .def_readwrite("upheld", &Chooser::upheld);

  py::class_<Trials>(module, "Trials")
      .def(py::init<ReadChooser&, Diagram::Set>(), py::keep_alive<1, 2>())
      .def("next", &Trials::next)
      .def("finish", &Trials::finish)
      .def("resume", &Trials::resume)
      .def("share", &Trials::share);

  module.def("enter", [](ModelKernel& model, int32_t level, std::string_view entry) {
    return with_kernel(model, [&] { return model.enter(level, grid_from(entry)) == SF_OK; });
  });

  py::class_<ModelSieve>(module, "Sieve")
      .def(py::init<ReadChooser&, ModelKernel&, bool, Diagram::Set, Cost>(), py::keep_alive<1, 2>(),
           py::keep_alive<1, 3>())
      .def("sift",
           [](ModelSieve& self, std::string_view attempt, const std::set<size_t>& waived,
              uint32_t most_misses, bool is_greedy) {
             with_kernel(self.model,
                         [&] { return self.sift(attempt, waived, {most_misses, is_greedy}), true; });
           })
      .def("keep_doubters",
           [](ModelSieve& self, const std::vector<sf_action>& plan, bool must_clear) {
             with_kernel(self.model, [&] { return self.keep_doubters(plan, must_clear), true; });
           })
      .def("survivors", &Sieve::survivors);
}

}  // namespace sf
