#include <lockstep/directives.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include <lockstep/directives_reference.hpp>

#include "gpu/directives/rows.hpp"
#include "gpu/runtime/huge_pages.hpp"
#include "gpu/runtime/offsets.hpp"
#include "gpu/runtime/transfers.hpp"
#include "workloads/directives/engines.hpp"

namespace lockstep::directives {
namespace {

constexpr double core_bytes_per_second = 2e9;
constexpr double core_rows_per_second = 1e8;

std::uint64_t find_on(Context& context, Backend backend, const Compiled& macros, const Batch& batch,
                      const Results& results) {
  if (runs_kernels(backend)) {
    return on_device::find(context, macros, batch, results);
  }
  check_files(batch);
  if (backend == Backend::host) {
    return on_host::find(context, macros, batch, results);
  }
  const Found found = reference::find(macros.macros, macros.mode, {batch.bytes, batch.offsets});
  const std::span<Record> room = results.room(0, found.records.size());
  std::copy_n(found.records.begin(), room.size(), room.begin());
  std::ranges::copy(found.files, results.summaries.begin());
  return found.records.size();
}

// The later part of a split, whose place is known only when the earlier has been counted.
class HeldRecords {
 public:
  // It starts afresh, since the host may be taking over from a device that failed.
  Results results(std::span<FileSummary> summaries) {
    runs_.clear();
    summaries_ = summaries;
    return {[this](std::uint64_t first, std::uint64_t count) {
              runs_.push_back({first, count, std::make_unique_for_overwrite<Record[]>(count)});
              return std::span(runs_.back().records.get(), count);
            },
            summaries};
  }

  void deliver(Context& context, std::span<Record> room, std::uint64_t first) const {
    if (summaries_.empty()) {
      return;
    }
    const HostPhase phase(context.phase_log(), "merge");
    for (FileSummary& summary : summaries_) {
      summary.first += first;
    }
    context.parallel_for(runs_.size(), [&](std::size_t index) {
      const Run& run = runs_[index];
      const auto rest = room.subspan(std::min(run.first, room.size()));
      std::copy_n(run.records.get(), std::min(run.count, rest.size()), rest.begin());
    });
  }

 private:
  struct Run {
    std::uint64_t first, count;
    std::unique_ptr<Record[]> records;
  };

