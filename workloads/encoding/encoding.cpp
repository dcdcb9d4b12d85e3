#include <lockstep/encoding.hpp>

#include <fmt/core.h>

#include <algorithm>

#include <lockstep/encoding_reference.hpp>

#include "gpu/encoding/verdict.hpp"
#include "workloads/encoding/engines.hpp"
#include "workloads/encoding/offsets.hpp"

namespace lockstep::encoding {
namespace {

void check_result_count(std::size_t results, std::size_t inputs) {
  if (results != inputs) {
    throw InputError(
        fmt::format("there is room for {} results, but there are {} inputs", results, inputs));
  }
}

template <class Result>
struct Engines {
  Result (*reference)(ByteView);
  void (*host)(Context&, const Files&, std::span<Result>);
  void (*device)(Context&, const Files&, std::span<Result>);
};

template <class Result>
void run(Context& context, const Files& files, std::span<Result> results, Engines<Result> engines) {
  check_result_count(results.size(), files.count());
  const auto offsets = files.offset_array();
  const Backend backend = context.begin_call(
      {std::as_bytes(files.bytes), std::as_bytes(offsets), std::as_bytes(results)});
  if (results.empty()) {
    return;
  }
  if (runs_kernels(backend)) {
    engines.device(context, files, results);
    return;
  }
  const Batch batch{files.bytes, offsets};
  check_offsets(offsets, files.bytes.size());
  if (backend == Backend::host) {
    engines.host(context, files, results);
    return;
  }
  for (std::size_t file = 0; file < results.size(); ++file) {
    results[file] = engines.reference(files.offsets ? batch.file(file) : files.bytes);
  }
}

}  // namespace

void classify(Context& context, const Files& files, std::span<Report> reports) {
  run(context, files, reports, {reference::classify, on_host::classify, on_device::classify});
}

Report classify(Context& context, ByteView file) {
  Report report;
  classify(context, {file}, {&report, 1});
  return report;
}

void count_bytes(Context& context, const Files& files, std::span<Histogram> histograms) {
  run(context, files, histograms,
      {reference::count_bytes, on_host::count_bytes, on_device::count_bytes});
}

Histogram count_bytes(Context& context, ByteView file) {
  Histogram histogram{};
  count_bytes(context, {file}, {&histogram, 1});
  return histogram;
}

void classify_histograms(Context& context, std::span<const Histogram> histograms,
                         std::span<Encoding> classes) {
  check_result_count(classes.size(), histograms.size());
  const Backend backend = context.begin_call({std::as_bytes(histograms), std::as_bytes(classes)});
  if (runs_kernels(backend)) {
    on_device::classify_histograms(context, histograms, classes);
    return;
  }
  std::ranges::transform(histograms, classes.begin(), [&](const Histogram& histogram) {
    return backend == Backend::host ? histogram_class(histogram)
                                    : reference::classify_histogram(histogram);
  });
}

}  // namespace lockstep::encoding
