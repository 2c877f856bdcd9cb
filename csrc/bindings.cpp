// schema_fast._core, whose types are in _core.pyi.
#include "bindings.h"

#include "engine/grid_scanner.h"
#include "python/backtester.h"
#include "runtime/natives.h"

namespace py = pybind11;
using namespace sf;

namespace {

py::tuple as_tuple(const RecordedStep& step, const Cells& grid) {
  return py::make_tuple(step.action, as_bytes(grid.data()), step.level, step.flags);
}

void bind_runtime(py::module_& module) {
  module.def("natives", [] {
    std::vector<std::string_view> names;
    for (const Native& native : natives()) names.push_back(native.name);
    return names;
  });
  module.def("builtin_classes", [] {
    return std::vector<std::string>(kBuiltinClassNames, kBuiltinClassNames + kBuiltinClasses);
  });
  module.attr("CODE_SIZE") = sizeof(Code);
  py::register_exception<Disagreement>(module, "Disagreement");
  py::register_exception<ModelFailed>(module, "ModelFailed");
}

void bind_results(py::module_& module) {
  py::class_<Position>(module, "Position").def_property_readonly("grid", [](const Position& self) {
    return as_bytes(self.grid.data());
  });
  py::class_<Predicted>(module, "Predicted")
      .def_property_readonly("grid",
                             [](const Predicted& self) -> py::object {
                               return self.grid ? py::object(as_bytes(self.grid->data())) : py::none();
                             })
      .def_readonly("flags", &Predicted::flags)
      .def_readonly("error", &Predicted::error);
  py::class_<Detail>(module, "Detail")
      .def_readonly("index", &Detail::index)
      .def_readonly("level", &Detail::level)
      .def_readonly("predicted", &Detail::predicted)
      .def_property_readonly("step", [](const Detail& self) { return as_tuple(self.step, self.grid); });
  py::class_<Tally>(module, "Tally")
      .def(py::init())
      .def("take", &Tally::take)
      .def_readonly("native_steps", &Tally::native_steps)
      .def_readonly("fallbacks", &Tally::fallbacks)
      .def_readonly("reasons", &Tally::reasons)
      .def_readonly("refuted", &Tally::refuted)
      .def_readonly("checking_seconds", &Tally::checking_seconds)
      .def_readonly("entering_seconds", &Tally::entering_seconds);
  py::class_<Backtest>(module, "Backtest")
      .def_readonly("transitions", &Backtest::transitions)
      .def_readonly("mismatches", &Backtest::mismatches)
      .def_readonly("details", &Backtest::details)
      .def_readonly("win_condition_mismatches", &Backtest::win_condition_mismatches)
      .def_readonly("stopped_early", &Backtest::stopped_early);
}

void bind_traces(py::module_& module) {
  py::class_<TraceWriter>(module, "Trace", py::buffer_protocol())
      .def(py::init([](std::string_view grid, int32_t level) { return TraceWriter(grid_from(grid), level); }))
      .def("append", [](TraceWriter& self, sf_action action, std::string_view grid, int32_t level,
                        uint16_t flags) { self.append(action, grid_from(grid), level, flags); })
      .def_buffer([](TraceWriter& self) {
        return py::buffer_info(reinterpret_cast<const uint8_t*>(self.bytes().data()), self.bytes().size());
      });
  module.def("records", [](const py::buffer& trace) {
    py::buffer_info buffer = trace.request();
    TraceReader reader(text_in(buffer));
    py::list records;
    do records.append(as_tuple(reader.step(), reader.after()));
    while (reader.next());
    return records;
  });
  py::class_<GridScanner>(module, "GridScanner")
      .def(py::init())
      .def("cut", [](GridScanner& self, const py::bytes& line) -> py::tuple {
        std::string_view text = line;
        std::optional<std::string_view> grid = self.scan(text);
        if (!grid) return py::make_tuple(line, py::none());
        std::string rest(text.begin(), grid->begin() + 1);
        return py::make_tuple(py::bytes(rest.append(grid->end() - 1, text.end())),
                              as_bytes(self.cells().data()));
      });
}

}  // namespace

PYBIND11_MODULE(_core, module) {
  bind_runtime(module);
  bind_results(module);
  bind_traces(module);

  py::class_<Backtester>(module, "Backtester")
      .def(py::init<py::object, bool>())
      .def("run", [](Backtester& self, const py::buffer& trace,
                     bool has_details) { return self.run(text_in(trace.request()), has_details); })
      .def_readonly("tally", &Backtester::tally);

  py::class_<ModelKernel, Tally>(module, "Kernel", py::multiple_inheritance())
      .def(py::init<py::object, bool>(), py::arg("linker"), py::arg("is_checked") = true)
      .def("state_of",
           [](ModelKernel& self, const Predicted& predicted) { return self.fetch_state(predicted.state); })
      .def("position_after",
           [](ModelKernel& self, const py::buffer& trace) {
             return with_kernel(self,
                                [&] { return position_after(self.interface(), text_in(trace.request())); });
           })
      .def("simulate",
           [](ModelKernel& self, const Position& start, const std::vector<sf_action>& actions) {
             return with_kernel(self, [&] { return simulate(self.interface(), start, actions); });
           })
      .def("take_portrait", &ModelKernel::take_portrait)
      .def("start_branching", &ModelKernel::start_branching)
      .def("undo_writes", &ModelKernel::undo_writes)
      .def("written_global", &ModelKernel::written_global);

  bind_search(module);
  bind_fit(module);
  bind_experiment(module);
}
