#include <lockstep/placed.hpp>

#include "oracles/digest.hpp"
#include "oracles/workloads/trace.hpp"
#include "properties/kernels/hashes.hpp"
#include "properties/support/on_backend.hpp"

namespace lockstep::tests {
namespace {

using trace::Contract;
using trace::Event;
using trace::Pipeline;
using trace::Result;
using trace::Window;

std::vector<Event> packed(const adapters::TraceCatalog& full) {
  std::vector<Event> events(full.size());
  std::ranges::transform(full, events.begin(), &trace::FullEvent::packed);
  return events;
}

class TraceLibrary : public OnBackend {
 protected:
  void expect_refusal(const Contract& contract, const trace::Catalogs& catalogs,
                      const char* cause) {
    EXPECT_THAT([&] { Pipeline(context(), contract).run(catalogs); }, throws<InputError>(cause));
  }
};
LOCKSTEP_ON_BACKENDS(TraceLibrary, Backend::reference, Backend::host, Backend::emulator,
                     Backend::cuda);

TEST_P(TraceLibrary, WhatIsOutOfRangeIsRefusedByName) {
  const std::vector<Event> events{{0, 0, 1}, {1'000'000'000'000'000'000, 70'000, 1}};
  const trace::Catalogs given{std::span(events)};
  expect_refusal({.window_ns = 0}, given, "window_ns is 0");
  expect_refusal({.unit_us = 0}, given, "unit_us is 0");
  expect_refusal({.alpha = 65537}, given, "alpha is 65537");
  expect_refusal({.thresholds = {.osc_len = 0}}, given, "osc_len is 0");
  expect_refusal({.entities = std::uint64_t{1} << 31}, given, "entities is 2147483648");
  expect_refusal({}, given, "70001 x 1000000001 entities and windows is too large");
  expect_refusal({.window_ns = 1}, given, "the grid is too large");
  expect_refusal(Contract::dsfb(), given, "holds 65536 entities, not 70001");
  EXPECT_THAT([&] { const Pipeline refused(context(), {}, {.form = trace::Form::text}); },
              throws<InputError>("needs dsfb-0.1"));
  const std::vector<trace::FullEvent> huge{{.entity = 1U << 31}};
  expect_refusal({}, {std::span(huge)}, "less than 2^31");
}

TEST_P(TraceLibrary, ABadBatchOrWindowIsRefused) {
  const Contract grid{.entities = 1, .windows = 2};
  const std::vector<Event> events(3);
  using Offsets = std::vector<std::uint64_t>;
  expect_refusal(grid, {std::span(events), Offsets{}}, "one more offset than catalogs");
  expect_refusal(grid, {std::span(events), Offsets{0, 4}}, "is 4, past the end of 3 events");
  expect_refusal(grid, {std::span(events), Offsets{2, 1, 3}}, "offsets[1] is 1, less than");
  expect_refusal({}, {std::span(events), Offsets{0, 1, 3}}, "a batch needs a grid");
  const std::vector<Window> windows{{1, 1, 5}, {}, {}, {1, 2, 5}};
  expect_refusal(grid, {std::span(windows).first(3)}, "whole grids");
  expect_refusal(grid, {std::span(windows)}, "catalog 1: window 1 has more errors");
  const std::vector<Window> slow{{}, {1, 0, std::uint64_t{1} << 32}};
  expect_refusal({.entities = 1, .windows = 2, .learn_baseline = false}, {std::span(slow)},
                 "window 1 has more");
}

TEST_P(TraceLibrary, ACatalogOfABatchIsALoneRunAndOrderChangesOnlyTheInput) {
  const Contract grid{.entities = 16, .windows = 128};
  std::vector<Event> events = packed(adapters::even_fixture(16, 128, 4000, 1));
  const Result lone = Pipeline(context(), grid).run({std::span<const Event>(events)}).front();
  const std::vector<Event> reversed(events.rbegin(), events.rend());
  events.insert(events.begin(), reversed.begin(), reversed.end());
  events.insert(events.begin(), Event{UINT64_MAX, 0, 0});
  const std::vector<std::uint64_t> offsets{1, 4001, 8001};
  const std::vector<Result> batch =
      Pipeline(context(), grid).run({std::span<const Event>(events), offsets});
  ASSERT_EQ(batch.size(), 2);
  EXPECT_EQ(batch[1].links, lone.links);
  EXPECT_NE(batch[0].links, lone.links);
  EXPECT_EQ(batch[0].digests[trace::Stage::window], lone.digests[trace::Stage::window]);
  EXPECT_EQ(batch[0].episodes, lone.episodes);
  EXPECT_EQ(lone.episodes.size(), 3);
}

TEST_P(TraceLibrary, AGridFitsExtremesThatLieFarApartInALongCatalog) {
  constexpr std::uint64_t second = 1'000'000'000;
  adapters::TraceCatalog events(140'000, {.ts_ns = 5 * second, .latency_us = 1});
  events.front().entity = 2;
  events[70'000].ts_ns = 3 * second;
  events.back().ts_ns = 9 * second;
  const Contract fitted = Pipeline(context(), {.window_ns = second})
                              .run({std::span<const trace::FullEvent>(events)})
                              .front()
                              .contract;
  EXPECT_EQ(fitted.entities, 3);
  EXPECT_EQ(fitted.origin_ns, 3 * second);
  EXPECT_EQ(fitted.windows, 7);
}

TEST_P(TraceLibrary, ThePeersChainNeedsFullEvents) {
  const std::vector<Event> events{{0, 0, 1000}};
  const Result result = Pipeline(context(), Contract::dsfb()).run({std::span(events)}).front();
  EXPECT_FALSE(result.links || result.digests[trace::Stage::input] ||
               result.digests[trace::Stage::window]);
  EXPECT_TRUE(result.digests[trace::Stage::residual]);
  EXPECT_THAT([&] { run_record_digest(result, trace::RecordedBy::cpu); },
              throws<InputError>("full events"));
}

class TraceOnDevice : public OnBackend {
 protected:
  std::vector<std::string> hashes_of(const std::string& text) {
    const gpu::Buffer<std::uint8_t> bytes(
        stream(), {reinterpret_cast<const std::uint8_t*>(text.data()), text.size()});
    const gpu::Buffer<trace::Digest> digests(device(), 2);
    gpu::kernels<HashKernels>(device()).hash(stream(), bytes.span(), digests.data());
    const std::vector<trace::Digest> both = digests.download(stream());
    return {trace::hex(both[0]), trace::hex(both[1])};
  }
};
LOCKSTEP_ON_DEVICES(TraceOnDevice);

TEST_P(TraceOnDevice, Sha256GivesTheNistVectors) {
  using testing::Each;
  EXPECT_THAT(hashes_of(""),
              Each("e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855"));
  EXPECT_THAT(hashes_of("abc"),
              Each("ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"));
  EXPECT_THAT(hashes_of("abcdbcdecdefdefgefghfghighijhijkijkljklmklmnlmnomnopnopq"),
              Each("248d6a61d20638b8e5c026930c3e6039a33ce45964ff2167f6ecedd419db06c1"));
  EXPECT_THAT(hashes_of(std::string(1'000'000, 'a')),
              Each("cdc76e5c9914fb9281a1c7e284d73e67f1809a48a497200e046d39ccc7112cd0"));
}

TEST_P(TraceOnDevice, Sha256IsOpenSslsAtEachEdgeOfABlock) {
  Random random(3);
  for (const std::size_t size : {0, 1, 55, 56, 63, 64, 65, 119, 120, 128, 65536}) {
    std::string text(size, 0);
    std::ranges::generate(text, [&] { return static_cast<char>(random.next()); });
    EXPECT_THAT(hashes_of(text), testing::Each(oracles::sha256(std::as_bytes(std::span(text)))))
        << size;
  }
}

TEST_P(TraceOnDevice, AGraphIsReplayedOnNewEventsAndDroppedForOtherArrays) {
  const Contract grid{.entities = 16, .windows = 128};
  Context host({.backend = Backend::host});
  Pipeline pipeline(context(), grid, {.replays_graph = true});
  const gpu::Buffer<Event> resident(device(), 2000);
  const auto expect_right = [&](std::uint64_t count, std::uint64_t catalog) {
    const std::vector<Event> events = packed(adapters::even_fixture(16, 128, count, catalog));
    const std::span<Event> room = resident.span().last(count);
    stream().copy(events, room);
    EXPECT_EQ(pipeline.run({room}).front().links,
              Pipeline(host, grid).run({std::span(events)}).front().links);
  };
  for (std::uint64_t catalog = 0; catalog < 3; ++catalog) {
    expect_right(2000, catalog);
  }
  EXPECT_EQ(pipeline.replays(), 2);
  expect_right(1500, 0);
  EXPECT_EQ(pipeline.replays(), 2);
}

TEST_P(TraceOnDevice, AStreamThatCannotBeCapturedGetsPlainLaunches) {
  Context on_default({.backend = GetParam(), .stream = gpu::StreamHandle()});
  Pipeline pipeline(on_default, {}, {.replays_graph = true});
  const std::vector<Event> events{{0, 0, 1000}};
  const auto first = pipeline.run({std::span(events)}).front().links;
  EXPECT_EQ(pipeline.run({std::span(events)}).front().links, first);
  EXPECT_EQ(pipeline.replays(), 0);
}

// With a constant norm the drift stalls short of it, where a guess from elsewhere never joins it.
TEST_P(TraceOnDevice, ADriftThatNeverForgetsIsStillRight) {
  const Contract contract{.entities = 1, .windows = 9000, .learn_baseline = false};
  const std::vector<Event> events{{0, 0, 90'000}};
  Context reference({.backend = Backend::reference});
  EXPECT_EQ(Pipeline(context(), contract).run({std::span(events)}).front().links,
            Pipeline(reference, contract).run({std::span(events)}).front().links);
}

}  // namespace
}  // namespace lockstep::tests
