#pragma once

#include <functional>
#include <regex>
#include <vector>

#include <lockstep/workload.hpp>

#include "benches/run_file.hpp"
#include "gpu/placement/learner.hpp"

namespace lockstep::benches {

// One size of a ladder.
struct Rung {
  std::vector<Row> rows;  // auto's, and any others from the device alone to the host alone
  std::size_t best;       // of the others
};

struct TuningPlan {
  std::vector<const Workload*> workloads;
  Backend device;
  std::regex filter;  // to find in WORKLOAD/LADDER-SIZE
  bool compares;      // also times every fixed share, in steps of 10%
  std::function<void(const Rung&)> on_rung;
};

// Lets `auto` learn at every size of every ladder. The learner must be eager. A row has failed if
// its output is neither the host's nor within a tolerance of the reference's.
void climb_ladders(const TuningPlan& plan, placement::Learner& learner);

}  // namespace lockstep::benches
