#include <algorithm>
#include <cstring>
#include <mutex>
#include <vector>

#include "gpu/encoding/verdict.hpp"
#include "gpu/runtime/batch.hpp"
#include "gpu/runtime/in_parts.hpp"
#include "workloads/encoding/engines.hpp"
#include "workloads/encoding/host_survey.hpp"

namespace lockstep::encoding::on_host {
namespace {

// Enough work to be worth handing to another thread.
constexpr std::size_t tuned_chunk_bytes = std::size_t{512} << 10;
constexpr std::size_t max_chunk_bytes = UINT32_MAX;  // count_chunk counts in 32 bits
constexpr std::size_t max_chunk_files = 4096;

std::size_t chunk_bytes(const Context& context) {
  return std::min(context.chunk_bytes_or(tuned_chunk_bytes), max_chunk_bytes);
}

// Merges what `work` makes of each chunk of the piece.
template <class Total, class Work, class Merge>
Total reduce_chunks(Context& context, const Piece& piece, Work work, Merge merge_into) {
  const std::size_t step = chunk_bytes(context);
  if (piece.own().size() <= step) {
    return work(piece);
  }
  Total total{};
  std::mutex mutex;
  in_parts(context, piece.own().size(), step, [&](std::size_t first, std::size_t end) {
    Piece chunk = piece;
    chunk.own_begin = piece.own_begin + first;
    chunk.own_end = piece.own_begin + end;
    const Total part = work(chunk);
    const std::scoped_lock lock(mutex);
    merge_into(total, part);
  });
  return total;
}

template <class Result, class Work>
void for_each_file(Context& context, const Files& files, std::span<Result> results, Work work) {
  if (!files.offsets) {
    results.front() = work(files.bytes);
    return;
  }
  const Batch batch{files.bytes, *files.offsets};
  std::vector<std::size_t> runs{0};
  while (runs.back() < batch.count()) {
    runs.push_back(end_of_run(batch, runs.back(), chunk_bytes(context), max_chunk_files));
  }
  context.parallel_for(runs.size() - 1, [&](std::size_t run) {
    for (std::size_t file = runs[run]; file < runs[run + 1]; ++file) {
      results[file] = work(batch.file(file));
    }
  });
}

Facts survey_in_chunks(Context& context, SurveyFunction survey, const Piece& piece,
                       ByteView readable) {
  return reduce_chunks<Facts>(
      context, piece, [&](const Piece& chunk) { return survey(chunk, readable); },
      [](Facts& total, const Facts& part) { merge(total, part); });
}

// Neighbouring bytes count in different tables, so that a run of one value does not wait on itself.
Histogram count_chunk(const Piece& chunk) {
  constexpr std::size_t tables = 8;
  constexpr std::size_t worth_the_tables = 2048;
  ByteView bytes = chunk.own();
  Histogram histogram{};
  if (bytes.size() >= worth_the_tables) {
    // The spare counters keep the tables' bins out of each other's cache sets.
    std::array<std::array<std::uint32_t, 256 + 16>, tables> counters{};
    for (; bytes.size() >= tables; bytes = bytes.subspan(tables)) {
      std::uint64_t word = 0;
      std::memcpy(&word, bytes.data(), tables);
      for (std::size_t table = 0; table < tables; ++table) {
        ++counters[table][word >> (8 * table) & 0xFF];
      }
    }
    for (const auto& table : counters) {
      std::ranges::transform(histogram, table, histogram.begin(), std::plus());
    }
  }
  for (const std::uint8_t byte : bytes) {
    ++histogram[byte];
  }
  return histogram;
}

}  // namespace

Facts survey(Context& context, const Piece& piece) {
  const HostPhase phase(context.phase_log(), "survey");
  return survey_in_chunks(context, survey_function(context.settings().vectors), piece, piece.bytes);
}

void classify(Context& context, const Files& files, std::span<Report> reports) {
  const HostPhase phase(context.phase_log(), "survey");
  const SurveyFunction survey = survey_function(context.settings().vectors);
  for_each_file(context, files, reports, [&](ByteView file) {
    return Verdict(survey_in_chunks(context, survey, Piece::whole(file), files.bytes)).report();
  });
}

void count_bytes(Context& context, const Files& files, std::span<Histogram> histograms) {
  const HostPhase phase(context.phase_log(), "count");
  for_each_file(context, files, histograms, [&](ByteView file) {
    return reduce_chunks<Histogram>(
        context, Piece::whole(file), count_chunk, [](Histogram& total, const Histogram& part) {
          std::ranges::transform(total, part, total.begin(), std::plus());
        });
  });
}

}  // namespace lockstep::encoding::on_host
