// Carries values between CPython and the runtime. engine/describe.py explains the objects that are not plain.
#pragma once

#include <pybind11/pybind11.h>

#include <functional>
#include <unordered_map>

#include "runtime/classes.h"

namespace sf {

namespace py = pybind11;

inline py::bytes as_bytes(sf_grid grid) { return {reinterpret_cast<const char*>(grid), size_t{SF_CELLS}}; }

struct Buffer;

// What states refer to by number. The numbers stay the same while the level lasts.
struct Numbering {
  std::vector<py::object> classes, atoms, opaque_states;
};

class Bridge {
 public:
  Bridge(Heap& heap, py::object describer, Numbering& numbering);

  // Forgets the numbers given to classes and atoms, and with that, the meaning of all states.
  void start_level();
  // Replaces the heap's globals with copies of these.
  void load_globals(const py::list& slots);

  // Never fails: a state that has no term is kept in CPython.
  Value store_state(py::handle state);
  // A deep copy of what was stored.
  py::object fetch_state(sf_state state);
  // A copy for the present transition.
  Value copy_in(py::handle object);

 private:
  friend class Importer;
  friend class Exporter;

  struct Copy {
    py::object original;  // Held, so that its address is not used again.
    Value value;
  };
  using Copies = std::unordered_map<PyObject*, Copy>;

  Value store_opaque(py::handle state);

  Heap& heap_;
  py::object describer_, describe_, unbound_;
  Copies globals_;
  std::unordered_map<PyObject*, Buffer*> buffers_;  // Of global arrays, by the owner of their memory.
  std::vector<py::object>&classes_, &atoms_, &opaque_states_;
};

}  // namespace sf
