#include <fmt/core.h>

#include <algorithm>
#include <future>

#include <lockstep/input_file.hpp>
#include <lockstep/similarity.hpp>

#include "cli/similarity_lines.hpp"
#include "cli/standard_input.hpp"
#include "cli/terminal.hpp"
#include "gpu/runtime/machine.hpp"
#include "gpu/runtime/size_limit.hpp"

namespace lockstep::cli {
namespace {

using similarity::Engine;
using similarity::Records;
using similarity::Strings;
using Kind = SimilarityResult::Kind;

// A job is done and printed in parts, so that it shows progress and holds few results.
constexpr double cells_in_a_part = 2e11;
constexpr double least_part_bytes = 16384;
constexpr std::size_t results_in_a_part = std::size_t{1} << 22;
// Each part prepares the candidates again, so it is worth some memory to give it several queries.
constexpr std::size_t wanted_part_queries = 64;
constexpr std::size_t most_results_in_a_part = std::size_t{1} << 26;

SimilarityResult shape_of_result(const RunSimilarityOptions& options, const Records& queries,
                                 const Records& candidates) {
  const std::size_t count = candidates.strings.count();
  if (options.pairs) {
    return {Kind::pairs, &queries, &candidates, 1};
  }
  if (options.top) {
    const std::size_t others = &queries == &candidates && count > 0 ? count - 1 : count;
    return {Kind::top, &queries, &candidates, std::min<std::size_t>(*options.top, others)};
  }
  return {Kind::matrix, &queries, &candidates, count};
}

std::uint64_t longest_bytes(Strings set) {
  std::uint64_t longest = 0;
  for (std::size_t index = 0; index < set.count(); ++index) {
    longest = std::max<std::uint64_t>(longest, set[index].size());
  }
  return longest;
}

// Only a call on all of both sets can tell whether their scores might overflow.
bool may_be_refused_for_length(const SimilarityResult& result) {
  constexpr std::uint64_t safe_bytes = 2'000'000'000 / 128;  // no cost is more
  const Strings queries = result.queries->strings;
  const Strings candidates = result.candidates->strings;
  return queries.bytes.size() + candidates.bytes.size() > safe_bytes &&
         longest_bytes(queries) + longest_bytes(candidates) > safe_bytes;
}

// A set against itself takes half the scoring if it is done at once. That matters little for
// words, which take longer to print.
bool is_done_at_once(const SimilarityResult& result) {
  constexpr std::size_t word_bytes = 32;
  const Strings set = result.queries->strings;
  if (result.kind == Kind::pairs || result.queries != result.candidates) {
    return result.kind == Kind::pairs;
  }
  const auto count = static_cast<double>(set.count());
  return result.kind == Kind::top ||
         (set.bytes.size() > word_bytes * set.count() &&
          count * count * sizeof(similarity::Score) < memory_bytes() / 4);
}

std::size_t queries_in_a_part(const SimilarityResult& result) {
  const Strings queries = result.queries->strings;
  if (is_done_at_once(result) || may_be_refused_for_length(result)) {
    return queries.count();
  }
  const double part_bytes =
      std::max(least_part_bytes,
               cells_in_a_part / static_cast<double>(result.candidates->strings.bytes.size() + 1));
  const double parts = std::max(1.0, static_cast<double>(queries.bytes.size()) / part_bytes);
  const auto by_time = static_cast<std::size_t>(static_cast<double>(queries.count()) / parts);
  const std::size_t each = result.per_query + 1;
  const std::size_t by_memory = std::max(
      results_in_a_part / each, std::min(wanted_part_queries, most_results_in_a_part / each));
  return std::min(by_time, by_memory) + 1;
}

void make_room(SimilarityResult& result) {
  const std::size_t queries = result.end_query - result.first_query;
  const std::size_t results = queries * result.per_query;
  const bool is_top = result.kind == Kind::top;
  const double bytes =
      static_cast<double>(results) *
      static_cast<double>(is_top ? sizeof(similarity::Hit) : sizeof(similarity::Score));
  try {
    // Beyond this the allocation may succeed and the process then be killed.
    if (bytes > memory_bytes() * 3 / 4) {
      throw std::bad_alloc();
    }
    is_top ? result.hits.resize(results) : result.scores.resize(results);
  } catch (const std::bad_alloc&) {
    throw Unavailable(fmt::format(
        "the result, {} x {} scores, needs {:.1f} GiB, which is too large for memory; {}", queries,
        result.per_query, bytes / (1 << 30),
        is_top ? "use a smaller --top" : "--top K keeps only each query's best"));
  }
}

// Against one empty string, checking the strings is all that an engine does.
void check_strings(Engine& engine, const SimilarityResult& result) {
  const std::array<std::uint64_t, 2> offsets{};
  std::array<similarity::Hit, 1> best;
  std::vector<similarity::Score> unused(result.queries->strings.count());
  engine.cross(result.queries->strings, {{}, offsets}, unused);
  if (result.candidates->strings.count() > 0) {
    engine.top({{}, offsets}, result.candidates->strings, 1, best);
  }
}

void score_part(Engine& engine, SimilarityResult& result) {
  const Strings all = result.queries->strings;
  const Strings queries{all.bytes, all.offsets.subspan(result.first_query,
                                                       result.end_query - result.first_query + 1)};
  const Strings candidates = result.candidates->strings;
  const bool is_within = result.queries == result.candidates && queries.count() == all.count();
  if (result.kind == Kind::pairs) {
    engine.pairs(queries, candidates, result.scores);
  } else if (result.kind == Kind::top) {
    is_within ? engine.top_within(queries, result.per_query, result.hits)
              : engine.top(queries, candidates, result.per_query, result.hits);
  } else {
    is_within ? engine.within(queries, result.scores)
              : engine.cross(queries, candidates, result.scores);
  }
}

void score_and_print(Context& context, Engine& engine, SimilarityResult& result, Format format) {
  const std::size_t count = result.queries->strings.count();
  const std::size_t step = queries_in_a_part(result);
  Progress progress;
  progress.show_now(fmt::format("scoring {} queries", count));
  // A bad string is refused before anything is printed, and even if it has no partner.
  if (result.kind != Kind::pairs && (step < count || count * result.per_query == 0)) {
    check_strings(engine, result);
  }
  do {
    result.first_query = result.end_query;
    result.end_query = std::min(count, result.first_query + step);
    make_room(result);
    score_part(engine, result);
    progress.clear();
    show_notices(context);
    print_similarity(result, format, context.ran());
    progress.show_now(fmt::format("query {} of {}", result.end_query, count));
  } while (result.end_query < count);
}

std::string place_of(const Records& records, std::size_t index) {
  if (records.has_names()) {
    const similarity::ByteView name = records.names[index];
    return fmt::format("record {} ({})", index + 1,
                       printable(std::string(name.begin(), name.end())));
  }
  return records.format == similarity::InputFormat::lines ? fmt::format("line {}", index + 1)
                                                          : fmt::format("element {}", index);
}

// What an editor or a failed export leaves would otherwise change the result unseen.
void warn_of(const std::string& path, const Records& records) {
  if (records.strings.count() == 0) {
    complain(printable(path) + ": warning: has no strings");
  }
  if (records.format == similarity::InputFormat::lines) {
    const auto is_blank = [](std::uint8_t byte) { return byte == ' ' || byte == '\t'; };
    for (std::size_t index = 0; index < records.strings.count(); ++index) {
      if (std::ranges::all_of(records.strings[index], is_blank)) {
        complain(fmt::format("{}: warning: line {} is blank, and each blank line is a string too",
                             printable(path), index + 1));
        break;
      }
    }
  }
}

// Large files are read side by side. A fault in the first is still the one that is told.
std::vector<Records> read_sets(const RunSimilarityOptions& options) {
  constexpr std::uint64_t worth_a_thread = 1 << 20;
  std::vector paths{options.queries};
  if (options.candidates) {
    paths.push_back(*options.candidates);
  }
  std::vector<std::future<Records>> reads;
  for (const std::string& path : paths) {
    const bool starts_now =
        !reads.empty() && std::ranges::all_of(paths, [](const std::string& one) {
          return known_size(one) > worth_a_thread;
        });
    reads.push_back(std::async(starts_now ? std::launch::async : std::launch::deferred,
                               &similarity::read_records, path, options.input_format));
  }
  std::vector<Records> sets;
  for (const std::string& path : paths) {
    warn_of(path, sets.emplace_back(reads[sets.size()].get()));
  }
  return sets;
}

}  // namespace

Status run_similarity(const RunSimilarityOptions& options) {
  if (options.pairs && !options.candidates) {
    throw InputError("--pairs needs a file of candidates too");
  }
  if (options.top == 0) {
    throw InputError("--top must be at least 1");
  }
  check_standard_input(
      std::array{std::optional(options.queries), options.candidates, options.matrix});
  similarity::Scoring scoring = options.scoring;
  if (options.matrix) {
    scoring.matrix = similarity::load_matrix(*options.matrix);
  }
  Context context({.backend = options.backend});
  Engine engine(context, scoring);

  const std::vector<Records> sets = read_sets(options);
  const Records& queries = sets.front();
  SimilarityResult result = shape_of_result(options, queries, sets.back());
  try {
    score_and_print(context, engine, result, options.format);
  } catch (const similarity::BadString& bad) {
    throw InputError(fmt::format(
        "{}: {}: {}",
        printable(bad.is_query ? options.queries : options.candidates.value_or(options.queries)),
        place_of(bad.is_query ? queries : *result.candidates, bad.index), bad.cause()));
  }
  return Status::passed;
}

}  // namespace lockstep::cli
