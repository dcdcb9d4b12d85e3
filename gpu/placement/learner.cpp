#include "gpu/placement/learner.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include <lockstep/placement.hpp>

namespace lockstep::placement {
namespace {

constexpr std::size_t remembered_calls = 9;
constexpr double guessed_overhead_seconds = 1e-4;  // of a call that uses the device
constexpr double never = std::numeric_limits<double>::infinity();

// A loser runs again when the others have had this many times what it is expected to waste.
constexpr double patience_with_loser = 100;
constexpr double patience_in_doubt = 20;
constexpr unsigned least_calls_between_trials = 64;
// A few calls cannot tell apart ways that are this close, so these take turns until they can.
constexpr double close_ratio = 1.5;
constexpr unsigned calls_between_turns = 3;

// A time says little about a far larger size if fixed costs may be most of it.
constexpr int near_sizes = 2;
constexpr double mostly_work_seconds = 1e-3;

constexpr double most_odds = 199;  // either side keeps 5 per mille

// The first is a warm-up, and a split needs some more to find its balance. Quick calls need many,
// because sleeping threads take about a millisecond to wake.
unsigned trial_calls(Way way, double seconds) {
  return static_cast<unsigned>(std::clamp(2e-3 / seconds, way == Way::split ? 6.0 : 3.0, 16.0));
}

int size_of(double units) { return std::ilogb(units); }

unsigned share_of(double odds) {
  return static_cast<unsigned>(std::lround(whole_share * odds / (1 + odds)));
}

double within_bounds(double odds) { return std::clamp(odds, 1 / most_odds, most_odds); }

}  // namespace

// The lower median: interruptions only ever add time.
double Learner::Record::typical() const {
  std::array<double, remembered_calls> sorted{};
  std::ranges::partial_sort_copy(recent, sorted);
  return sorted.at((recent.size() - 1) / 2);
}

std::optional<double> Learner::predict(const Sizes& sizes, Way way, double units) {
  const int wanted = size_of(units);
  if (const Record& own = sizes.at(wanted).records[way]; !own.recent.empty()) {
    return own.typical() * units;
  }
  std::optional<double> seconds;
  int distance = std::numeric_limits<int>::max();
  for (const auto& [size, entry] : sizes) {
    const Record& record = entry.records[way];
    if (record.recent.empty() || record.is_warm_up || std::abs(size - wanted) > distance) {
      continue;
    }
    if (size >= wanted - near_sizes || std::ldexp(record.typical(), size) >= mostly_work_seconds) {
      distance = std::abs(size - wanted);
      seconds = record.typical() * units +
                (size > wanted && way != Way::host ? guessed_overhead_seconds : 0);
    }
  }
  return seconds;
}

ByWay<double> Learner::predict(const Sizes& sizes, const Question& question) {
  const auto known = [&](Way way) { return predict(sizes, way, question.units); };
  const double host = known(Way::host).value_or(question.host_guess_seconds);
  const double device = known(Way::device).value_or(host / 2 + guessed_overhead_seconds);
  const double split =
      question.can_split
          ? known(Way::split).value_or(1.2 / (1 / host + 1 / device) + 2 * guessed_overhead_seconds)
          : never;
  return {{host, device, split}};
}

Plan Learner::plan_for(Entry& entry, Way way, const ByWay<double>& seconds) {
  if (way != Way::split) {
    return {way, way == Way::host ? whole_share : 0};
  }
  if (!entry.host_odds) {
    entry.host_odds = within_bounds(seconds[Way::device] / seconds[Way::host]);
  }
  return {way, share_of(*entry.host_odds)};
}

// Opening once the savings forgone equal its cost is never worse than twice the best in hindsight.
bool Learner::is_worth_opening(const ByWay<double>& seconds) {
  const double host = seconds[Way::host];
  if (host > guessed_overhead_seconds) {
    forgone_seconds_ += std::max(host - std::ranges::min(seconds), host / patience_with_loser);
  }
  if (forgone_seconds_ < opening_seconds_ && manner_ == Manner::frugal) {
    return false;
  }
  forgone_seconds_ = 0;  // so that other threads keep to the host meanwhile
  return true;
}

Learner::Need Learner::need_of(const Record& record, Way way, double units,
                               const ByWay<double>& seconds) const {
  if (seconds[way] == never) {
    return Need::none;
  }
  const double best = std::ranges::min(seconds);
  const auto has_waited = [&](double patience, double expected_seconds) {
    return record.idle_seconds >=
           patience * trial_calls(way, seconds[way]) * (expected_seconds - best);
  };
  if (record.recent.empty()) {
    return manner_ == Manner::eager || has_waited(patience_in_doubt, seconds[way]) ? Need::trial
                                                                                   : Need::none;
  }
  // One good call among bad ones leaves a doubt, which brings the next trial sooner.
  const double hope = std::ranges::min(record.recent) * units;
  const std::size_t known = record.recent.size();
  const double latest =
      std::min(record.recent.back(), record.recent[known < 2 ? 0 : known - 2]) * units;
  if (known < remembered_calls && latest < close_ratio * best) {
    return record.idle_calls >= calls_between_turns ? Need::trial : Need::trial_soon;
  }
  const bool is_due = record.idle_calls >= least_calls_between_trials &&
                      has_waited(patience_with_loser, hope) &&
                      has_waited(patience_in_doubt, latest);
  return is_due ? Need::trial : Need::none;
}

Plan Learner::choose(const Question& question) {
  const std::scoped_lock lock(mutex_);
  Sizes& sizes = kinds_[question.kind];
  Entry& entry = sizes[size_of(question.units)];
  const ByWay<double> seconds = predict(sizes, question);
  is_sure_ = false;
  const auto start_trial = [&](Way way) {
    entry.on_trial = way;
    entry.trial_calls_left = trial_calls(way, seconds[way]) - 1;
    if (way == Way::split) {
      entry.recent_odds.clear();
    }
    entry.records[way].idle_seconds = entry.records[way].idle_calls = 0;
    Plan plan = plan_for(entry, way, seconds);
    plan.is_warm_up = true;
    return plan;
  };
  if (question.is_cold) {
    if (!is_worth_opening(seconds)) {
      return plan_for(entry, Way::host, seconds);
    }
    return start_trial(seconds[Way::split] < seconds[Way::device] ? Way::split : Way::device);
  }
  if (entry.trial_calls_left > 0 && seconds[entry.on_trial] < never) {
    --entry.trial_calls_left;
    return plan_for(entry, entry.on_trial, seconds);
  }
  const Way best = std::ranges::min(ways, {}, [&](Way way) { return seconds[way]; });
  bool is_sure = true;
  for (const Way way : ways) {
    const Need need = need_of(entry.records[way], way, question.units, seconds);
    if (need == Need::trial) {
      return start_trial(way);
    }
    is_sure = is_sure && need == Need::none;
  }
  Plan plan = plan_for(entry, best, seconds);
  is_sure_ = plan.is_sure = is_sure;
  return plan;
}

Plan Learner::balance(const Question& question) {
  const std::scoped_lock lock(mutex_);
  Sizes& sizes = kinds_[question.kind];
  Entry& entry = sizes[size_of(question.units)];
  Plan plan = plan_for(entry, Way::split, predict(sizes, question));
  plan.is_warm_up = entry.records[Way::split].recent.empty();
  is_sure_ = entry.records[Way::split].recent.size() == remembered_calls;
  return plan;
}

void Learner::record(const Question& question, const Plan& plan, const Timing& timing) {
  const std::scoped_lock lock(mutex_);
  Entry& entry = kinds_[question.kind][size_of(question.units)];
  for (Record& other : entry.records) {
    other.idle_seconds += timing.seconds;
    ++other.idle_calls;
  }
  Record& record = entry.records[plan.way];
  record.idle_seconds = record.idle_calls = 0;
  if (plan.is_warm_up && !record.recent.empty()) {
    return;
  }
  if (record.is_warm_up || record.recent.size() == remembered_calls) {
    record.recent.erase(record.recent.begin());
  }
  record.is_warm_up = plan.is_warm_up;
  record.recent.push_back(std::max(timing.seconds, 1e-9) / question.units);

  if (plan.way == Way::split && !plan.is_warm_up && timing.host_seconds > 0 &&
      timing.device_seconds > 0) {
    // Where both would have ended together. The median of three ignores one interrupted call.
    const double odds = static_cast<double>(plan.host_share) / (whole_share - plan.host_share);
    const double lateness = std::clamp(timing.device_seconds / timing.host_seconds, 0.25, 4.0);
    std::vector<double>& recent = entry.recent_odds;
    recent.erase(recent.begin(), recent.end() - std::min(std::ssize(recent), std::ptrdiff_t{2}));
    recent.push_back(within_bounds(odds * lateness));
    entry.host_odds = recent.size() < 3 ? recent.back()
                                        : std::clamp(recent[0], std::min(recent[1], recent[2]),
                                                     std::max(recent[1], recent[2]));
  }
}

bool Learner::is_sure() const {
  const std::scoped_lock lock(mutex_);
  return is_sure_;
}

void Learner::record_opening(double seconds) {
  const std::scoped_lock lock(mutex_);
  opening_seconds_ = seconds;
}

Knowledge Learner::knowledge() const {
  const std::scoped_lock lock(mutex_);
  Knowledge knowledge{opening_seconds_, {}};
  for (const auto& [kind, sizes] : kinds_) {
    for (const auto& [size, entry] : sizes) {
      Finding& finding = knowledge.findings.emplace_back(
          Finding{kind, size, {}, share_of(entry.host_odds.value_or(1))});
      for (const Way way : ways) {
        if (const Record& record = entry.records[way]; !record.recent.empty()) {
          finding.seconds_per_unit[way] = record.typical();
        }
      }
    }
  }
  return knowledge;
}

void Learner::know(const Knowledge& knowledge) {
  const std::scoped_lock lock(mutex_);
  opening_seconds_ = knowledge.opening_seconds;
  kinds_.clear();
  for (const Finding& finding : knowledge.findings) {
    Entry& entry = kinds_[finding.kind][finding.size];
    for (const Way way : ways) {
      if (const auto& seconds = finding.seconds_per_unit[way]) {
        entry.records[way].recent.assign(remembered_calls, *seconds);
      }
    }
    if (finding.seconds_per_unit[Way::split]) {
      entry.host_odds = within_bounds(static_cast<double>(finding.host_share) /
                                      (whole_share - finding.host_share));
    }
  }
}

}  // namespace lockstep::placement
