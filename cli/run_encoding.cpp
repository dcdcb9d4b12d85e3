// Files go through a pipeline in groups: listed in order, read and judged on every core, and
// printed in order. Small files share a batch; anything longer than the buffer is streamed.
#include <fmt/format.h>
#include <oneapi/tbb/enumerable_thread_specific.h>
#include <oneapi/tbb/parallel_pipeline.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <memory>

#include <lockstep/encoding.hpp>
#include <lockstep/input_file.hpp>

#include "cli/commands.hpp"
#include "cli/encoding_lines.hpp"
#include "cli/file_walk.hpp"

namespace lockstep::cli {
namespace {

using encoding::ByteView;
using encoding::Histogram;

constexpr std::size_t group_files = 64;

struct Group {
  std::vector<FileWalk::Entry> entries;
  std::vector<EncodingResult> results;
};

class Worker {
 public:
  explicit Worker(const RunEncodingOptions& options)
      : context_({.backend = options.backend, .threads = 1}),
        with_histograms_(options.histogram),
        capacity_(encoding::Detector::part_bytes(options.backend)),
        buffer_(std::make_unique_for_overwrite<std::uint8_t[]>(2 * capacity_)) {}

  void judge(Group& group) {
    group.results.resize(group.entries.size());
    for (std::size_t index = 0; index < group.entries.size(); ++index) {
      FileWalk::Entry& entry = group.entries[index];
      try {
        if (entry.error.empty()) {
          read(entry.path, group.results[index]);
        }
      } catch (const InputError& error) {
        entry.error = error.what();
      }
      if (offsets_.back() >= capacity_) {
        judge_batch();
      }
    }
    judge_batch();
    show_notices(context_);
  }

 private:
  void read(const std::string& path, EncodingResult& result) {
    InputFile file(path);
    const std::span room(&buffer_[offsets_.back()], capacity_);
    ByteView part = file.read(room);
    if (part.size() < room.size()) {
      offsets_.push_back(offsets_.back() + part.size());
      waiting_.push_back(&result);
      return;
    }
    encoding::Detector detector(context_);
    for (bool more = true; more;) {
      detector.feed(part);
      if (with_histograms_) {
        add(result, encoding::count_bytes(context_, part));
      }
      more = part.size() == room.size();
      part = more ? file.read(room) : ByteView();
    }
    result.report = detector.report();
    result.backend = detector.ran();
  }

  static void add(EncodingResult& result, const Histogram& histogram) {
    result.histogram.resize(histogram.size());
    std::ranges::transform(result.histogram, histogram, result.histogram.begin(), std::plus());
  }

  void judge_batch() {
    const encoding::Files files{{buffer_.get(), offsets_.back()}, offsets_};
    std::vector<encoding::Report> reports(files.count());
    encoding::classify(context_, files, reports);
    const Backend ran = context_.ran();
    std::vector<Histogram> histograms(with_histograms_ ? files.count() : 0);
    if (with_histograms_) {
      encoding::count_bytes(context_, files, histograms);
    }
    for (std::size_t index = 0; index < waiting_.size(); ++index) {
      waiting_[index]->report = reports[index];
      waiting_[index]->backend = ran;
      if (with_histograms_) {
        add(*waiting_[index], histograms[index]);
      }
    }
    waiting_.clear();
    offsets_ = {0};
  }

  Context context_;
  bool with_histograms_;
  std::size_t capacity_;  // of a batch, and of one read; the buffer holds both
  std::unique_ptr<std::uint8_t[]> buffer_;
  std::vector<std::uint64_t> offsets_{0};
  std::vector<EncodingResult*> waiting_;
};

Group next_group(FileWalk& walk) {
  Group group;
  while (group.entries.size() < group_files) {
    auto entry = walk.next();
    if (!entry) {
      break;
    }
    group.entries.push_back(std::move(*entry));
  }
  return group;
}

// Returns whether every file could be read.
bool print(const Group& group, Format format) {
  bool all_read = true;
  for (std::size_t index = 0; index < group.entries.size(); ++index) {
    const FileWalk::Entry& entry = group.entries[index];
    if (entry.error.empty()) {
      fmt::print("{}", encoding_line(entry.path, group.results[index], format));
    } else {
      complain(entry.error);
      all_read = false;
    }
  }
  return all_read;
}

}  // namespace

Status run_encoding(const RunEncodingOptions& options) {
  FileWalk walk(options.paths);
  tbb::enumerable_thread_specific<Worker> workers([&] { return Worker(options); });
  // The first group goes alone: a run on a few files then starts no thread.
  Group first = next_group(walk);
  workers.local().judge(first);
  bool all_read = print(first, options.format);

  if (first.entries.size() == group_files) {
    const auto list = [&](tbb::flow_control& flow) {
      Group group = next_group(walk);
      if (group.entries.empty()) {
        flow.stop();
      }
      return group;
    };
    const auto judge = [&](Group group) {
      workers.local().judge(group);
      return group;
    };
    const auto show = [&](const Group& group) {
      all_read = print(group, options.format) && all_read;
    };
    tbb::parallel_pipeline(
        4 * static_cast<std::size_t>(tbb::this_task_arena::max_concurrency()),
        tbb::make_filter<void, Group>(tbb::filter_mode::serial_in_order, list) &
            tbb::make_filter<Group, Group>(tbb::filter_mode::parallel, judge) &
            tbb::make_filter<Group, void>(tbb::filter_mode::serial_in_order, show));
  }
  return all_read ? Status::passed : Status::bad_input;
}

}  // namespace lockstep::cli
