// Runs a piece of a model once for each way in which it can go, over a set of assignments.
//
// An unknown is chosen only when it is read. So one trial stands for all the assignments that agree on what
// it has read, and those that it has not read cost nothing.
#pragma once

#include "diagram.h"
#include "engine/budget.h"

namespace sf {

// The time is up, or plainly will be.
struct TooManyTrials : std::exception {};

class Trials;

struct Chooser {
  explicit Chooser(double seconds) : seconds(seconds) {}

  // A candidate for the present trial.
  uint32_t choose(uint32_t unknown);

  Diagram diagram;
  Timer timer;
  double seconds;
  Trials* running = nullptr;
  size_t refuted = 0;  // Trials that have ruled something out.
  size_t upheld = 0;   // Those of the last step that told any apart, and did not.
};

class Trials {
 public:
  Trials(Chooser& chooser, Diagram::Set set);
  Trials(const Trials&) = delete;
  ~Trials() { finish(); }

  // Starts the next one, if there is any. Within another's trial there is just one, with that one's choices.
  bool next();
  // What is read from now on is no longer this trial's doing.
  void finish();
  void resume();
  uint32_t choose(uint32_t unknown);
  // What the last one read, in the diagram's order.
  Cube cube() const;
  // The assignments that it stands for.
  Diagram::Set share() const;

 private:
  static constexpr uint32_t kUnread = UINT32_MAX;

  struct Read {
    uint32_t unknown;
    Diagram::Set set;  // Given the reads before this.
    const std::vector<uint32_t>* options;
    size_t position;

    Choice choice() const { return {unknown, (*options)[position]}; }
  };

  void mind_the_time() const;

  Chooser& chooser_;
  Diagram::Set set_;
  bool is_nested_, has_begun_ = false;
  std::vector<Read> reads_;
  std::vector<uint32_t> chosen_;
  Timer timer_;
};

}  // namespace sf
