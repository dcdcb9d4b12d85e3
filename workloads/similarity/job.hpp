// One call, as the engines see it. Neither set is empty.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <lockstep/similarity.hpp>

#include "gpu/similarity/recurrence.hpp"

namespace lockstep::similarity {

struct Job {
  Strings queries, candidates;
  bool is_within;  // the two are one set
};

// What stays the same for all of an engine's calls.
struct Rules {
  Rules(const Scoring& scoring, Tuning chosen);

  Costs costs;
  Tuning tuning;
  Recurrence recurrence;
  int least_substitution, largest_substitution;
  bool is_symmetric = true;
};

struct Range {
  [[nodiscard]] std::uint32_t size() const { return end - first; }

  bool operator==(const Range&) const = default;

  std::uint32_t first, end;
};

// Each string's length in symbols, queries first; a set against itself is listed once. Throws for
// the first bad offset or string.
void measure_strings(const Costs& costs, const Job& job, std::vector<std::uint32_t>& lengths);

// Throws if a score of strings this long might not fit a Score.
void check_score_range(const Rules& rules, std::uint32_t longest_query,
                       std::uint32_t longest_candidate);

// Both of the above.
void check_strings(const Rules& rules, const Job& job, std::vector<std::uint32_t>& lengths);

}  // namespace lockstep::similarity
