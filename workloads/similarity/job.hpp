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

inline Range all_of(Strings set) { return {0, static_cast<std::uint32_t>(set.count())}; }

// In symbols.
struct Longest {
  std::uint32_t query, candidate;
};

// Throws if a score of strings this long might not fit a Score.
void check_score_range(const Rules& rules, Longest longest);

// That, and throws for the first bad offset or string. The host must be able to read them.
Longest check_strings(Context& context, const Rules& rules, const Job& job);

}  // namespace lockstep::similarity
