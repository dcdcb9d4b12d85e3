#pragma once

#include <vector>

#include <lockstep/similarity.hpp>

#include "oracles/workloads/similarity.hpp"

namespace lockstep::tests {

// Generated inputs that are valid, have strings on both sides, and take the reference a moment.
inline std::vector<adapters::SimilarityInput> random_inputs(std::size_t count,
                                                            std::uint64_t max_cost) {
  std::vector<adapters::SimilarityInput> inputs;
  for (std::uint64_t index = 0; inputs.size() < count; ++index) {
    Choices choices(Random(99, index));
    adapters::SimilarityInput input = adapters::SimilarityAdapter::generate(choices);
    if (input.pairs() > 0 && adapters::SimilarityAdapter::emulator_cost(input) <= max_cost &&
        !has_bad_string(input)) {
      inputs.push_back(std::move(input));
    }
  }
  return inputs;
}

inline std::vector<similarity::Score> cross(Context& context, const similarity::Scoring& scoring,
                                            similarity::Strings queries,
                                            similarity::Strings candidates) {
  std::vector<similarity::Score> scores(queries.count() * candidates.count());
  similarity::Engine(context, scoring).cross(queries, candidates, scores);
  return scores;
}

inline similarity::StringList list_of(const std::vector<std::string>& strings) {
  similarity::StringList list;
  for (const std::string& string : strings) {
    list.add(string);
  }
  return list;
}

}  // namespace lockstep::tests
