#include "benches/peers/aligners.hpp"
#include "benches/peers/peers.hpp"
#include "oracles/workloads/similarity.hpp"

namespace lockstep::benches {
namespace {

using adapters::SimilarityCall;
using adapters::SimilarityInput;

// On one core, for whichever call the shape is of.
Trial prepare(const SimilarityInput& input, const Aligner& aligner) {
  const SimilarityCall call = input.only.value_or(SimilarityCall::cross);
  const adapters::ResultSize size(input, call);
  const auto scores = std::make_shared<std::vector<similarity::Score>>(size.rows * size.columns);
  const auto run = [=, &input] {
    for (std::size_t row = 0; row < size.rows; ++row) {
      const ScoreCandidate score = aligner(input.queries[row]);
      for (std::size_t column = 0; column < size.columns; ++column) {
        (*scores)[row * size.columns + column] =
            score(input.candidates[call == SimilarityCall::pairs ? row : column]);
      }
    }
  };
  return {run, [=, &input] {
            Output output;
            add_score_stage(output, input, call, [&](std::size_t row, std::size_t column) {
              return (*scores)[row * size.columns + column];
            });
            return output;
          }};
}

}  // namespace

void add_similarity_peers(Registry& registry) {
  using Adapter = adapters::SimilarityAdapter;
  registry.add_peer<Adapter>({"edlib", Side::host, [](Context&, const SimilarityInput& input) {
                                return prepare(input, edlib_aligner());
                              }});
  const auto add_parasail = [&](const char* name, Parasail method) {
    registry.add_peer<Adapter>(
        {name, Side::host, [method](Context&, const SimilarityInput& input) {
           return prepare(input, parasail_aligner(similarity::Costs(input.scoring), method));
         }});
  };
  add_parasail("parasail-scan", Parasail::scan);
  add_parasail("parasail-striped", Parasail::striped);
  add_parasail("parasail-striped-8", Parasail::striped_8);
}

}  // namespace lockstep::benches
