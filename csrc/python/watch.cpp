#include "watch.h"

#include <algorithm>
#include <unordered_set>

namespace sf {
namespace {

bool is_array(py::handle object) {
  return std::string_view(Py_TYPE(object.ptr())->tp_name) == "numpy.ndarray";
}

std::string bytes_of(py::handle object) {
  return is_array(object) ? object.attr("tobytes")().cast<std::string>() : std::string();
}

// Whatever the object refers to, by the garbage collector's account.
void list_parts(PyObject* object, std::vector<PyObject*>& parts) {
  parts.clear();
  bool is_class = PyType_Check(object);
  if (is_class) object = reinterpret_cast<PyTypeObject*>(object)->tp_dict;
  if (PyDict_CheckExact(object)) {
    PyObject *key, *value;
    for (Py_ssize_t at = 0; PyDict_Next(object, &at, &key, &value);) {
      // The copy module leaves this note on a class.
      if (is_class && PyUnicode_Check(key) && !PyUnicode_CompareWithASCIIString(key, "__slotnames__"))
        continue;
      parts.insert(parts.end(), {key, value});
    }
  } else if (PyObject_IS_GC(object)) {
    auto add = [](PyObject* part, void* list) {
      return static_cast<std::vector<PyObject*>*>(list)->push_back(part), 0;
    };
    Py_TYPE(object)->tp_traverse(object, add, &parts);
  }
}

}  // namespace

Watch::Watch(const py::dict& globals) : globals_(globals), bindings_(globals.attr("copy")()) {
  py::object module = globals["__name__"];
  std::unordered_set<PyObject*> seen{globals.ptr(), globals["__builtins__"].ptr()};
  auto is_models = [&](PyObject* object) {
    if (PyFunction_Check(object)) return PyFunction_GET_GLOBALS(object) == globals.ptr();
    if (PyType_Check(object)) return module.equal(py::getattr(object, "__module__", py::none()));
    if (!PyObject_IS_GC(object) || PyModule_Check(object)) return is_array(object);
    // The insides of other libraries are no business of the model's.
    PyTypeObject* type = Py_TYPE(object);
    if (!(type->tp_flags & Py_TPFLAGS_HEAPTYPE)) return true;
    py::object home = py::getattr(reinterpret_cast<PyObject*>(type), "__module__", py::none());
    return home.equal(module) || home.equal(py::str("collections")) || home.equal(py::str("functools"));
  };
  std::vector<PyObject*> parts;
  for (auto [name, root] : globals) {
    for (std::vector<PyObject*> pending{root.ptr()}; !pending.empty();) {
      PyObject* object = pending.back();
      pending.pop_back();
      if (!is_models(object) || !seen.insert(object).second) continue;
      list_parts(object, parts);
      pending.insert(pending.end(), parts.begin(), parts.end());
      if (PyTuple_Check(object) || PyFrozenSet_Check(object)) continue;
      Snapshot& snapshot = snapshots_.emplace_back(py::reinterpret_borrow<py::object>(object),
                                                   py::reinterpret_borrow<py::object>(name));
      for (PyObject* part : parts) snapshot.parts.push_back(py::reinterpret_borrow<py::object>(part));
      snapshot.bytes = bytes_of(object);
    }
  }
}

std::optional<std::string> Watch::changed() const {
  for (const py::dict& side : {globals_, bindings_}) {
    for (auto [name, value] : side) {
      if (PyDict_GetItem(globals_.ptr(), name.ptr()) != PyDict_GetItem(bindings_.ptr(), name.ptr()))
        return py::str(name);
    }
  }
  std::vector<PyObject*> parts;
  for (const Snapshot& snapshot : snapshots_) {
    list_parts(snapshot.container.ptr(), parts);
    bool same_parts =
        std::ranges::equal(parts, snapshot.parts, {}, {}, [](const py::object& part) { return part.ptr(); });
    if (!same_parts || bytes_of(snapshot.container) != snapshot.bytes) return py::str(snapshot.name);
  }
  return std::nullopt;
}

}  // namespace sf
