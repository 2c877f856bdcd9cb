// What the files of schema_fast._core share.
#pragma once

#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include "engine/status.h"
#include "python/model_kernel.h"

namespace pybind11::detail {

template <>
struct type_caster<sf_action> {
  using Parts = std::tuple<int16_t, std::optional<int16_t>, std::optional<int16_t>>;
  PYBIND11_TYPE_CASTER(sf_action, const_name("Action"));

  bool load(handle source, bool) {
    auto [id, x, y] = source.cast<Parts>();
    value = {id, x.value_or(SF_NO_POINT), y.value_or(SF_NO_POINT)};
    return true;
  }

  static handle cast(sf_action action, return_value_policy, handle) {
    return pybind11::cast(action.x == SF_NO_POINT ? Parts{action.id, {}, {}}
                                                  : Parts{action.id, action.x, action.y})
        .release();
  }
};

}  // namespace pybind11::detail

namespace sf {

// Turns the kernel's giving up into the error behind it.
template <class Job>
auto with_kernel(ModelKernel& kernel, Job job) {
  try {
    auto result = job();
    kernel.rethrow();
    kernel.hear_helpers();
    return result;
  } catch (const Aborted&) {
    kernel.hear_helpers();
    kernel.rethrow();
    throw;
  }
}

inline std::string_view text_in(const py::buffer_info& buffer) {
  return {static_cast<const char*>(buffer.ptr), static_cast<size_t>(buffer.size)};
}

inline sf_grid grid_from(std::string_view grid) {
  if (grid.size() != SF_CELLS) throw py::value_error("a grid is 4,096 bytes");
  return reinterpret_cast<sf_grid>(grid.data());
}

void bind_search(py::module_& module);
void bind_fit(py::module_& module);
void bind_experiment(py::module_& module);

}  // namespace sf
