#include "benches/gate.hpp"

#include <fmt/format.h>
#include <fnmatch.h>

#include <algorithm>
#include <cmath>

#include <lockstep/backend.hpp>

#include "benches/figures.hpp"
#include "benches/slowdown.hpp"

namespace lockstep::benches {
namespace {

constexpr double false_alarm_risk = 0.005;  // for all rows together
// A row is too noisy if it could be this much slower than the threshold without the gate knowing.
constexpr double tolerated_doubt = 0.05;

bool is_judged(const Row& row) { return row.workload != ceilings_name && !row.is_peer; }
bool ran(const Row& row) { return row.state == State::timed || row.state == State::counted; }

// Within a tolerance, bytes may differ from run to run. What they were held to must not.
bool has_same_output(const Row& before, const Row& after) {
  if (after.tolerance.empty()) {
    return after.digest == before.digest;
  }
  return after.digest == before.digest || after.reference == before.reference ||
         (!after.pin.empty() && after.pin == before.pin);
}

std::string tolerance_of(const Row& row) { return row.tolerance.empty() ? "none" : row.tolerance; }

std::string change(double log_ratio) {
  return fmt::format("{:+.1f}%", 100 * std::expm1(log_ratio));
}

std::string phase_that_grew(const Row& before, const Row& after) {
  Phases old = before.phases(0);
  const Phases now = after.phases(0);
  const auto grown = std::ranges::max_element(
      now, {}, [&](const auto& phase) { return phase.second - old[phase.first]; });
  return grown == now.end()
             ? ""
             : fmt::format("; the phase that grew most is {}, from {} to {}", grown->first,
                           duration(old[grown->first]), duration(grown->second));
}

Judgement judge_counts(const Row& before, const Row& after) {
  std::vector<std::string> rises;
  std::vector<std::string> falls;
  for (const auto& [what, old] : before.counts) {
    if (const auto now = after.counts.find(what); now == after.counts.end()) {
      rises.push_back(what + " is no longer counted");
    } else if (now->second != old) {
      (now->second > old ? rises : falls)
          .push_back(fmt::format("{} from {} to {}", what, old, now->second));
    }
  }
  if (!rises.empty()) {
    return {after.name(), Verdict::more_counts, fmt::to_string(fmt::join(rises, ", "))};
  }
  return {after.name(), falls.empty() ? Verdict::unchanged : Verdict::improved,
          fmt::to_string(fmt::join(falls, ", "))};
}

class Gate {
 public:
  Gate(const Run& baseline, const Run& run, const GateRules& rules)
      : baseline_(&baseline), run_(&run), rules_(&rules) {
    const auto timed = std::ranges::count_if(
        run.rows, [](const Row& row) { return is_judged(row) && row.state == State::timed; });
    risk_ = false_alarm_risk / static_cast<double>(std::max<std::ptrdiff_t>(timed, 1));
  }

  [[nodiscard]] Judgement judge(const Row* before, const Row* after) const {
    Judgement judgement = compare(before, after);
    if (after != nullptr && !after->tolerance.empty()) {
      judgement.tolerance = fmt::format("{}: {}", after->workload, after->tolerance);
    }
    const auto matches = [&](const std::string& glob) {
      return fnmatch(glob.c_str(), judgement.row.c_str(), 0) == 0;
    };
    if (judgement.verdict >= Verdict::gone && judgement.verdict <= Verdict::too_noisy &&
        std::ranges::any_of(rules_->accepted, matches)) {
      judgement.verdict = Verdict::accepted;
    }
    return judgement;
  }