  std::vector<Run> runs_;
  std::span<FileSummary> summaries_;
};

std::uint64_t place(Context& context, const Work& work, const Compiled& macros, const Batch& batch,
                    const Results& results) {
  std::array<std::uint64_t, 2> counts{};
  HeldRecords held;
  const auto run = [&](Context& side, Backend backend, Part part) {
    const auto [first, files] = items_of(part, batch.offsets, file_cost_bytes);
    if (files == 0) {
      return;
    }
    const auto summaries = results.summaries.subspan(first, files);
    counts.at(first == 0 ? 0 : 1) =
        find_on(side, backend, macros, {batch.bytes, batch.offsets.subspan(first, files + 1)},
                first == 0 ? Results{results.room, summaries} : held.results(summaries));
  };
  context.place(work, {run, [&] { check_files(batch); }});
  held.deliver(context, results.room(counts[0], counts[1]), counts[0]);
  return counts[0] + counts[1];
}

// `records` is all the room that the results give, if that is the caller's.
std::uint64_t find_into(Context& context, const MacroTable& macros, const Files& files,
                        const Results& results, std::span<Record> records) {
  if (results.summaries.size() != files.count()) {
    throw InputError(fmt::format("there is room for {} summaries, but there are {} files",
                                 results.summaries.size(), files.count()));
  }
  const Backend backend =
      context.begin_call({std::as_bytes(files.bytes), std::as_bytes(files.offset_array()),
                          std::as_bytes(records), std::as_bytes(results.summaries)});
  if (files.count() == 0) {
    return 0;
  }
  const std::array<std::uint64_t, 2> one_file{0, files.bytes.size()};
  const Batch batch{files.bytes, files.offsets.value_or(one_file)};
  const auto work = context.work_to_place([&] {
    return work_of_files({"directives", "find", batch.count() == 1 ? "file" : "files"},
                         covered_bytes(batch.offsets, batch.bytes.size()), batch.count(),
                         core_bytes_per_second);
  });
  const std::uint64_t count = work ? place(context, *work, macros.compiled(), batch, results)
                                   : find_on(context, backend, macros.compiled(), batch, results);
  if (!work && runs_kernels(backend)) {
    gpu::wait_unless_all_on_device(context, files.bytes, records, results.summaries);
  }
  return count;
}

void classify_on(Context& context, Backend backend, const Compiled& macros,
                 const TokenTable& tokens, Columns columns) {
  if (runs_kernels(backend)) {
    on_device::classify(context, macros, tokens, columns);
    gpu::wait_unless_all_on_device(context, tokens.source, tokens.types, tokens.starts,
                                   tokens.lengths, columns.kinds, columns.values);
  } else if (backend == Backend::host) {
    on_host::classify(context, macros, tokens, columns);
  } else {
    std::vector<std::uint32_t> unwanted(columns.kinds.size() - columns.values.size());
    reference::classify(macros.macros, macros.mode, tokens, columns.kinds,
                        unwanted.empty() ? columns.values : unwanted);
  }
}

void check_rows(const TokenTable& tokens, std::size_t rows, const char* column) {
  if (rows != tokens.types.size()) {
    throw InputError(
        fmt::format("there are {} {}, but {} token types", rows, column, tokens.types.size()));
  }
}

void classify_into(Context& context, const MacroTable& macros, const TokenTable& tokens,
                   Columns columns) {
  check_rows(tokens, tokens.starts.size(), "starts");
  check_rows(tokens, tokens.lengths.size(), "lengths");
  check_rows(tokens, columns.kinds.size(), "kinds");
  const Backend backend = context.begin_call(
      {std::as_bytes(tokens.source), std::as_bytes(tokens.types), std::as_bytes(tokens.starts),
       std::as_bytes(tokens.lengths), std::as_bytes(columns.kinds), std::as_bytes(columns.values)});
  const std::size_t rows = tokens.types.size();
  if (rows == 0) {
    return;
  }
  const auto work = context.work_to_place([&] {
    return Work{{"directives", columns.values.empty() ? "kinds" : "tokens"},
                static_cast<double>(rows),
                core_rows_per_second,
                rows};
  });
  if (!work) {
    classify_on(context, backend, macros.compiled(), tokens, columns);
    return;
  }
  context.place(*work, {[&](Context& side, Backend on, Part part) {
    const std::size_t first = part.begin(rows);
    const std::size_t count = part.end(rows) - first;
    classify_on(side, on, macros.compiled(), some_rows(tokens, first, count),
                columns.some(first, count));
  }});
}

}  // namespace

void check_files(const Batch& batch) {
  check_offsets(batch.offsets, batch.bytes.size());
  if (batch.offsets.back() - batch.offsets.front() <= max_file_bytes) {
    return;
  }
  for (std::size_t file = 0; file < batch.count(); ++file) {
    if (const std::size_t size = batch.file(file).size(); size > max_file_bytes) {
      throw InputError(fmt::format("file {} has {} bytes, but must be under 4 GiB", file, size));
    }
  }
}

Found find(Context& context, const MacroTable& macros, const Files& files) {
  Found found{{}, std::vector<FileSummary>(files.count())};
  const auto grow = [&](std::uint64_t first, std::uint64_t count) {
    if (first + count > found.records.capacity()) {
      reserve_in_huge_pages(found.records, 2 * first + count);
    }
    found.records.resize(first + count);
    return std::span(found.records).subspan(first);
  };
  find_into(context, macros, files, {grow, found.files}, {});
  return found;
}

std::uint64_t find(Context& context, const MacroTable& macros, const Files& files,
                   std::span<Record> records, std::span<FileSummary> summaries) {
  const auto fit = [&](std::uint64_t first, std::uint64_t count) {
    const auto rest = records.subspan(std::min(first, records.size()));
    return rest.first(std::min(count, rest.size()));
  };
  return find_into(context, macros, files, {fit, summaries}, records);
}

void classify(Context& context, const MacroTable& macros, const TokenTable& tokens,
              std::span<std::uint32_t> kinds, std::span<std::uint32_t> values) {
  check_rows(tokens, values.size(), "values");
  classify_into(context, macros, tokens, {kinds, values});
}

void classify(Context& context, const TokenTable& tokens, std::span<std::uint32_t> kinds) {
  static const MacroTable none;
  classify_into(context, none, tokens, {kinds, {}});
}

}  // namespace lockstep::directives
