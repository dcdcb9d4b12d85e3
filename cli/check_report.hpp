#pragma once

#include "cli/failures.hpp"
#include "cli/run_options.hpp"

namespace lockstep::cli {

// What `check` and `fuzz` print, and the same as a run file.
class CheckReport {
 public:
  // With `hides_inputs` the cases are the user's files, of which the run file shows nothing.
  CheckReport(const Backends& backends, bool hides_inputs);

  void add_workload(const Workload& workload, const oracles::Checker& checker,
                    const Failures& failures);
  // These are for the last workload added.
  void add_pins(const std::vector<std::string>& differences);
  void set_cases(std::uint64_t in_all_shards);
  void print_summary() const;

  [[nodiscard]] bool failed() const { return failed_; }
  [[nodiscard]] bool ran(Backend backend) const;
  [[nodiscard]] const Json& run_file() const { return run_; }

 private:
  struct Total {
    std::size_t passed = 0, failed = 0, not_run = 0;
  };

  const Backends* backends_;
  bool hides_inputs_;
  std::map<Backend, Total> totals_;
  bool failed_ = false;
  Json run_;
};

}  // namespace lockstep::cli
