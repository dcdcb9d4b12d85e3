#include "properties/kernels/idioms.hpp"
#include "properties/gpu/sample_suite.hpp"

namespace lockstep::tests {
namespace {

using testing::Each;
using testing::ElementsAre;

using Idiom = SampleSuite<IdiomKernels>;

TEST_P(Idiom, ATemplateViewsDynamicSharedMemoryAsItsType) {
  EXPECT_THAT(run("reverse_as<double>", {1, 3, 24}, {1, 2, 70000}), ElementsAre(70000, 2, 1));
  EXPECT_THAT(run("reverse_as<short>", {1, 3, 6}, {1, 2, 65539}), ElementsAre(3, 2, 1));
}

TEST_P(Idiom, SharedVariablesMayBeStaticAlignedOrConstructed) {
  EXPECT_EQ(run("reverse_twice", {6, 64}, counting(6 * 64)), counting(6 * 64, 1));
}

TEST_P(Idiom, TheCLibraryWritesToTheBlocksSharedMemory) {
  EXPECT_EQ(run("exponents_through_shared", {4, 25}, counting(100)), counting(100, 2));
}

TEST_P(Idiom, APlainReadMayStartACompareAndSwapLoop) {
  EXPECT_THAT(run("add_by_compare_and_swap", {5, 8}, {0}), ElementsAre(120));
}

TEST_P(Idiom, TheLastToCountMayResetTheCounter) {
  EXPECT_THAT(run("last_block_resets_the_count", {7, 1}, {0}), ElementsAre(100));
}

TEST_P(Idiom, ActiveLanesShareAnAtomic) {
  Words wanted(1 + 3 * 22, 1);
  wanted[0] = 3 * 22;
  EXPECT_EQ(run("append_by_groups", {3, 64}, Words(wanted.size())), wanted);
}

TEST_P(Idiom, ActivemaskDoesNotWaitForALaneThatSpins) {
  EXPECT_THAT(run("spin_beside_activemask", {1, 32}, {0}), ElementsAre(1));
}

TEST_P(Idiom, AGroupMaySyncFromTwoPlaces) {
  EXPECT_THAT(run("sync_a_group_from_two_places", {1, 64}, Words(64)), Each(4));
}

TEST_P(Idiom, AKernelPrints) {
  testing::internal::CaptureStdout();
  run("print_and_assert", {1, 3}, {0, 7, 0}, 1);
  EXPECT_EQ(testing::internal::GetCapturedStdout(), "thread 1 has 3.5\n");
}

TEST_P(Idiom, HostCodeSetsAManagedVariable) {
  EXPECT_THAT(run("add_five", {1, 2}, {1, 2}), ElementsAre(6, 7));
}

TEST_P(Idiom, CopiesOfSymbolsKeepTheStreamsOrder) {
  const auto& kernels = gpu::kernels<IdiomKernels>(device());
  const SampleKernel weigh = sample<IdiomKernels>(device(), "weigh");
  const gpu::Buffer<unsigned> words(stream(), Words{1, 1, 1, 1});
  const gpu::Buffer<unsigned> sum(device(), 1);
  kernels.set_weights(stream(), Words{2, 3, 4, 5}, 0);
  weigh(stream(), {1, 4}, words.data());
  kernels.set_weights(stream(), Words{10, 100}, 1);
  weigh(stream(), {1, 4}, words.data());
  kernels.read_sum(stream(), sum.span(), 0);
  EXPECT_THAT(words.download(stream()), ElementsAre(4, 30, 400, 25));
  EXPECT_THAT(sum.download(stream()), ElementsAre(459));
}

TEST_P(Idiom, ACopyMustFitItsSymbol) {
  const auto& kernels = gpu::kernels<IdiomKernels>(device());
  EXPECT_THAT([&] { kernels.set_weights(stream(), Words(2), 3); },
              throws<InputError>("2 elements from element 3 of a variable that has 4"));
  Words two(2);
  EXPECT_THAT([&] { kernels.read_sum(stream(), two, 0); }, throws<InputError>("that has 1"));
}

LOCKSTEP_ON_DEVICES(Idiom);

// Not on a card, whose context would be lost.
TEST(FailedAssertion, NamesTheKernelBlockAndThread) {
  gpu::Stream stream(gpu::emulator());
  EXPECT_THAT([&] { run_sample<IdiomKernels>(stream, "print_and_assert", {1, 3}, {0, 0, 13}); },
              throws<gpu::Error>("print_and_assert, block 0, thread 2: assertion "
                                 "`words[threadIdx.x] != 13` failed at idioms.cu:"));
}

}  // namespace
}  // namespace lockstep::tests
