#include "workloads/scan/text_source.hpp"

#include <cstring>

#include "workloads/scan/device_engine.hpp"

namespace lockstep::scan {
namespace {

// After an LF, in the bytes at hand.
bool is_safe_cut(ByteView bytes, Offset cut) {
  const Text text{bytes.data(), bytes.size(), nullptr};
  const unsigned before = text[cut - 2];
  return before != '\\' && (before != '\r' || text[cut - 3] != '\\') &&
         (before != '\'' || (cut < text.size && text[cut] != '\''));
}

Offset significant_tokens(on_host::Engine& engine, const Window& window) {
  const TokenView tokens = engine.lex(window);
  return tokens.count - std::count(tokens.kinds, tokens.kinds + tokens.count, Kind::whitespace);
}

// A gap between clues is not worth skipping if the next window's margins would cover it.
Offset short_gap_bytes(const Compiled& pattern) {
  if (pattern.wanted.is_spectral()) {
    return 4 * Spectrum::onset_bytes;
  }
  return 96 + 32 * (pattern.history + pattern.clues.lead);
}

}  // namespace

Offset safe_cut_from(const Input& input, Offset offset, Offset limit) {
  const std::uint8_t* bytes = input.bytes.data();
  for (Offset at = std::max(offset, input.origin + 1) - 1 - input.origin;
       at < limit - input.origin;) {
    const void* found = std::memchr(bytes + at, '\n', limit - input.origin - at);
    if (found == nullptr) {
      break;
    }
    at = static_cast<const std::uint8_t*>(found) - bytes + 1;
    if (is_safe_cut(input.bytes, at)) {
      return input.origin + at;
    }
  }
  return limit;
}

Offset safe_cut_up_to(const Input& input, Offset offset, Offset floor) {
  floor = std::max(floor, input.origin) - input.origin;
  const std::uint8_t* bytes = input.bytes.data();
  for (Offset at = offset - input.origin; at > floor;) {
    const void* found = memrchr(bytes + floor, '\n', at - floor);
    at = found == nullptr ? 0 : static_cast<const std::uint8_t*>(found) - bytes;
    if (found != nullptr && is_safe_cut(input.bytes, at + 1)) {
      return input.origin + at + 1;
    }
  }
  return input.origin;
}

Window lines(const Input& input, Offset begin, Offset end, Offset before, Offset after) {
  const Offset earliest = begin - std::min(before, begin - input.origin);
  const Offset origin = earliest - earliest % Spectrum::onset_bytes;
  return {input.bytes.subspan(origin - input.origin, std::min(end + after, input.end()) - origin),
          origin, begin - origin, end - origin, end < input.end() || !input.is_last};
}

Offset TextSource::cut_before(on_host::Engine& engine, Offset from, unsigned tokens,
                              Offset floor) const {
  floor = std::max(floor, input().origin);
  Offset begin = safe_cut_up_to(input(), from, floor);
  for (Offset found = 0, back = 8 * tokens; found < tokens && begin > floor; back *= 2) {
    const Offset earlier = safe_cut_up_to(input(), begin - std::min(back, begin - floor), floor);
    found += earlier > floor ? significant_tokens(engine, lines(input(), earlier, begin)) : 0;
    begin = earlier;
  }
  return begin;
}

// Whitespace needs no history, and would take long to look back through from every stretch.
Window TextSource::window(on_host::Engine& engine, Offset from, Offset to) const {
  const Window own = lines(input(), safe_cut_up_to(input(), from), to);
  const ByteView bytes = own.bytes.subspan(own.begin);
  const auto is_plainly_significant = [](std::uint8_t byte) { return byte > ' ' && byte < 0x80; };
  const bool needs_history =
      pattern().history > 0 &&
      (std::ranges::any_of(bytes, is_plainly_significant) || significant_tokens(engine, own) > 0);
  return with_margins(
      needs_history ? cut_before(engine, from, pattern().history) : own.origin + own.begin, to);
}

Offset TextSource::needed_from(on_host::Engine& engine, Offset from) const {
  return with_margins(cut_before(engine, from, pattern().history), from).origin;
}

Window TextSource::with_margins(Offset begin, Offset to) const {
  const Wanted& wanted = pattern().wanted;
  if (!wanted.is_spectral()) {
    return lines(input(), begin, to);
  }
  const Offset before =
      2 * Spectrum::onset_bytes + (wanted.period ? Spectrum::hop_for(input().end()) : 0);
  return lines(input(), begin, to, before, Spectrum::reach);
}

// The whitespace at an open end may go on, so it is left to the next stretch.
Job TextSource::job(const Window& window, TokenView tokens, const Cursor& from) const {
  tokens.count -= window.is_open ? 1 : 0;
  return {&pattern(),    &input(), tokens, window.origin, from, window.origin + window.end,
          window.is_open};
}

Job TextSource::job_on_host(on_host::Engine& engine, const Cursor& from, Offset to) const {
  const Window own = window(engine, from.offset, to);
  return job(own, engine.lex(own), from);
}

Offset TextSource::clue_from(on_host::Engine& engine, Offset from, Offset to) const {
  const Text text{input().bytes.data(), input().bytes.size(), nullptr};
  const Offset origin = input().origin;
  return origin + engine.find_clue(pattern().clues, text, from - origin, to - origin);
}

// The longer that clues stay close together, the fewer of them are looked for.
Offset TextSource::end_of_clues(on_host::Engine& engine, Offset from, Offset to) const {
  Offset end = cut_from(std::min(from, to), to);
  while (end < to) {
    const Offset near = std::min(end + short_gap_bytes(pattern()), to);
    const Offset clue = clue_from(engine, end, near);
    if (clue == near) {
      break;
    }
    end = cut_from(std::min(clue + 1 + (end - from) / 8, to), to);
  }
  return end;
}

Found TextSource::scan_on_host(on_host::Engine& engine, const Cursor& from, Offset to) const {
  const Clues& clues = pattern().clues;
  if (clues.signs.empty()) {
    return Source::scan_on_host(engine, from, to);
  }
  Found all{{}, {from.offset}};
  for (Offset end = from.offset; end < to && !all.next.is_waiting;) {
    const Offset clue = clue_from(engine, all.next.offset, to);
    const bool is_over =
        clue == to && (clues.lead == 0 || (to == input().end() && input().is_last));
    const Offset resume = is_over ? to : cut_before(engine, std::max(clue, end), clues.lead, end);
    if (resume > end) {
      all.next.offset = end = resume;
    }
    if (end < to) {
      // What is undecided is read again, so at least as much must be new.
      end = end_of_clues(engine, std::max(clue + 1, 2 * end - all.next.offset), to);
      all.add(Source::scan_on_host(engine, all.next, end));
    }
  }
  return all;
}

// Kernels have a stream of their own, so that the next stretch goes up while they run. A line or an
// undecided match cannot be cut, so one that the card has no room for is left to the host.
void TextSource::scan_on_device(Context& context, std::span<Stretch> stretches) const {
  on_host::Engine helper(context.settings().vectors);
  std::vector<Window> windows;
  std::vector<Stretch*> own_stretches;
  std::size_t largest = 0;
  for (Stretch& stretch : stretches) {
    const Window next = window(helper, stretch.from, stretch.to);
    if (next.end - next.begin > most_device_bytes(context)) {
      const HostPhase phase(context.phase_log(), "scan");
      stretch.found = scan_on_host(helper, {stretch.from}, stretch.to);
    } else {
      windows.push_back(next);
      own_stretches.push_back(&stretch);
      largest = std::max(largest, next.bytes.size());
    }
  }
  gpu::Scratch scratch(context.workspace());
  const std::array rooms{scratch.take<std::uint8_t>(largest),
                         scratch.take<std::uint8_t>(windows.size() > 1 ? largest : 0)};
  const auto upload = [&](std::size_t index) {
    if (index < windows.size()) {
      ByteView& bytes = windows[index].bytes;
      const auto room = rooms.at(index % 2).first(bytes.size());
      context.upload(bytes, room);
      bytes = room;
    }
  };
  std::optional<gpu::Stream> own;
  if (windows.size() > 1) {
    own.emplace(context.device()).set_phase_log(context.phase_log());
    context.stream().wait();
  }
  gpu::Stream& stream = own ? *own : context.stream();
  on_device::Engine engine(context, stream, &pattern());
  upload(0);
  for (std::size_t index = 0; index < windows.size(); ++index) {
    if (own) {
      context.stream().wait();
    }
    gpu::Scratch tokens(context.workspace());
    const Window& next = windows[index];
    const Cursor from{own_stretches[index]->from};
    const TokenView lexed = engine.lex(tokens, next, [&] { upload(index + 1); });
    own_stretches[index]->found = engine.match(job(next, lexed, from), next.begin, next.end);
    stream.wait();
  }
}

}  // namespace lockstep::scan
