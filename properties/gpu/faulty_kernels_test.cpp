// Each fault is reported under every schedule, with the kernel, the thread and the cause.
#include "properties/support/on_backend.hpp"
#include "properties/support/run_sample.hpp"

namespace lockstep::tests {
namespace {

struct Planted {
  const char* test;
  const char* kernel;
  gpu::LaunchShape shape;
  const char* report;  // a regular expression
  unsigned schedules = 25;
};

// NOLINTNEXTLINE(readability-identifier-naming): GoogleTest looks for this name
void PrintTo(const Planted& fault, std::ostream* out) { *out << fault.test; }

constexpr std::size_t word_count = 66;

const std::vector<Planted> planted{
    {"WritePastGlobal",
     "write_own_word",
     {1, 67},
     R"(block 0, thread 66: out of bounds: 4-byte write at offset 264 of a device allocation \(264 bytes\))"},
    {"ReadPastGlobal",
     "read_next_word",
     {1, 34},
     "thread 3[23]: out of bounds: 4-byte read at offset 26[48]"},
    {"WriteBeforeGlobal",
     "write_previous_word",
     {1, 8},
     "thread 0: out of bounds: 4-byte write at offset -4"},
    {"MemcpyPastGlobal", "copy_too_much", {1, 35}, "out of bounds: 140-byte read at offset 128"},
    {"WritePastShared",
     "write_past_shared",
     {1, 1024},
     R"(thread 1023: out of bounds: 4-byte write at offset 4096 of shared `first` \(4096 bytes\))"},
    {"ReadPastDynamicShared",
     "read_past_dynamic_shared",
     {1, 9, 32},
     R"(thread 8: out of bounds: 4-byte read at offset 32 of dynamic shared memory \(32 bytes\))"},
    {"DynamicSharedNotAskedFor",
     "read_past_dynamic_shared",
     {1, 1},
     R"(dynamic shared memory \(0 bytes\))"},
    {"MisalignedVector",
     "load_misaligned_vector",
     {1, 1},
     "misaligned: .* 8 bytes past a multiple of 16"},
    {"PlainIncrementInABlock",
     "increment_plainly",
     {1, 2},
     "thread [01]: race: read at offset 0 .* the write by block 0, thread [01]"},
    {"PlainIncrementBetweenBlocks",
     "increment_plainly",
     {2, 1},
     "race: .* by block [01], thread 0"},
    {"WritesOfDifferentValues",
     "write_different_values",
     {2, 1},
     "race: write .* the write by block"},
    {"PlainReadBesideAtomics", "read_beside_atomics", {1, 64}, "race: .*atomic"},
    {"PlainReadBeforeAnotherWordsSwap",
     "read_then_swap_elsewhere",
     {1, 8},
     "race: .* at offset 0 "},
    {"SpinOnAPlainRead", "spin_on_a_plain_read", {1, 8}, "race: .* at offset 0 "},
    {"WriteByTheCLibrary",
     "quotient_past_the_end",
     {1, 1},
     "out of bounds: 4-byte write at offset 264"},
    {"ByteOfAWord", "write_a_byte_of_a_read_word", {1, 2}, "race: .* at offset 3 "},
    {"MissingSyncthreads", "forget_syncthreads", {1, 64}, "race: .* of shared `tile`"},
    {"MissingSyncwarp", "forget_syncwarp", {1, 32}, "race: read .* of shared `tile`"},
    {"SyncwarpOfTooFewLanes", "sync_only_half_warps", {1, 32}, "race: .* of shared `tile`"},
    {"MissingSecondBarrier",
     "overwrite_before_all_have_read",
     {1, 64},
     "race: .* of shared `value`"},
    {"MissingFence",
     "publish<Fence::none>",
     {2, 1},
     "block 1, thread 0: race: read at offset 4 .* by block 0"},
    {"FenceOfTooSmallAScope", "publish<Fence::block>", {2, 1}, "race: read at offset 4"},
    {"FenceAfterTheFlag", "publish<Fence::after_flag>", {2, 1}, "race: read at offset 4"},
    {"DifferentBarriers",
     "meet_at_different_barriers",
     {1, 64},
     "divergent barrier: it waits at the barrier at faulty.cu:[0-9]+, and block 0, thread [0-9]+ "
     "at"},
    {"BarrierInABranch",
     "barrier_in_a_branch",
     {1, 64},
     "divergent barrier: it wrote shared memory and exited"},
    {"MaskLeavesCallerOut",
     "leave_self_out_of_mask",
     {1, 32},
     "thread 31: bad lane mask: .*0x7fffffff"},
    {"MasksDisagree",
     "disagree_on_mask",
     {1, 32},
     "bad lane mask: .*0x0000ffff for lane 1, .*0xffffffff"},
    {"ShuffleAgainstBarrier",
     "shuffle_against_barrier",
     {1, 32},
     "deadlock: .* a shuffle .* lane 9, .* the barrier"},
    {"WaitForBlocksThatAreNotResident", "wait_for_all_blocks", {9, 64}, "thread 0: livelock", 2},
    {"PollBetweenBarriers", "poll_between_barriers", {1, 2}, "thread 0: livelock", 1},
    {"Trap", "give_up", {5, {4, 2}}, R"(block 3, thread \(2, 1, 0\): it called __trap)"},
};

class FaultyKernel : public testing::TestWithParam<Planted> {};

TEST_P(FaultyKernel, IsReported) {
  const Planted& fault = GetParam();
  const std::string kernel =
      std::string(fault.kernel).substr(0, std::string(fault.kernel).find('<'));
  gpu::Stream stream(gpu::emulator());
  for (unsigned seed = 0; seed < fault.schedules; ++seed) {
    gpu::emulator().restart(seed);
    ASSERT_THAT(
        [&] { run_sample<FaultyKernels>(stream, fault.kernel, fault.shape, Words(word_count)); },
        testing::ThrowsMessage<gpu::Error>(
            testing::AllOf(testing::HasSubstr(kernel), testing::ContainsRegex(fault.report))))
        << "seed " << seed;
  }
  EXPECT_EQ(run_sample(stream, "count_atomically", {2, 40}, {0}).front(), 80)
      << "the emulator must recover";
}

INSTANTIATE_TEST_SUITE_P(, FaultyKernel, testing::ValuesIn(planted),
                         testing::PrintToStringParamName());

TEST(FaultyPointer, IsNamedByItsKind) {
  gpu::Stream stream(gpu::emulator());
  const auto write_through = [&](unsigned* words) {
    return [&, words] {
      sample<FaultyKernels>(stream.device(), "write_own_word")(stream, {1, 1}, words);
      stream.wait();
    };
  };
  unsigned on_host = 0;
  EXPECT_THAT(write_through(&on_host), throws<gpu::Error>("write at host memory"));
  EXPECT_EQ(on_host, 0);
  EXPECT_THAT(write_through(nullptr), throws<gpu::Error>("a null pointer"));
  unsigned* freed = gpu::Buffer<unsigned>(stream.device(), 1).data();
  EXPECT_THAT(write_through(freed), throws<gpu::Error>("freed"));
}

}  // namespace
}  // namespace lockstep::tests
