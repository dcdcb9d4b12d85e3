#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include <lockstep/json.hpp>

namespace lockstep::reports {

// The gap that a route leaves if it could have run, and no case reached it.
std::string unreached_route(const std::string& workload, std::string_view backend,
                            const std::string& route);

// Sees that shards of `check` make whole runs. Shards belong to one set if they ran the same
// workloads on the same back ends, so a set with a card and a set without are each a run.
class Shards {
 public:
  // Throws InputError for a shard that its set has already, or that disagrees with it.
  void add(const Json& run);
  // Shards that are missing, and routes that a whole set did not reach.
  [[nodiscard]] std::vector<std::string> gaps() const;

 private:
  struct Set {
    std::uint64_t count = 0;
    std::map<std::string, Json> terms{};  // what its shards must agree in
    std::set<std::uint64_t> numbers{};
    std::set<std::string> due{}, reached{};  // routes, each as its gap
  };

  static std::string missing_text(const Set& set);

  std::map<std::string, Set> sets_;  // by description
};

}  // namespace lockstep::reports
