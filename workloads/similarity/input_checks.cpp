#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "gpu/runtime/offsets.hpp"
#include "gpu/runtime/utf8.hpp"
#include "workloads/similarity/job.hpp"

namespace lockstep::similarity {
namespace {

// A little under 2^31, which leaves cells room for their bias.
constexpr std::uint64_t max_magnitude = 2'000'000'000;

std::size_t count_code_points(ByteView string, bool is_query, std::size_t index) {
  if (std::accumulate(string.begin(), string.end(), std::uint8_t{0}, std::bit_or()) < 0x80) {
    return string.size();
  }
  std::size_t count = 0;
  for (std::size_t place = 0; place < string.size(); ++count) {
    const unsigned bytes = decode_utf8(&string[place], string.size() - place).bytes;
    if (bytes == 0) {
      throw BadString(is_query, index, fmt::format("invalid UTF-8 at byte offset {}", place));
    }
    place += bytes;
  }
  return count;
}

void check_symbols(const Matrix& matrix, ByteView string, bool is_query, std::size_t index) {
  const auto unknown = std::ranges::find_if(
      string, [&](std::uint8_t byte) { return matrix.class_of[byte] == Matrix::no_class; });
  if (unknown != string.end()) {
    throw BadString(
        is_query, index,
        fmt::format("{:?} at offset {} is not in the matrix, which has no row for unknown symbols",
                    std::string(1, static_cast<char>(*unknown)), unknown - string.begin()));
  }
}

void measure_set(const Costs& costs, Strings set, bool is_query,
                 std::vector<std::uint32_t>& lengths) {
  const bool scores_any_byte =
      !costs.matrix || std::ranges::count(costs.matrix->class_of, Matrix::no_class) == 0;
  for (std::size_t index = 0; index < set.count(); ++index) {
    if (costs.matrix && !scores_any_byte) {
      check_symbols(*costs.matrix, set[index], is_query, index);
    }
    const std::size_t length =
        costs.utf8 ? count_code_points(set[index], is_query, index) : set[index].size();
    lengths.push_back(static_cast<std::uint32_t>(std::min<std::size_t>(length, UINT32_MAX)));
  }
}

}  // namespace

void measure_strings(const Costs& costs, const Job& job, std::vector<std::uint32_t>& lengths) {
  check_offsets(job.queries.offsets, job.queries.bytes.size(), "the queries' ");
  check_offsets(job.candidates.offsets, job.candidates.bytes.size(), "the candidates' ");
  lengths.clear();
  measure_set(costs, job.queries, true, lengths);
  if (!job.is_within) {
    measure_set(costs, job.candidates, false, lengths);
  }
}

void check_score_range(const Rules& rules, std::uint32_t longest_query,
                       std::uint32_t longest_candidate) {
  const Costs& costs = rules.costs;
  if (std::max(longest_query, longest_candidate) > max_magnitude) {
    throw InputError(fmt::format("a string may have at most {} symbols", max_magnitude));
  }
  const std::uint64_t all_matches =
      std::uint64_t{std::min(longest_query, longest_candidate)} * rules.largest_substitution;
  const std::uint64_t all_gaps =
      (std::uint64_t{longest_query} + longest_candidate) * costs.gap_extend;
  if (all_matches > max_magnitude ||
      (costs.measure != Measure::local && all_gaps > max_magnitude)) {
    throw InputError(
        fmt::format("with these costs, strings of {} and {} symbols could have a score beyond +-{}",
                    longest_query, longest_candidate, max_magnitude));
  }
}

void check_strings(const Rules& rules, const Job& job, std::vector<std::uint32_t>& lengths) {
  measure_strings(rules.costs, job, lengths);
  check_score_range(rules, std::ranges::max(std::span(lengths).first(job.queries.count())),
                    std::ranges::max(std::span(lengths).last(job.candidates.count())));
}

}  // namespace lockstep::similarity
