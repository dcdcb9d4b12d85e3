#include "benches/table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>

namespace lockstep::benches {
namespace {

std::string duration(double seconds) {
  return seconds < 1e-3 ? fmt::format("{:.1f} us", seconds * 1e6)
                        : fmt::format("{:.2f} ms", seconds * 1e3);
}

}  // namespace

void Table::print_heading() {
  print_note("benchmark", fmt::format("{:>10} {:>7} {:>18}  phases", "median", "spread", "rate"));
}

void Table::print_note(std::string_view name, std::string_view note) {
  fmt::print("{:<66} {}\n", name, note);
  std::fflush(stdout);
}

void Table::ReportRuns(const std::vector<Run>& runs) {
  const auto median = std::ranges::find(runs, "median", &Run::aggregate_name);
  const auto deviation = std::ranges::find(runs, "stddev", &Run::aggregate_name);
  if (median == runs.end() || deviation == runs.end()) {
    return;  // the repetitions come first, on their own
  }
  const double seconds = median->real_accumulated_time / static_cast<double>(median->iterations);
  std::string row =
      fmt::format("{:>10} {:>6.1f}% {:>8.1f} G{:<8}", duration(seconds),
                  100 * deviation->real_accumulated_time / median->real_accumulated_time,
                  median->counters.at(rate_counter).value / 1e9, unit_ + "/s");
  for (const auto& [name, counter] : median->counters) {
    if (const std::string_view prefix = phase_counter_prefix; name.starts_with(prefix)) {
      row += fmt::format("  {} {}", name.substr(prefix.size()), duration(counter.value));
    }
  }
  print_note(median->run_name.function_name, row);
}

}  // namespace lockstep::benches
