// How the engine takes a kernel's answers.
#pragma once

#include <stdexcept>

#include "kernel.h"

namespace sf {

// The kernel gave up, and its owner knows why.
struct Aborted {};

// The model failed where there is no way round it.
struct ModelFailed : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// A job stops after this many, since each takes seconds.
constexpr int kMostTimeOuts = 3;

inline sf_status unless_aborted(sf_status status) {
  if (status == SF_ABORTED) throw Aborted();
  return status;
}

inline void require(const sf_kernel& kernel, sf_status status) {
  if (unless_aborted(status) != SF_OK) throw ModelFailed(kernel.error(kernel.self));
}

inline bool clears(uint32_t flags) { return flags & (SF_LEVEL_UP | SF_WIN); }

}  // namespace sf
