#include <fmt/core.h>

#include <algorithm>

#include "workloads/similarity/job.hpp"

namespace lockstep::similarity {
namespace {

constexpr int max_cost = 127;

void require(bool holds, const char* message) {
  if (!holds) {
    throw InputError(message);
  }
}

int checked_cost(std::string_view what, int cost) {
  if (cost < 0 || cost > max_cost) {
    throw InputError(fmt::format("{} is {}, but costs are from 0 to {}", what, cost, max_cost));
  }
  return cost;
}

}  // namespace

Costs::Costs(const Scoring& scoring)
    : measure(scoring.measure),
      utf8(scoring.utf8),
      matrix(scoring.matrix),
      match(checked_cost("match", scoring.match.value_or(0))),
      mismatch(checked_cost("mismatch", scoring.mismatch.value_or(1))),
      gap_open(checked_cost("gap_open",
                            scoring.gap_open.value_or(measure == Measure::levenshtein ? 1 : 11))),
      gap_extend(
          checked_cost("gap_extend", scoring.gap_extend.value_or(scoring.gap_open.value_or(1)))) {
  if (measure == Measure::levenshtein) {
    require(!matrix && !scoring.match,
            "levenshtein takes no matrix and no match score; those are for global and local");
  } else if (!matrix) {
    require(scoring.match && scoring.mismatch,
            "global and local need a matrix, or both match and mismatch");
  } else {
    require(!scoring.match && !scoring.mismatch,
            "give a matrix, or match and mismatch, but not both");
    require(!utf8, "a matrix scores bytes, so it cannot be used with utf8");
    require(std::ranges::all_of(matrix->class_of,
                                [](std::uint8_t of_byte) {
                                  return of_byte < Matrix::max_classes ||
                                         of_byte == Matrix::no_class;
                                }),
            "a matrix has the classes 0 to 31");
  }
}

Rules::Rules(const Scoring& scoring, Tuning chosen)
    : costs(scoring),
      tuning(chosen),
      recurrence(costs, tuning.tier == Tier::automatic || tuning.tier == Tier::bits ||
                            tuning.tier == Tier::narrow_bits),
      least_substitution(costs.matrix ? 0 : -costs.mismatch),
      largest_substitution(costs.match) {
  if (!costs.matrix) {
    return;
  }
  const auto& scores = costs.matrix->scores;
  for (std::size_t row = 0; row < scores.size(); ++row) {
    for (std::size_t column = 0; column < scores.size(); ++column) {
      least_substitution = std::min<int>(least_substitution, scores[row][column]);
      largest_substitution = std::max<int>(largest_substitution, scores[row][column]);
      is_symmetric = is_symmetric && scores[row][column] == scores[column][row];
    }
  }
}

}  // namespace lockstep::similarity
