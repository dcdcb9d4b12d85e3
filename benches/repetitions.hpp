#pragma once

#include <functional>
#include <span>

#include "benches/timed_call.hpp"

namespace lockstep::benches {

struct Effort {
  double repetition_seconds;
  int repetitions;
  bool times_phases = true;
};

struct Subject {
  Row* row;
  TimedCall* call;
  // Comes before each use of the call.
  std::function<void()> take_turn;
};

// Warms each subject up and adds this process's repetitions to its row. Google Benchmark runs them,
// in a random order, so that what drifts does so under all rows alike.
void add_repetitions(std::span<const Subject> subjects, const Effort& effort, unsigned process);

}  // namespace lockstep::benches
