// Small files are scanned side by side, one on each core. Anything else is streamed through all.
#include <fmt/format.h>
#include <malloc.h>
#include <oneapi/tbb/enumerable_thread_specific.h>
#include <oneapi/tbb/parallel_for_each.h>

#include <algorithm>
#include <atomic>
#include <future>

#include <lockstep/input_file.hpp>
#include <lockstep/scan.hpp>

#include "cli/file_pipeline.hpp"
#include "cli/mapped_file.hpp"
#include "cli/scan_lines.hpp"
#include "cli/terminal.hpp"
#include "cli/text_head.hpp"
#include "cli/text_output.hpp"
#include "gpu/runtime/size_limit.hpp"

namespace lockstep::cli {
namespace {

namespace fs = std::filesystem;
using scan::ByteView;
using ScanOutput = std::optional<std::string>;  // none, if the file waits to be streamed
using ScanJob = FileJob<ScanOutput>;

constexpr std::size_t small_bytes = std::size_t{256} << 10;
// While this much waits to be printed, small files are streamed too.
constexpr std::size_t most_held_bytes = std::size_t{64} << 20;
constexpr std::size_t mark_bytes = 4;
// The tokens of what is held back can take 25 times its room.
constexpr unsigned held_parts_of_memory = 32;

Settings settings_for(const RunScanOptions& options) {
  if (options.chunk_bytes == 0) {
    throw InputError("--chunk-size must be at least 1");
  }
  Settings settings{.backend = options.backend, .chunk_bytes = options.chunk_bytes.value_or(0)};
  if (options.host_share) {
    if (options.backend == Backend::host || options.backend == Backend::reference) {
      throw InputError(
          fmt::format("--share needs a device, which {} is not", name(options.backend)));
    }
    settings.backend = Backend::split;
    settings.device = options.backend == Backend::emulator ? Backend::emulator : Backend::cuda;
    settings.host_share = options.host_share;
  }
  return settings;
}

// Otherwise glibc gives each part's spans back to the kernel, and the next part faults them in.
void keep_freed_memory() {
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 64 << 20);
}

bool is_regular_file(const std::string& path) {
  std::error_code ignored;
  return path != "-" && fs::is_regular_file(path, ignored);
}

// A pipe is not kept waiting for bytes that cannot be a mark.
ByteView read_head(InputFile& file, std::span<std::uint8_t> room) {
  const ByteView head = file.read_ready(room);
  return head.empty() || (head[0] < 0x80 && head[0] != 0 && head[0] != 0x1F)
             ? head
             : room.first(head.size() + file.read(room.subspan(head.size())).size());
}

class FileScanner {
 public:
  explicit FileScanner(const RunScanOptions& options)
      : options_(&options),
        pattern_(options.pattern),
        context_(settings_for(options)),
        workers_([&options] {
          Settings settings = settings_for(options);
          settings.threads = 1;
          return Context(settings);
        }) {
    scan::find(context_, pattern_, ByteView());  // a refusal comes once, and not for each file
  }

  void scan_small(std::span<ScanJob> group) {
    const auto scan = [&](ScanJob& job) {
      job.attempt([&] { job.result = scan_if_small(job.path); });
    };
    if (group.size() == 1) {
      scan(group.front());  // and starts no thread
    } else {
      tbb::parallel_for_each(group.begin(), group.end(), scan);
    }
  }

  void show(ScanJob& job) {
    if (const auto output = std::exchange(job.result, std::nullopt)) {
      print_output(*output);
      held_bytes_ -= output->size();
    } else {
      scan_large(job.path);
      show_notices(context_);
    }
  }

 private:
  ScanOutput scan_if_small(const std::string& path) {
    if (std::error_code ignored;
        prints_to_a_file_ &&
        fs::equivalent(path == "-" ? "/dev/stdin" : path, "/dev/stdout", ignored)) {
      throw InputError(fmt::format("{}: is also the output", printable(path)));
    }
    if (std::error_code not_regular; path == "-" ||
                                     fs::file_size(path, not_regular) > small_bytes ||
                                     held_bytes_ > most_held_bytes) {
      return std::nullopt;
    }
    std::string out;
    scan_whole(workers_.local(), path, read_file(path),
               [&](std::string_view text) { out += text; });
    show_notices(workers_.local());
    held_bytes_ += out.size();
    return out;
  }

