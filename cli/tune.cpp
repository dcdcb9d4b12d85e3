#include <fmt/core.h>

#include <algorithm>
#include <cstdio>

#include <lockstep/input_file.hpp>

#include "benches/driver.hpp"
#include "benches/figures.hpp"
#include "benches/tuner.hpp"
#include "cli/run_options.hpp"
#include "gpu/placement/profile.hpp"
#include "gpu/runtime/stopwatch.hpp"
#include "oracles/backends.hpp"
#include "oracles/whole_file.hpp"

namespace lockstep::cli {
namespace {

using benches::Row;
using benches::State;

constexpr std::size_t max_profiles = 16;
constexpr const char* rung_columns = "{:<40} {:>9} {:>6} {:>9} {:>9} {:>9} {:>6} {:>7}\n";

std::string share_of(const Row& row) {
  return benches::percent(static_cast<double>(row.host_share) / whole_share);
}

void print_rung(const benches::Rung& rung) {
  const std::vector<Row>& rows = rung.rows;
  const Row& learned = rows.front();
  const std::string size = learned.workload + "/" + learned.shape;
  if (const auto failed = std::ranges::find(rows, State::failed, &Row::state);
      failed != rows.end()) {
    fmt::print("FAILED {}: {}\n", failed->name(), failed->reason);
  } else if (rows.size() == 1) {
    fmt::print("{:<40} {:>9} {:>6}\n", size, benches::duration(learned.seconds()),
               share_of(learned));
  } else {
    const Row& best = rows[rung.best];
    fmt::print(rung_columns, size, benches::duration(learned.seconds()), share_of(learned),
               benches::duration(rows.back().seconds()), benches::duration(rows[1].seconds()),
               benches::duration(best.seconds()), share_of(best),
               fmt::format("{:+.1f}%", 100 * (learned.seconds() / best.seconds() - 1)));
  }
  std::fflush(stdout);
}

// Keeps other machines' profiles, and what this one's knows of sizes that were not tuned again.
void save(placement::Profile fresh, const std::filesystem::path& path) {
  std::vector<placement::Profile> profiles;
  try {
    profiles = placement::read_profiles(path);
  } catch (const InputError& unusable) {
    complain(fmt::format("replacing the split profile: {}", unusable.what()));
  }
  if (const auto old = std::ranges::find(profiles, fresh.machine, &placement::Profile::machine);
      old != profiles.end()) {
    auto& findings = fresh.knowledge.findings;
    for (const placement::Finding& finding : old->knowledge.findings) {
      if (std::ranges::none_of(findings, [&](const placement::Finding& other) {
            return other.kind == finding.kind && other.size == finding.size;
          })) {
        findings.push_back(finding);
      }
    }
    profiles.erase(old);
  }
  profiles.insert(profiles.begin(), std::move(fresh));
  profiles.resize(std::min(profiles.size(), max_profiles));
  oracles::write_whole_file(path, profiles_text(profiles));
  fmt::print("saved in {}\n", printable(path.string()));
}

}  // namespace

Status tune(const Registry& registry, const TuneOptions& options) {
  benches::TuningPlan plan{registry.select(options.workloads),
                           options.device,
                           row_filter(options.filter),
                           options.compare,
                           {}};
  oracles::check_can_write(options.out);
  const auto path = placement::profiles_path();
  if (!path) {
    throw Unavailable("there is nowhere to save a profile: set HOME or XDG_CACHE_HOME");
  }
  placement::Learner learner(placement::Learner::Manner::eager);
  const Stopwatch opening;
  oracles::require(options.device);
  learner.record_opening(opening.seconds());
  std::filesystem::create_directories(path->parent_path());

  benches::Run run = benches::start_run(Context({.backend = options.device}).device().info().name);
  fmt::print("{}; {}, which took {} to open\n", run.machine.cpu, run.machine.card,
             benches::duration(learner.knowledge().opening_seconds));
  if (options.compare) {
    fmt::print(rung_columns, "size", "auto", "share", "host", "device", "best", "share", "excess");
  } else {
    fmt::print("{:<40} {:>9} {:>6}\n", "size", "auto", "share");
  }
  plan.on_rung = [&](const benches::Rung& rung) {
    print_rung(rung);
    run.rows.insert(run.rows.end(), rung.rows.begin(), rung.rows.end());
  };
  climb_ladders(plan, learner);
  if (run.rows.empty()) {
    throw Unavailable("there was nothing to tune");
  }
  if (options.out) {
    oracles::write_whole_file(*options.out, run_file_text(run));
  }
  if (std::ranges::count(run.rows, State::failed, &Row::state) > 0) {
    return Status::mismatch;
  }
  save({run.machine, learner.knowledge()}, *path);
  return Status::passed;
}

}  // namespace lockstep::cli
