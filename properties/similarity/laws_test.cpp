// What must hold of any right scores, whatever the reference says.
#include <lockstep/similarity_reference.hpp>

#include "properties/similarity/random_inputs.hpp"
#include "properties/support/on_backend.hpp"

namespace lockstep::tests {
namespace {

using namespace similarity;

class SimilarityLaw : public OnBackend {
 protected:
  static std::vector<adapters::SimilarityInput> inputs() { return random_inputs(40, 40'000); }
};

// The triangle inequality holds for linear gaps.
TEST_P(SimilarityLaw, EditDistanceIsAMetric) {
  for (const auto& input : inputs()) {
    const Scoring scoring{
        .utf8 = input.scoring.utf8, .mismatch = 1 + input.top % 3, .gap_open = 1 + input.top % 2};
    const std::size_t count = std::min<std::size_t>(input.candidates.count(), 12);
    const Strings set{input.candidates.bytes, std::span(input.candidates.offsets).first(count + 1)};
    const std::vector<Score> distance = cross(context(), scoring, set, set);
    for (std::size_t a = 0; a < count; ++a) {
      for (std::size_t b = 0; b < count; ++b) {
        ASSERT_EQ(distance[a * count + b] == 0, std::ranges::equal(set[a], set[b]));
        ASSERT_EQ(distance[a * count + b], distance[b * count + a]);
        for (std::size_t via = 0; via < count; ++via) {
          ASSERT_LE(distance[a * count + b], distance[a * count + via] + distance[via * count + b]);
        }
      }
    }
  }
}

TEST_P(SimilarityLaw, SwappingTheSetsAndTheMatrixTransposesTheScores) {
  for (auto& input : inputs()) {
    const std::vector<Score> scores =
        cross(context(), input.scoring, input.queries, input.candidates);
    if (auto& matrix = input.scoring.matrix) {
      auto& table = matrix->scores;
      for (std::size_t row = 0; row < Matrix::max_classes; ++row) {
        for (std::size_t column = 0; column < row; ++column) {
          std::swap(table[row][column], table[column][row]);
        }
      }
    }
    const std::vector<Score> swapped =
        cross(context(), input.scoring, input.candidates, input.queries);
    const std::size_t columns = input.candidates.count();
    for (std::size_t index = 0; index < scores.size(); ++index) {
      ASSERT_EQ(scores[index], swapped[index % columns * input.queries.count() + index / columns]);
    }
  }
}

TEST_P(SimilarityLaw, LocalIsAtLeastGlobal) {
  for (auto& input : inputs()) {
    if (input.scoring.measure != Measure::levenshtein) {
      input.scoring.measure = Measure::global;
      const std::vector<Score> global =
          cross(context(), input.scoring, input.queries, input.candidates);
      input.scoring.measure = Measure::local;
      ASSERT_THAT(cross(context(), input.scoring, input.queries, input.candidates),
                  testing::Pointwise(testing::Ge(), global));
    }
  }
}

// The textbook recurrence, which knows nothing of opening and extending.
Score with_linear_gaps(const Costs& costs, ByteView a, ByteView b) {
  const int least = costs.measure == Measure::local ? 0 : INT32_MIN;
  std::vector<std::vector<Score>> table(a.size() + 1, std::vector<Score>(b.size() + 1));
  Score largest = 0;
  for (std::size_t i = 0; i <= a.size(); ++i) {
    for (std::size_t j = 0; j <= b.size(); ++j) {
      Score best = -costs.gap_open * static_cast<Score>(i + j);
      if (i > 0 && j > 0) {
        best =
            std::max(table[i - 1][j - 1] + (a[i - 1] == b[j - 1] ? costs.match : -costs.mismatch),
                     std::max(table[i - 1][j], table[i][j - 1]) - costs.gap_open);
      }
      largest = std::max(largest, table[i][j] = std::max(best, least));
    }
  }
  return costs.measure == Measure::local ? largest : table.back().back();
}

TEST_P(SimilarityLaw, AffineGapsThatOpenAsTheyExtendAreLinear) {
  for (const auto& input : inputs()) {
    const int gap = input.scoring.gap_open.value_or(1);
    const Scoring scoring{.measure = input.top % 2 == 0 ? Measure::local : Measure::global,
                          .match = 3,
                          .mismatch = 2,
                          .gap_open = gap,
                          .gap_extend = gap};
    const std::vector<Score> scores = cross(context(), scoring, input.queries, input.candidates);
    for (std::size_t index = 0; index < input.pairs(); ++index) {
      ASSERT_EQ(scores[index * input.candidates.count() + index],
                with_linear_gaps(Costs(scoring), input.queries[index], input.candidates[index]));
    }
  }
}

std::vector<Hit> best_of_rows(Measure measure, const std::vector<Score>& scores,
                              std::size_t columns, bool skips_diagonal) {
  std::vector<Hit> hits;
  for (std::size_t row = 0; row < scores.size() / columns; ++row) {
    std::vector<Hit> all;
    for (std::uint32_t column = 0; column < columns; ++column) {
      if (!skips_diagonal || column != row) {
        all.push_back({column, scores[row * columns + column]});
      }
    }
    std::ranges::copy(reference::best(measure, all, 3), std::back_inserter(hits));
  }
  return hits;
}

TEST_P(SimilarityLaw, EveryShapeIsPartOfTheCrossProduct) {
  for (const auto& input : inputs()) {
    Engine engine(context(), input.scoring);
    const std::size_t columns = input.candidates.count();
    const std::vector<Score> all = cross(context(), input.scoring, input.queries, input.candidates);
    const std::vector<Score> own = cross(context(), input.scoring, input.queries, input.queries);

    std::vector<Score> scores(own.size());
    engine.within(input.queries, scores);
    ASSERT_EQ(scores, own);

    scores.resize(input.pairs());
    const auto first = [&](const StringList& set) {
      return Strings{set.bytes, std::span(set.offsets).first(input.pairs() + 1)};
    };
    engine.pairs(first(input.queries), first(input.candidates), scores);
    for (std::size_t pair = 0; pair < scores.size(); ++pair) {
      ASSERT_EQ(scores[pair], all[pair * columns + pair]);
    }

    std::vector<Hit> expected = best_of_rows(input.scoring.measure, all, columns, false);
    std::vector<Hit> hits(expected.size());
    engine.top(input.queries, input.candidates, 3, hits);
    ASSERT_EQ(hits, expected);

    expected = best_of_rows(input.scoring.measure, own, input.queries.count(), true);
    hits.resize(expected.size());
    engine.top_within(input.queries, 3, hits);
    ASSERT_EQ(hits, expected);
  }
}

LOCKSTEP_ON_BACKENDS(SimilarityLaw, Backend::reference, Backend::host, Backend::emulator,
                     Backend::cuda);

}  // namespace
}  // namespace lockstep::tests