  void scan_whole(Context& context, const std::string& path, ByteView file,
                  ScanLines::Write write) {
    const ByteView text = file.subspan(check_head(path, file));
    ScanLines lines(*options_, context, path, file.size() - text.size(), std::move(write));
    scan::find_each(context, pattern_, text, [&](std::span<const scan::Span> spans) {
      lines.add(spans, text, 0, 0);
      return !lines.is_full();
    });
    lines.add_count();
  }

  void scan_large(const std::string& path) {
    const bool is_regular = is_regular_file(path);
    // An open bracket holds nothing back in a whole file, but nothing there limits what is held.
    const bool is_better_whole =
        is_regular && pattern_.pairs_brackets() &&
        known_size(path) <= SizeLimit::of_memory(held_parts_of_memory).bytes;
    if (pattern_.needs_whole_input() || is_better_whole) {
      const MappedFile file(path);
      scan_whole(context_, path, file.bytes(), [&](std::string_view text) {
        file.check_intact();
        print_output(text);
      });
      file.check_intact();
    } else {
      stream(path, is_regular);
    }
  }

  // A file's next part is read while the last is scanned. A pipe's may never come.
  void stream(const std::string& path, bool is_regular) {
    const std::size_t tuned = uses_card(context_.settings().backend)
                                  ? std::size_t{128} << 20
                                  : context_.thread_count() * (std::size_t{512} << 10);
    const std::size_t size = std::max(options_->chunk_bytes.value_or(tuned), mark_bytes);
    const auto memory = std::make_unique_for_overwrite<std::uint8_t[]>(2 * size);
    std::array rooms{std::span(memory.get(), size), std::span(memory.get() + size, size)};
    InputFile file(path);
    ByteView part = read_head(file, rooms[0].first(mark_bytes));
    std::size_t mark = check_head(path, part);
    ScanLines lines(*options_, context_, path, mark, print_output);
    scan::Scanner scanner(context_, pattern_);
    const auto show = [&](const std::vector<scan::Span>& spans) {
      lines.add(spans, scanner.kept(), scanner.kept_from(), scanner.decided());
      flush_output();
    };
    for (bool is_last = false; !is_last && !lines.is_full() && !scanner.is_over();) {
      is_last = part.empty();
      std::swap(rooms[0], rooms[1]);
      auto next = std::async(is_regular ? std::launch::async : std::launch::deferred,
                             [&] { return is_last ? ByteView() : file.read_ready(rooms[0]); });
      show(is_last ? scanner.finish() : scanner.feed(part.subspan(std::exchange(mark, 0))));
      SizeLimit::of_memory(held_parts_of_memory)
          .check(std::max(scanner.kept().size(), part.size()) - part.size(),
                 printable(path) + ": a line, or a match that is still undecided,");
      if (constexpr int pause_milliseconds = 100;
          !is_last && !is_regular && !lines.is_full() && !file.is_ready(pause_milliseconds)) {
        show(scanner.catch_up());
      }
      part = lines.is_full() || scanner.is_over() ? ByteView() : next.get();
    }
    lines.add_count();
  }

  const RunScanOptions* options_;
  bool prints_to_a_file_ = is_regular_file("/dev/stdout");
  scan::Pattern pattern_;
  Context context_;
  tbb::enumerable_thread_specific<Context> workers_;
  std::atomic<std::size_t> held_bytes_ = 0;
};

}  // namespace

Status run_scan(const RunScanOptions& options) {
  buffer_output();
  keep_freed_memory();
  FileScanner scanner(options);
  return run_on_files<ScanOutput>(
      options.paths.empty() ? std::vector<std::string>{"-"} : options.paths,
      [&](std::span<ScanJob> group) { scanner.scan_small(group); },
      [&](ScanJob& job) { scanner.show(job); });
}

}  // namespace lockstep::cli
