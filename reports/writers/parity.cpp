#include "reports/writers/parity.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "gpu/runtime/json_file.hpp"

namespace lockstep::reports {

void Parity::add(const Json& run) {
  check_format.check(run);
  shards_.add(run);
  const Json& shard = run.at("shard");
  const std::string who = shard[1] == 1
                              ? "a run of check"
                              : fmt::format("shard {}/{}", shard[0].dump(), shard[1].dump());
  for (const std::string gap : run.at("gaps")) {
    gaps_.insert(shard[1] == 1 ? gap : fmt::format("in {}, {}", who, gap));
  }
  if (run.at("status") == 1) {
    failed_runs_.insert(who);
  } else if (run.at("status") != 0 && run.at("gaps").empty()) {
    gaps_.insert(who + " could not read an input");
  }
  for (const Json& entry : run.at("workloads")) {
    Workload& workload = workloads_[entry.at("name")];
    workload.tolerances.add(entry.at("tolerances"));
    for (const Json& cell : entry.at("routes")) {
      const std::string route = cell.at("route");
      const std::string backend = cell.at("backend");
      backends_.insert(backend);
      if (std::ranges::count(workload.routes, route) == 0) {
        workload.routes.push_back(route);
      }
      Tally& tally = workload.tallies[{route, backend}];
      tally.passed += cell.at("passed").get<std::uint64_t>();
      tally.failed += cell.at("failed").get<std::uint64_t>();
      for (const auto& [reason, count] :
           cell.at("not_run").get<std::map<std::string, std::uint64_t>>()) {
        tally.not_run += count;
        workload.reasons[reason] += count;
      }
    }
    for (const Json& failure : entry.at("failures")) {
      const std::string what = failure.at("what");
      workload.failures.rows.push_back({{failure.at("case"), Tone::bad},
                                        {failure.at("backend")},
                                        {failure.at("route")},
                                        {what.substr(0, what.find('\n'))}});
    }
    for (const Json& difference : entry.value("pin_differences", Json::array())) {
      workload.failures.rows.push_back({{"a pin", Tone::bad}, {"reference"}, {}, {difference}});
    }
  }
}

std::set<std::string> Parity::gaps() const {
  const std::vector<std::string> of_shards = shards_.gaps();
  std::set<std::string> all = gaps_;
  all.insert(of_shards.begin(), of_shards.end());
  return all;
}

Cell Parity::cell_of(const Tally& tally) {
  if (tally.passed + tally.failed == 0) {
    return {"not run", Tone::doubtful};
  }
  const std::string rest =
      fmt::format("{} passed{}", tally.passed,
                  tally.not_run == 0 ? "" : fmt::format(", {} not run", tally.not_run));
  return tally.failed == 0 ? Cell{rest, Tone::good}
                           : Cell{fmt::format("{} failed, {}", tally.failed, rest), Tone::bad};
}

void Parity::add_to(Document& document) const {
  if (workloads_.empty()) {
    return;
  }
  document.emplace_back(Heading{2, "Parity"});
  document.emplace_back(
      Paragraph{"Cases on which each route gave the reference's bytes, or was within a tolerance "
                "shown here. The emulator is not a GPU. A blank "
                "cell is a route that its back end does not have."});
  for (const std::string& gap : gaps()) {
    document.emplace_back(Paragraph{"Incomplete: " + gap, Tone::doubtful});
  }
  for (const auto& [name, workload] : workloads_) {
    document.emplace_back(Heading{3, name});
    if (const std::string text = workload.tolerances.text(); !text.empty()) {
      document.emplace_back(Paragraph{fmt::format("Tolerance: {}.", text)});
    }
    if (!workload.failures.rows.empty()) {
      document.emplace_back(workload.failures);
    }
    Table grid{{{"Route"}}};
    for (const std::string& backend : backends_) {
      grid.columns.push_back({backend});
    }
    for (const std::string& route : workload.routes) {
      auto& row = grid.rows.emplace_back(1, Cell{route});
      for (const std::string& backend : backends_) {
        const auto tally = workload.tallies.find({route, backend});
        row.push_back(tally == workload.tallies.end() ? Cell() : cell_of(tally->second));
      }
    }
    document.emplace_back(std::move(grid));
    Table reasons{{{"Not run", true}, {"Why"}}};
    for (const auto& [reason, count] : workload.reasons) {
      reasons.rows.push_back({{std::to_string(count)}, {reason}});
    }
    if (!reasons.rows.empty()) {
      document.emplace_back(std::move(reasons));
    }
  }
}

}  // namespace lockstep::reports
