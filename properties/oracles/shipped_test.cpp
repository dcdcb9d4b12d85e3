// What must hold of every shipped adapter.
#include <gtest/gtest.h>

#include <algorithm>

#include "cli/commands.hpp"
#include "oracles/pins.hpp"

namespace lockstep::tests {
namespace {

TEST(Random, IsSplitMix64) {
  Random random(1234567);
  EXPECT_EQ(random.next(), 6457827717110365317U);
  EXPECT_EQ(random.next(), 3203168211198807973U);
}

TEST(Shipped, ListedChoicesGiveTheSameInputAndSoDoesItsJson) {
  for (const Workload* workload : cli::shipped_workloads().select({})) {
    for (std::uint64_t seed = 0; seed < 20; ++seed) {
      Choices seeded{Random(seed)};
      const Json input = workload->to_json(workload->generate(seeded));
      Choices listed(seeded.made());
      EXPECT_EQ(workload->to_json(workload->generate(listed)), input) << workload->name;
      EXPECT_EQ(workload->to_json(workload->from_json(input)), input) << workload->name;
    }
  }
}

TEST(Shipped, EveryShapeIsPinnedAndTimesARealRoute) {
  for (const Workload* workload : cli::shipped_workloads().select({})) {
    const oracles::Pins pins = oracles::read_pins(oracles::pins_path(*workload, "corpora"));
    for (const auto& shape : workload->shapes) {
      EXPECT_TRUE(pins.contains(oracles::case_name(shape))) << shape.name;
      EXPECT_GT(
          std::ranges::count(workload->routes, shape.routes.front(), &Route<Workload::Input>::name),
          0)
          << shape.name;
    }
  }
}

}  // namespace
}  // namespace lockstep::tests
