#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "oracles/checker.hpp"

namespace lockstep::cli {

// What `check` prints.
class CheckReport {
 public:
  // Only the first few are printed.
  void fail(const Workload& workload, const oracles::Failure& failure);
  void add_pins(const Workload& workload, const std::vector<std::string>& differences);
  void add_cells(const Workload& workload, const std::vector<oracles::Cell>& cells);
  void print_summary() const;

  [[nodiscard]] bool failed() const { return failures_ > 0; }

 private:
  struct Total {
    std::size_t passed = 0, failed = 0, not_run = 0;
    std::string unavailable{};
  };

  void print_failure(const std::string& text, std::size_t& printed);

  std::map<Backend, Total> totals_;
  std::size_t failures_ = 0;
  std::size_t printed_cases_ = 0;
  std::size_t printed_pins_ = 0;
};

}  // namespace lockstep::cli
