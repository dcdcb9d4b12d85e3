// A batch is taken in sections of whole files, so it may be larger than the card's memory. While
// one section is worked on and its records come down, the next goes up.
#include <algorithm>
#include <array>
#include <bit>

#include "gpu/directives/kernels.hpp"
#include "gpu/directives/rows.hpp"
#include "gpu/runtime/resident_batch.hpp"
#include "workloads/directives/engines.hpp"

namespace lockstep::directives::on_device {
namespace {

constexpr std::size_t tuned_section_bytes = std::size_t{128} << 20;
constexpr std::size_t tuned_section_rows = std::size_t{1} << 26;

// The largest that leaves a piece for every thread that the card can hold.
unsigned piece_bytes_for(Context& context, const Batch& section) {
  constexpr std::uint64_t threads_per_multiprocessor = 1024;
  const std::uint64_t filling =
      section.bytes.size() / (context.device().info().multiprocessors * threads_per_multiprocessor);
  const std::uint64_t tuned = std::max<std::uint64_t>(filling, 256);
  return std::bit_floor(std::clamp<std::uint64_t>(context.chunk_bytes_or(tuned), least_piece_bytes,
                                                  most_piece_bytes));
}

std::uint64_t max_section_bytes(Context& context, bool is_resident) {
  // The workspace may need many times a section's size.
  const std::uint64_t roomy = context.device().info().memory_bytes / 48;
  return std::min(
      {is_resident ? roomy : context.chunk_bytes_or(tuned_section_bytes), roomy, max_batch_bytes});
}

std::vector<Batch> sections_of(const Batch& batch, std::uint64_t max_bytes) {
  std::vector<Batch> sections;
  for (std::size_t first = 0, end = 0; first < batch.count(); first = end) {
    end = end_of_run(batch, first, max_bytes, max_batch_files);
    const std::uint64_t origin = batch.offsets[first];
    sections.push_back({batch.bytes.subspan(origin, batch.offsets[end] - origin),
                        batch.offsets.subspan(first, end - first + 1), origin});
  }
  return sections;
}

class Finder {
 public:
  Finder(Context& context, const Macros& macros, const Results& results)
      : context_(&context), macros_(macros), results_(&results) {}

  // Sections come in order, with their bytes resident.
  void take(Batch section) {
    Context& context = *context_;
    gpu::Scratch scratch(context.workspace());
    const Device device{context.stream(), context.workspace(), scratch};
    section.offsets = gpu::make_resident(context, scratch, section.offsets);
    Directives found = gpu::kernels<LexerKernels>(context.device())
                           .locate(device, section, piece_bytes_for(context, section));
    gpu::kernels<ConditionKernels>(context.device()).evaluate(device, macros_, found);
    const auto summaries = results_->summaries.subspan(files_, section.count());
    gpu::produce(context, summaries, [&](std::span<FileSummary> resident_summaries) {
      gpu::produce(context, results_->room(count_, found.count), [&](std::span<Record> records) {
        gpu::Scratch inner(context.workspace());
        gpu::kernels<NestingKernels>(context.device())
            .nest({device.stream, device.workspace, inner}, found, records,
                  resident_summaries.data(), count_);
      });
    });
    files_ += section.count();
    count_ += found.count;
  }

  [[nodiscard]] std::uint64_t count() const { return count_; }

 private:
  Context* context_;
  Macros macros_;
  const Results* results_;
  std::uint64_t files_ = 0, count_ = 0;
};

void upload_and_take(Context& context, std::span<const Batch> sections, Finder& finder) {
  std::array<std::size_t, 2> largest{};
  for (std::size_t index = 0; index < sections.size(); ++index) {
    largest.at(index % 2) = std::max(largest.at(index % 2), sections[index].bytes.size());
  }
  gpu::Scratch scratch(context.workspace());
  const std::array rooms{scratch.take<std::uint8_t>(largest[0]),
                         scratch.take<std::uint8_t>(largest[1])};
  const auto room_for = [&](std::size_t index) {
    return rooms.at(index % 2).first(sections[index].bytes.size());
  };
  context.upload(sections.front().bytes, room_for(0));
  for (std::size_t index = 0; index < sections.size(); ++index) {
    const auto take = [&] {
      finder.take({room_for(index), sections[index].offsets, sections[index].origin});
    };
    if (index + 1 == sections.size()) {
      take();
    } else {
      context.upload_during(std::as_bytes(sections[index + 1].bytes),
                            std::as_writable_bytes(room_for(index + 1)), take);
    }
  }
}

Macros upload(Context& context, gpu::Scratch& scratch, const Compiled& macros) {
  return macros.view(gpu::make_resident(context, scratch, std::span(macros.image)));
}

}  // namespace

std::uint64_t find(Context& context, const Compiled& macros, const Batch& batch,
                   const Results& results) {
  gpu::Scratch scratch(context.workspace());
  Finder finder(context, upload(context, scratch, macros), results);
  const bool is_resident = gpu::is_resident(context, batch.bytes);
  const std::uint64_t max_bytes = max_section_bytes(context, is_resident);
  Batch listed = batch;
  std::vector<std::uint64_t> downloaded;
  if (gpu::is_resident(context, batch.offsets)) {
    if (is_resident && batch.bytes.size() <= max_bytes && batch.count() <= max_batch_files) {
      finder.take(gpu::checked(context, batch,
                               gpu::kernels<LexerKernels>(context.device()).survey_offsets));
      return finder.count();
    }
    listed.offsets = downloaded = gpu::download(context, batch.offsets);
  }
  check_files(listed);
  const std::vector<Batch> sections = sections_of(listed, max_bytes);
  if (is_resident) {
    for (const Batch& section : sections) {
      finder.take(section);
    }
  } else {
    upload_and_take(context, sections, finder);
  }
  return finder.count();
}

void classify(Context& context, const Compiled& macros, const TokenTable& tokens, Columns columns) {
  gpu::Scratch scratch(context.workspace());
  const Macros table = columns.values.empty() ? Macros() : upload(context, scratch, macros);
  // No row reaches further.
  const ByteView source = gpu::make_resident(
      context, scratch, tokens.source.first(std::min(tokens.source.size(), 2 * max_file_bytes)));
  const std::size_t step = std::min(context.chunk_bytes_or(tuned_section_rows), tuned_section_rows);
  for (std::size_t first = 0; first < tokens.types.size(); first += step) {
    const std::size_t count = std::min(step, tokens.types.size() - first);
    gpu::Scratch inputs(context.workspace());
    TokenTable rows = some_rows(tokens, first, count);
    rows.source = source;
    for (auto* column : {&rows.types, &rows.starts, &rows.lengths}) {
      *column = gpu::make_resident(context, inputs, *column);
    }
    const Columns some = columns.some(first, count);
    gpu::produce(context, some.kinds, [&](std::span<std::uint32_t> kinds) {
      gpu::produce(context, some.values, [&](std::span<std::uint32_t> values) {
        gpu::Scratch inner(context.workspace());
        gpu::kernels<ConditionKernels>(context.device())
            .classify({context.stream(), context.workspace(), inner}, table, rows, kinds.data(),
                      values.empty() ? nullptr : values.data());
      });
    });
  }
}

}  // namespace lockstep::directives::on_device
