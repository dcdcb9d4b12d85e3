// What the host does only at size: hashes in a vector's lanes, and sums that threads share.
#include <gtest/gtest.h>

#include <lockstep/random.hpp>

#include "oracles/workloads/trace.hpp"
#include "workloads/trace/hasher.hpp"
#include "workloads/trace/host_hashes.hpp"

namespace lockstep::tests {
namespace {

TEST(TraceHost, HashesInLanesAreOpenSsls) {
  std::vector<std::uint8_t> noise(41 * 200);
  std::ranges::generate(noise, [random = Random(1)]() mutable { return random.below(256); });
  const trace::Hashes hashes("");
  for (std::size_t size = 1; size <= 200; ++size) {
    for (const std::size_t count : {0, 7, 8, 15, 16, 17, 40}) {
      const std::vector bytes(noise.data(), &noise[count * size + size / 2]);
      std::vector<trace::Digest> right;
      for (std::size_t at = 0; at < bytes.size(); at += size) {
        const auto message = std::span(bytes).subspan(at, std::min(size, bytes.size() - at));
        right.push_back(trace::Hasher().add(message).take());
      }
      std::vector<trace::Digest> digests(right.size());
      hashes.digest(bytes, size, digests.data());
      ASSERT_EQ(digests, right) << count << " messages of " << size;
    }
  }
}

// There are more entities than a task keeps open cells for.
TEST(TraceHost, ALargeCatalogIsRightInAnyOrderWithAnyVectors) {
  trace::Contract grid{.entities = 1100, .windows = 16};
  adapters::TraceCatalog events = adapters::even_fixture(grid.entities, grid.windows, 150'001, 0);
  for (const trace::DigestMode digest : {trace::DigestMode::tree, trace::DigestMode::compact}) {
    grid.digest = digest;
    const auto links_on = [&](const Settings& settings) {
      Context context(settings);
      return trace::Pipeline(context, grid).run({std::span(events)}).front().links;
    };
    const auto right = links_on({.backend = Backend::reference});
    for (const auto& [name, is_supported] : host_vectors()) {
      if (is_supported) {
        EXPECT_EQ(links_on({.backend = Backend::host, .vectors = name}), right) << name;
      }
    }
    Random random(1);
    for (trace::FullEvent& event : events) {
      std::swap(event, events[random.below(events.size())]);
    }
  }
}

}  // namespace
}  // namespace lockstep::tests
