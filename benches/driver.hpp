#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include <lockstep/workload.hpp>

namespace lockstep::benches {

struct Plan {
  std::vector<const Workload*> workloads;
  std::vector<Backend> backends;  // all present
  std::filesystem::path corpus;
  std::string filter;  // a regular expression to find in WORKLOAD/SHAPE/BACKEND/ROUTE
  bool quick = false;
};

struct Outcome {
  std::size_t timed = 0;
  std::size_t wrong = 0;
  bool has_sampled = false;
};

// Prints a row for each benchmark. One whose output is wrong is not timed.
Outcome run_benchmarks(const Plan& plan);

}  // namespace lockstep::benches
