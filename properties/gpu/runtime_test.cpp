#include <algorithm>
#include <thread>

#include <lockstep/random.hpp>

#include "properties/support/on_backend.hpp"
#include "properties/support/run_sample.hpp"

namespace lockstep::tests {
namespace {

using gpu::Buffer;
using gpu::Memory;
using testing::ElementsAre;

class Runtime : public OnBackend {};

TEST_P(Runtime, KnowsEachKindOfMemory) {
  for (const Memory memory : {Memory::device, Memory::pinned, Memory::managed}) {
    const Buffer<unsigned> buffer(stream(), Words{1, 2, 3}, memory);
    EXPECT_EQ(device().memory_of(buffer.data() + 2), memory);
    EXPECT_EQ(reinterpret_cast<std::uintptr_t>(buffer.data()) % 256, 0);
    EXPECT_THAT(buffer.download(stream()), ElementsAre(1, 2, 3));
  }
  EXPECT_EQ(device().memory_of(Words(1).data()), Memory::pageable);
}

TEST_P(Runtime, TooLargeAnAllocationNamesItsSizeAndSpoilsNothing) {
  EXPECT_THAT([&] { Buffer<char>(device(), std::size_t{1} << 50); },
              throws<gpu::OutOfMemory>("1125899906842624 bytes"));
  EXPECT_THROW(Buffer<unsigned>(device(), SIZE_MAX / 2), gpu::OutOfMemory);
  EXPECT_THAT(run_sample(stream(), "count_atomically", {1, 4}, {0}), ElementsAre(4));
}

TEST_P(Runtime, ARefusedLaunchNamesItsKernel) {
  const std::vector<gpu::LaunchShape> refused{{0, 1},
                                              {1, 0},
                                              {1, 1025},
                                              {1, {32, 33}},
                                              {1, {1, 1, 65}},
                                              {{1, 65536}, 1},
                                              {(std::uint64_t{1} << 32) + 1, 1},
                                              {1, 1, device().info().max_shared_bytes + 1}};
  for (const gpu::LaunchShape& shape : refused) {
    EXPECT_THAT([&] { run_sample(stream(), "count_atomically", shape, {0}); },
                throws<gpu::Error>("count_atomically"));
  }
}

TEST_P(Runtime, ACopyNeedsEqualSizes) {
  const Buffer<unsigned> buffer(device(), 2);
  EXPECT_THAT([&] { stream().copy(Words(3), buffer.span()); },
              throws<InputError>("3 elements into 2"));
}

TEST_P(Runtime, AnEventOrdersTwoStreams) {
  const Buffer<unsigned> count(stream(), Words{0});
  sample(device(), "count_atomically")(stream(), {40, 256}, count.data());
  const gpu::Event counted(device());
  stream().record(counted);
  gpu::Stream other(device());
  other.order_after(counted);
  EXPECT_THAT(count.download(other), ElementsAre(40 * 256));
}

TEST_P(Runtime, AContextUsesTheCallersStream) {
  Context borrower({.backend = GetParam(), .stream = stream().handle()});
  const Buffer<unsigned> count(stream(), Words{0}, Memory::pinned);
  sample(device(), "count_atomically")(borrower.stream(), {1, 9}, count.data());
  stream().wait();
  EXPECT_EQ(*count.data(), 9);
}

TEST_P(Runtime, AWorkspaceGivesTheSameMemoryAgain) {
  const auto take_two = [&](std::size_t count) {
    gpu::Scratch outer(context().workspace());
    const unsigned* first = outer.take<unsigned>(count).data();
    gpu::Scratch inner(context().workspace());
    return std::pair(first, inner.take<unsigned>(count).data());
  };
  const auto taken = take_two(1000);
  const Buffer<unsigned> would_fill_a_hole(device(), 1000);
  EXPECT_NE(taken.first, taken.second);
  EXPECT_EQ(take_two(10), taken);
  EXPECT_EQ(take_two(1000), taken);
}

TEST_P(Runtime, TheStagingRingReusesSlotsOnlyOnceTheyAreDrained) {
  Context small_slots({.backend = GetParam(), .threads = 4, .chunk_bytes = 8000});
  Random random(1);
  for (const std::size_t size : {1, 250, 251, 502, 100003}) {
    Words words(size);
    std::ranges::generate(words, [&] { return static_cast<unsigned>(random.next()); });
    const Words sent = words;
    const Buffer<unsigned> buffer(device(), size);
    small_slots.upload(words, buffer.span());
    std::ranges::fill(words, 0);
    EXPECT_EQ(buffer.download(small_slots.stream()), sent);
  }
}

TEST_P(Runtime, PhasesAreLoggedOnlyWhileALogIsAttached) {
  const auto work = [&] {
    const HostPhase outer(context().phase_log(), "prepare");
    const gpu::Phase inner(stream(), "count");
    run_sample(stream(), "count_atomically", {8, 64}, {0});
  };
  PhaseLog log;
  context().set_phase_log(&log);
  work();
  work();
  const auto seconds = log.take().seconds;
  EXPECT_THAT(seconds, ElementsAre(testing::Key("count"), testing::Key("prepare")));
  EXPECT_GT(seconds.at("prepare"), 0);
  EXPECT_EQ(seconds.at("count") > 0, GetParam() == Backend::cuda) << "the emulator has no speed";
  context().set_phase_log(nullptr);
  work();
  EXPECT_THAT(log.take().seconds, testing::IsEmpty());
}

TEST_P(Runtime, ThreadsMayShareADevice) {
  std::vector<Words> sums(4);
  {
    std::vector<std::jthread> threads;
    threads.reserve(sums.size());
    for (Words& sum : sums) {
      threads.emplace_back([&] {
        gpu::Stream own(device());
        for (int round = 0; round < 10; ++round) {
          sum.push_back(run_sample(own, "sum_by_tree", {2, 256}, Words(512, 1)).front());
        }
      });
    }
  }
  EXPECT_THAT(sums, testing::Each(Words(10, 256)));
}

LOCKSTEP_ON_DEVICES(Runtime);

TEST(Context, RefusesWhatTheMachineLacks) {
  EXPECT_THROW(Context({.backend = Backend::cuda, .card = 1000}), Unavailable);
  EXPECT_THAT([] { Context({.vectors = "mmx"}); }, throws<Unavailable>("no mmx vectors"));
}

}  // namespace
}  // namespace lockstep::tests
