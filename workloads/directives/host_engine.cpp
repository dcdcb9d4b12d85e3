// Runs of files are tasks. A wave of them fills its own buffers, which are then copied out in
// order. A large file is shared among the threads too.
#include <algorithm>

#include "gpu/directives/groups.hpp"
#include "gpu/directives/rows.hpp"
#include "gpu/runtime/huge_pages.hpp"
#include "gpu/runtime/in_parts.hpp"
#include "workloads/directives/engines.hpp"
#include "workloads/directives/host_groups.hpp"
#include "workloads/directives/host_lexer.hpp"

namespace lockstep::directives::on_host {
namespace {

constexpr std::size_t tuned_task_bytes = std::size_t{128} << 10;
constexpr std::size_t max_task_files = 1024;
constexpr std::size_t wave_tasks_per_thread = 32;
constexpr std::size_t tuned_task_rows = 8192;

// Of a large file. It is lexed as if a logical line started there.
struct Stretch {
  Offset start;
  Lexer lexer;
  Records records{};
  bool is_lexed = false;
  std::size_t first_record = 0;
  std::uint32_t newlines_before = 0;
};

class Task {
 public:
  Task(Context& context, const Macros& macros)
      : context_(&context),
        macros_(macros),
        find_stops_(find_stops_for(context.settings().vectors)),
        stretch_bytes_(context.chunk_bytes_or(tuned_task_bytes)) {}

  // The summaries count records from this task's first.
  void run(const Batch& files, std::span<FileSummary> summaries) {
    records_.clear();
    summaries_ = summaries;
    for (std::size_t file = 0; file < files.count(); ++file) {
      const Text text = Text::of(files.file(file));
      const std::size_t first = records_.size();
      const bool is_large = text.size / 4 > stretch_bytes_ && context_->thread_count() > 1;
      const machine::Mode last = is_large ? lex_in_stretches(text) : lex(text);
      const auto own = std::span(records_).subspan(first);
      summaries[file] = {first, static_cast<std::uint32_t>(own.size()),
                         groups_.resolve(*context_, macros_, text, own) |
                             (is_unclosed(last) ? bit_of(Fault::open_comment) : 0)};
    }
  }

  [[nodiscard]] std::size_t count() const { return records_.size(); }

  // `room` starts with record number `first`, and this task's come `at` records into it.
  void deliver(std::span<Record> room, std::uint64_t first, std::uint64_t at) const {
    for (FileSummary& summary : summaries_) {
      summary.first += first + at;
    }
    room = room.subspan(std::min(at, room.size()));
    in_parts(*context_, std::min(count(), room.size()), tuned_task_bytes,
             [&](std::size_t from, std::size_t end) {
               std::copy_n(&records_[from], end - from, &room[from]);
             });
  }

 private:
  machine::Mode lex(Text text) {
    Lexer lexer(find_stops_, text, text.start());
    lexer.run(text.size, records_);
    return lexer.mode();
  }

  // A line that starts with # is seldom in a comment.
  [[nodiscard]] std::vector<Stretch> stretches_of(Text text) const {
    const std::string_view all(reinterpret_cast<const char*>(text.bytes), text.size);
    std::vector<std::size_t> cuts(text.size / stretch_bytes_);
    context_->parallel_for(cuts.size(), [&](std::size_t cut) {
      cuts[cut] = all.substr((cut + 1) * stretch_bytes_, stretch_bytes_ + 1).find("\n#");
    });
    std::vector<Stretch> stretches{{text.start(), {find_stops_, text, text.start()}}};
    for (std::size_t cut = 0; cut < cuts.size(); ++cut) {
      if (cuts[cut] != std::string_view::npos) {
        const auto start = static_cast<Offset>((cut + 1) * stretch_bytes_ + cuts[cut] + 1);
        stretches.push_back({start, {find_stops_, text, start}});
      }
    }
    return stretches;
  }

