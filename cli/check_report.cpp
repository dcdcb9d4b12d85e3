#include "cli/check_report.hpp"

#include <fmt/core.h>

#include <lockstep/input_file.hpp>

#include "gpu/runtime/json_file.hpp"
#include "oracles/attempt.hpp"

namespace lockstep::cli {
namespace {

constexpr std::size_t max_printed_pins = 10;

Json target_json(const oracles::Target& target) {
  return {{"backend", name(target.backend)},
          {"route", target.route == nullptr ? "" : target.route->name}};
}

}  // namespace

CheckReport::CheckReport(const Backends& backends, bool hides_inputs)
    : backends_(&backends),
      hides_inputs_(hides_inputs),
      run_{{"format", check_format.name},
           {"version", check_format.version},
           {"workloads", Json::array()}} {
  for (const Backend backend : backends.all) {
    totals_[backend] = {};
    const auto missing = backends.missing.find(backend);
    run_["backends"][std::string(name(backend))] =
        missing == backends.missing.end() ? Json::object() : Json{{"missing", missing->second}};
  }
}

void CheckReport::add_workload(const Workload& workload, const oracles::Checker& checker,
                               const Failures& failures) {
  failed_ = failed_ || failures.count() > 0;
  Json& entry = run_["workloads"].emplace_back(Json{{"name", workload.name},
                                                    {"routes", Json::array()},
                                                    {"failures", Json::array()},
                                                    {"tolerances", checker.tolerances().json()}});
  for (const auto& [failure, text, saved] : failures.reported()) {
    Json& json = entry["failures"].emplace_back(target_json(failure.step.target));
    json.update({{"case", hides_inputs_ ? "an input file" : failure.item->name},
                 {"what", hides_inputs_ ? oracles::kind_of(failure.what) : without_folders(text)},
                 {"saved", saved.filename()}});
  }

  constexpr const char* columns = "{:<10} {:<32} {:>7} {:>7} {:>8}\n";
  fmt::print("\n");
  fmt::print(columns, workload.name, "route", "passed", "failed", "not run");
  std::map<std::string, std::size_t> reasons;
  for (const oracles::Cell& cell : checker.cells()) {
    entry["routes"]
        .emplace_back(target_json(cell.target))
        .update({{"passed", cell.passed},
                 {"failed", cell.failed},
                 {"not_run", cell.not_run},
                 {"is_due", !cell.unavailable && !hides_inputs_}});
    if (backends_->missing.contains(cell.target.backend)) {
      continue;
    }
    std::size_t not_run = 0;
    for (const auto& [reason, count] : cell.not_run) {
      reasons[reason] += count;
      not_run += count;
    }
    fmt::print(columns, name(cell.target.backend), cell.target.route->name, cell.passed,
               cell.failed, not_run);
    Total& total = totals_[cell.target.backend];
    total = {total.passed + cell.passed, total.failed + cell.failed, total.not_run + not_run};
  }
  for (const auto& [reason, count] : reasons) {
    fmt::print("{} not run: {}\n", count, reason);
  }
  if (const std::string text = checker.tolerances().text(); !text.empty()) {
    fmt::print("tolerance: {}\n", printable(text));
  }
}

void CheckReport::set_cases(std::uint64_t in_all_shards) {
  run_["workloads"].back()["cases"] = in_all_shards;
}

void CheckReport::add_pins(const std::vector<std::string>& differences) {
  Json& entry = run_["workloads"].back();
  const std::string workload = entry["name"];
  entry["pin_differences"] = differences;
  failed_ = failed_ || !differences.empty();
  for (const std::string& difference :
       std::span(differences).first(std::min(differences.size(), max_printed_pins))) {
    fmt::print("FAILED {} pin of {}\n", workload, difference);
  }
  if (differences.empty()) {
    fmt::print("{}: the reference matches its pins\n", workload);
  } else {
    fmt::print("{0}: {1} pins differ; if that is intended, run `pin {0} --update`\n", workload,
               differences.size());
  }
}

bool CheckReport::ran(Backend backend) const {
  const auto total = totals_.find(backend);
  return total != totals_.end() && total->second.passed + total->second.failed > 0;
}

void CheckReport::print_summary() const {
  fmt::print("\n");
  for (const auto& [backend, total] : totals_) {
    if (const auto missing = backends_->missing.find(backend);
        missing != backends_->missing.end()) {
      fmt::print("{} did not run: {}\n", name(backend), missing->second);
    } else {
      fmt::print("{}: {} passed, {} failed, {} not run\n", name(backend), total.passed,
                 total.failed, total.not_run);
    }
  }
}

}  // namespace lockstep::cli
