#include <algorithm>
#include <cstring>
#include <mutex>
#include <vector>

#include "gpu/encoding/verdict.hpp"
#include "gpu/runtime/batch.hpp"
#include "gpu/runtime/in_parts.hpp"
#include "gpu/runtime/utf8.hpp"
#include "workloads/encoding/engines.hpp"
#include "workloads/encoding/host_survey.hpp"

namespace lockstep::encoding::on_host {
namespace {

// Enough work to be worth handing to another thread.
constexpr std::size_t tuned_chunk_bytes = std::size_t{512} << 10;
constexpr std::size_t max_chunk_bytes = UINT32_MAX;  // count_chunk counts in 32 bits
constexpr std::size_t max_chunk_files = 4096;
// Surveying them together is wasted if they are not text. That costs little if they are this short.
constexpr std::size_t strings_together = 64, bytes_together = 16384;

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

Batch some_of(const Batch& batch, std::size_t first, std::size_t count) {
  return {batch.bytes, batch.offsets.subspan(first, count + 1)};
}

// Calls work(files, their results) for runs of files.
template <class Result, class Work>
void for_each_run(Context& context, const Files& files, std::span<Result> results, Work work) {
  const std::array<std::uint64_t, 2> one_file{0, files.bytes.size()};
  const Batch batch{files.bytes, files.offsets.value_or(one_file)};
  if (batch.count() == 1) {
    work(batch, results);
    return;
  }
  std::vector<std::size_t> runs{0};
  while (runs.back() < batch.count()) {
    runs.push_back(end_of_run(batch, runs.back(), chunk_bytes(context), max_chunk_files));
  }
  context.parallel_for(runs.size() - 1, [&](std::size_t run) {
    const std::size_t count = runs[run + 1] - runs[run];
    work(some_of(batch, runs[run], count), results.subspan(runs[run], count));
  });
}

Facts survey_in_chunks(Context& context, SurveyFunction survey, const Piece& piece,
                       ByteView readable) {
  return reduce_chunks<Facts>(
      context, piece, [&](const Piece& chunk) { return survey(chunk, readable); },
      [](Facts& total, const Facts& part) { merge(total, part); });
}

bool has_high_byte(ByteView string) {
  std::uint64_t bits = 0;
  if (string.size() < sizeof bits) {
    return std::ranges::any_of(string, [](std::uint8_t byte) { return byte >= 0x80; });
  }
  const auto add_word = [&](std::size_t place) {
    std::uint64_t word = 0;
    std::memcpy(&word, &string[place], sizeof word);
    bits |= word & 0x8080808080808080;
  };
  add_word(string.size() - sizeof bits);
  for (std::size_t place = 0; bits == 0 && place + sizeof bits < string.size();
       place += sizeof bits) {
    add_word(place);
  }
  return bits != 0;
}

// Of UTF-8 with no NUL or control. No wide view of that can win, and the number of high bytes
// matters only if it is 0.
Report report_on_text(ByteView string, bool has_high) {
  Facts facts{};
  facts.flags = flag::broken16 | flag::broken32;
  facts.counts[count::high] = has_high ? 1 : 0;
  add_size_and_head(facts, Piece::whole(string));
  return Verdict(facts).report();
}

// Strings are surveyed together. If all is UTF-8 with no NUL or control, as text is, little is left
// to learn of one that starts and ends where characters do. The others go to alone(string).
// Returns whether all was text.
template <class Alone>
bool classify_strings(SurveyFunction survey, const Batch& strings, std::span<Report> reports,
                      const Alone& alone) {
  const std::uint64_t end = strings.offsets.back();
  const Facts all = survey(Piece::whole(strings.bytes.first(end).subspan(strings.offsets.front())),
                           strings.bytes);
  const bool is_text =
      (all.counts[count::strays] | all.counts[count::nuls] | all.counts[count::controls]) == 0;
  const auto is_boundary = [&](std::size_t index) {
    return strings.offsets[index] == end || !is_tail(strings.bytes[strings.offsets[index]]);
  };
  for (std::size_t index = 0; index < reports.size(); ++index) {
    const ByteView string = strings.file(index);
    if (!is_text || !is_boundary(index) || !is_boundary(index + 1)) {
      reports[index] = alone(string);
    } else {
      reports[index] = report_on_text(string, all.counts[count::high] > 0 && has_high_byte(string));
    }
  }
  return is_text;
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
  const auto alone = [&](ByteView file) {
    return Verdict(survey_in_chunks(context, survey, Piece::whole(file), files.bytes)).report();
  };
  for_each_run(context, files, reports, [&](const Batch& run, std::span<Report> own) {
    bool has_been_text = true;
    for (std::size_t first = 0, end = 0; first < run.count(); first = end) {
      end = end_of_run(run, first, bytes_together, strings_together);
      const Batch some = some_of(run, first, end - first);
      if (some.count() == strings_together || (some.count() > 1 && has_been_text)) {
        has_been_text = classify_strings(survey, some, own.subspan(first, some.count()), alone);
        continue;
      }
      for (std::size_t file = first; file < end; ++file) {
        own[file] = alone(run.file(file));
      }
    }
  });
}

void count_bytes(Context& context, const Files& files, std::span<Histogram> histograms) {
  const HostPhase phase(context.phase_log(), "count");
  for_each_run(context, files, histograms, [&](const Batch& run, std::span<Histogram> own) {
    for (std::size_t file = 0; file < run.count(); ++file) {
      own[file] = reduce_chunks<Histogram>(context, Piece::whole(run.file(file)), count_chunk,
                                           [](Histogram& total, const Histogram& part) {
                                             std::ranges::transform(total, part, total.begin(),
                                                                    std::plus());
                                           });
    }
  });
}

}  // namespace lockstep::encoding::on_host
