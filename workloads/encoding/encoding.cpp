#include <lockstep/encoding.hpp>

#include <fmt/core.h>

#include <algorithm>

#include <lockstep/encoding_reference.hpp>

#include "gpu/encoding/verdict.hpp"
#include "gpu/runtime/batch.hpp"
#include "gpu/runtime/offsets.hpp"
#include "workloads/encoding/engines.hpp"

namespace lockstep::encoding {
namespace {

void check_result_count(std::size_t results, std::size_t inputs) {
  if (results != inputs) {
    throw InputError(
        fmt::format("there is room for {} results, but there are {} inputs", results, inputs));
  }
}

struct Classifying {
  using Result = Report;
  static constexpr const char* name = "classify";
  static constexpr double core_rate = 15e9;
  static constexpr auto reference = reference::classify;
  static constexpr auto host = on_host::classify;
  static constexpr auto device = on_device::classify;

  using Partial = Facts;
  static Facts of_part(Context& context, Backend backend, ByteView file, Part part);
  static Report join(Facts first, const Facts& second) {
    merge(first, second);
    return Verdict(first).report();
  }
};

struct Counting {
  using Result = Histogram;
  static constexpr const char* name = "histogram";
  static constexpr double core_rate = 2e9;
  static constexpr auto reference = reference::count_bytes;
  static constexpr auto host = on_host::count_bytes;
  static constexpr auto device = on_device::count_bytes;

  using Partial = Histogram;
  static Histogram of_part(Context& context, Backend backend, ByteView file, Part part);
  static Histogram join(Histogram first, const Histogram& second) {
    std::ranges::transform(first, second, first.begin(), std::plus());
    return first;
  }
};

template <class Call>
Work work_of(const Files& files) {
  const std::uint64_t count = files.count();
  const std::uint64_t bytes =
      files.offsets ? covered_bytes(*files.offsets, files.bytes.size()) : files.bytes.size();
  if (count == 1) {
    return {{"encoding", Call::name}, static_cast<double>(bytes), Call::core_rate, bytes};
  }
  return work_of_files(
      {"encoding", Call::name, bytes < count * file_cost_bytes ? "strings" : "files"}, bytes, count,
      Call::core_rate);
}

template <class Call>
void run_on(Context& context, Backend backend, const Files& files,
            std::span<typename Call::Result> results) {
  if (runs_kernels(backend)) {
    Call::device(context, files, results);
    return;
  }
  const Batch batch{files.bytes, files.offset_array()};
  check_offsets(batch.offsets, files.bytes.size());
  if (backend == Backend::host) {
    Call::host(context, files, results);
    return;
  }
  for (std::size_t file = 0; file < results.size(); ++file) {
    results[file] = Call::reference(files.offsets ? batch.file(file) : files.bytes);
  }
}

Facts survey_part(Context& context, Backend backend, Piece piece, Part part) {
  const std::uint64_t size = piece.own().size();
  piece.own_end = piece.own_begin + part.end(size);
  piece.own_begin += part.begin(size);
  return runs_kernels(backend) ? on_device::survey(context, piece)
                               : on_host::survey(context, piece);
}

Facts Classifying::of_part(Context& context, Backend backend, ByteView file, Part part) {
  return survey_part(context, backend, Piece::whole(file), part);
}

Histogram Counting::of_part(Context& context, Backend backend, ByteView file, Part part) {
  Histogram histogram;
  run_on<Counting>(context, backend, {part.of(file)}, {&histogram, 1});
  return histogram;
}

template <class Call>
void place_file(Context& context, const Work& work, ByteView file,
                std::span<typename Call::Result> result) {
  std::array<std::optional<typename Call::Partial>, 2> partials;
  context.place(work, {[&](Context& side, Backend backend, Part part) {
                  if (part.is_whole()) {
                    run_on<Call>(side, backend, {file}, result);
                  } else {
                    partials.at(part.index()) = Call::of_part(side, backend, file, part);
                  }
                }});
  if (const auto& [first, second] = partials; first && second) {
    const HostPhase phase(context.phase_log(), "merge");
    result.front() = Call::join(*first, *second);
  }
}

template <class Call>
void place(Context& context, const Work& work, const Files& files,
           std::span<typename Call::Result> results) {
  const Batch batch{files.bytes, files.offset_array()};
  const auto check = [&] { check_offsets(batch.offsets, files.bytes.size()); };
  if (results.size() == 1) {
    check();
    place_file<Call>(context, work, files.offsets ? batch.file(0) : files.bytes, results);
    return;
  }
  const auto run_part = [&](Context& side, Backend backend, Part part) {
    if (const auto [first, count] = items_of(part, batch.offsets, file_cost_bytes); count > 0) {
      run_on<Call>(side, backend, {files.bytes, batch.offsets.subspan(first, count + 1)},
                   results.subspan(first, count));
    }
  };
  context.place(work, {run_part, check});
}

template <class Call>
void run(Context& context, const Files& files, std::span<typename Call::Result> results) {
  check_result_count(results.size(), files.count());
  const Backend backend = context.begin_call(
      {std::as_bytes(files.bytes), std::as_bytes(files.offset_array()), std::as_bytes(results)});
  if (results.empty()) {
    return;
  }
  if (const auto work = context.work_to_place([&] { return work_of<Call>(files); })) {
    place<Call>(context, *work, files, results);
  } else {
    run_on<Call>(context, backend, files, results);
  }
}

void classify_histograms_on(Context& context, Backend backend,
                            std::span<const Histogram> histograms, std::span<Encoding> classes) {
  if (runs_kernels(backend)) {
    on_device::classify_histograms(context, histograms, classes);
    return;
  }
  std::ranges::transform(histograms, classes.begin(), [&](const Histogram& histogram) {
    return backend == Backend::host ? histogram_class(histogram)
                                    : reference::classify_histogram(histogram);
  });
}

}  // namespace

Facts survey(Context& context, const Piece& piece) {
  const Backend backend = context.begin_call({std::as_bytes(piece.bytes)});
  const auto work = context.work_to_place([&] { return work_of<Classifying>({piece.own()}); });
  if (!work) {
    return survey_part(context, backend, piece, {});
  }
  std::array<Facts, 2> facts{};
  context.place(*work, {[&](Context& side, Backend on, Part part) {
    facts.at(part.index()) = survey_part(side, on, piece, part);
  }});
  merge(facts[0], facts[1]);
  return facts[0];
}

void classify(Context& context, const Files& files, std::span<Report> reports) {
  run<Classifying>(context, files, reports);
}

Report classify(Context& context, ByteView file) {
  Report report;
  classify(context, {file}, {&report, 1});
  return report;
}

void count_bytes(Context& context, const Files& files, std::span<Histogram> histograms) {
  run<Counting>(context, files, histograms);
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
  const auto work = context.work_to_place([&] {
    return Work{{"encoding", "given"}, static_cast<double>(classes.size()), 3e6, classes.size()};
  });
  if (!work) {
    classify_histograms_on(context, backend, histograms, classes);
    return;
  }
  context.place(*work, {[&](Context& side, Backend on, Part part) {
    classify_histograms_on(side, on, part.of(histograms), part.of(classes));
  }});
}

}  // namespace lockstep::encoding
