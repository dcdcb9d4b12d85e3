#pragma once

#include <benchmark/benchmark.h>

#include <string>
#include <string_view>
#include <vector>

namespace lockstep::benches {

inline constexpr const char* rate_counter = "work_per_second";
inline constexpr const char* phase_counter_prefix = "phase_seconds.";

// Prints one line for a benchmark: the medians of its repetitions, and their spread.
class Table final : public benchmark::BenchmarkReporter {
 public:
  explicit Table(std::string unit) : unit_(std::move(unit)) {}

  static void print_heading();
  static void print_note(std::string_view name, std::string_view note);

  bool ReportContext(const Context& /*context*/) override { return true; }
  void ReportRuns(const std::vector<Run>& runs) override;

 private:
  std::string unit_;
};

}  // namespace lockstep::benches
