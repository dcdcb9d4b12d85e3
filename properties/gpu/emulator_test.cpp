// What the emulator does on purpose that a card does only by chance.
#include <set>

#include "properties/support/on_backend.hpp"
#include "properties/support/run_sample.hpp"

namespace lockstep::tests {
namespace {

using testing::Each;

constexpr unsigned poison = 0xA5A5A5A5;

class Emulator : public testing::Test {
 protected:
  Words order_under(std::uint64_t seed, const gpu::LaunchShape& shape) {
    emulator.restart(seed);
    return run_sample(stream, "record_order", shape,
                      Words(1 + shape.grid.count() * shape.block.count()));
  }

  gpu::Emulator& emulator = gpu::emulator();
  gpu::Stream stream{emulator};
};

TEST_F(Emulator, ASeedReplaysItsSchedule) {
  EXPECT_EQ(order_under(5, {9, 70}), order_under(5, {9, 70}));
  EXPECT_NE(order_under(5, {9, 70}), order_under(6, {9, 70}));
}

TEST_F(Emulator, AnyBlockOrLaneMayRunFirst) {
  std::set<unsigned> first_blocks;
  std::set<unsigned> first_lanes;
  for (unsigned seed = 0; seed < 200; ++seed) {
    first_blocks.insert(order_under(seed, {12, 1})[1]);
    first_lanes.insert(order_under(seed, {1, 12})[1]);
  }
  EXPECT_EQ(first_blocks.size(), 12);
  EXPECT_EQ(first_lanes.size(), 12);
}

TEST_F(Emulator, NewMemoryIsPoisoned) {
  EXPECT_THAT(gpu::Buffer<unsigned>(emulator, 100).download(stream), Each(poison));
}

TEST_F(Emulator, EachBlockGetsPoisonedSharedMemory) {
  EXPECT_THAT(run_sample(stream, "read_shared_then_write_it", {20, 1}, Words(20)), Each(poison));
}

TEST_F(Emulator, WorkIsHeldBackUntilAWait) {
  const gpu::Buffer<unsigned> pinned(emulator, 1, gpu::Memory::pinned);
  *pinned.data() = 0;
  sample(emulator, "count_atomically")(stream, {1, 3}, pinned.data());
  EXPECT_EQ(*pinned.data(), 0);
  stream.wait();
  EXPECT_EQ(*pinned.data(), 3);
}

TEST_F(Emulator, AnotherStreamDoesNotWaitUnasked) {
  const gpu::Buffer<unsigned> word(emulator, 1);
  stream.fill_bytes(word.span(), 0);
  gpu::Stream other(emulator);
  EXPECT_THAT(word.download(other), Each(poison));
}

TEST_F(Emulator, HostCodeCannotTouchDeviceMemory) {
  const gpu::Buffer<unsigned> word(stream, Words{1});
  stream.wait();
  EXPECT_EXIT(*static_cast<volatile unsigned*>(word.data()) = 2, testing::KilledBySignal(SIGSEGV),
              "");
}

TEST_F(Emulator, ACopyMustStayInItsAllocation) {
  const gpu::Buffer<unsigned> words(emulator, 4);
  EXPECT_THAT([&] { stream.copy(Words(4), std::span(words.data() + 1, 4)); },
              throws<gpu::Error>("16 bytes at offset 4 leave an allocation of 16 bytes"));
}

TEST_F(Emulator, AFaultThatADestructorMeetsIsNotLost) {
  {
    const gpu::Buffer<unsigned> word(emulator, 1);
    sample<FaultyKernels>(emulator, "write_own_word")(stream, {1, 2}, word.data());
  }
  EXPECT_THAT([&] { stream.wait(); }, throws<gpu::Error>("out of bounds"));
}

TEST_F(Emulator, CountsWhatKernelsDo) {
  emulator.restart(1);
  run_sample(stream, "sum_by_tree", {3, 256}, Words(768));
  run_sample(stream, "count_atomically", {2, 5}, {0});
  const gpu::Counts counts = emulator.counts();
  EXPECT_EQ(counts.launches, 2);
  EXPECT_EQ(counts.bytes_copied, 2 * (768 + 1) * sizeof(unsigned));
  EXPECT_EQ(counts.barriers, 3 * 3);
  EXPECT_EQ(counts.collectives, 3 * 8 * 5);
  EXPECT_EQ(counts.atomics, 10);
  EXPECT_EQ(counts.stores, 3 * (256 + 255 + 1));
  // A compiler may keep a thread's own sum in a register.
  EXPECT_THAT(counts.loads,
              testing::AllOf(testing::Ge(3 * (256 + 255)), testing::Le(3 * (256 + 2 * 255 + 1))));
}

}  // namespace
}  // namespace lockstep::tests
