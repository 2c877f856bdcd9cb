#include "jury.h"

#include <algorithm>
#include <cmath>

#include "problem.h"
#include "status.h"

namespace sf {
namespace {

constexpr double kRounding = 1e-9;

Jury& of(void* self) { return *static_cast<Jury*>(self); }

}  // namespace

Jury::Jury(std::vector<Juror> jurors, const Cells& grid, std::vector<sf_action> offered, bool offers_clicks)
    : jurors_(std::move(jurors)), offered_(std::move(offered)), offers_clicks_(offers_clicks) {
  Bands bands = grids_.add(grid.data());
  for (const Juror& juror : jurors_) after_.push_back({0, kPlaying, bands, juror.state});
  start_ = {grid, write(after_, predicted_)};

  interface_.self = this;
  interface_.notes = &notes_;
  interface_.step = interface_.explore = [](void* self, sf_state state, sf_grid, sf_action action,
                                            sf_prediction* prediction) {
    return of(self).step(state, action, *prediction);
  };
  interface_.search_actions = [](void* self, sf_state state, sf_grid grid, sf_moves* moves) {
    return of(self).list_moves(state, grid, *moves);
  };
  interface_.are_same = [](void* self, sf_state a, sf_state b) -> int { return of(self).are_same(a, b); };
  interface_.hash = [](void* self, sf_state state) { return of(self).hash(state); };
  interface_.with_number = [](void* self, auto... rest) { return of(self).with_number(rest...); };
  interface_.error = [](void*) { return ""; };
  // The first juror guides the search.
  interface_.begin = [](void* self, int measures) {
    of(self).first().begin(of(self).first().self, measures);
  };
  interface_.fields = [](void* self, sf_state state) {
    return of(self).first().fields(of(self).first().self, of(self).first_state(state));
  };
  interface_.items = [](void* self, auto... rest) {
    return of(self).first().items(of(self).first().self, rest...);
  };
}

void Jury::read(sf_state state, Seats& seats) {
  seats.clear();
  for (const uint8_t* in = state.bytes; in < state.bytes + state.size; in += seats.back().state.size) {
    Seat seat{read_varint(in), Standing(read_varint(in)), {}, {}};
    seat.grid = read_varint(in) ? read_bands(in) : seats[seat.leader].grid;
    seat.state.size = read_varint(in);
    seat.state.bytes = in;
    seats.push_back(seat);
  }
}

sf_state Jury::write(const Seats& seats, std::vector<uint8_t>& bytes) {
  bytes.clear();
  for (size_t i = 0; i < seats.size(); ++i) {
    const Seat& seat = seats[i];
    uint8_t head[4 * kLongestVarint + kLongestBands];
    uint8_t* end = write_varint(write_varint(head, seat.leader), seat.standing);
    bool has_own_grid = seat.leader == i || seat.grid != seats[seat.leader].grid;
    end = write_varint(end, has_own_grid);
    if (has_own_grid) end = write_bands(end, seat.grid);
    bytes.insert(bytes.end(), head, write_varint(end, seat.state.size));
    bytes.insert(bytes.end(), seat.state.bytes, seat.state.bytes + seat.state.size);
  }
  return {bytes.data(), static_cast<uint32_t>(bytes.size())};
}

double Jury::bits() const {
  double bits = 0;
  for (uint32_t i = 0; i < after_.size(); ++i) {
    if (after_[i].leader != i) continue;
    double share = double(std::ranges::count(after_, i, &Seat::leader)) / after_.size();
    bits -= share * std::log2(share);
  }
  return bits;
}

bool Jury::agrees_with(size_t leader, size_t juror, const sf_prediction& prediction) {
  const Seat &one = after_[leader], &other = after_[juror];
  if (one.leader != leader || before_[leader].leader != before_[juror].leader ||
      one.standing != other.standing)
    return false;
  if (one.standing != kPlaying || one.grid == other.grid) return true;
  std::array<uint64_t, SF_SIDE> ignored;
  std::ranges::transform(ignored_[leader], ignored_[juror], ignored.begin(), std::bit_or());
  grids_.open(one.grid, shown_);
  return !count_wrong_cells(prediction, shown_.cells.data(), ignored.data());
}

sf_status Jury::step(sf_state state, sf_action action, sf_prediction& prediction) {
  read(state, before_);
  after_ = before_;
  size_t deaths = 0, lives = 0;
  bool is_fatal = ++steps > most_steps;
  for (size_t i = 0; i < jurors_.size() && !is_fatal; ++i) {
    Seat& seat = after_[i];
    if (seat.standing != kPlaying) continue;
    const sf_kernel& kernel = *jurors_[i].kernel;
    grids_.open(seat.grid, opened_);
    sf_status status =
        unless_aborted(kernel.step(kernel.self, seat.state, opened_.cells.data(), action, &prediction));
    if (status == SF_TIMED_OUT) return status;
    if (i == 0) notes_ = *kernel.notes;
    Difference difference = status == SF_OK ? compare_rows(prediction, opened_.cells.data()) : Difference{};
    bool has_failed = !difference.has_only_colours;
    if (!has_failed && prediction.flags & SF_DEAD) {
      ++deaths;
      continue;
    }
    lives += !has_failed;
    // What a model draws as it clears the level is never seen.
    seat.standing = has_failed ? kFailed : clears(prediction.flags) ? kCleared : kPlaying;
    is_fatal = has_failed && !bits_to_beat && (needs_all || i == 0);
    if (seat.standing == kPlaying) {
      seat.grid = grids_.add(prediction, difference.rows, opened_);
      seat.state = jurors_[i].state = prediction.state;
      ignored_[i] = {};
      if (const uint64_t* rows = kernel.notes->ignored) std::copy_n(rows, SF_SIDE, ignored_[i].begin());
    }
    while (seat.leader < i && !agrees_with(seat.leader, i, prediction)) ++seat.leader;
  }
  has_seen_fatal_split |= deaths && lives;
  is_fatal |= deaths;
  if (is_fatal) after_ = before_;
  bool have_all_left = !std::ranges::count(after_, kPlaying, &Seat::standing);
  bool is_met = bits_to_beat ? bits() > *bits_to_beat + kRounding
                : needs_all  ? have_all_left
                             : after_[0].standing == kCleared;
  prediction.flags = is_fatal ? SF_DEAD : is_met ? SF_LEVEL_UP : have_all_left ? SF_DEAD : 0;
  prediction.state = write(after_, predicted_);
  prediction.state_hash = hash(prediction.state);
  grids_.open(after_[0].grid, shown_);
  for (size_t y = 0; y < SF_SIDE; ++y) prediction.rows[y] = &shown_.cells[y * SF_SIDE];
  return SF_OK;
}

std::pair<double, std::vector<uint32_t>> Jury::split_by(const std::vector<sf_action>& plan) {
  State state = start_.state;
  sf_prediction prediction;
  for (sf_action action : plan) {
    if (step(state, action, prediction) != SF_OK) break;
    state = prediction.state;
  }
  std::vector<uint32_t> leaders;
  for (const Seat& seat : after_) leaders.push_back(seat.leader);
  return {bits(), leaders};
}

sf_status Jury::list_moves(sf_state state, sf_grid grid, sf_moves& moves) {
  actions_ = offered_;
  auto add_click = [&](int16_t x, int16_t y) {
    auto is_known = [&](sf_action action) { return action.x == x && action.y == y; };
    if (std::ranges::none_of(actions_, is_known)) actions_.push_back({SF_CLICK, x, y});
  };
  if (offers_clicks_) {
    Moves listed;
    if (first().search_actions) unless_aborted(listed.ask(first(), first_state(state), grid));
    for (uint32_t number = 0; number < listed.size(); ++number) {
      if (sf_action action = listed[number][0]; action.id == SF_CLICK) add_click(action.x, action.y);
    }
    if (actions_.size() == offered_.size()) {
      for (const Blob& blob : blobs_.find(grid)) add_click(blob.cell % SF_SIDE, blob.cell / SF_SIDE);
    }
  }
  while (ends_.size() < actions_.size()) ends_.push_back(ends_.size() + 1);
  moves = {actions_.data(), ends_.data(), static_cast<uint32_t>(actions_.size())};
  return SF_OK;
}

bool Jury::are_same(sf_state a, sf_state b) {
  read(a, before_), read(b, others_);
  for (size_t i = 0; i < jurors_.size(); ++i) {
    const Seat &one = before_[i], &other = others_[i];
    const sf_kernel& kernel = *jurors_[i].kernel;
    if (one.leader != other.leader || one.standing != other.standing || one.grid != other.grid ||
        !kernel.are_same(kernel.self, one.state, other.state))
      return false;
  }
  return true;
}

uint64_t Jury::hash(sf_state state) {
  read(state, others_);
  uint64_t hash = 0;
  for (size_t i = 0; i < jurors_.size(); ++i) {
    const Seat& seat = others_[i];
    hash = mix(hash + seat.leader, jurors_[i].kernel->hash(jurors_[i].kernel->self, seat.state));
    hash = hash_words(&seat.grid, sizeof seat.grid / 8, hash + seat.standing);
  }
  return hash;
}

sf_state Jury::with_number(sf_state state, uint64_t name, int32_t number) {
  State kept = state;
  read(kept, others_);
  for (size_t i = 0; i < jurors_.size(); ++i)
    others_[i].state =
        jurors_[i].kernel->with_number(jurors_[i].kernel->self, others_[i].state, name, number);
  return write(others_, changed_);
}

}  // namespace sf
