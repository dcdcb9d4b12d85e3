#include "benches/slowdown.hpp"

#include <boost/math/distributions/students_t.hpp>
#include <boost/math/statistics/univariate_statistics.hpp>

#include <algorithm>
#include <cmath>
#include <limits>

#include <lockstep/placement.hpp>

namespace lockstep::benches {
namespace {

// Two runs differ by about this much in ways that no process within them shows.
constexpr double unseen_drift = 0.02;
// So that processes that happen to agree exactly are not taken for certainty.
constexpr double least_variance = 1e-6;

// A row that is quicker than this, on one thread, lives in its core's own caches.
constexpr double cached_seconds = 5e-3;
constexpr double most_cpu_time_of_one_thread = 1.3;

// The trimmed mean of a row's processes, which a neighbour's burst in a few of them does not move.
struct Sample {
  explicit Sample(const Row& row) {
    std::vector<double> logs = row.process_seconds();
    std::ranges::transform(logs, logs.begin(), [](double seconds) { return std::log(seconds); });
    std::ranges::sort(logs);
    const std::size_t count = logs.size();
    const std::size_t trimmed = count < 7 ? 0 : count / 5;  // at each end
    const std::span<const double> kept = std::span(logs).subspan(trimmed, count - 2 * trimmed);
    mean = boost::math::statistics::mean(kept.begin(), kept.end());
    freedom = static_cast<double>(kept.size() - 1);
    if (freedom > 0) {
      for (double& value : logs) {
        value = std::clamp(value, kept.front(), kept.back());
      }
      variance = std::max(boost::math::statistics::sample_variance(logs), least_variance) *
                 static_cast<double>(count - 1) / (freedom * (freedom + 1));
    }
  }

  double mean;
  double variance = 0;  // of the mean
  double freedom;
};

bool depends_on(const Row& row, const Row& ceiling) {
  const bool on_card = row.backend == name(Backend::cuda);
  if (ceiling.backend == name(Backend::cuda)) {
    return on_card ? ceiling.shape == row.ceiling || ceiling.shape == "logic"
                   : ceiling.shape == "upload" && row.host_share < whole_share;
  }
  const bool uses_threads = row.cpu_seconds() > most_cpu_time_of_one_thread * row.seconds();
  if (ceiling.shape == "memory") {
    return uses_threads || (!on_card && row.seconds() > cached_seconds);
  }
  return !on_card;
}

// A ceiling that rose is a weak excuse: cores that no longer share a cache read memory faster, and
// pass work on slower. So is one that a regression in the runtime would lower too.
double excuse(const Row& row, const Row& ceiling, double slowdown) {
  constexpr double most_weak_excuse = 0.1;
  const bool is_of_the_machine_alone =
      ceiling.shape == "memory" || ceiling.shape == "logic" || ceiling.shape == "arithmetic";
  // A row is held against one launch, and makes a few. If those are little of it, so is their
  // drift.
  constexpr double most_launches = 10;
  slowdown *= ceiling.shape == "launch" ? std::min(1.0, most_launches * row.ceiling_share) : 1;
  return slowdown > 0 && is_of_the_machine_alone ? slowdown
                                                 : std::min(std::abs(slowdown), most_weak_excuse);
}

}  // namespace

Slowdown slowdown_between(const Row& before, const Row& after, double risk) {
  const Sample old(before);
  const Sample now(after);
  if (old.freedom < 1 || now.freedom < 1) {
    return {now.mean - old.mean, std::numeric_limits<double>::infinity()};
  }
  const double variance = old.variance + now.variance;
  const boost::math::students_t distribution(
      variance * variance /
      (old.variance * old.variance / old.freedom + now.variance * now.variance / now.freedom));
  return {now.mean - old.mean, quantile(complement(distribution, risk)) * std::sqrt(variance)};
}

double drift_of(const Row& row, const Run& baseline, const Run& run) {
  double drift = 0;
  for (const Row& ceiling : run.rows) {
    if (ceiling.workload != ceilings_name || ceiling.state != State::timed ||
        !depends_on(row, ceiling)) {
      continue;
    }
    if (const Row* old = baseline.find(ceiling.name());
        old != nullptr && old->state == State::timed) {
      drift = std::max(drift, excuse(row, ceiling, Sample(ceiling).mean - Sample(*old).mean));
    }
  }
  return drift + unseen_drift;
}

}  // namespace lockstep::benches
