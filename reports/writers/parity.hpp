#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include <lockstep/json.hpp>

#include "reports/writers/document.hpp"

namespace lockstep::reports {

// Runs of `check`, summed: shards of one run, or runs on machines with different back ends.
class Parity {
 public:
  // Throws if it is not a whole run file of `check`.
  void add(const Json& run);
  void add_to(Document& document) const;

 private:
  struct Tally {
    std::uint64_t passed = 0, failed = 0, not_run = 0;
  };
  struct Workload {
    std::vector<std::string> routes;                               // in their own order
    std::map<std::pair<std::string, std::string>, Tally> tallies;  // by route and back end
    std::map<std::string, std::uint64_t> reasons;                  // for not running
    Table failures{{{"Failed"}, {"Back end"}, {"Route"}, {"What"}}};
  };

  static Cell cell_of(const Tally& tally);

  std::set<std::string> backends_, gaps_;
  std::map<std::string, Workload> workloads_;
};

}  // namespace lockstep::reports
