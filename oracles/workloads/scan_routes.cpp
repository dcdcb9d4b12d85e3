#include <lockstep/placed.hpp>
#include <lockstep/scan.hpp>
#include <lockstep/scan_reference.hpp>

#include "oracles/workloads/scan.hpp"

namespace lockstep::adapters {
namespace {

using gpu::Memory;
using scan::ByteView;
using scan::Pattern;
using scan::Span;
using scan::Tokens;
using Spans = std::vector<Span>;
using Prepare = decltype(Route<ScanInput>::prepare);

// What a trial holds.
struct Held {
  Held(Context& context, const ScanInput& input, Memory memory)
      : pattern(input.pattern), text(context, memory, input.bytes(), input.text.size() % 3) {}

  Pattern pattern;
  Placed<std::uint8_t> text;
  std::unique_ptr<Tokens> tokens;
  Spans spans;
};

Output output_of(const ScanInput& input, Spans spans) {
  Output output;
  return add_stages(output, input, std::move(spans));
}

Prepare finding(Memory memory, const std::function<Spans(Context&, Held&)>& find,
                const std::function<void(Context&, Held&)>& before = {}) {
  return [=](Context& context, const ScanInput& input) {
    const auto held = std::make_shared<Held>(context, input, memory);
    if (before) {
      before(context, *held);
    }
    return Trial{[=, &context] { held->spans = find(context, *held); },
                 [=, &input] { return output_of(input, held->spans); }};
  };
}

Spans in_text(Context& context, Held& held) {
  return find(context, held.pattern, held.text.span());
}
Spans in_tokens(Context& context, Held& held) { return find(context, held.pattern, *held.tokens); }
void hold_tokens(Context& context, Held& held) {
  held.tokens = std::make_unique<Tokens>(context, held.text.span());
}

// The reference stands in for a caller's own lexer.
void give_tokens(Context& context, Held& held) {
  const scan::TokenList list = scan::reference::lex(held.text.values());
  held.tokens = std::make_unique<Tokens>(context, held.text.span(), list.starts, list.kinds);
}

Spans in_batches(Context& context, Held& held) {
  Spans all;
  find_each(context, held.pattern, held.text.span(), [&](std::span<const Span> spans) {
    all.insert(all.end(), spans.begin(), spans.end());
    return true;
  });
  return all;
}

// Feeds parts of a few bytes, and then ever longer ones.
Spans in_parts(Context& context, Held& held) {
  if (held.pattern.needs_whole_input()) {
    return in_batches(context, held);
  }
  scan::Scanner scanner(context, held.pattern);
  Spans all;
  const auto keep = [&](const Spans& spans) { all.insert(all.end(), spans.begin(), spans.end()); };
  const bool is_on_host = context.settings().backend == Backend::host;
  ByteView rest = held.text.span();
  for (std::size_t length = rest.size() % 8; !rest.empty();
       length += 1 + (is_on_host ? length / 16 : 4 * length)) {
    keep(scanner.feed(rest.first(std::min(length, rest.size()))));
    rest = rest.subspan(std::min(length, rest.size()));
  }
  keep(scanner.finish());
  return all;
}

// Into room for just so many spans as a first call counts.
Prepare into_room(Memory text, Memory room, bool holds_tokens) {
  return [=](Context& context, const ScanInput& input) {
    const auto held = std::make_shared<Held>(context, input, text);
    if (holds_tokens) {
      hold_tokens(context, *held);
    }
    const auto call = [=, &context](std::span<Span> spans) {
      return held->tokens ? find(context, held->pattern, *held->tokens, spans)
                          : find(context, held->pattern, held->text.span(), spans);
    };
    const auto spans =
        std::make_shared<Placed<Span>>(Placed<Span>::poisoned(context, room, call({})));
    return Trial{[=] { call(spans->span()); },
                 [=, &input] { return output_of(input, spans->values()); }};
  };
}

Prepare lexing(Memory memory) {
  return [=](Context& context, const ScanInput& input) {
    const auto held = std::make_shared<Held>(context, input, memory);
    return Trial{[=, &context] { hold_tokens(context, *held); },
                 [=, &input] {
                   Output output;
                   return add_stages(output, input, held->tokens->list());
                 }};
  };
}

std::optional<std::string> if_only_for_the_host(const ScanInput& input) {
  try {
    if (Pattern(input.pattern).why_not_on_device()) {
      return "a pattern that only the host takes";
    }
  } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): every route must refuse it alike
  }
  return std::nullopt;
}

}  // namespace

std::vector<Route<ScanInput>> ScanAdapter::routes() {
  std::vector<Route<Input>> all;
  const auto lex = [&](const std::string& route, Side side, Memory memory,
                       const Settings& settings = {}) {
    all.push_back({route, side, lexing(memory), {"token_starts", "token_kinds"}, settings});
  };
  const auto add = [&](const char* route, Side side, Prepare prepare,
                       const Settings& settings = {}) {
    all.push_back({route,
                   side,
                   std::move(prepare),
                   {"starts", "ends"},
                   settings,
                   side == Side::host ? nullptr : if_only_for_the_host});
  };
  const Memory pageable = Memory::pageable;

  const Settings tiny{.chunk_bytes = 7};
  lex("lex", Side::host, pageable);
  lex("lex-small-chunks", Side::host, pageable, tiny);
  for (const HostVectors& vectors : host_vectors()) {
    lex("lex-" + vectors.name, Side::host, pageable, {.threads = 1, .vectors = vectors.name});
  }
  add("find", Side::host, finding(pageable, in_text));
  add("find-one-core", Side::host, finding(pageable, in_text), {.threads = 1});
  add("find-small-chunks", Side::host, into_room(pageable, pageable, false), tiny);
  add("find-batches", Side::host, finding(pageable, in_batches), tiny);
  add("find-streamed", Side::host, finding(pageable, in_parts));
  add("held", Side::host, finding(pageable, in_tokens, hold_tokens));
  add("own-tokens-small-chunks", Side::host, finding(pageable, in_tokens, give_tokens), tiny);

  const Settings small{.chunk_bytes = 1000};
  lex("lex-resident", Side::device, Memory::device);
  add("find-resident", Side::device, into_room(Memory::device, Memory::device, false));
  add("find", Side::device, finding(pageable, in_text));
  add("find-pinned", Side::device, into_room(Memory::pinned, Memory::pinned, false));
  add("find-small-chunks", Side::device, finding(pageable, in_text), small);
  add("find-streamed", Side::device, finding(pageable, in_parts));
  add("held-resident", Side::device, into_room(Memory::device, Memory::device, true));
  add("own-tokens-small-chunks", Side::device, finding(Memory::managed, in_tokens, give_tokens),
      small);

  add("find-shared", Side::both, finding(pageable, in_text));
  add("held-shared", Side::both, finding(pageable, in_tokens, hold_tokens));
  return all;
}

}  // namespace lockstep::adapters
