// Input in host memory goes up in sections, so that it may be larger than the card's. A section's
// kernels take a fiftieth of the time of its upload, so nothing is gained by overlapping the two.
#include <algorithm>
#include <vector>

#include "gpu/encoding/kernels.hpp"
#include "gpu/runtime/resident_batch.hpp"
#include "workloads/encoding/engines.hpp"

namespace lockstep::encoding::on_device {
namespace {

constexpr std::size_t tuned_section_bytes = std::size_t{256} << 20;

// Calls visit(resident piece) for parts that together own what `piece` owns.
template <class Visit>
void for_each_section(Context& context, const Piece& piece, Visit visit) {
  if (gpu::is_resident(context, piece.bytes)) {
    visit(piece);
    return;
  }
  const std::uint64_t step =
      std::min(context.chunk_bytes_or(tuned_section_bytes), piece.bytes.size());
  gpu::Scratch scratch(context.workspace());
  const auto room = scratch.take<std::uint8_t>(step + 2 * reach_bytes);
  for (std::uint64_t begin = piece.own_begin; begin < piece.own_end; begin += step) {
    const std::uint64_t end = std::min(begin + step, piece.own_end);
    const std::uint64_t first = begin - std::min(begin, reach_bytes);
    const auto section = room.first(std::min(end + reach_bytes, piece.bytes.size()) - first);
    context.upload(piece.bytes.subspan(first, section.size()), section);
    visit(Piece{section, begin - first, end - first, piece.file_offset + first});
  }
}

void survey_into(Context& context, const Piece& piece, std::span<Facts> total) {
  context.stream().fill_bytes(total, 0);
  for_each_section(context, piece, [&](const Piece& section) {
    gpu::kernels<SurveyKernels>(context.device()).survey(context.stream(), section, total.data());
  });
}

// Each kind of result has a way for one file anywhere, and a way for a resident batch.

void run_file(Context& context, ByteView file, std::span<Report> report) {
  gpu::Scratch scratch(context.workspace());
  const auto total = scratch.take<Facts>(1);
  survey_into(context, Piece::whole(file), total);
  gpu::kernels<SurveyKernels>(context.device())
      .judge(context.stream(), total.data(), report.data());
}

void run_batch(Context& context, const Batch& batch, std::span<Report> reports) {
  gpu::kernels<SurveyKernels>(context.device())
      .classify_batch(context.stream(), context.workspace(), batch, reports.data());
}

void run_file(Context& context, ByteView file, std::span<Histogram> histogram) {
  context.stream().fill_bytes(histogram, 0);
  for_each_section(context, Piece::whole(file), [&](const Piece& section) {
    gpu::kernels<HistogramKernels>(context.device())
        .count(context.stream(), section.own(), histogram.data());
  });
}

void run_batch(Context& context, const Batch& batch, std::span<Histogram> histograms) {
  context.stream().fill_bytes(histograms, 0);
  gpu::kernels<HistogramKernels>(context.device())
      .count_batch(context.stream(), batch, histograms.data());
}

template <class Result>
void run_resident_batch(Context& context, Batch batch, std::span<Result> results) {
  gpu::Scratch scratch(context.workspace());
  batch.offsets = gpu::make_resident(context, scratch, batch.offsets);
  batch = gpu::checked(context, batch, gpu::kernels<BatchKernels>(context.device()).survey_offsets);
  gpu::produce(context, results, [&](std::span<Result> out) { run_batch(context, batch, out); });
}

template <class Result>
void run_host_batch(Context& context, Batch batch, std::span<Result> results) {
  std::vector<std::uint64_t> downloaded;
  if (gpu::is_resident(context, batch.offsets)) {
    batch.offsets = downloaded = gpu::download(context, batch.offsets);
  }
  check_offsets(batch.offsets, batch.bytes.size());
  const std::size_t max_bytes = context.chunk_bytes_or(tuned_section_bytes);
  const std::size_t max_files = max_bytes / sizeof(Result) + 1;
  for (std::size_t first = 0, end = 0; first < batch.count(); first = end) {
    end = end_of_run(batch, first, max_bytes, max_files);
    gpu::produce(context, results.subspan(first, end - first), [&](std::span<Result> out) {
      if (out.size() == 1) {
        run_file(context, batch.file(first), out);
        return;
      }
      const std::uint64_t origin = batch.offsets[first];
      gpu::Scratch scratch(context.workspace());
      const Batch section{
          gpu::make_resident(context, scratch,
                             batch.bytes.subspan(origin, batch.offsets[end] - origin)),
          gpu::make_resident(context, scratch, batch.offsets.subspan(first, out.size() + 1)),
          origin};
      run_batch(context, section, out);
    });
  }
}

template <class Result>
void run(Context& context, const Files& files, std::span<Result> results) {
  if (!files.offsets) {
    gpu::produce(context, results,
                 [&](std::span<Result> out) { run_file(context, files.bytes, out); });
  } else if (gpu::is_resident(context, files.bytes)) {
    run_resident_batch(context, {files.bytes, *files.offsets}, results);
  } else {
    run_host_batch(context, {files.bytes, *files.offsets}, results);
  }
  gpu::wait_unless_all_on_device(context, files.bytes, results, files.offset_array());
}

}  // namespace

Facts survey(Context& context, const Piece& piece) {
  Facts facts{};
  gpu::produce(context, std::span(&facts, 1),
               [&](std::span<Facts> total) { survey_into(context, piece, total); });
  return facts;
}

void classify(Context& context, const Files& files, std::span<Report> reports) {
  run(context, files, reports);
}

void count_bytes(Context& context, const Files& files, std::span<Histogram> histograms) {
  run(context, files, histograms);
}

void classify_histograms(Context& context, std::span<const Histogram> histograms,
                         std::span<Encoding> classes) {
  const std::size_t step = context.chunk_bytes_or(tuned_section_bytes) / sizeof(Histogram) + 1;
  for (std::size_t first = 0; first < classes.size(); first += step) {
    const std::size_t count = std::min(step, classes.size() - first);
    gpu::Scratch scratch(context.workspace());
    const auto section = gpu::make_resident(context, scratch, histograms.subspan(first, count));
    gpu::produce(context, classes.subspan(first, count), [&](std::span<Encoding> out) {
      gpu::kernels<HistogramKernels>(context.device())
          .classify(context.stream(), section, out.data());
    });
  }
  gpu::wait_unless_all_on_device(context, histograms, classes);
}

}  // namespace lockstep::encoding::on_device
