#include <fmt/format.h>

#include <algorithm>
#include <set>

#include <lockstep/workload.hpp>

namespace lockstep {
namespace {

template <class Workloads>
auto& find_named(Workloads& workloads, std::string_view name) {
  const auto found = std::ranges::find(workloads, name, &Workload::name);
  if (found == workloads.end()) {
    std::vector<std::string> known;
    std::ranges::transform(workloads, std::back_inserter(known), &Workload::name);
    throw InputError(
        fmt::format("there is no workload {:?}; there is {}", name, fmt::join(known, ", ")));
  }
  return *found;
}

}  // namespace

void Registry::insert(Workload workload) {
  if (std::ranges::count(workloads_, workload.name, &Workload::name) > 0) {
    throw InputError(fmt::format("two workloads are named {}", workload.name));
  }
  std::set<std::pair<Side, std::string>> routes;
  for (const auto& route : workload.routes) {
    if (!routes.emplace(route.side, route.name).second) {
      throw InputError(fmt::format("{} has two routes named {}", workload.name, route.name));
    }
  }
  workloads_.push_back(std::move(workload));
}

Workload& Registry::named(std::string_view name) { return find_named(workloads_, name); }

std::vector<const Workload*> Registry::select(const std::vector<std::string>& names) const {
  for (const std::string& name : names) {
    find_named(workloads_, name);
  }
  std::vector<const Workload*> selected;
  for (const Workload& workload : workloads_) {
    if (names.empty() || std::ranges::count(names, workload.name) > 0) {
      selected.push_back(&workload);
    }
  }
  return selected;
}

}  // namespace lockstep