 private:
  // Either may be null, if the other ran or failed.
  [[nodiscard]] Judgement compare(const Row* before, const Row* after) const {
    if (after != nullptr && after->state == State::failed) {
      return {after->name(), Verdict::in_error, after->reason};
    }
    if (after == nullptr || !ran(*after)) {
      return {before->name(), Verdict::gone,
              after == nullptr ? why_absent(*before) : after->reason};
    }
    if (before == nullptr || before->state != after->state) {
      return {after->name(), Verdict::added};
    }
    if (after->tolerance != before->tolerance) {
      return {after->name(), Verdict::changed_tolerance,
              fmt::format("from {} to {}", tolerance_of(*before), tolerance_of(*after))};
    }
    const bool is_pinned =
        !after->pin.empty() && (after->digest == after->pin || !after->tolerance.empty());
    const bool is_same = has_same_output(*before, *after);
    if (!is_same && !is_pinned) {
      return {after->name(), Verdict::changed_digest,
              fmt::format("from {:.12} to {:.12}, which is not its pin", before->digest,
                          after->digest)};
    }
    if (after->input != before->input) {
      return {after->name(), is_pinned ? Verdict::repinned : Verdict::other_input,
              "the input is another, so costs are not compared"};
    }
    Judgement cost = after->state == State::counted ? judge_counts(*before, *after)
                                                    : judge_times(*before, *after);
    if (!is_same) {
      cost.verdict = std::min(cost.verdict, Verdict::repinned);
      cost.detail +=
          fmt::format("{}the output has changed with its pin", cost.detail.empty() ? "" : "; ");
    }
    return cost;
  }

  [[nodiscard]] std::string why_absent(const Row& row) const {
    const auto missing = run_->missing.find(row.backend);
    return missing == run_->missing.end() ? "it is not in the run" : missing->second;
  }

  [[nodiscard]] Judgement judge_times(const Row& before, const Row& after) const {
    const bool needs_card =
        after.backend != name(Backend::host) && after.backend != name(Backend::reference);
    if (baseline_->machine.cpu != run_->machine.cpu ||
        (needs_card && baseline_->machine.card != run_->machine.card)) {
      return {after.name(), Verdict::other_hardware};
    }
    const auto [estimate, error] = slowdown_between(before, after, risk_);
    const double drift = drift_of(after, *baseline_, *run_);
    const std::string times = fmt::format("{}, from {} to {}", change(estimate),
                                          duration(before.seconds()), duration(after.seconds()));
    const double threshold = std::log1p(rules_->threshold);
    if (estimate > threshold && estimate - error > drift) {
      return {after.name(), Verdict::slower, times + phase_that_grew(before, after)};
    }
    if (estimate + error > threshold + tolerated_doubt || estimate > threshold) {
      return {after.name(), Verdict::too_noisy, times + why_unsure(after, estimate + error, drift)};
    }
    const bool is_faster = -estimate > threshold && -estimate - error > drift;
    return {after.name(), is_faster ? Verdict::improved : Verdict::unchanged, times};
  }

  static std::string why_unsure(const Row& row, double worst, double drift) {
    if (std::isinf(worst)) {
      return "; one process cannot show how times vary";
    }
    return fmt::format("; it may be {}, and the machine may have drifted by {}{}", change(worst),
                       percent(std::expm1(drift)),
                       row.throttling.empty()
                           ? ""
                           : fmt::format("; throttling: {}", fmt::join(row.throttling, ", ")));
  }

  const Run* baseline_;
  const Run* run_;
  const GateRules* rules_;
  double risk_;
};

}  // namespace

std::vector<Judgement> judge(const Run& baseline, const Run& run, const GateRules& rules) {
  std::map<std::string, std::pair<const Row*, const Row*>> pairs;
  for (const Row& row : baseline.rows) {
    if (is_judged(row) && ran(row)) {
      pairs[row.name()].first = &row;
    }
  }
  for (const Row& row : run.rows) {
    if (is_judged(row) && (row.state != State::not_run || pairs.contains(row.name()))) {
      pairs[row.name()].second = &row;
    }
  }
  const Gate gate(baseline, run, rules);
  std::vector<Judgement> judgements(pairs.size());
  std::ranges::transform(pairs, judgements.begin(), [&](const auto& pair) {
    return gate.judge(pair.second.first, pair.second.second);
  });
  return judgements;
}

}  // namespace lockstep::benches
