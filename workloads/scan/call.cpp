#include "workloads/scan/call.hpp"

#include <fmt/core.h>

#include <functional>
#include <utility>

#include "gpu/runtime/huge_pages.hpp"
#include "gpu/runtime/transfers.hpp"

namespace lockstep::scan {
namespace {

// 1 more than where the word last starts, or 0.
Offset end_of_last(const std::string& word, ByteView text) {
  const std::vector<std::uint8_t> backwards(word.rbegin(), word.rend());
  const auto [first, last] =
      std::boyer_moore_searcher(backwards.begin(), backwards.end())(text.rbegin(), text.rend());
  return first == text.rend() ? 0 : text.rend() - last + 1;
}

}  // namespace

Call::Call(Context& context, const Compiled& pattern, ByteView text,
           std::optional<std::span<Span>> room)
    : context_(&context),
      pattern_(&pattern),
      text_(text),
      room_(room),
      backend_(context.begin_call(
          {std::as_bytes(text), std::as_bytes(room.value_or(std::span<Span>()))})),
      has_device_(runs_kernels(backend_)) {
  if (pattern.automaton || !has_device_) {
    return;
  }
  if (const Backend asked = context.settings().backend; asked != Backend::automatic) {
    throw InputError(
        fmt::format("the {} back end cannot take this pattern, which has {}; use auto or host",
                    name(asked), pattern.why_no_automaton));
  }
  backend_ = context.begin_call({});
}

Input Call::host_input() {
  Input input{text_};
  if (has_device_ && !text_.empty()) {
    context_->stream().wait();
    if (context_->device().memory_of(text_.data()) == gpu::Memory::device) {
      input.bytes = downloaded_ = gpu::download(*context_, text_);
    }
  }
  for (const std::string& guard : pattern_->guards) {
    input.guard_ends.push_back(end_of_last(guard, input.bytes));
  }
  return input;
}

std::span<Span> Call::claim(std::size_t more) {
  const std::uint64_t before = std::exchange(count, count + more);
  if (!room_) {
    return grow_in_huge_pages(spans, more);
  }
  const auto filled = room_->first(std::min(count, room_->size()));
  return filled.subspan(std::min(before, filled.size()));
}

void Call::add(std::vector<Span> found) {
  if (!room_ && count == 0) {
    count = found.size();
    spans = std::move(found);
    return;
  }
  const std::span<Span> to = claim(found.size());
  if (has_device_) {
    context_->stream().copy(std::span(found).first(to.size()), to);
    gpu::wait_unless_all_on_device(*context_, to);
  } else {
    std::copy_n(found.begin(), to.size(), to.begin());
  }
}

void Call::match_on_device(on_device::Engine& engine, const TokenView& tokens) {
  const Input input{text_};
  engine.match({pattern_, &input, tokens, 0, {}, text_.size(), false}, 0, text_.size(),
               [&](std::size_t more) { return claim(more); });
  gpu::wait_unless_all_on_device(*context_, text_, room_.value_or(spans));
}

}  // namespace lockstep::scan
