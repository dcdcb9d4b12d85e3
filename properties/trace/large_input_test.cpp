// More than the device holds, rows that many blocks share, and batches whose roots it hashes.
#include "oracles/workloads/trace.hpp"
#include "properties/support/on_backend.hpp"
#include "properties/support/small_device.hpp"

namespace lockstep::tests {
namespace {

using trace::DigestMode;

class TraceAtSize : public OnBackend {
 protected:
  static constexpr std::size_t free_bytes = 512 << 10;

  void add_catalog(const trace::Contract& grid, std::uint64_t count) {
    const adapters::TraceCatalog more =
        adapters::even_fixture(grid.entities, grid.windows, count, offsets.size());
    events.insert(events.end(), more.begin(), more.end());
    offsets.push_back(events.size());
  }

  [[nodiscard]] std::vector<std::optional<trace::Links>> links_on(
      const Settings& settings, const trace::Contract& contract) const {
    Context own(settings);
    std::vector<std::optional<trace::Links>> links;
    for (const trace::Result& result :
         trace::Pipeline(own, contract).run({std::span(events), offsets})) {
      links.push_back(result.links);
    }
    return links;
  }

  [[nodiscard]] auto links_on_a_small_device(Backend backend,
                                             const trace::Contract& contract) const {
    SmallDevice small(free_bytes);
    return links_on(small.settings(backend, GetParam(), free_bytes / 4), contract);
  }

  void expect_right_on_a_small_device(const trace::Contract& contract) const {
    const auto right = links_on({.backend = Backend::reference}, contract);
    EXPECT_EQ(links_on_a_small_device(GetParam(), contract), right);
    EXPECT_EQ(links_on_a_small_device(Backend::split, contract), right);
  }

  void expect_right(const trace::Contract& contract, std::size_t chunk_bytes = 0) const {
    EXPECT_EQ(links_on({.backend = GetParam(), .chunk_bytes = chunk_bytes}, contract),
              links_on({.backend = Backend::reference}, contract));
  }

  std::vector<trace::FullEvent> events;
  std::vector<std::uint64_t> offsets{0};
};
LOCKSTEP_ON_DEVICES(TraceAtSize);

TEST_P(TraceAtSize, ACatalogMayExceedTheDevice) {
  add_catalog({.entities = 4, .windows = 128}, free_bytes / sizeof(trace::Event) * 5 / 4 + 7);
  for (const DigestMode digest : {DigestMode::tree, DigestMode::compact, DigestMode::serial}) {
    expect_right_on_a_small_device({.digest = digest});
  }
}

TEST_P(TraceAtSize, AStrayInALaterPieceIsNamedByItsPlaceInTheCatalog) {
  const trace::Contract grid{.entities = 4, .windows = 128};
  add_catalog(grid, 20'000);
  events[17'000].entity = events[19'000].entity = 4;
  for (const Backend backend : {GetParam(), Backend::split}) {
    EXPECT_THAT([&] { return links_on_a_small_device(backend, grid); },
                throws<trace::StrayEvent>("event 17000 lies outside"));
  }
}

TEST_P(TraceAtSize, TheGridsOfABatchMayExceedTheDevice) {
  const trace::Contract grid{.entities = 4, .windows = 128};
  for (const std::uint64_t count : {600, 0, 600, 9000, 5000, 5000, 600, 600, 600, 1}) {
    add_catalog(grid, count);
  }
  expect_right_on_a_small_device(grid);
}

TEST_P(TraceAtSize, OneGridThatCannotFitIsRefused) {
  const trace::Contract grid{.entities = 100, .windows = 1000};
  add_catalog(grid, 10);
  EXPECT_THAT(
      [&] { return links_on_a_small_device(GetParam(), grid); },
      throws<gpu::OutOfMemory>("a grid of 100 x 1000 entities and windows needs 0.0213 GB"));
}

TEST_P(TraceAtSize, TheDeviceHashesTheRootsOfManyCatalogs) {
  trace::Contract grid{.entities = 1, .windows = 16};
  for (std::uint64_t catalog = 0; catalog < 64; ++catalog) {
    add_catalog(grid, catalog % 16 == 1 ? 2500 : catalog + 1);
  }
  for (const DigestMode digest : {DigestMode::tree, DigestMode::compact, DigestMode::serial}) {
    grid.digest = digest;
    expect_right(grid);
  }
}

TEST_P(TraceAtSize, ManyCandidatesBecomeEpisodesWhileRootsAreHashed) {
  trace::Contract grid = trace::Contract::dsfb();
  grid.entities = 128;
  grid.windows = 128;
  add_catalog(grid, 128 * 128);
  for (trace::FullEvent& event : events) {
    event.latency_us = event.ts_ns / 1'000'000'000 % 12 == 0 ? 50'000 : 1000;
  }
  PhaseLog log;
  context().set_phase_log(&log);
  const trace::Result result = trace::Pipeline(context(), grid).run({std::span(events)}).front();
  context().set_phase_log(nullptr);
  ASSERT_GT(result.candidates.size(), 1024);
  EXPECT_EQ(result.links, links_on({.backend = Backend::reference}, grid).front());
  EXPECT_TRUE(log.take().seconds.contains("episodes"));
}

// Tiles have 256 windows here. The fixture's ramp is a run of about 400.
TEST_P(TraceAtSize, ALongRowIsRightWhetherOrNotItsDriftForgets) {
  trace::Contract grid{.entities = 2, .windows = 3001};
  add_catalog(grid, 7000);
  for (const trace::Fixed alpha : {trace::fixed_one / 8, 40}) {
    grid.alpha = alpha;
    expect_right(grid, 4096);
  }
  grid.min_count = 0;
  grid.entities = 3;
  expect_right(grid, 4096);
}

}  // namespace
}  // namespace lockstep::tests
