// Anything too long for a batch is streamed.
#include <fmt/format.h>
#include <oneapi/tbb/enumerable_thread_specific.h>

#include <algorithm>

#include <lockstep/encoding.hpp>

#include "cli/encoding_lines.hpp"
#include "cli/file_pipeline.hpp"

namespace lockstep::cli {
namespace {

using encoding::ByteView;
using encoding::Detector;
using encoding::Histogram;
using Job = FileJob<EncodingResult>;

class Worker {
 public:
  explicit Worker(const RunEncodingOptions& options)
      : context_({.backend = options.backend, .threads = 1}),
        with_histograms_(options.histogram),
        batch_(Detector::part_bytes(options.backend), Detector::part_bytes(options.backend)) {}

  void judge(std::span<Job> group) {
    for (Job& job : group) {
      job.attempt([&] {
        if (InputFile file(job.path); !batch_.add(file, job)) {
          stream(file, job.result);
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
  void stream(InputFile& file, EncodingResult& result) {
    const std::span room = batch_.room();
    ByteView part = room;
    Detector detector(context_);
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
    const Files files = batch_.files();
    std::vector<encoding::Report> reports(files.count());
    encoding::classify(context_, files, reports);
    const Backend ran = context_.ran();
    std::vector<Histogram> histograms(with_histograms_ ? files.count() : 0);
    if (with_histograms_) {
      encoding::count_bytes(context_, files, histograms);
    }
    for (std::size_t index = 0; index < files.count(); ++index) {
      EncodingResult& result = batch_.job(index).result;
      result.report = reports[index];
      result.backend = ran;
      if (with_histograms_) {
        add(result, histograms[index]);
      }
    }
    batch_.clear();
  }

  Context context_;
  bool with_histograms_;
  FileBatch<Job> batch_;
};

}  // namespace

Status run_encoding(const RunEncodingOptions& options) {
  tbb::enumerable_thread_specific<Worker> workers([&] { return Worker(options); });
  workers.local();  // a missing back end is an error even if there is no file
  return run_on_files<EncodingResult>(
      options.paths, [&](std::span<Job> group) { workers.local().judge(group); },
      [&](const Job& job) {
        fmt::print("{}", encoding_line(job.path, job.result, options.format));
      });
}

}  // namespace lockstep::cli
