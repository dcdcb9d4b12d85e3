#pragma once

#include "benches/run_file.hpp"

namespace lockstep::benches {

// How a row's time has changed, as logarithms of ratios.
struct Slowdown {
  double estimate;
  double error;  // the true value is within this, with the confidence asked for
};

// Yuen's test (Welch's, on trimmed means), with a process as one observation. `risk` is the chance
// of being outside the error on one given side.
Slowdown slowdown_between(const Row& before, const Row& after, double risk);

// How much of a change in this row the machine's own change could explain, as a logarithm.
double drift_of(const Row& row, const Run& baseline, const Run& run);

}  // namespace lockstep::benches
