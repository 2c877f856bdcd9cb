// Measures how far a win condition is from holding. compiler/gauges adds the calls to a model.
//
// A gap is an int: 0 if the test holds, and otherwise the number of things that are wrong, above the sum of
// how far each is from right. Gaps add up for `and` and `all`, and the least counts for `or` and `any`.
#pragma once

#include "context.h"

namespace sf {

struct Gauges {
  static constexpr size_t kRegisters = 32;
  static constexpr uint64_t kAnyPart = uint64_t{1} << 63;  // Is read whenever a gauge runs.

  // Before a call that is to be measured.
  void start();
  template <class Notes>
  void read(Notes& notes) const {
    notes = {registers[0] != kNever,
             static_cast<uint32_t>(registers[0] >> 32),
             static_cast<uint32_t>(registers[0]),
             parts_read,
             parts_failed,
             0,
             nullptr};
  }

  static constexpr int64_t kNever = int64_t{1} << 60;
  int64_t registers[kRegisters];  // The first is the reading, and the rest belong to flags.
  uint64_t parts_read, parts_failed;
  uint64_t uses;
  // How often a gauge was opened, and used up its fuel. Gauges that mostly do are given up.
  uint64_t openings, starvations;
  const char* first_byte;  // Of what the open gauge has made.
  int64_t fuel_outside;
  int32_t line_outside;
  bool is_open;  // A gauge's own code is running, which may write to no global, and use up no iterator of the
                 // model's.
};

SF_API void gauge_open();
SF_INLINE bool open_gauge() { return SF_UNLIKELY(context.wants_gauges) && (gauge_open(), true); }
SF_API Value gauge_close();

SF_API Value gauge_set(Value which, Value gap);
// One more way for the flag to be right.
SF_API Value gauge_offer(Value which, Value gap);
// One more thing that it needs.
SF_API Value gauge_add(Value which, Value gap);
// The register, unless the flag's `own` gap shows that to be wrong or unknown.
SF_API Value gauge_flag(Value which, Value own);
SF_API Value gauge_part(Value part, Value gap);

SF_API Value gap_never();
// For a test that could not even be made.
SF_API Value gap_far();
SF_API Value gap_sum(Value gaps);
SF_API Value gap_least(Value gaps);
// For a helper that has found no way to be right.
SF_API Value gap_give_up(Value best, Value so_far);

SF_API Value gap_truth(Value value, Value wanted);
SF_API Value gap_equal(Value a, Value b);
// low < high, or low <= high. For sets, that is inclusion.
SF_API Value gap_order(Value low, Value high, Value is_strict, Value wanted);
SF_API Value gap_member(Value item, Value container);
// rows[y][x] in wanted, which is as far as the nearest cell that would do.
SF_API Value gap_cell(Value rows, Value y, Value x, Value wanted);
// All the items are equal.
SF_API Value gap_spread(Value items);

}  // namespace sf
