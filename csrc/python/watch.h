// Notices when CPython code changes a model's globals, or anything that they hold.
#pragma once

#include <pybind11/pybind11.h>

#include <optional>
#include <string>
#include <vector>

namespace sf {

namespace py = pybind11;

class Watch {
 public:
  explicit Watch(const py::dict& globals);

  // The name of a global that has changed since.
  std::optional<std::string> changed() const;

 private:
  struct Snapshot {
    py::object container;
    py::object name;
    std::vector<py::object> parts;  // Held, so that their addresses are not used again.
    std::string bytes;
  };

  py::dict globals_, bindings_;
  std::vector<Snapshot> snapshots_;
};

}  // namespace sf
