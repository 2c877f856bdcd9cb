// Rival models as one kernel, so that the ordinary searches can look for what they agree or disagree on.
//
// Its grid is the first juror's. A step is fatal if it is so for any juror. The level counts as cleared once
// the jury's aim is met. A juror that fails on a step leaves, as that step would refute it whatever happened.
#pragma once

#include <optional>
#include <string>

#include "backtest.h"
#include "grid_store.h"
#include "guided/blobs.h"

namespace sf {

struct Juror {
  const sf_kernel* kernel;
  State state;
};

class Jury {
 public:
  // All stand on the same grid. `offered` and `offers_clicks` are as in a Problem.
  Jury(std::vector<Juror> jurors, const Cells& grid, std::vector<sf_action> offered, bool offers_clicks);
  Jury(const Jury&) = delete;

  // Its `search_actions` lists what is offered, with the clicks that are the likeliest to matter.
  const sf_kernel& interface() const { return interface_; }
  const Position& start() const { return start_; }
  // The bits that the plan would teach, if all the jurors are equally likely, and each one's leader after it.
  std::pair<double, std::vector<uint32_t>> split_by(const std::vector<sf_action>& plan);

  // The aim is to learn more than this. With none, it is for every juror to clear the level, or the first.
  std::optional<double> bits_to_beat;
  bool needs_all = true;
  size_t steps = 0;
  size_t most_steps =
      SIZE_MAX;  // Any more are fatal, which ends a search at the same point on every machine.
  bool has_seen_fatal_split = false;

 private:
  enum Standing : uint32_t { kPlaying, kCleared, kFailed };
  struct Seat {
    uint32_t leader;  // The first juror that has predicted all that this one has, but for ignored cells.
    Standing standing;
    Bands grid;
    sf_state state;
  };
  using Seats = std::vector<Seat>;

  static void read(sf_state state, Seats& seats);
  static sf_state write(const Seats& seats, std::vector<uint8_t>& bytes);
  double bits() const;
  bool agrees_with(size_t leader, size_t juror, const sf_prediction& prediction);
  sf_status step(sf_state state, sf_action action, sf_prediction& prediction);
  sf_status list_moves(sf_state state, sf_grid grid, sf_moves& moves);
  bool are_same(sf_state a, sf_state b);
  uint64_t hash(sf_state state);
  sf_state with_number(sf_state state, uint64_t name, int32_t number);
  const sf_kernel& first() const { return *jurors_[0].kernel; }
  sf_state first_state(sf_state state) { return read(state, others_), others_[0].state; }

  std::vector<Juror> jurors_;  // With the states that they last handed out.
  std::vector<sf_action> offered_;
  bool offers_clicks_;
  GridStore grids_;
  Position start_;
  sf_kernel interface_{};

  std::vector<std::array<uint64_t, SF_SIDE>> ignored_{jurors_.size()};  // On the last step.
  Seats before_, after_, others_;
  OpenGrid opened_, shown_;
  std::vector<uint8_t> predicted_, changed_;
  sf_notes notes_{};
  BlobFinder blobs_;
  std::vector<sf_action> actions_;
  std::vector<uint32_t> ends_;
};

}  // namespace sf
