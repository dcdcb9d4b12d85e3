#include "workloads/similarity/sharing.hpp"

#include <algorithm>

#include "gpu/runtime/offsets.hpp"

namespace lockstep::similarity {
namespace {

constexpr std::uint64_t string_cost_symbols = 8;  // what a string costs besides its symbols
constexpr double short_symbols = 32;              // a mean below this makes the results matter
constexpr double few_pairs = 256;                 // too few to fill either side
constexpr std::size_t enough_rows = 256;

double mean_cost(Strings set) {
  const std::uint64_t bytes = covered_bytes(set.offsets, set.bytes.size());
  return static_cast<double>(bytes) / static_cast<double>(set.count()) + string_cost_symbols;
}

Work work_of(const char* shape, const Rules& rules, const Job& job, double pairs,
             std::uint64_t pieces) {
  constexpr std::array modes{"bits", "linear", "affine", "local"};
  const Mode mode = rules.recurrence.mode;
  const double cells = mean_cost(job.queries) * mean_cost(job.candidates);
  return {{"similarity", shape, modes.at(static_cast<std::size_t>(mode)),
           cells < short_symbols * short_symbols ? "words" : "", pairs < few_pairs ? "few" : ""},
          pairs * cells,
          mode == Mode::bits ? 8e10 : 2e10,
          pieces};
}

double all_pairs(const Job& job) {
  return static_cast<double>(job.queries.count()) * static_cast<double>(job.candidates.count());
}

Strings slice_of(Strings set, Items items) {
  return {set.bytes, set.offsets.subspan(items.first, items.count + 1)};
}

Items strings_of(Part part, Strings set) {
  return items_of(part, set.offsets, string_cost_symbols);
}

}  // namespace

Work MatrixCall::work(const Rules& rules) const {
  return work_of(job.is_within ? "within" : "cross", rules, job, all_pairs(job),
                 std::max(job.queries.count(), job.candidates.count()));
}

void MatrixCall::run(Scorer& scorer, Part part) const {
  if (part.is_whole()) {
    scorer.matrix(job, results, row_stride);
  } else if (job.queries.count() >= std::min(enough_rows, job.candidates.count())) {
    if (const Items rows = strings_of(part, job.queries); rows.count > 0) {
      scorer.matrix({slice_of(job.queries, rows), job.candidates, false},
                    results.subspan(rows.first * row_stride), row_stride);
    }
  } else if (const Items columns = strings_of(part, job.candidates); columns.count > 0) {
    scorer.matrix({job.queries, slice_of(job.candidates, columns), false},
                  results.subspan(columns.first), row_stride);
  }
}

Work PairsCall::work(const Rules& rules) const {
  Work work = work_of("pairs", rules, job, static_cast<double>(results.size()), results.size());
  work.core_rate /= 4;
  return work;
}

void PairsCall::run(Scorer& scorer, Part part) const {
  if (part.is_whole()) {
    scorer.pairs(job, results);
  } else if (const Items pairs = strings_of(part, job.queries); pairs.count > 0) {
    scorer.pairs({slice_of(job.queries, pairs), slice_of(job.candidates, pairs), false},
                 results.subspan(pairs.first, pairs.count));
  }
}

Work TopCall::work(const Rules& rules) const {
  return work_of(job.is_within ? "top-within" : "top", rules, job, all_pairs(job),
                 job.queries.count());
}

void TopCall::run(Scorer& scorer, Part part) const {
  if (part.is_whole()) {
    scorer.top(job, count, results);
    return;
  }
  const Items rows = strings_of(part, job.queries);
  if (rows.count == 0) {
    return;
  }
  const Strings queries = slice_of(job.queries, rows);
  const std::span<Hit> hits = results.subspan(rows.first * count, rows.count * count);
  if (!job.is_within) {
    scorer.top({queries, job.candidates, false}, count, hits);
    return;
  }
  // With one hit to spare, each string can leave itself out.
  std::vector<Hit> spare(rows.count * (count + 1));
  scorer.top({queries, job.candidates, false}, count + 1, spare);
  for (std::size_t row = 0; row < rows.count; ++row) {
    const auto found = std::span(spare).subspan(row * (count + 1), count + 1);
    std::ranges::remove(found, rows.first + row, &Hit::candidate);
    std::ranges::copy(found.first(count), &hits[row * count]);
  }
}

}  // namespace lockstep::similarity
