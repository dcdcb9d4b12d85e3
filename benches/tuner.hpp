#pragma once

#include <functional>
#include <regex>
#include <vector>

#include <lockstep/workload.hpp>

#include "benches/run_file.hpp"
#include "gpu/placement/learner.hpp"

namespace lockstep::benches {

struct TuningPlan {
  std::vector<const Workload*> workloads;
  Backend device;
  std::regex filter;  // to find in WORKLOAD/LADDER-SIZE
  bool compares;      // also times every fixed share, in steps of 10%
  // The rows of one size. The first is auto's.
  std::function<void(const std::vector<Row>&)> on_size;
};

// Lets `auto` learn at every size of every ladder. The learner must be eager. A row has failed if
// its output is not the host's.
void climb_ladders(const TuningPlan& plan, placement::Learner& learner);

}  // namespace lockstep::benches
