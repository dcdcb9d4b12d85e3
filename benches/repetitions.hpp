#pragma once

#include <functional>
#include <span>

#include "benches/timed_call.hpp"

namespace lockstep::benches {

struct Effort {
  double repetition_seconds;
  // As many repetitions as fill so long, within these bounds.
  double row_seconds;
  double least_repetitions, most_repetitions;
  bool is_detailed = true;  // with phases and throttling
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
