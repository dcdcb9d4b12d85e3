// The harness's check of one input, for any test framework. gtest.hpp makes it an assertion.
#pragma once

#include <string>
#include <vector>

#include <lockstep/workload.hpp>

namespace lockstep {

struct Parity {
  // Each has a line for every back end and route, with what is wrong or why.
  std::vector<std::string> passed, failed, not_run;
};

// Runs every route on every back end present, in this process, under all the guards. A required
// back end fails if nothing runs on it.
Parity check_parity(const Workload& workload, const Workload::Input& input,
                    const std::vector<Backend>& required = {});

}  // namespace lockstep
