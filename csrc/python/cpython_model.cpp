#include "cpython_model.h"

#include <pybind11/stl.h>

namespace sf {
namespace {

py::object as_point(int16_t coordinate) {
  return coordinate == SF_NO_POINT ? py::object(py::none()) : py::int_(coordinate);
}

}  // namespace

template <class Call>
sf_status CPythonModel::attempt(Call call) {
  try {
    call();
    return SF_OK;
  } catch (py::error_already_set& raised) {
    if (!raised.matches(model_.attr("Failure"))) throw;
    error_ = py::str(raised.value());
    line_ = raised.value().attr("line").cast<uint32_t>();
    return raised.value().attr("timed_out").cast<bool>() ? SF_TIMED_OUT : SF_RAISED;
  }
}

sf_status CPythonModel::enter(int32_t level, sf_grid entry, py::object& state) {
  return attempt([&] { state = model_.attr("enter")(level, as_bytes(entry)); });
}

sf_status CPythonModel::answer(const Request& request, Answer& answer) {
  py::object result;
  sf_status status = attempt([&] {
    // Making the state's objects may run the model's __hash__ or __deepcopy__.
    py::cpp_function fetch([&] { return bridge_.fetch_state(request.state); });
    auto [id, x, y] = request.action;
    result = model_.attr("answer")(static_cast<int>(request.entry), fetch, as_bytes(request.grid), id,
                                   as_point(x), as_point(y));
  });
  answer.notes = {};
  if (status != SF_OK) return answer.notes.line = line_, status;
  if (request.entry == Entry::SearchKey) {
    answer.key = hash_data(bridge_.store_state(result));
  } else if (request.entry == Entry::Heuristic) {
    answer.steps = result.cast<double>();
  } else if (request.entry == Entry::Step) {
    py::tuple parts = result;
    grid_ = parts[0];
    const auto* cells = reinterpret_cast<const uint8_t*>(PyBytes_AS_STRING(grid_.ptr()));
    for (size_t y = 0; y < SF_SIDE; ++y) answer.prediction->rows[y] = cells + y * SF_SIDE;
    answer.prediction->flags = parts[1].cast<uint32_t>();
    answer.set_state(bridge_.store_state(parts[2]));
    if (parts.size() > 3)
      answer.notes.ignored = answer.ignored.cover(parts[3].cast<std::vector<std::array<int64_t, 4>>>());
  } else if (request.entry != Entry::SearchActions) {
    answer.holds = result.cast<bool>();
  } else {
    try {
      answer.moves = answer.move_list.read(bridge_.copy_in(result));
    } catch (const Declined& declined) {
      error_ = std::string("search_actions returned ") + declined.why;
      return answer.notes.line = UINT32_MAX - 1, SF_RAISED;
    }
  }
  return SF_OK;
}

}  // namespace sf
