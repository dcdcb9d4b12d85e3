#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include <lockstep/json.hpp>

#include "oracles/tolerances.hpp"
#include "reports/writers/document.hpp"
#include "reports/writers/shards.hpp"

namespace lockstep::reports {

// Runs of `check`, summed: shards of one run, or runs on machines with different back ends.
class Parity {
 public:
  // Throws if it is not a whole run file of `check`, or is a shard that does not fit the others.
  void add(const Json& run);
  void add_to(Document& document) const;

  // The runs, or shards, that found a mismatch.
  [[nodiscard]] const std::set<std::string>& failed_runs() const { return failed_runs_; }
  // What should have run, and did not.
  [[nodiscard]] std::set<std::string> gaps() const;

 private:
  struct Tally {
    std::uint64_t passed = 0, failed = 0, not_run = 0;
  };
  struct Workload {
    std::vector<std::string> routes;                               // in their own order
    std::map<std::pair<std::string, std::string>, Tally> tallies;  // by route and back end
    std::map<std::string, std::uint64_t> reasons;                  // for not running
    Table failures{{{"Failed"}, {"Back end"}, {"Route"}, {"What"}}};
    oracles::Tolerances tolerances;
  };

  static Cell cell_of(const Tally& tally);

  std::set<std::string> backends_, gaps_, failed_runs_;
  Shards shards_;
  std::map<std::string, Workload> workloads_;
};

}  // namespace lockstep::reports
