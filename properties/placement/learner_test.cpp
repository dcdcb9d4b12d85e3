// The learner on machines whose clocks are simulated.
#include "gpu/placement/learner.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <thread>

#include <lockstep/placement.hpp>
#include <lockstep/random.hpp>

namespace lockstep::tests {
namespace {

using placement::Learner;
using placement::Plan;
using placement::Question;
using placement::Timing;
using placement::Way;

constexpr unsigned calls_to_settle = 60;

struct Simulation {
  [[nodiscard]] Timing timing(double units, unsigned host_share) const {
    const double on_host = units * host_share / whole_share;
    const double host = host_share == 0 ? 0 : 1e-6 + on_host / host_rate;
    const double device = host_share == whole_share ? 0 : latency + (units - on_host) / device_rate;
    const bool is_split = host > 0 && device > 0;
    return {std::max(host, device) + (is_split ? split_cost : 0), host, device};
  }

  [[nodiscard]] double best_fixed(double units) const {
    double best = timing(units, 0).seconds;
    for (unsigned share = 100; share <= whole_share; share += 100) {
      best = std::min(best, timing(units, share).seconds);
    }
    return best;
  }

  // Returns the mean seconds of a call. Each is up to 6% slower than it need be, and one in 50 is
  // interrupted.
  double run(Learner& learner, double units, unsigned calls) {
    double total = 0;
    for (unsigned call = 0; call < calls; ++call) {
      const Question question{"kind", units, units / guessed_rate, true, !is_open};
      last = learner.choose(question);
      Timing took = timing(units, last.host_share);
      total += took.seconds;
      if (last.way != Way::host && !std::exchange(is_open, true)) {
        total += opening;
        took.seconds += 0.05;  // loading and allocating
      }
      const double noise =
          random.below(50) == 0 ? 5 : 1 + 0.006 * static_cast<double>(random.below(11));
      learner.record(question, last,
                     {took.seconds * noise, took.host_seconds * noise, took.device_seconds});
      ++uses[last.way];
    }
    return total / calls;
  }

