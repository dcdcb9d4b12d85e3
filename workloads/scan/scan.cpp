#include <lockstep/scan.hpp>

#include <lockstep/scan_reference.hpp>

#include "gpu/runtime/transfers.hpp"
#include "workloads/scan/call.hpp"
#include "workloads/scan/text_source.hpp"

namespace lockstep::scan {
namespace {

constexpr std::size_t first_batch_bytes = std::size_t{1} << 20;
constexpr std::size_t batch_bytes = std::size_t{256} << 20;

// Calls take(spans) until it returns false, for about `step` bytes at first and then up to
// `most_step` at a time.
template <class Take>
void scan_from_host(Context& context, Call& call, const Compiled& pattern, Offset step,
                    Offset most_step, const Take& take) {
  Input input = call.host_input();
  if (call.backend() == Backend::reference) {
    take(reference::find(pattern.tree, input.bytes, reference::lex(input.bytes)));
    return;
  }
  const TextSource source(pattern, input);
  Cursor cursor;
  for (Offset end = 0; end < input.end() && !cursor.is_over;) {
    end = source.cut_from(end + std::min(std::max(step, end - cursor.offset), input.end() - end),
                          input.end());
    step = std::min(4 * step, most_step);
    Found found = advance(context, call.backend(), source, cursor, end);
    cursor = found.next;
    cursor.is_over = !take(std::move(found.spans)) || cursor.is_over;
  }
}

void scan(Context& context, Call& call, const Compiled& pattern, ByteView text) {
  if (text.empty() || !call.is_on_device() || !gpu::is_resident(context, text)) {
    scan_from_host(context, call, pattern, text.size(), text.size(), [&](std::vector<Span> spans) {
      call.add(std::move(spans));
      return true;
    });
    return;
  }
  on_device::Engine engine(context, context.stream(), &pattern);
  gpu::Scratch scratch(context.workspace());
  call.match_on_device(engine, engine.lex(scratch, {text, 0, 0, text.size(), false}));
}

}  // namespace

Pattern::Pattern(std::string_view pattern) : compiled_(std::make_shared<Compiled>(pattern)) {}

std::optional<std::string> Pattern::why_not_on_device() const {
  return compiled_->automaton ? std::nullopt : std::optional(compiled_->why_no_automaton);
}

bool Pattern::needs_whole_input() const {
  return !compiled_->guards.empty() || compiled_->wanted.period;
}

bool Pattern::pairs_brackets() const { return compiled_->has_brackets; }

std::vector<Span> find(Context& context, const Pattern& pattern, ByteView text) {
  Call call(context, pattern.compiled(), text);
  scan(context, call, pattern.compiled(), text);
  return std::move(call.spans);
}

std::uint64_t find(Context& context, const Pattern& pattern, ByteView text, std::span<Span> spans) {
  Call call(context, pattern.compiled(), text, spans);
  scan(context, call, pattern.compiled(), text);
  return call.count;
}

void find_each(Context& context, const Pattern& pattern, ByteView text,
               const std::function<bool(std::span<const Span>)>& take) {
  Context::require_host_memory(std::as_bytes(text));
  Call call(context, pattern.compiled(), text);
  const Offset step = 16 * std::min(context.chunk_bytes_or(batch_bytes), batch_bytes / 16);
  scan_from_host(context, call, pattern.compiled(), std::min(step, first_batch_bytes), step, take);
}

}  // namespace lockstep::scan
