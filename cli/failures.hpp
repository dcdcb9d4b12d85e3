#pragma once

#include <set>

#include "cli/commands.hpp"
#include "oracles/checker.hpp"

namespace lockstep::cli {

// "host, route fast", or "reference".
std::string describe(const oracles::Target& target);

// One workload's failures. The first of each kind is saved as it comes, and shrunk and printed
// later.
class Failures {
 public:
  struct Reported {
    oracles::Failure failure;
    std::string text{};  // as printed
    std::filesystem::path saved{};
  };

  Failures(const Workload& workload, const RunOptions& options)
      : workload_(&workload), options_(&options) {}

  void add(const oracles::Failure& failure);
  void shrink_and_print();

  [[nodiscard]] std::size_t count() const { return count_; }
  [[nodiscard]] const std::vector<Reported>& reported() const { return reported_; }

 private:
  std::string save(const Reported& reported);

  const Workload* workload_;
  const RunOptions* options_;
  std::set<std::pair<Backend, std::string>> kinds_;
  std::vector<Reported> reported_;
  std::size_t count_ = 0;
};

// Each line starts with two more spaces.
std::string indented(std::string_view text);

}  // namespace lockstep::cli
