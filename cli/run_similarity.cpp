#include <fmt/core.h>

#include <algorithm>

#include <lockstep/input_file.hpp>
#include <lockstep/similarity.hpp>

#include "cli/similarity_lines.hpp"
#include "cli/standard_input.hpp"
#include "cli/terminal.hpp"
#include "gpu/runtime/machine.hpp"

namespace lockstep::cli {
namespace {

using similarity::Engine;
using similarity::Records;
using similarity::Strings;
using Kind = SimilarityResult::Kind;

// A job this large is done in parts, so that it can show progress.
constexpr double cells_in_a_part = 2e11;
constexpr double least_part_bytes = 16384;

SimilarityResult room_for_result(const RunSimilarityOptions& options, const Records& queries,
                                 const Records& candidates) {
  const std::size_t count = candidates.strings.count();
  SimilarityResult result{Kind::matrix, &queries, &candidates, count};
  if (options.pairs) {
    result = {Kind::pairs, &queries, &candidates, 1};
  } else if (options.top) {
    const std::size_t others = &queries == &candidates && count > 0 ? count - 1 : count;
    result = {Kind::top, &queries, &candidates, std::min<std::size_t>(*options.top, others)};
  }
  const std::size_t results = queries.strings.count() * result.per_query;
  const std::size_t each = options.top ? sizeof(similarity::Hit) : sizeof(similarity::Score);
  const double bytes = static_cast<double>(results) * static_cast<double>(each);
  try {
    // Beyond this the allocation may succeed and the process then be killed.
    if (bytes > memory_bytes() * 3 / 4) {
      throw std::bad_alloc();
    }
    options.top ? result.hits.resize(results) : result.scores.resize(results);
  } catch (const std::bad_alloc&) {
    throw Unavailable(fmt::format(
        "the result, {} x {} scores, needs {:.1f} GiB, which is too large for memory; {}",
        queries.strings.count(), result.per_query, bytes / (1 << 30),
        options.top ? "use a smaller --top" : "--top K keeps only each query's best"));
  }
  return result;
}

// Against one empty string, checking the strings is all that an engine does.
void check_strings(Engine& engine, const SimilarityResult& result) {
  const std::array<std::uint64_t, 2> offsets{};
  std::vector<similarity::Score> unused(result.queries->strings.count());
  engine.cross(result.queries->strings, {{}, offsets}, unused);
  unused.resize(result.candidates->strings.count());
  engine.cross({{}, offsets}, result.candidates->strings, unused);
}

void score_in_parts(Engine& engine, SimilarityResult& result, Progress& progress) {
  const Strings queries = result.queries->strings;
  const Strings candidates = result.candidates->strings;
  const double part_bytes = std::max(
      least_part_bytes, cells_in_a_part / static_cast<double>(candidates.bytes.size() + 1));
  const double parts = static_cast<double>(queries.bytes.size()) / part_bytes;
  const auto step =
      static_cast<std::size_t>(static_cast<double>(queries.count()) / std::max(parts, 1.0)) + 1;
  if (step < queries.count()) {
    check_strings(engine, result);  // a bad query must not wait for its part to come up
  }
  for (std::size_t first = 0; first < queries.count(); first += step) {
    progress.show(fmt::format("query {} of {}", first, queries.count()));
    const Strings part{queries.bytes,
                       queries.offsets.subspan(first, std::min(step, queries.count() - first) + 1)};
    const auto rows_of = [&](auto& all) {
      return std::span(all).subspan(first * result.per_query, part.count() * result.per_query);
    };
    if (result.kind == Kind::top) {
      engine.top(part, candidates, result.per_query, rows_of(result.hits));
    } else {
      engine.cross(part, candidates, rows_of(result.scores));
    }
  }
}

void score(Engine& engine, SimilarityResult& result) {
  Progress progress;
  progress.show_now(fmt::format("scoring {} queries", result.queries->strings.count()));
  if (result.kind != Kind::pairs && result.scores.empty() && result.hits.empty()) {
    check_strings(engine, result);
  } else if (result.kind == Kind::pairs) {
    engine.pairs(result.queries->strings, result.candidates->strings, result.scores);
  } else if (result.queries != result.candidates) {
    score_in_parts(engine, result, progress);
  } else if (result.kind == Kind::top) {
    engine.top_within(result.queries->strings, result.per_query, result.hits);
  } else {
    engine.within(result.queries->strings, result.scores);
  }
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
Records read_and_warn(const std::string& path, std::optional<similarity::InputFormat> format) {
  Records records = read_records(path, format);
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
  return records;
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

  const Records queries = read_and_warn(options.queries, options.input_format);
  const std::optional<Records> others =
      options.candidates ? std::optional(read_and_warn(*options.candidates, options.input_format))
                         : std::nullopt;
  SimilarityResult result = room_for_result(options, queries, others ? *others : queries);
  try {
    score(engine, result);
  } catch (const similarity::BadString& bad) {
    throw InputError(fmt::format(
        "{}: {}: {}",
        printable(bad.is_query ? options.queries : options.candidates.value_or(options.queries)),
        place_of(bad.is_query ? queries : *result.candidates, bad.index), bad.cause()));
  }
  show_notices(context);
  print_similarity(context, result, options.format);
  return Status::passed;
}

}  // namespace lockstep::cli
