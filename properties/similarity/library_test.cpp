// What `check` does not cover: bad arguments, which tiers are reached, and jobs too large for the
// reference.
#include <lockstep/placed.hpp>

#include "properties/similarity/random_inputs.hpp"
#include "properties/support/on_backend.hpp"
#include "properties/support/small_device.hpp"

namespace lockstep::tests {
namespace {

using namespace similarity;
using testing::ElementsAre;

StringList random_words(std::size_t count, std::size_t longest, std::uint64_t seed) {
  Random random(seed);
  StringList words;
  for (std::size_t index = 0; index < count; ++index) {
    // Mostly short, with a few of any length.
    std::string word(random.below(random.below(16) == 0 ? longest : longest / 16 + 8), ' ');
    std::ranges::generate(word, [&] { return "ACGT"[random.below(4)]; });
    words.add(word);
  }
  return words;
}

TEST(Scoring, NothingIsGuessed) {
  const auto blosum = built_in_matrix("blosum62");
  Matrix too_many_classes;
  too_many_classes.class_of.back() = 32;
  const std::vector<std::pair<Scoring, std::string>> refused{
      {{.measure = Measure::global}, "need a matrix, or both match and mismatch"},
      {{.measure = Measure::local, .match = 1}, "need a matrix, or both match and mismatch"},
      {{.measure = Measure::local, .matrix = blosum, .mismatch = 1}, "but not both"},
      {{.measure = Measure::local, .utf8 = true, .matrix = blosum}, "cannot be used with utf8"},
      {{.measure = Measure::local, .matrix = too_many_classes}, "classes 0 to 31"},
      {{.matrix = blosum}, "levenshtein takes no matrix"},
      {{.gap_open = -1}, "gap_open is -1"}};
  for (const auto& [scoring, message] : refused) {
    EXPECT_THAT([&] { return Costs(scoring); }, throws<InputError>(message));
  }
}

class SimilarityCall : public OnBackend {};

TEST_P(SimilarityCall, ResultsMustFit) {
  Engine engine(context(), {});
  const StringList two = list_of({"a", "b"});
  std::vector<Score> scores(5);
  std::vector<Hit> hits(5);
  EXPECT_THAT([&] { engine.within(two, scores); },
              throws<InputError>("room for 5 scores, but there will be 4"));
  EXPECT_THAT([&] { engine.within(two, scores, 1); },
              throws<InputError>("stride of 1 is less than"));
  EXPECT_THAT([&] { engine.within(two, scores, 4); }, throws<InputError>("5 scores cannot hold"));
  EXPECT_THAT([&] { engine.within(two, scores, SIZE_MAX); },
              throws<InputError>("5 scores cannot hold"));
  EXPECT_THAT([&] { engine.pairs(two, list_of({"a"}), scores); },
              throws<InputError>("2 queries and 1 candidates"));
  EXPECT_THAT([&] { engine.top_within(two, 9, hits); },
              throws<InputError>("room for 5 hits, but there will be 2"));
  scores.assign(5, 7);
  engine.within(two, scores, 3);
  EXPECT_THAT(scores, ElementsAre(0, 1, 7, 1, 0));
}

TEST_P(SimilarityCall, ASetMayBeASliceOrEmpty) {
  const StringList strings = list_of({"\xFF", "é", "e", "\xC3"});
  const Strings slice{strings.bytes, std::span(strings.offsets).subspan(1, 3)};
  EXPECT_THAT(cross(context(), {.utf8 = true}, slice, slice), ElementsAre(0, 1, 1, 0));
  EXPECT_THAT(cross(context(), {}, slice, {}), ElementsAre());
}

TEST_P(SimilarityCall, BadOffsetsAreNamed) {
  const StringList good = list_of({"abc"});
  for (const bool utf8 : {false, true}) {
    for (const auto& [offsets, message] :
         std::vector<std::pair<std::vector<std::uint64_t>, std::string>>{
             {{0, 2, 1}, "candidates' offsets[2] is 1, less than"},
             {{0, 4}, "offsets[1] is 4, past the end"},
             {{UINT64_MAX, 1}, "offsets[0] is"},
             {{0, UINT64_MAX, UINT64_MAX, 3}, "offsets[1] is"}}) {
      EXPECT_THAT([&] { cross(context(), {.utf8 = utf8}, good, {good.bytes, offsets}); },
                  throws<InputError>(message));
    }
  }
}

TEST_P(SimilarityCall, ASymbolOutsideAMatrixWithNoUnknownRowIsNamed) {
  const Scoring scoring{.measure = Measure::global,
                        .matrix = parse_matrix("A N E\nA 1 0 0\nN 0 1 0\nE 0 0 1\n")};
  EXPECT_THAT([&] { cross(context(), scoring, list_of({"ane"}), list_of({"A", "ANz"})); },
              throws<BadString>("candidate 1: \"z\" at offset 2 is not in the matrix"));
}

TEST_P(SimilarityCall, AMatrixIsReadQueryFirst) {
  const Scoring scoring{.measure = Measure::global, .matrix = parse_matrix("A C\nA 0 5\nC -5 0\n")};
  EXPECT_THAT(cross(context(), scoring, list_of({"A", "C"}), list_of({"A", "C"})),
              ElementsAre(0, 5, -5, 0));
}

TEST_P(SimilarityCall, AScoreThatMightNotFitIsRefusedBeforehand) {
  const StringList longest{std::vector<std::uint8_t>(16'000'000, 'a'), {0, 16'000'000}};
  EXPECT_THAT([&] { cross(context(), {.gap_open = 127}, list_of({"a"}), longest); },
              throws<InputError>("could have a score beyond"));
}

LOCKSTEP_ON_BACKENDS(SimilarityCall, Backend::reference, Backend::host, Backend::emulator,
                     Backend::cuda);

class SimilarityEngine : public OnBackend {};

TEST_P(SimilarityEngine, EveryTierCanBeForcedWithOrWithoutSpreading) {
  const StringList queries = list_of({"ACGTACGT"});
  const StringList candidates = list_of({std::string(4100, 'A'), std::string(4100, 'C'), "ACGT"});
  std::vector<Tier> tiers{Tier::bits, Tier::narrow_bits, Tier::packed, Tier::wide};
  if (runs_kernels(GetParam())) {
    tiers.push_back(Tier::digits);
  }
  for (const Tier tier : tiers) {
    for (const Spread spread : {Spread::never, Spread::always}) {
      // On the host only short strings take narrow words.
      const Held held = tier == Tier::narrow_bits && GetParam() == Backend::host ? Held::queries
                                                                                 : Held::candidates;
      Engine engine(context(), {}, {tier, spread, held});
      std::vector<Score> scores(3);
      engine.cross(queries, candidates, scores);
      EXPECT_THAT(scores, ElementsAre(4098, 4098, 4));
      EXPECT_EQ(engine.usage().tiers, 1U << static_cast<unsigned>(tier));
      EXPECT_EQ(engine.usage().spread, spread == Spread::always);
    }
  }
}

TEST_P(SimilarityEngine, ManyHitsSurviveTheWorstOrder) {
  // Each candidate beats all before it, and there are more than one block sorts at once.
  constexpr std::size_t count = 2500;
  StringList candidates;
  for (std::size_t index = 0; index < count; ++index) {
    candidates.add(std::string(1 + (count - 1 - index) / 100, 'a'));
  }
  Context reference({.backend = Backend::reference});
  for (const std::size_t kept : {1, 70, 1300}) {
    std::vector<Hit> expected(kept);
    std::vector<Hit> hits(kept);
    Engine(reference, {}).top(list_of({"a"}), candidates, kept, expected);
    Engine(context(), {}).top(list_of({"a"}), candidates, kept, hits);
    EXPECT_EQ(hits, expected);
  }
}

LOCKSTEP_ON_BACKENDS(SimilarityEngine, Backend::host, Backend::emulator, Backend::cuda);

TEST(SimilarityOnHost, PairsOfAnyLengthsShareVectors) {
  const StringList queries = random_words(2500, 700, 1);
  StringList candidates = random_words(2498, 700, 2);
  candidates.add(std::string(3000, 'A'));
  candidates.add("ÅCGT");
  const auto pairs_on = [&](const Settings& settings) {
    Context context(settings);
    std::vector<Score> scores(queries.count());
    Engine(context, {.utf8 = true, .mismatch = 2, .gap_open = 2})
        .pairs(queries, candidates, scores);
    return scores;
  };
  const std::vector<Score> right = pairs_on({.backend = Backend::reference});
  for (const auto& [vectors, is_supported] : host_vectors()) {
    if (is_supported) {
      EXPECT_EQ(pairs_on({.backend = Backend::host, .threads = 1, .vectors = vectors}), right)
          << vectors;
    }
  }
}

TEST(SimilarityOnHost, LocalScoresAroundTheLimitOfAByteAreExact) {
  const StringList query = list_of({std::string(300, 'A')});
  StringList candidates;
  std::vector<Score> right;
  for (int length = 0; length < 300; ++length) {
    candidates.add("CC" + std::string(length, 'A') + "C");
    right.push_back(length);
  }
  const Scoring scoring{.measure = Measure::local, .match = 1, .mismatch = 20};
  for (const auto& [vectors, is_supported] : host_vectors()) {
    if (is_supported) {
      Context context({.backend = Backend::host, .vectors = vectors});
      EXPECT_EQ(cross(context, scoring, query, candidates), right) << vectors;
      for (std::size_t index = 200; index < 270; ++index) {
        const Strings one{candidates.bytes, std::span(candidates.offsets).subspan(index, 2)};
        EXPECT_THAT(cross(context, scoring, query, one), ElementsAre(index)) << vectors;
      }
    }
  }
}

TEST(SimilarityOnHost, TheFirstBadStringIsNamedWhicheverThreadMeetsOne) {
  StringList candidates;
  for (std::size_t index = 0; index < 40'000; ++index) {
    candidates.add(std::string(100, 'a') + (index >= 9'000 && index % 1000 == 999 ? "\xFF" : "é"));
  }
  Context context({.backend = Backend::host});
  EXPECT_THAT([&] { cross(context, {.utf8 = true}, list_of({"a"}), candidates); },
              throws<BadString>("candidate 9999: invalid UTF-8 at byte offset 100"));
}

class SimilarityPastTheDevice : public OnBackend {
 protected:
  static constexpr std::size_t free_bytes = 96 << 10;

  // call(engine, results) must give the reference's results with little of the device's memory.
  template <class Result, class Call>
  void expect_right(std::size_t count, std::size_t chunk_bytes, const Call& call) {
    const auto results_on = [&](Backend backend) {
      SmallDevice small(free_bytes);
      Context own(small.settings(backend, GetParam(), chunk_bytes));
      Engine engine(own, {});
      std::vector<Result> results(count);
      call(engine, std::span(results));
      return results;
    };
    const std::vector<Result> right = results_on(Backend::reference);
    EXPECT_EQ(results_on(GetParam()), right);
    EXPECT_EQ(results_on(Backend::split), right);
  }

  const StringList few = random_words(3, 100, 1);
  const StringList many = random_words(2500, 200, 2);
};

TEST_P(SimilarityPastTheDevice, EitherSetMayExceedIt) {
  expect_right<Score>(7500, 1024, [&](Engine& engine, auto out) { engine.cross(few, many, out); });
  expect_right<Score>(7500, 1024, [&](Engine& engine, auto out) { engine.cross(many, few, out); });
  expect_right<Hit>(15, 1024, [&](Engine& engine, auto out) { engine.top(few, many, 5, out); });
  expect_right<Hit>(2500, 1024, [&](Engine& engine, auto out) { engine.top(many, few, 1, out); });
  const StringList partners = random_words(2500, 200, 3);
  expect_right<Score>(2500, 1024,
                      [&](Engine& engine, auto out) { engine.pairs(many, partners, out); });
}

TEST_P(SimilarityPastTheDevice, ASetAgainstItselfMayBeCutAndItsMatrixExceedIt) {
  const StringList set = random_words(170, 500, 4);
  expect_right<Score>(28'900, 700, [&](Engine& engine, auto out) { engine.within(set, out); });
  expect_right<Hit>(340, 700, [&](Engine& engine, auto out) { engine.top_within(set, 2, out); });
}

TEST_P(SimilarityPastTheDevice, ABadStringInALaterSectionIsNamedBeforeAnyScoreIsWritten) {
  StringList candidates = many;
  candidates.add("\xFF");
  Context own({.backend = GetParam(), .chunk_bytes = 1024});
  Placed<std::uint8_t> bytes(own, gpu::Memory::device, few.bytes);
  std::vector<Score> scores(few.count() * candidates.count(), -1);
  EXPECT_THAT(
      [&] { Engine(own, {.utf8 = true}).cross({bytes.span(), few.offsets}, candidates, scores); },
      throws<BadString>("candidate 2500: invalid UTF-8"));
  EXPECT_THAT(scores, testing::Each(-1));
}

LOCKSTEP_ON_DEVICES(SimilarityPastTheDevice);

// Too much for the emulator and the reference, so the card and the host check each other.
class SimilarityAtScale : public OnBackend {
 protected:
  Context host{{.backend = Backend::host}};
};

TEST_P(SimilarityAtScale, MixedBatchesAgreeWithTheHost) {
  const StringList queries = random_words(700, 9000, 1);
  const StringList candidates = random_words(1500, 9000, 2);
  const Strings partners{candidates.bytes, std::span(candidates.offsets).first(701)};
  for (const Scoring& scoring : {Scoring{}, Scoring{.utf8 = true, .mismatch = 3, .gap_open = 2},
                                 Scoring{.gap_open = 1, .gap_extend = 2},
                                 Scoring{.measure = Measure::global, .match = 9, .mismatch = 4},
                                 Scoring{.measure = Measure::local, .match = 20, .mismatch = 9}}) {
    const auto everything = [&](Context& where) {
      Engine engine(where, scoring);
      std::vector<Score> within(std::size_t{700} * 700);
      std::vector<Score> pairs(700);
      std::vector<Hit> hits(std::size_t{700} * 50);
      engine.within(queries, within);
      engine.pairs(queries, partners, pairs);
      engine.top(queries, candidates, 50, hits);
      return std::tuple(cross(where, scoring, queries, candidates), within, pairs, hits);
    };
    EXPECT_TRUE(everything(context()) == everything(host)) << name(scoring.measure);
  }
}

TEST_P(SimilarityAtScale, OnePairOfAMillionSymbols) {
  std::string first(1'000'000, ' ');
  Random random(3);
  std::ranges::generate(first, [&] { return "ACGT"[random.below(4)]; });
  std::string second = first;
  second.erase(600'000, 1000);
  const StringList query = list_of({first});
  const StringList candidate = list_of({second});
  EXPECT_THAT(cross(context(), {}, query, candidate), ElementsAre(1000));
  for (const Measure measure : {Measure::global, Measure::local}) {
    EXPECT_THAT(
        cross(context(), {.measure = measure, .match = 100, .mismatch = 100}, query, candidate),
        ElementsAre(99'900'000 - 1010));
  }
}

LOCKSTEP_ON_BACKENDS(SimilarityAtScale, Backend::cuda);

}  // namespace
}  // namespace lockstep::tests
