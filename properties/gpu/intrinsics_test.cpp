// Every intrinsic gives the same bits on the emulator as on a card. So that this holds where there
// is no card, recorded_on_hopper.json has the digest of what an H100 or H200 gave for each.
#include <algorithm>

#include <lockstep/input_file.hpp>
#include <lockstep/random.hpp>

#include "oracles/digest.hpp"
#include "properties/kernels/probes.hpp"
#include "properties/support/on_backend.hpp"

namespace lockstep::tests {
namespace {

// Each 16 bits are often at an edge, and operands are often equal.
std::vector<Operands> operands() {
  Random random(7);
  const auto value = [&] {
    constexpr std::array<std::uint64_t, 6> edges{0, 0, 1, 0x7FFF, 0x8000, 0xFFFF};
    unsigned long long bits = 0;
    for (int part = 0; part < 4; ++part) {
      const std::uint64_t choice = random.below(edges.size() + 4);
      bits = bits << 16 | (choice < edges.size() ? edges.at(choice) : random.below(0x10000));
    }
    return bits;
  };
  std::vector<Operands> all(probe_threads);
  for (Operands& one : all) {
    one = {value(), value(), value()};
    one.b = random.below(8) == 0 ? one.a : one.b;
  }
  return all;
}

std::vector<std::uint64_t> run(gpu::Device& device, unsigned probe) {
  gpu::Stream stream(device);
  const gpu::Buffer<Operands> input(stream, operands());
  const gpu::Buffer<std::uint64_t> results(device, probe_threads);
  gpu::kernels<ProbeKernels>(device).run(stream, probe, input.data(), results.data());
  return results.download(stream);
}

std::string digest_of(const std::vector<std::uint64_t>& results) {
  return oracles::sha256(std::as_bytes(std::span(results))).substr(0, 16);
}

class Intrinsic : public testing::TestWithParam<unsigned> {
 protected:
  static std::string recorded() {
    static const Json digests = Json::parse(read_file("properties/gpu/recorded_on_hopper.json"));
    return digests.value(probe_names.at(GetParam()), "nothing");
  }
};

TEST_P(Intrinsic, EmulatorGivesWhatACardGave) {
  EXPECT_EQ(digest_of(run(gpu::emulator(), GetParam())), recorded());
}

TEST_P(Intrinsic, CardAgreesWithEmulator) {
  std::vector<std::uint64_t> on_card;
  try {
    on_card = run(gpu::card(), GetParam());
  } catch (const Unavailable& missing) {
    skip_without(missing);
    return;
  }
  if (on_card.front() == probe_unsupported) {
    GTEST_SKIP() << "this card lacks the instruction";
  }
  const std::vector<std::uint64_t> emulated = run(gpu::emulator(), GetParam());
  const auto [card, emulator] = std::ranges::mismatch(on_card, emulated);
  if (card != on_card.end()) {
    const auto thread = static_cast<std::size_t>(card - on_card.begin());
    const Operands given = operands()[thread];
    ADD_FAILURE() << "thread " << thread << std::hex << " with " << given.a << ", " << given.b
                  << ", " << given.c << ": card " << *card << ", emulator " << *emulator;
  }
  EXPECT_TRUE(digest_of(on_card) == recorded())
      << "to record: \"" << probe_names.at(GetParam()) << "\": \"" << digest_of(on_card) << "\",";
}

INSTANTIATE_TEST_SUITE_P(, Intrinsic, testing::Range<unsigned>(0, probe_names.size()),
                         [](const auto& probe) { return probe_names.at(probe.param); });

}  // namespace
}  // namespace lockstep::tests
