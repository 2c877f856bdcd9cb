// Recorded play as one run of bytes, which can be sent, stored or mapped as it is.
//
// It is a record for the opening grid and then one for each action. A record is a RecordedStep, followed by
// the rows that differ from the grid before, at four bits a cell. core/trace_cache.py versions this format.
#pragma once

#include <string>
#include <string_view>

#include "frames.h"

namespace sf {

struct RecordedStep {
  sf_action action;
  uint16_t flags;
  int64_t level;          // After the action.
  uint64_t changed_rows;  // Bit y is set if row y follows.
};
static_assert(sizeof(RecordedStep) == 24, "it is stored, so it has no padding");

class TraceWriter {
 public:
  TraceWriter(sf_grid opening, int32_t level) { append({}, opening, level, 0); }

  void append(sf_action action, sf_grid grid, int32_t level, uint16_t flags);
  std::string_view bytes() const { return bytes_; }

 private:
  std::string bytes_;
  Cells last_{};
};

// Starts at the opening grid. Throws std::invalid_argument if the bytes stop short.
class TraceReader {
 public:
  explicit TraceReader(std::string_view bytes);
  TraceReader(const TraceReader&) = delete;

  // Moves on by one action. False at the end.
  bool next();
  const RecordedStep& step() const { return step_; }
  const Cells& before() const { return *before_; }
  const Cells& after() const { return *after_; }

 private:
  const char* take(size_t count);

  alignas(64) Cells buffers_[2]{};
  Cells *before_ = &buffers_[0], *after_ = &buffers_[1];
  std::string_view rest_;
  RecordedStep step_{};
  const char* rows_ = nullptr;
};

}  // namespace sf