  machine::Mode lex_in_stretches(Text text) {
    std::vector<Stretch> stretches = stretches_of(text);
    const auto end_of = [&](std::size_t index) {
      return index + 1 < stretches.size() ? stretches[index + 1].start : text.size;
    };
    // A wrong guess must not read on to the file's end, as each could in one long comment.
    context_->parallel_for(stretches.size(), [&](std::size_t index) {
      Stretch& stretch = stretches[index];
      stretch.is_lexed = stretch.lexer.try_run(end_of(index), stretch.records);
    });
    const auto adopt = [&](std::size_t index) {
      Stretch& stretch = stretches[index];
      if (!stretch.is_lexed) {
        stretch.records.clear();
        stretch.lexer = {find_stops_, text, stretch.start};
        stretch.lexer.run(end_of(index), stretch.records);
      }
      return &stretch;
    };
    // Where the guess was wrong, the stretch before goes on through this one.
    Stretch* last = adopt(0);
    last->first_record = records_.size();
    for (std::size_t index = 1; index < stretches.size(); ++index) {
      Stretch& stretch = stretches[index];
      if (last->lexer.mode() == machine::Mode::line_ended) {
        stretch.first_record = last->first_record + last->records.size();
        stretch.newlines_before = last->newlines_before + last->lexer.newlines();
        last = adopt(index);
      } else {
        stretch.records = {};
        last->lexer.run(end_of(index), last->records);
      }
    }
    reserve_in_huge_pages(records_, last->first_record + last->records.size());
    records_.resize(last->first_record + last->records.size());
    context_->parallel_for(stretches.size(), [&](std::size_t index) {
      const Stretch& stretch = stretches[index];
      std::ranges::transform(stretch.records, records_.data() + stretch.first_record,
                             [&](Record record) {
                               record.line += stretch.newlines_before;
                               return record;
                             });
    });
    return last->lexer.mode();
  }

  Context* context_;
  Macros macros_;
  FindStops find_stops_;
  std::size_t stretch_bytes_;
  Groups groups_;
  Records records_;
  std::span<FileSummary> summaries_;
};

}  // namespace

std::uint64_t find(Context& context, const Compiled& macros, const Batch& batch,
                   const Results& results) {
  const HostPhase phase(context.phase_log(), "find");
  std::vector<std::size_t> runs{0};
  while (runs.back() < batch.count()) {
    runs.push_back(
        end_of_run(batch, runs.back(), context.chunk_bytes_or(tuned_task_bytes), max_task_files));
  }
  const std::size_t run_count = runs.size() - 1;
  std::vector<Task> tasks(
      run_count == 1 ? 1 : std::min(run_count, context.thread_count() * wave_tasks_per_thread),
      Task(context, macros.view()));
  std::uint64_t count = 0;
  for (std::size_t wave = 0; wave < run_count; wave += tasks.size()) {
    const std::size_t size = std::min(tasks.size(), run_count - wave);
    context.parallel_for(size, [&](std::size_t task) {
      const std::size_t first = runs[wave + task];
      const std::size_t files = runs[wave + task + 1] - first;
      tasks[task].run({batch.bytes, batch.offsets.subspan(first, files + 1)},
                      results.summaries.subspan(first, files));
    });
    std::vector<std::uint64_t> before(size + 1);
    for (std::size_t task = 0; task < size; ++task) {
      before[task + 1] = before[task] + tasks[task].count();
    }
    const std::span<Record> room = results.room(count, before.back());
    context.parallel_for(size,
                         [&](std::size_t task) { tasks[task].deliver(room, count, before[task]); });
    count += before.back();
  }
  return count;
}

void classify(Context& context, const Compiled& macros, const TokenTable& tokens, Columns columns) {
  const HostPhase phase(context.phase_log(), "classify");
  const Macros table = macros.view();
  in_parts(context, tokens.types.size(), context.chunk_bytes_or(tuned_task_rows),
           [&](std::size_t first, std::size_t end) {
             for (std::size_t row = first; row < end; ++row) {
               const Kind kind = kind_of_row(tokens, row);
               columns.kinds[row] = static_cast<std::uint32_t>(kind);
               if (!columns.values.empty()) {
                 columns.values[row] = static_cast<std::uint32_t>(
                     is_conditional(kind) ? value_of(scope_of_row(table, tokens, row)) : Value());
               }
             }
           });
}

}  // namespace lockstep::directives::on_host
