// Small files share a batch, and longer ones are streamed, each core taking its own. A large file
// waits until its turn to be printed, and then has all the cores.
#include <oneapi/tbb/enumerable_thread_specific.h>

#include <algorithm>

#include <lockstep/encoding.hpp>

#include "cli/encoding_lines.hpp"
#include "cli/file_pipeline.hpp"
#include "cli/mapped_file.hpp"
#include "cli/terminal.hpp"
#include "cli/text_output.hpp"
#include "gpu/runtime/size_limit.hpp"

namespace lockstep::cli {
namespace {

using encoding::ByteView;
using encoding::Detector;
using encoding::Histogram;
using EncodingJob = FileJob<std::string>;  // what to print; nothing if it waits

constexpr std::uint64_t large_file_bytes = std::uint64_t{8} << 20;

// One file, as its parts come.
class Examiner {
 public:
  Examiner(Context& context, const RunEncodingOptions& options)
      : context_(&context), options_(&options), detector_(context) {}

  void feed(ByteView part) {
    detector_.feed(part);
    if (options_->histogram) {
      std::ranges::transform(histogram_, encoding::count_bytes(*context_, part), histogram_.begin(),
                             std::plus());
    }
  }

  [[nodiscard]] std::string line(const std::string& path) const {
    return encoding_line(path,
                         {detector_.report(), detector_.ran(),
                          std::span(histogram_).first(options_->histogram ? histogram_.size() : 0)},
                         options_->format);
  }

 private:
  Context* context_;
  const RunEncodingOptions* options_;
  Detector detector_;
  Histogram histogram_{};
};

class EncodingWorker {
 public:
  explicit EncodingWorker(const RunEncodingOptions& options)
      : options_(&options),
        context_({.backend = options.backend, .threads = 1}),
        batch_(Detector::part_bytes(options.backend), Detector::part_bytes(options.backend)) {}

  void judge(std::span<EncodingJob> group) {
    for (EncodingJob& job : group) {
      job.attempt([&] {
        InputFile file(job.path);
        if (!batch_.add(file, job) &&
            (!job.is_regular || known_size(job.path) < large_file_bytes)) {
          job.result = stream(job.path, file);
        }
      });
      if (batch_.is_full()) {
        judge_batch();
      }
    }
    judge_batch();
    show_notices(context_);
  }

 private:
  // The file's first bytes fill the batch's room.
  std::string stream(const std::string& path, InputFile& file) {
    const std::span room = batch_.room();
    Examiner examiner(context_, *options_);
    for (ByteView part = room; !part.empty();
         part = part.size() == room.size() ? file.read(room) : ByteView()) {
      examiner.feed(part);
    }
    return examiner.line(path);
  }

  void judge_batch() {
    const Files files = batch_.files();
    std::vector<encoding::Report> reports(files.count());
    encoding::classify(context_, files, reports);
    const Backend ran = context_.ran();
    std::vector<Histogram> histograms(options_->histogram ? files.count() : 0);
    if (options_->histogram) {
      encoding::count_bytes(context_, files, histograms);
    }
    for (std::size_t index = 0; index < files.count(); ++index) {
      EncodingResult result{reports[index], ran};
      if (options_->histogram) {
        result.histogram = histograms[index];
      }
      EncodingJob& job = batch_.job(index);
      job.result = encoding_line(job.path, result, options_->format);
    }
    batch_.clear();
  }

  const RunEncodingOptions* options_;
  Context context_;
  FileBatch<EncodingJob> batch_;
};

std::string judge_alone(Context& context, const RunEncodingOptions& options,
                        const std::string& path) {
  Examiner examiner(context, options);
  for_each_mapped_part(path, [&](ByteView part) { examiner.feed(part); });
  std::string line = examiner.line(path);
  show_notices(context);
  return line;
}

}  // namespace

Status run_encoding(const RunEncodingOptions& options) {
  buffer_output();
  Context all_cores({.backend = options.backend});
  tbb::enumerable_thread_specific<EncodingWorker> workers([&] { return EncodingWorker(options); });
  return run_on_files<std::string>(
      options.paths, [&](std::span<EncodingJob> group) { workers.local().judge(group); },
      [&](const EncodingJob& job) {
        print_output(job.result.empty() ? judge_alone(all_cores, options, job.path) : job.result);
      });
}

}  // namespace lockstep::cli
