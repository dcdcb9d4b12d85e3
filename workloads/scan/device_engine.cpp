#include "workloads/scan/device_engine.hpp"

#include "gpu/runtime/huge_pages.hpp"
#include "gpu/scan/kernels.hpp"

namespace lockstep::scan::on_device {
namespace {

constexpr std::size_t tuned_set_bytes = std::size_t{2} << 30;  // of one range

template <class T>
const T* copy_to(gpu::Scratch& scratch, gpu::Stream& stream, std::span<const T> values) {
  const gpu::Phase phase(stream, "prepare");
  const std::span<T> copy = scratch.take<T>(values.size());
  stream.copy(values, copy);
  return copy.data();
}

}  // namespace

Engine::Engine(Context& context, gpu::Stream& stream, const Compiled* pattern)
    : context_(&context),
      stream_(&stream),
      scratch_(context.workspace()),
      tables_(copy_to(scratch_, stream, std::span(&host_tables(), 1))) {
  if (pattern != nullptr && pattern->automaton) {
    automaton_ = pattern->automaton->at(copy_to(scratch_, stream, pattern->automaton->block()));
  }
}

template <class T>
T Engine::read(const T* value) {
  T copy{};
  stream_->copy(std::span(value, 1), std::span(&copy, 1));
  return copy;
}

TokenView Engine::lex(gpu::Scratch& scratch, const Window& window,
                      const std::function<void()>& meanwhile) {
  const auto& kernels = gpu::kernels<LexKernels>(context_->device());
  const Marks marks = kernels.mark(*stream_, context_->workspace(), scratch,
                                   {window.bytes.data(), window.end, tables_}, window.begin);
  if (meanwhile) {
    meanwhile();
  }
  const Offset count = read(marks.ranks + marks.groups());
  Offset* starts = scratch.take<Offset>(count + 1).data();
  Kind* kinds = scratch.take<Kind>(count).data();
  kernels.gather(*stream_, marks, starts, kinds);
  return {{window.bytes.data(), window.bytes.size(), tables_}, starts, kinds, count};
}

Cursor Engine::match(Job job, Offset first, Offset end, const RoomFor& room_for) {
  gpu::Workspace& workspace = context_->workspace();
  gpu::Scratch readings(workspace);
  TokenView& tokens = job.tokens;
  const auto& reader = gpu::kernels<ReadingKernels>(context_->device());
  if (job.pattern->wanted.magnitudes) {
    Ranks* ranks = readings.take<Ranks>(divide_up<Offset>(tokens.count, Ranks::tokens) + 1).data();
    std::int64_t* magnitudes = readings.take<std::int64_t>(tokens.count).data();
    reader.read_magnitudes(*stream_, workspace, tokens, ranks, magnitudes);
    tokens.ranks = ranks;
    tokens.magnitudes = magnitudes;
  }
  if (job.pattern->wanted.is_spectral()) {
    tokens.spectrum = spectrum_of(job, first, end);
    tokens.spectrum.allocate(job.pattern->wanted, [&]<class T>(T /*type*/, Offset count) {
      return readings.take<T>(count).data();
    });
    if (job.pattern->wanted.texture) {
      tokens.spectrum.weights = copy_to(readings, *stream_, std::span(&host_texture_weights(), 1));
    }
    reader.read_spectrum(*stream_, tokens.spectrum);
  }

  const auto& matcher = gpu::kernels<MatchKernels>(context_->device());
  const Offset step = context_->chunk_bytes_or(tuned_set_bytes) / (4 * automaton_.words) + 1;
  const Offset next = in_ranges(job, step, [&](const TokenRange& range) {
    gpu::Scratch scratch(workspace);
    const Events events = matcher.match(*stream_, workspace, scratch, automaton_, tokens, range);
    const Progress progress = read(events.progress);
    if (progress.matches > 0) {
      const auto spans = scratch.take<Span>(progress.matches);
      matcher.write_spans(*stream_, events, tokens.starts + range.first, job.origin, spans);
      const std::span<Span> room = room_for(spans.size());
      if (stream_ != &context_->stream()) {
        stream_->wait();
      }
      context_->download<Span>(spans.first(room.size()), room);
    }
    return progress;
  });
  return {next};
}

Found Engine::match(const Job& job, Offset first, Offset end) {
  Found found;
  found.next = match(job, first, end,
                     [&](std::size_t more) { return grow_in_huge_pages(found.spans, more); });
  return found;
}

}  // namespace lockstep::scan::on_device
