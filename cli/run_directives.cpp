// Small files are done side by side, a batch on each core. Any other waits until its turn to be
// printed, and then has all the cores.
#include <oneapi/tbb/enumerable_thread_specific.h>

#include <algorithm>

#include <lockstep/directives.hpp>

#include "cli/directive_lines.hpp"
#include "cli/file_pipeline.hpp"
#include "cli/macro_file.hpp"
#include "cli/mapped_file.hpp"
#include "cli/standard_input.hpp"
#include "cli/terminal.hpp"
#include "cli/text_head.hpp"

namespace lockstep::cli {
namespace {

using namespace directives;
using Job = FileJob<std::optional<Printout>>;  // none if it waits

constexpr std::size_t small_file_bytes = std::size_t{1} << 20;
constexpr std::size_t host_batch_bytes = std::size_t{256} << 10;
constexpr std::size_t card_batch_bytes = std::size_t{8} << 20;
constexpr std::size_t group_output_bytes = std::size_t{16} << 20;
constexpr std::size_t slice_output_bytes = std::size_t{1} << 20;

MacroTable macro_table(const RunDirectivesOptions& options) {
  std::vector<Macro> macros;
  if (options.macro_file) {
    std::vector<std::string> inputs = options.paths;
    inputs.push_back(*options.macro_file);
    check_standard_input(inputs);
    macros = read_macros(*options.macro_file);
    if (macros.empty()) {  // as a compiler that failed leaves it
      complain(printable(*options.macro_file) + ": warning: has no macros");
    }
  }
  macros.insert(macros.end(), options.macros.begin(), options.macros.end());
  return MacroTable(std::move(macros),
                    options.closed || options.macro_file ? Mode::closed : Mode::open);
}

class Worker {
 public:
  Worker(const RunDirectivesOptions& options, const MacroTable& macros)
      : macros_(&macros),
        format_(options.format),
        context_({.backend = options.backend, .threads = 1}),
        batch_(uses_card(options.backend) ? card_batch_bytes : host_batch_bytes, small_file_bytes) {
  }

  void work_on(std::span<Job> group) {
    output_room_ = group_output_bytes;
    for (Job& job : group) {
      // A file that waits is read again, which a pipe cannot be.
      if (job.is_regular) {
        job.attempt([&] {
          InputFile file(job.path);
          batch_.add(file, job);
        });
      }
      if (batch_.is_full() || &job == &group.back()) {
        work_on_batch();
      }
    }
    show_notices(context_);
  }

 private:
  void work_on_batch() {
    const Found found = find(context_, *macros_, batch_.files());
    for (std::size_t index = 0; index < found.files.size(); ++index) {
      Job& job = batch_.job(index);
      job.attempt([&] {
        format(job, {batch_.bytes_of(index), found.records_of(index), found.files[index],
                     context_.ran()});
      });
    }
    batch_.clear();
  }

  void format(Job& job, const DirectiveLines::File& file) {
    check_head(job.path, file.source);
    const DirectiveLines lines(job.path, file, format_);
    if (file.records.size() * lines.most_bytes_per_record() <= output_room_) {
      Printout& printout = job.result.emplace();
      lines.add_records(printout, 0, file.records.size());
      lines.add_ending(printout);
      output_room_ -= std::min(output_room_, printout.out.size() + printout.err.size());
    }
  }

  const MacroTable* macros_;
  Format format_;
  Context context_;
  FileBatch<Job> batch_;
  std::size_t output_room_ = 0;
};

void print_in_slices(const MappedFile& file, const DirectiveLines& lines, std::size_t count) {
  const std::size_t step = slice_output_bytes / lines.most_bytes_per_record() + 1;
  std::size_t next = 0;
  run_in_order(
      [&] { return next < count ? std::optional(std::exchange(next, next + step)) : std::nullopt; },
      [&](std::size_t begin) {
        Printout slice;
        lines.add_records(slice, begin, std::min(begin + step, count));
        return slice;
      },
      [&](const Printout& slice) {
        file.check_intact();
        slice.print();
      });
  Printout ending;
  lines.add_ending(ending);
  file.check_intact();
  ending.print();
}

void print_alone(Context& context, const MacroTable& macros, const std::string& path,
                 Format format) {
  const MappedFile file(path, max_file_bytes);
  check_head(path, file.bytes());
  const Found found = find(context, macros, {file.bytes()});
  show_notices(context);
  print_in_slices(file,
                  {path, {file.bytes(), found.records, found.files.front(), context.ran()}, format},
                  found.records.size());
}

}  // namespace

Status run_directives(const RunDirectivesOptions& options) {
  buffer_output();
  const MacroTable macros = macro_table(options);
  Context all_cores({.backend = options.backend});
  tbb::enumerable_thread_specific<Worker> workers([&] { return Worker(options, macros); });
  return run_on_files<std::optional<Printout>>(
      options.paths, [&](std::span<Job> group) { workers.local().work_on(group); },
      [&](const Job& job) {
        if (job.result) {
          job.result->print();
        } else {
          print_alone(all_cores, macros, job.path, options.format);
        }
      });
}

}  // namespace lockstep::cli
