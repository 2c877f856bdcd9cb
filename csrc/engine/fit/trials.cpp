#include "trials.h"

#include <algorithm>
#include <stdexcept>
#include <utility>

namespace sf {
namespace {

// After this long, the share of the trials that is done tells how long they will all take, to this factor.
constexpr double kSecondsToJudge = 1, kMargin = 20;

}  // namespace

uint32_t Chooser::choose(uint32_t unknown) {
  if (!running || unknown >= diagram.unknowns()) throw std::invalid_argument("no trial has that unknown");
  return running->choose(unknown);
}

Trials::Trials(Chooser& chooser, Diagram::Set set)
    : chooser_(chooser), set_(set), is_nested_(chooser.running) {}

bool Trials::next() {
  finish();
  if (std::exchange(has_begun_, true)) {
    for (; !reads_.empty() && ++reads_.back().position == reads_.back().options->size(); reads_.pop_back())
      chosen_[reads_.back().unknown] = kUnread;
    if (reads_.empty()) return false;
    chosen_[reads_.back().unknown] = reads_.back().choice().candidate;
  }
  if (set_ == Diagram::kNone) return false;
  mind_the_time();
  resume();
  return true;
}

void Trials::resume() {
  if (!is_nested_) chooser_.running = this;
}

void Trials::finish() {
  if (chooser_.running == this) chooser_.running = nullptr;
}

void Trials::mind_the_time() const {
  double left = chooser_.seconds - chooser_.timer.elapsed(), spent = timer_.elapsed();
  if (left < 0) throw TooManyTrials();
  if (spent < kSecondsToJudge) return;
  double done = 0, share = 1;
  for (const Read& read : reads_) done += read.position * (share /= read.options->size());
  if (spent * (1 - done) > kMargin * left * done) throw TooManyTrials();
}

uint32_t Trials::choose(uint32_t unknown) {
  if (unknown >= chosen_.size()) chosen_.resize(unknown + 1, kUnread);
  if (chosen_[unknown] != kUnread) return chosen_[unknown];
  Diagram& diagram = chooser_.diagram;
  Diagram::Set set = reads_.empty() ? set_ : diagram.given(reads_.back().set, reads_.back().choice());
  reads_.push_back({unknown, set, &diagram.options(set, unknown), 0});
  return chosen_[unknown] = reads_.back().choice().candidate;
}

Cube Trials::cube() const {
  Cube cube;
  for (const Read& read : reads_) {
    if (read.options->size() > 1) cube.push_back(read.choice());
  }
  std::ranges::sort(cube);
  return cube;
}

Diagram::Set Trials::share() const {
  Cube only = cube();
  return chooser_.diagram.both(set_, chooser_.diagram.any_of({&only, 1}));
}

}  // namespace sf
