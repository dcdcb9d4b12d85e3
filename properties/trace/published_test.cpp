// The digests that DSFB-GPU 0.1.1 publishes, and some more that were computed apart from this code.
#include <cstring>

#include <lockstep/trace_reference.hpp>

#include "oracles/digest.hpp"
#include "oracles/workloads/trace.hpp"
#include "properties/support/on_backend.hpp"

namespace lockstep::tests {
namespace {

using trace::Contract;
using trace::DigestMode;
using trace::hex;
using trace::Profile;
using trace::Result;
using trace::Stage;

class TracePublished : public OnBackend {
 protected:
  Result run(const char* fixture, Contract contract, Profile profile,
             DigestMode digest = DigestMode::tree, const trace::Options& options = {}) {
    contract.profile = profile;
    contract.digest = digest;
    const adapters::TraceInput input = adapters::trace_fixture(fixture, contract);
    return trace::Pipeline(context(), input.contract, options)
        .run({std::span(input.catalogs.front())})
        .front();
  }

  static std::string run_record(const Result& result, trace::RecordedBy backend) {
    return hex(GetParam() == Backend::reference
                   ? trace::reference::run_record_digest(result, backend == trace::RecordedBy::cuda)
                   : run_record_digest(result, backend));
  }

  void expect_runs(bool are_large);
};
LOCKSTEP_ON_BACKENDS(TracePublished, Backend::reference, Backend::host, Backend::emulator,
                     Backend::cuda);

template <class T>
std::string hash_of(const std::vector<T>& values) {
  return oracles::sha256(std::as_bytes(std::span(values)));
}

TEST_P(TracePublished, TheChainOfSmallInText) {
  const Result result =
      run("small", Contract::dsfb(), Profile::d16, DigestMode::serial, {.form = trace::Form::text});
  std::vector<std::string> links;
  std::ranges::transform(result.links.value_or(trace::Links()), std::back_inserter(links), hex);
  EXPECT_THAT(links, testing::ElementsAreArray(
                         {"1eeefffa2a1029672a9e6a55e575c928fca926e8077e6784a392597ccd640487",
                          "4c2b473e660d5034b39eb68be28353ec04e31b4b002d354541d12546ca3566b5",
                          "497a40c495b7c70e65086770a3575569c31c28249e400f6cd3787e8d97216506",
                          "72c0cde2732087a89d7369825780a90bfb3278a8f055122ac5a500752a05535d",
                          "77117e5d74f1b45168be90159a517d9629fa324c0c97bc902865bfd903041960",
                          "4104ba351e5e23aef861b4cc1e32b4208feee378111682a69caf0044213e67f9",
                          "52578099ee75e1213372d9128402401433a063e5576a533ee605abe128247ef7",
                          "e2609c77de5f1b16378a9c6953735111ae8469877932fd5ebb370f6339b234df",
                          "c4fbabbd807574bd22ae9bcfef6e776a1cb8071194c2f6f3983df79dda4b7d26",
                          "4b5f3ba7229bcb9c8c677c3228799ddb48b170f3032d6129fb8200f71662a9c8",
                          "ae6036982dd46a90b210fee29aed121bf6b05ce5bd90fe3480cc5e7f025a7296",
                          "5498bb237244c161867a2883eb6b02001536727b41b8a4396c05a79a04c3958a"}));
  EXPECT_EQ(result.episodes.size(), 15);
  EXPECT_EQ(run_record(result, trace::RecordedBy::cpu),
            "e895db09b77189e0b362c7647638cf79b1ebc53c82dca238aed2755a6c45272c");
}

TEST_P(TracePublished, TheStageDigestsOfSmallInEachMode) {
  const std::vector<std::tuple<DigestMode, Stage, std::string>> published{
      {DigestMode::tree, Stage::residual,
       "89a18526fca358c455d710ebe0f2ad67b295c4c265cfd6d2e970c5c29c49dc2e"},
      {DigestMode::tree, Stage::sign,
       "ace5e6265a3cda8514fcb6a9aaa7f019c3ec1ba9b7d2ce7e6e23fd383c33da59"},
      {DigestMode::tree, Stage::detector,
       "879dc9a94c0b5043d3806b4325a9a664345e4d773768ca28ed59e46c2a5f4bae"},
      {DigestMode::tree, Stage::consensus,
       "0d8949d52d1aeac7d0f044183821276b230f6a871957fd320a0d66d44d47ced6"},
      {DigestMode::compact, Stage::residual,
       "c746ed1c7eae75d6c8e3d928fe5667649d96ed4f9bf93ea8373f7487e20bf389"},
      {DigestMode::compact, Stage::sign,
       "e4103143a46b9465f60ef49c2012c3968960c90d8d79674b70960af009e56f09"},
      {DigestMode::compact, Stage::detector,
       "329d19bff4c89ad6cfcfa8fbc38d1e5dd1e6f52fc0b8123abc1d50073568220b"},
      {DigestMode::compact, Stage::consensus,
       "9787f81389adf6389bf0bd7e342f37b9e7f1b06bd69fa27541675a584bcb5c15"},
      {DigestMode::serial, Stage::detector,
       "6b90a2da01ebe904224c93e44b0420667c9ccf9c66fec17fdd74db81cee74a19"},
      {DigestMode::serial, Stage::consensus,
       "ce677940746f8e1161376d181913ae21ad389974cd4436f245cb264354aa3858"}};
  for (const auto& [mode, stage, digest] : published) {
    EXPECT_EQ(hex(run("small", Contract::dsfb(), Profile::d64, mode)
                      .digests[stage]
                      .value_or(trace::Digest())),
              digest)
        << name(stage);
  }
}

// These are of the peer's own buffers, which are made here from the records.
TEST_P(TracePublished, TheBuffersOfSmall) {
  const Result result = run("small", Contract::dsfb(), Profile::d64, DigestMode::tree,
                            {.keep = trace::Keep::every_stage});
  constexpr std::size_t entities = 16;
  constexpr std::size_t cells = entities * 128;
  std::vector<std::array<std::uint32_t, 66>> full_records(cells);
  std::vector<std::uint8_t> flags;
  for (std::size_t cell = 0; cell < cells; ++cell) {
    std::array<std::int32_t, 8> consensus{};
    std::memcpy(consensus.data(), &result.records[Stage::consensus].at(32 * cell),
                sizeof consensus);
    flags.push_back(consensus[2] >= 2 || consensus[3] >= 3 * trace::fixed_one ? 1 : 0);
    std::memcpy(full_records[cell].data(), consensus.data(), 8);
    std::memcpy(&full_records[cell][2], &result.records[Stage::detector].at(18 * cell + 10), 8);
  }
  std::vector<std::int32_t> counts(entities);
  std::vector<trace::Candidate> slots(entities * 16);
  for (const trace::Candidate& found : result.candidates) {
    slots.at(found.entity * 16 + counts.at(found.entity)++) = found;
  }
  std::vector<std::uint32_t> episodes{static_cast<std::uint32_t>(result.episodes.size())};
  for (const auto& [found, rule] : result.episodes) {
    episodes.insert(episodes.end(),
                    {found.entity, found.start, found.end, static_cast<std::uint32_t>(rule)});
  }
  EXPECT_EQ(hash_of(full_records),
            "1d760178d8cf0eebb9dfb78dd07772230afa9f52dba13e4f52a93169b1f1c051");
  EXPECT_EQ(hash_of(result.columns),
            "94f57c089e3bb94cdfa040fc91e78681f7a50e7be977d609768a86c98bc055db");
  EXPECT_EQ(hash_of(flags), "74fffbdf0e5f36f828263a4537edf55e49ec652c2cc5f7239b520d94706f793a");
  EXPECT_EQ(hash_of(counts), "3af267bd2ea91afb03d1926c9d6b9b00cce7248508bfc23eb7a50e6325b1ac83");
  EXPECT_EQ(hash_of(slots), "bb2f3780617512406404fbdadb4830b3752ccba26385af313400f4cb579b9d54");
  EXPECT_EQ(hash_of(episodes), "d521283bc8d8d0c43e7adc731e6379c30d7ec0452f556637bd995616dc407eeb");
  EXPECT_EQ(run_record(result, trace::RecordedBy::cuda),
            "98d0696701f76a81b38e18e0f5b02e86753fa0fddbd158d2e2d8b8b40026f3a6");
}

void TracePublished::expect_runs(bool are_large) {
  const std::vector<std::tuple<std::string, bool, Profile, std::size_t, std::size_t, std::string>>
      runs{{"small", true, Profile::d16, 66, 15,
            "7d069f43201f137d57faf2f4d01e51420dd17e7b0327e9469f6b6232a3ff139d"},
           {"small", true, Profile::d128, 16, 6,
            "0b9544c99578a252ebcd11baddc13f328a593ddc82b7d50a0072a78247d08e02"},
           {"small", true, Profile::d205, 16, 7,
            "baccf8af05944285e56b48235c9106e9ebbb7cc1841522abbcea1aa6603d9a07"},
           {"rough", true, Profile::d16, 112, 46,
            "4e1dd144c2f8b1a682d95ab44b7797a71f1555e1d83b004300888e1f5516b9d6"},
           {"rough", true, Profile::d64, 96, 36,
            "ea5f53f8ce00ddd63b0e1c19efeffc57c9ccd35c512b4c302a40f99aa03dc008"},
           {"large", true, Profile::d64, 3628, 1917,
            "982a7dc677afb134be50f5c8159664bb8b0ed22c8017b020f4907cc4703e06d3"},
           {"small", false, Profile::d16, 3, 3,
            "a86859a3c4963b321c16ff2c2e0a8a777d5d2ad454db4b7d8f85b3bc8a9de41a"},
           {"small", false, Profile::d64, 3, 3,
            "8e1fc51e4e25b123c143b2e84e05b79c0d398b82ddffcbd3656afcfb89ac12a3"},
           {"rough", false, Profile::d16, 133, 70,
            "85c410ebb48358106ac5d69a778ad8449161b244ad043172b59a0190ebe79dd3"},
           {"rough", false, Profile::d128, 273, 73,
            "4e80a8b84185ad414785b705ab1e39251ebefa175032104d951edef418b07942"},
           {"rough", false, Profile::d205, 273, 73,
            "85406869cd0a094dcc2d1c9b2cb72e0d55aea82c95584957ff0033cd88564250"},
           {"large", false, Profile::d64, 4, 4,
            "fd5b25d45080946abb6d6766f818d34a67c906bf6c754f39aecde16ee779de47"}};
  for (const auto& [fixture, is_dsfb, profile, candidates, episodes, link] : runs) {
    if ((fixture == "large") == are_large) {
      const Result result = run(fixture.c_str(), is_dsfb ? Contract::dsfb() : Contract(), profile);
      EXPECT_EQ(result.candidates.size(), candidates) << link;
      EXPECT_EQ(result.episodes.size(), episodes) << link;
      EXPECT_EQ(hex(result.links.value_or(trace::Links()).back()), link);
      EXPECT_TRUE(!are_large || result.cut_candidates == (is_dsfb ? 349 : 0))
          << result.cut_candidates;
    }
  }
}

TEST_P(TracePublished, TheFinalLinksOfSmallAndRough) { expect_runs(false); }

TEST_P(TracePublished, TheEpisodesOfMid) {
  EXPECT_EQ(run("mid", Contract::dsfb(), Profile::d64).episodes.size(), 89);
}

using TracePublishedLarge = TracePublished;
LOCKSTEP_ON_BACKENDS(TracePublishedLarge, Backend::reference, Backend::host, Backend::cuda);

TEST_P(TracePublishedLarge, TheFinalLinks) { expect_runs(true); }

}  // namespace
}  // namespace lockstep::tests
