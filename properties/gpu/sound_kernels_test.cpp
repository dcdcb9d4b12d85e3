#include "properties/gpu/sample_suite.hpp"

namespace lockstep::tests {
namespace {

using testing::Each;
using testing::ElementsAre;

using SoundKernel = SampleSuite<SoundKernels>;

TEST_P(SoundKernel, EachBackEndRunsItsOwnBuild) {
  EXPECT_THAT(run("name_the_build<unsigned>", {1, 1}, {99}),
              ElementsAre(static_cast<unsigned>(GetParam())));
}

TEST_P(SoundKernel, GridsAndBlocksHaveThreeDimensions) {
  const Words words = run("write_coordinates", {{2, 3, 4}, {4, 5, 3}}, Words(24 * 60));
  for (unsigned index = 0; index < words.size(); ++index) {
    ASSERT_EQ(words[index], index / 60 * 1000 + index % 60);
  }
}

TEST_P(SoundKernel, BlocksKeepTheirOwnSharedMemory) {
  const Words words = run("sum_by_tree", {9, 256}, counting(9 * 256));
  for (unsigned first = 0; first < words.size(); first += 256) {
    EXPECT_EQ(words[first], 256 * first + 255 * 128);
  }
}

TEST_P(SoundKernel, DynamicSharedArraysAliasAndMayPass48KiB) {
  constexpr std::size_t shared_bytes = 4 * (50000 + 3);
  if (device().info().max_shared_bytes < shared_bytes) {
    GTEST_SKIP() << "this card has too little shared memory";
  }
  EXPECT_THAT(run("reverse_in_dynamic_shared", {2, 3, shared_bytes}, counting(6)),
              ElementsAre(2, 1, 0, 5, 4, 3));
}

TEST_P(SoundKernel, NothingWaitsForThreadsThatExited) {
  const Words words = run("return_before_barrier", {1, 100}, counting(40));
  EXPECT_EQ(words.front(), 39 + 32);
  EXPECT_EQ(words.back(), 0 + 8);
}

TEST_P(SoundKernel, MaskedSyncwarpsChain) {
  EXPECT_THAT(run("relay_between_lanes", {1, 32}, {0, 0}), Each(7));
}

TEST_P(SoundKernel, NeighbouringBytesDoNotRace) {
  EXPECT_THAT(run("write_neighbouring_bytes", {1, 64}, Words(16)), Each(0x01010101));
}

TEST_P(SoundKernel, WritesOfOneValueDoNotRace) {
  EXPECT_THAT(run("raise_one_flag_together", {6, 64}, {0}), ElementsAre(5));
}

TEST_P(SoundKernel, AtomicsLoseNoUpdate) {
  EXPECT_THAT(run("count_atomically", {7, 100}, {0}), ElementsAre(700));
}

TEST_P(SoundKernel, ALockWithFencesOrdersPlainAccesses) {
  EXPECT_THAT(run("count_under_a_lock", {6, 5}, {0, 0}), ElementsAre(0, 30));
}

TEST_P(SoundKernel, TheLastBlockSeesWhatAllOthersFenced) {
  EXPECT_EQ(run("last_block_sums", {11, 64}, Words(2 + 11 * 64))[1], 11 * 63 * 32);
}

TEST_P(SoundKernel, ABlockThatWaitsLetsOthersRun) {
  EXPECT_EQ(run("chain_by_ticket", {30, 1}, Words(33)).back(), 29 * 15);
}

TEST_P(SoundKernel, ALongWaitIsNoLivelock) {
  EXPECT_EQ(run("wait_for_a_slow_warp", {1, 64}, Words(64), 1).back(), 40000);
}

TEST_P(SoundKernel, ConstantsAndDeviceVariablesAreInBounds) {
  EXPECT_THAT(run("use_variables", {1, 4}, Words(4)),
              ElementsAre(7 * 'd', 5 * 'c', 3 * 'b', 2 * 'a'));
}

LOCKSTEP_ON_DEVICES(SoundKernel);

}  // namespace
}  // namespace lockstep::tests