  double host_rate = 30e9, device_rate = 45e9, guessed_rate = 30e9;
  double latency = 40e-6, split_cost = 60e-6, opening = 0.5;
  bool is_open = true;
  Random random{1};
  Plan last{};
  placement::ByWay<unsigned> uses{};
};

TEST(Learning, ComesWithinATenthOfTheBestFixedChoiceAtEverySize) {
  for (const double host_rate : {1e9, 30e9, 300e9}) {
    for (const double wrong_by : {0.1, 1.0, 10.0}) {
      Simulation machine{.host_rate = host_rate, .guessed_rate = host_rate * wrong_by};
      Learner learner;
      for (int power = 14; power <= 34; ++power) {
        const double units = std::ldexp(1.3, power);
        machine.run(learner, units, 2000);
        EXPECT_LT(machine.run(learner, units, 4000), 1.1 * machine.best_fixed(units))
            << host_rate << " " << wrong_by << " 2^" << power;
      }
    }
  }
}

TEST(Learning, AFewBadCallsAtFirstDoNotHideTheBetterOfTwoCloseWays) {
  Simulation machine{.host_rate = 36e9, .device_rate = 30e9, .split_cost = 1};
  Learner learner(Learner::Manner::eager);
  machine.run(learner, 1e9, 6);
  EXPECT_FALSE(learner.is_sure());
  machine.device_rate = 45e9;
  machine.run(learner, 1e9, 45);
  EXPECT_EQ(machine.last.way, Way::device);
  EXPECT_TRUE(learner.is_sure());
}

TEST(Learning, FindsTheShareAtWhichBothSidesEndTogether) {
  Simulation machine{.guessed_rate = 300e9};
  Learner learner(Learner::Manner::eager);
  machine.run(learner, 1e9, calls_to_settle);
  EXPECT_EQ(machine.last.way, Way::split);
  EXPECT_NEAR(machine.last.host_share, 400, 25);
}

TEST(Learning, SmallWorkNeverOpensTheDevice) {
  Simulation machine{.is_open = false};
  Learner learner;
  machine.run(learner, 1e6, 200'000);
  EXPECT_FALSE(machine.is_open);
}

TEST(Learning, OneCallOpensTheDeviceOnlyIfThatPays) {
  for (const double units : {1e8, 1e11}) {
    Simulation machine{.host_rate = 1e9, .guessed_rate = 1e9, .is_open = false};
    Learner learner;
    machine.run(learner, units, 1);
    EXPECT_EQ(machine.is_open, units > 1e9);
  }
}

TEST(Learning, ManyCallsOpenItAtNoMoreThanTwiceTheCostInHindsight) {
  for (const unsigned calls : {3, 10, 30, 100, 1000}) {
    Simulation machine{.host_rate = 1e9, .guessed_rate = 1e9};
    Learner tuned(Learner::Manner::eager);
    machine.run(tuned, 2e7, calls_to_settle);
    Learner learner;
    learner.know(tuned.knowledge());
    machine.is_open = false;
    const double hindsight = std::min(calls * machine.timing(2e7, whole_share).seconds,
                                      machine.opening + calls * machine.best_fixed(2e7));
    EXPECT_LT(calls * machine.run(learner, 2e7, calls), 2.1 * hindsight) << calls;
  }
}

TEST(Learning, FollowsALoadOnEitherSideAndItsEnd) {
  for (double Simulation::* const rate : {&Simulation::host_rate, &Simulation::device_rate}) {
    Simulation machine;
    Learner learner;
    machine.run(learner, 1e8, 200);
    machine.*rate /= 10;
    machine.run(learner, 1e8, 15);
    const double soon = std::min(machine.run(learner, 1e8, 5), machine.run(learner, 1e8, 5));
    EXPECT_LT(soon, 1.1 * machine.best_fixed(1e8));
    EXPECT_LT(machine.run(learner, 1e8, 2000), 1.1 * machine.best_fixed(1e8));
    machine.*rate *= 10;
    machine.run(learner, 1e8, 500);
    EXPECT_LT(machine.run(learner, 1e8, 1000), 1.1 * machine.best_fixed(1e8));
  }
}

TEST(Learning, TriesALoserAgainButSeldom) {
  Simulation machine{.latency = 100e-6};
  Learner learner;
  machine.run(learner, 1e6, 1000);
  machine.uses = {};
  machine.run(learner, 1e6, 10'000);
  EXPECT_GT(machine.uses[Way::device], 0);
  EXPECT_LT(machine.uses[Way::device], 100);
  machine.latency = 1e-6;
  machine.device_rate *= 10;
  machine.run(learner, 1e6, 2000);
  EXPECT_LT(machine.run(learner, 1e6, 2000), machine.timing(1e6, whole_share).seconds / 2);
}

TEST(Learning, NeverSplitsWhatCannotBeCut) {
  Learner learner(Learner::Manner::eager);
  for (int call = 0; call < 1000; ++call) {
    const Question question{"kind", 1e9, 0.03, false};
    const Plan plan = learner.choose(question);
    ASSERT_NE(plan.way, Way::split);
    learner.record(question, plan, Simulation().timing(1e9, plan.host_share));
  }
}

TEST(Learning, WhatIsKnownServesAnotherProcessAtOnceAndNearbySizesToo) {
  Simulation machine{.host_rate = 1e9, .guessed_rate = 1e12};
  Learner tuned(Learner::Manner::eager);
  machine.run(tuned, 1e8, calls_to_settle);
  for (const double units : {1e8, 1e10}) {
    Learner learner;
    learner.know(tuned.knowledge());
    EXPECT_LT(machine.run(learner, units, 1), 1.1 * machine.best_fixed(units));
  }
}

TEST(Learning, ManyThreadsShareALearner) {
  Learner learner;
  std::vector<double> means(4);
  {
    std::vector<std::jthread> threads;
    threads.reserve(means.size());
    for (double& mean : means) {
      threads.emplace_back([&] { mean = Simulation().run(learner, 1e8, 20'000); });
    }
  }
  EXPECT_LT(std::ranges::max(means), 1.1 * Simulation().best_fixed(1e8));
}

}  // namespace
}  // namespace lockstep::tests
