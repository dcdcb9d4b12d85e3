// The reference and the built-in matrices against other people's.
#include <gtest/gtest.h>

#include <lockstep/similarity_files.hpp>
#include <lockstep/similarity_reference.hpp>

#include "benches/peers/aligners.hpp"
#include "properties/similarity/random_inputs.hpp"

namespace lockstep::tests {
namespace {

using namespace similarity;

// Returns how many pairs it compared.
std::size_t compare(const Costs& costs, const benches::Aligner& aligner, Strings queries,
                    Strings candidates) {
  std::size_t compared = 0;
  for (std::size_t query = 0; query < queries.count(); ++query) {
    for (std::size_t candidate = 0; candidate < candidates.count(); ++candidate) {
      if (!queries[query].empty() && !candidates[candidate].empty()) {
        EXPECT_EQ(reference::score(costs, queries[query], candidates[candidate]),
                  aligner(queries[query])(candidates[candidate]))
            << name(costs.measure) << " with gaps " << costs.gap_open << " and "
            << costs.gap_extend;
        ++compared;
      }
    }
  }
  return compared;
}

TEST(SimilarityReference, AgreesWithEdlibAndParasailOnGeneratedInputs) {
  std::size_t with_parasail = 0;
  std::size_t with_edlib = 0;
  for (auto& input : random_inputs(200, 200'000)) {
    with_edlib += compare(Costs({}), benches::edlib_aligner(), input.queries, input.candidates);
    input.scoring.utf8 = false;
    if (const Costs costs(input.scoring); costs.measure != Measure::levenshtein) {
      with_parasail += compare(costs, benches::parasail_aligner(costs, benches::Parasail::plain),
                               input.queries, input.candidates);
    }
  }
  EXPECT_GT(with_parasail, 2000);
  EXPECT_GT(with_edlib, 2000);
}

TEST(SimilarityReference, AgreesWithEdlibAndParasailOnRealProteins) {
  const std::string path = "/usr/share/doc/mmseqs2/example-data/QUERY.fasta.gz";
  if (!std::filesystem::exists(path)) {
    GTEST_SKIP() << path << " of mmseqs2-examples is not installed";
  }
  const StringList proteins = read_records(path).strings;
  ASSERT_EQ(proteins.count(), 500);
  const Strings some{proteins.bytes, std::span(proteins.offsets).first(13)};
  EXPECT_EQ(compare(Costs({}), benches::edlib_aligner(), some, some), 144);
  for (const Measure measure : {Measure::global, Measure::local}) {
    const Costs costs({.measure = measure, .matrix = built_in_matrix("BLOSUM62")});
    EXPECT_EQ(
        compare(costs, benches::parasail_aligner(costs, benches::Parasail::plain), some, some),
        144);
  }
}

TEST(BuiltInMatrix, IsWhatNcbiShips) {
  for (const std::string_view name : built_in_matrix_names()) {
    if (name != "NUC.4.4") {
      EXPECT_EQ(built_in_matrix(name), load_matrix("/usr/share/ncbi/data/" + std::string(name)))
          << name;
    }
  }
}

}  // namespace
}  // namespace lockstep::tests
