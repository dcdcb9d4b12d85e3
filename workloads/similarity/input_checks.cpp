#include <fmt/core.h>

#include <algorithm>
#include <mutex>

#include "gpu/runtime/in_parts.hpp"
#include "gpu/runtime/offsets.hpp"
#include "gpu/runtime/utf8.hpp"
#include "workloads/similarity/ascii_strings.hpp"
#include "workloads/similarity/job.hpp"

namespace lockstep::similarity {
namespace {

// A little under 2^31, which leaves cells room for their bias.
constexpr std::uint64_t max_magnitude = 2'000'000'000;
constexpr std::uint64_t bytes_in_a_task = 1 << 20;

std::size_t count_code_points(ByteView string, bool is_query, std::size_t index) {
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

// The longest of some strings, in symbols. Throws for the first that is bad.
std::uint64_t measure(const Costs& costs, Strings set, bool is_query, std::size_t first,
                      std::size_t end) {
  std::uint64_t longest = 0;
  bool has_bad_offset = false;
  for (std::size_t index = first; index < end; ++index) {
    has_bad_offset |= is_bad_offset(set.offsets, index + 1, set.bytes.size());
    longest = std::max(longest, set.offsets[index + 1] - set.offsets[index]);
  }
  if (has_bad_offset) {
    check_offsets(set.offsets, set.bytes.size(), is_query ? "the queries' " : "the candidates' ");
  }
  if (costs.utf8) {
    longest = 0;
    AsciiStrings ascii(set, end);
    for (std::size_t index = first; index < end; ++index) {
      longest =
          std::max(longest, ascii.has(index) ? set[index].size()
                                             : count_code_points(set[index], is_query, index));
    }
  } else if (costs.matrix && std::ranges::count(costs.matrix->class_of, Matrix::no_class) > 0) {
    for (std::size_t index = first; index < end; ++index) {
      check_symbols(*costs.matrix, set[index], is_query, index);
    }
  }
  return longest;
}

// The same on all threads. Which of them meets a fault first must not change the message.
std::uint32_t measure(Context& context, const Costs& costs, Strings set, bool is_query) {
  const std::uint64_t bytes = covered_bytes(set.offsets, set.bytes.size()) + 8 * set.count();
  std::uint64_t longest = 0;
  std::mutex mutex;
  try {
    in_parts(context, set.count(), divide_up(set.count(), divide_up(bytes, bytes_in_a_task)),
             [&](std::size_t first, std::size_t end) {
               const std::uint64_t own = measure(costs, set, is_query, first, end);
               const std::scoped_lock lock(mutex);
               longest = std::max(longest, own);
             });
  } catch (const InputError&) {
    measure(costs, set, is_query, 0, set.count());
    throw;
  }
  return static_cast<std::uint32_t>(std::min<std::uint64_t>(longest, UINT32_MAX));
}

}  // namespace

void check_score_range(const Rules& rules, Longest longest) {
  const auto [longest_query, longest_candidate] = longest;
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

Longest check_strings(Context& context, const Rules& rules, const Job& job) {
  const std::uint32_t query = measure(context, rules.costs, job.queries, true);
  const Longest longest{
      query, job.is_within ? query : measure(context, rules.costs, job.candidates, false)};
  check_score_range(rules, longest);
  return longest;
}

}  // namespace lockstep::similarity
