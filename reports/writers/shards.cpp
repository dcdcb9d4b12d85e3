#include "reports/writers/shards.hpp"

#include <fmt/format.h>

#include <algorithm>

#include <lockstep/error.hpp>
#include <lockstep/input_file.hpp>

namespace lockstep::reports {
namespace {

constexpr std::size_t max_named_shards = 20;

std::string set_of(const Json& run) {
  std::set<std::string> workloads;
  for (const Json& workload : run.at("workloads")) {
    workloads.insert(printable(workload.at("name").get<std::string>()));
  }
  std::set<std::string> backends;
  for (const auto& [name, facts] : run.at("backends").items()) {
    if (!facts.contains("missing")) {
      backends.insert(printable(name));
    }
  }
  return fmt::format("the check of {} on {}", fmt::join(workloads, ", "),
                     fmt::join(backends, ", "));
}

std::map<std::string, Json> terms_of(const Json& run) {
  std::map<std::string, Json> terms{{"build", run.at("build")},
                                    {"number of shards", run.at("shard").at(1)},
                                    {"seed", run.at("seed")}};
  for (const Json& workload : run.at("workloads")) {
    terms["count of cases for " + printable(workload.at("name").get<std::string>())] =
        workload.at("cases");
  }
  return terms;
}

}  // namespace

std::string unreached_route(const std::string& workload, std::string_view backend,
                            const std::string& route) {
  return fmt::format("no case of {} reached the {} route {}", workload, backend, route);
}

void Shards::add(const Json& run) {
  const Json& shard = run.at("shard");
  if (!shard.at(0).is_number_unsigned() || !shard.at(1).is_number_unsigned() || shard[0] == 0 ||
      shard[0] > shard[1]) {
    throw InputError("its shard is not one of 1 to N");
  }
  const std::uint64_t number = shard[0];
  const std::uint64_t count = shard[1];
  if (count == 1) {
    return;
  }
  const std::string description = set_of(run);
  const auto terms = terms_of(run);
  Set& set = sets_.try_emplace(description, Set{count, terms}).first->second;
  for (const auto& [what, value] : terms) {
    if (const Json& agreed = set.terms[what]; value != agreed) {
      throw InputError(fmt::format("shard {}/{} has another {} than shard {}/{}: {}, not {}",
                                   number, count, what, *set.numbers.begin(), set.count,
                                   value.dump(), agreed.dump()));
    }
  }
  if (!set.numbers.insert(number).second) {
    throw InputError(fmt::format("shard {}/{} of {} is there twice", number, count, description));
  }
  for (const Json& workload : run.at("workloads")) {
    for (const Json& cell : workload.at("routes")) {
      const std::string gap = unreached_route(
          workload.at("name"), cell.at("backend").get<std::string>(), cell.at("route"));
      if (cell.at("passed") != 0 || cell.at("failed") != 0) {
        set.reached.insert(gap);
      } else if (cell.at("is_due")) {
        set.due.insert(gap);
      }
    }
  }
}

std::string Shards::missing_text(const Set& set) {
  const std::uint64_t missing = set.count - set.numbers.size();
  std::vector<std::string> names;
  for (std::uint64_t number = 1; names.size() < std::min<std::uint64_t>(missing, max_named_shards);
       ++number) {
    if (!set.numbers.contains(number)) {
      names.push_back(fmt::format("{}/{}", number, set.count));
    }
  }
  return fmt::format(
      "shard{} {}{} {} missing", missing == 1 ? "" : "s", fmt::join(names, ", "),
      missing > names.size() ? fmt::format(" and {} more", missing - names.size()) : "",
      missing == 1 ? "is" : "are");
}

std::vector<std::string> Shards::gaps() const {
  std::vector<std::string> gaps;
  for (const auto& [description, set] : sets_) {
    if (set.numbers.size() < set.count) {
      gaps.push_back(fmt::format("{} from {}", missing_text(set), description));
    } else {
      std::ranges::set_difference(set.due, set.reached, std::back_inserter(gaps));
    }
  }
  return gaps;
}

}  // namespace lockstep::reports
