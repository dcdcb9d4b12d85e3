#include "cli/check_report.hpp"

#include <fmt/core.h>

#include <cstdio>

#include <lockstep/input_file.hpp>

#include "oracles/backends.hpp"

namespace lockstep::cli {
namespace {

constexpr std::size_t max_printed = 10;

}  // namespace

void CheckReport::print_failure(const std::string& text, std::size_t& printed) {
  ++failures_;
  if (++printed <= max_printed) {
    fmt::print("FAILED {}\n", text);
    std::fflush(stdout);
  } else if (printed == max_printed + 1) {
    fmt::print("(more like these are only counted)\n");
  }
}

void CheckReport::fail(const Workload& workload, const oracles::Failure& failure) {
  const std::string where =
      failure.cell == nullptr
          ? "reference"
          : fmt::format("{}, route {}", name(failure.cell->backend), failure.cell->route->name);
  print_failure(fmt::format("{} {} on {}\n  {}", workload.name, printable(failure.case_name), where,
                            failure.what),
                printed_cases_);
}

void CheckReport::add_pins(const Workload& workload, const std::vector<std::string>& differences) {
  for (const std::string& difference : differences) {
    print_failure(fmt::format("{} pin of {}", workload.name, difference), printed_pins_);
  }
  if (differences.empty()) {
    fmt::print("{}: the reference matches its pins\n", workload.name);
  } else {
    fmt::print("{0}: {1} pins differ; if that is intended, run `pin {0} --update`\n", workload.name,
               differences.size());
  }
}

void CheckReport::add_cells(const Workload& workload, const std::vector<oracles::Cell>& cells) {
  constexpr const char* columns = "{:<9} {:<32} {:>7} {:>7} {:>8}\n";
  fmt::print("\n");
  fmt::print(columns, workload.name, "route", "passed", "failed", "not run");
  std::map<std::string, std::size_t> reasons;
  for (const oracles::Cell& cell : cells) {
    Total& total = totals_[cell.backend];
    if (cell.unavailable && oracles::why_unavailable({.backend = cell.backend})) {
      total.unavailable = *cell.unavailable;
      continue;
    }
    std::size_t not_run = 0;
    for (const auto& [reason, count] : cell.not_run) {
      reasons[reason] += count;
      not_run += count;
    }
    fmt::print(columns, name(cell.backend), cell.route->name, cell.passed, cell.failed, not_run);
    total.passed += cell.passed;
    total.failed += cell.failed;
    total.not_run += not_run;
  }
  for (const auto& [reason, count] : reasons) {
    fmt::print("{} not run: {}\n", count, reason);
  }
}

void CheckReport::print_summary() const {
  fmt::print("\n");
  for (const auto& [backend, total] : totals_) {
    if (total.unavailable.empty()) {
      fmt::print("{}: {} passed, {} failed, {} not run\n", name(backend), total.passed,
                 total.failed, total.not_run);
    } else {
      fmt::print("{} did not run: {}\n", name(backend), total.unavailable);
    }
  }
}

}  // namespace lockstep::cli
