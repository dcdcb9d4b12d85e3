#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <regex>
#include <string>
#include <vector>

#include <lockstep/workload.hpp>

#include "benches/run_file.hpp"

namespace lockstep::benches {

struct Plan {
  std::vector<const Workload*> workloads;
  std::vector<Backend> backends;  // all present
  std::filesystem::path corpus;
  std::regex filter;  // to find in WORKLOAD/SHAPE/BACKEND/ROUTE
  bool quick = false;
  std::optional<std::uint64_t> processes{};  // for every row, in place of as many as it needs
  double patience_seconds = 600;
  std::function<void(const Row&)> on_turn{};
  std::function<void(const Row&)> on_done{};
};

// The ceilings come last. A row whose output is wrong is not timed. This process uses no card.
std::vector<Row> run_benchmarks(const Plan& plan);

// With no rows yet.
Run start_run(const std::string& card);

}  // namespace lockstep::benches
