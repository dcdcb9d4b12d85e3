// Splits and `auto`, with the emulator and with a card as the device.
#include <future>
#include <set>
#include <thread>

#include <lockstep/encoding.hpp>
#include <lockstep/encoding_reference.hpp>

#include "gpu/placement/learner.hpp"
#include "properties/similarity/random_inputs.hpp"
#include "properties/support/on_backend.hpp"

namespace lockstep::tests {
namespace {

using placement::Learner;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr unsigned calls_to_learn = 60;
const Work large{{"test"}, 1e9, 1e9};

class Placing : public OnBackend {
 protected:
  static Context split(unsigned host_share) {
    return Context({.backend = Backend::split, .host_share = host_share, .device = GetParam()});
  }
  // It tries the host, the device and a split in its first calls.
  Context automatic() { return Context({.device = GetParam(), .learner = &learner_}); }

 private:
  Learner learner_{Learner::Manner::eager};
};

TEST_P(Placing, BothSidesRunAtOnce) {
  Context context = split(300);
  std::array<std::promise<Part>, 2> started;
  std::array others{started[1].get_future(), started[0].get_future()};
  context.begin_call({});
  context.place(large, {[&](Context& /*side*/, Backend backend, Part part) {
                  EXPECT_EQ(backend, part.index() == 0 ? Backend::host : GetParam());
                  started.at(part.index()).set_value(part);
                  auto& other = others.at(part.index());
                  ASSERT_EQ(other.wait_for(std::chrono::seconds(30)), std::future_status::ready);
                  EXPECT_EQ(part.index() == 0 ? other.get().from : other.get().to, 300);
                }});
  EXPECT_EQ(context.ran(), Backend::split);
  EXPECT_EQ(context.placement().host_share, 300);
}

TEST_P(Placing, EveryShareGivesTheSameBytesAndSaysWhereItRan) {
  std::string text;
  while (text.size() < 1000) {
    text += "aé中😀";
  }
  text += "\xE4\xB8";
  const encoding::ByteView bytes(reinterpret_cast<const std::uint8_t*>(text.data()), text.size());
  Context context = split(0);
  for (unsigned share = 0; share <= whole_share; ++share) {
    context.set_backend(Backend::split, share);
    ASSERT_EQ(encoding::classify(context, bytes), encoding::reference::classify(bytes)) << share;
    const Backend alone = share == 0 ? GetParam() : Backend::host;
    ASSERT_EQ(context.ran(), share % whole_share == 0 ? alone : Backend::split);
  }
}

TEST_P(Placing, ABadStringIsNamedByItsPlaceInTheWholeAndNothingIsWritten) {
  Context context = split(500);
  const similarity::StringList strings = list_of({"a", "b", "c", "\xFF"});
  std::vector<similarity::Score> scores(16, 7);
  try {
    similarity::Engine(context, {.utf8 = true}).within(strings, scores);
    ADD_FAILURE();
  } catch (const similarity::BadString& bad) {
    EXPECT_EQ(bad.index, 3);
  }
  EXPECT_THAT(scores, testing::Each(7));
}

TEST_P(Placing, APhaseLogHasBothSidesAndTheirOverlap) {
  Context context = split(500);
  PhaseLog log;
  context.set_phase_log(&log);
  std::array<std::promise<void>, 2> inside;
  std::array others{inside[1].get_future(), inside[0].get_future()};
  context.begin_call({});
  context.place(large, {[&](Context& side, Backend /*backend*/, Part part) {
                  const HostPhase phase(side.phase_log(), "work");
                  inside.at(part.index()).set_value();
                  others.at(part.index()).wait();
                }});
  const PhaseLog::Times times = log.take();
  EXPECT_THAT(times.seconds, ElementsAre(testing::Key("host work"), testing::Key("work")));
  EXPECT_GT(times.overlap_seconds, 0);
  EXPECT_LE(times.overlap_seconds, times.seconds.at("work"));
}

void fail_on_the_device(Context& context, std::vector<int>& done) {
  context.begin_call({});
  context.place(large, {[&](Context& /*side*/, Backend backend, Part part) {
                  std::ranges::fill(part.of(std::span(done)), backend == Backend::host ? 1 : -1);
                  if (backend != Backend::host) {
                    throw gpu::OutOfMemory("no room");
                  }
                }});
}

TEST_P(Placing, UnderAutoTheHostFinishesWhatTheDeviceCannotAndSaysSo) {
  Context context = automatic();
  unsigned recoveries = 0;
  for (unsigned call = 0; call < calls_to_learn; ++call) {
    std::vector<int> done(1000);
    fail_on_the_device(context, done);
    EXPECT_THAT(done, testing::Each(1));
    EXPECT_EQ(context.ran(), Backend::host);
    recoveries += context.placement().was_recovered ? 1 : 0;
  }
  EXPECT_GE(recoveries, 9) << "three alone and six in a split";
  EXPECT_THAT(context.take_notices(), ElementsAre(HasSubstr("device failed: no room")));
}

TEST_P(Placing, UnderSplitADeviceThatFailsIsAnError) {
  for (const unsigned share : {0, 500}) {
    Context context = split(share);
    std::vector<int> done(1000);
    EXPECT_THAT([&] { fail_on_the_device(context, done); }, throws<gpu::OutOfMemory>("no room"));
  }
}

TEST_P(Placing, AutoGivesTheSameScoresWhileItLearns) {
  Context context = automatic();
  Context host({.backend = Backend::host});
  const auto strings = list_of(std::vector<std::string>(12, std::string(70, 'a') + "bcd"));
  std::set<Backend> ran;
  for (unsigned call = 0; call < calls_to_learn; ++call) {
    EXPECT_EQ(cross(context, {}, strings, strings), cross(host, {}, strings, strings));
    ran.insert(context.ran());
  }
  EXPECT_THAT(ran, ElementsAre(Backend::host, GetParam(), Backend::split));
}

TEST_P(Placing, AQuickCallsChoiceIsRepeatedOnlyForItsLikeAndNotForLong) {
  const auto finding = [](const char* kind, int size, double host, double device) {
    return placement::Finding{kind, size, {{host, device, 1.0}}, 500};
  };
  Learner learner;
  learner.know(
      {0, {finding("a", 20, 1e-9, 1), finding("a", 21, 1, 1e-9), finding("b", 20, 1, 1e-9)}});
  Context context({.device = GetParam(), .learner = &learner});
  context.stream();
  const auto place = [&](const char* kind, double units, int milliseconds = 0) {
    context.begin_call({});
    context.place({{kind}, units, 1e9}, {[&](Context& /*side*/, Backend /*on*/, Part /*part*/) {
                    std::this_thread::sleep_for(std::chrono::milliseconds(milliseconds));
                  }});
    return context.ran();
  };
  EXPECT_EQ(place("a", 1 << 20), Backend::host);
  EXPECT_EQ(place("b", 1 << 20), GetParam());
  EXPECT_EQ(place("a", 1 << 20), Backend::host);
  EXPECT_EQ(place("a", 1 << 21), GetParam());
  EXPECT_EQ(place("a", 1 << 21, 1), GetParam());
  learner.know({0, {finding("a", 21, 1e-9, 1)}});
  EXPECT_EQ(place("a", 1 << 21), Backend::host);
}

TEST_P(Placing, TheHostWaitsForWhatTheCallersStreamIsStillWriting) {
  const gpu::Buffer<std::uint8_t> bytes(device(), 1000, gpu::Memory::pinned);
  for (const Backend backend : {Backend::automatic, Backend::split}) {
    Context context(
        {.backend = backend, .stream = stream().handle(), .host_share = 500, .device = GetParam()});
    const auto value = static_cast<std::uint8_t>(backend);
    stream().fill_bytes(bytes.span(), value);
    EXPECT_EQ(encoding::count_bytes(context, bytes.span())[value], 1000);
  }
}

TEST_P(Placing, ManagedMemoryGoesWholeToOneSide) {
  const gpu::Buffer<std::uint8_t> bytes(device(), 1000, gpu::Memory::managed);
  Context context = split(400);
  context.stream().fill_bytes(bytes.span(), 7);
  EXPECT_EQ(encoding::count_bytes(context, bytes.span())[7], 1000);
  EXPECT_EQ(context.ran(), GetParam());
}

TEST_P(Placing, AStreamedFileSaysWhereItsPartsRan) {
  Context context = split(0);
  encoding::Detector detector(context);
  const std::vector<std::uint8_t> part(100, 'a');
  detector.feed(part);
  context.set_backend(Backend::host);
  EXPECT_EQ(detector.report().utf8_valid_up_to, 100);
  EXPECT_EQ(detector.ran(), GetParam());
  detector.feed(part);
  EXPECT_EQ(detector.ran(), Backend::split);
}

TEST_P(Placing, WhatCannotBeSplitIsRefusedByName) {
  const gpu::Buffer<std::uint8_t> resident(device(), 100);
  Context context = split(500);
  EXPECT_THAT([&] { encoding::classify(context, resident.span()); },
              throws<InputError>("the split back end cannot use device memory"));
  EXPECT_THAT([] { split(1001); }, throws<InputError>("at most 1000"));
  EXPECT_THAT([&] { context.set_backend(Backend::reference); }, throws<InputError>("cannot move"));
}

LOCKSTEP_ON_DEVICES(Placing);

}  // namespace
}  // namespace lockstep::tests
