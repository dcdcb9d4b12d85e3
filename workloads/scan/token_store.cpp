#include "workloads/scan/token_store.hpp"

#include <fmt/core.h>
#include <oneapi/tbb/enumerable_thread_specific.h>

#include <lockstep/scan_reference.hpp>

#include "gpu/runtime/transfers.hpp"
#include "workloads/scan/device_engine.hpp"
#include "workloads/scan/text_source.hpp"

namespace lockstep::scan {
namespace {

constexpr std::size_t part_bytes = std::size_t{256} << 10;

void check_tiling(const TokenList& tokens, ByteView text) {
  const auto& [starts, kinds] = tokens;
  if (starts.size() != kinds.size() + 1 || starts.front() != 0 || starts.back() != text.size()) {
    throw InputError("tokens need one more start than kinds, from 0 to the size of the text");
  }
  for (std::size_t token = 0; token < kinds.size(); ++token) {
    if (starts[token] >= starts[token + 1] || starts[token + 1] > text.size()) {
      throw InputError(fmt::format("token {} is empty, or ends outside the text", token));
    }
    if (static_cast<std::size_t>(kinds[token]) >= kind_count) {
      throw InputError(fmt::format("token {} is of no kind", token));
    }
    const std::string_view brackets = kinds[token] == Kind::open ? "([{" : ")]}";
    if ((kinds[token] == Kind::open || kinds[token] == Kind::close) &&
        (starts[token + 1] != starts[token] + 1 ||
         brackets.find(static_cast<char>(text[starts[token]])) == std::string_view::npos)) {
      throw InputError(fmt::format("token {} is not one of {}", token, brackets));
    }
  }
}

}  // namespace

Tokens::Store::Store(Context& context, ByteView text) : text_(text) {
  const Backend backend = context.begin_call({std::as_bytes(text)});
  if (backend == Backend::reference || text.empty()) {
    list_ = reference::lex(text);
  } else if (runs_kernels(backend) && context.settings().backend != Backend::split) {
    lex_on_device(context);
  } else {
    lex_on_host(context);
  }
}

Tokens::Store::Store(Context& context, ByteView text, std::span<const Offset> starts,
                     std::span<const Kind> kinds)
    : text_(text) {
  if (runs_kernels(
          context.begin_call({std::as_bytes(text), std::as_bytes(starts), std::as_bytes(kinds)}))) {
    list_ = {gpu::download(context, starts), gpu::download(context, kinds)};
    check_tiling(*list_, gpu::download(context, text));
  } else {
    list_ = {{starts.begin(), starts.end()}, {kinds.begin(), kinds.end()}};
    check_tiling(*list_, text);
  }
}

void Tokens::Store::lex_on_host(Context& context) {
  const HostPhase phase(context.phase_log(), "lex");
  const Input input{text_};
  std::vector<Offset> cuts{0};
  while (cuts.back() < text_.size()) {
    const Offset step = std::min(context.chunk_bytes_or(part_bytes), text_.size() - cuts.back());
    cuts.push_back(safe_cut_from(input, cuts.back() + step, text_.size()));
  }
  std::vector<TokenList> parts(cuts.size() - 1);
  tbb::enumerable_thread_specific<on_host::Engine> engines(
      std::string_view(context.settings().vectors));
  context.parallel_for(parts.size(), [&](std::size_t index) {
    const Window window = lines(input, cuts[index], cuts[index + 1]);
    const TokenView tokens = engines.local().lex(window);
    // Blanks at a cut belong to the token before.
    const Offset first = index > 0 && tokens.text.is(set::blank, window.begin) ? 1 : 0;
    TokenList& part = parts[index] = {{tokens.starts + first, tokens.starts + tokens.count},
                                      {tokens.kinds + first, tokens.kinds + tokens.count}};
    for (Offset& start : part.starts) {
      start += window.origin;
    }
  });
  std::size_t count = 0;
  for (const TokenList& part : parts) {
    count += part.kinds.size();
  }
  TokenList& all = list_.emplace();
  all.starts.reserve(count + 1);
  all.kinds.reserve(count);
  for (TokenList& part : parts) {
    all.starts.insert(all.starts.end(), part.starts.begin(), part.starts.end());
    all.kinds.insert(all.kinds.end(), part.kinds.begin(), part.kinds.end());
    part = {};
  }
  all.starts.push_back(text_.size());
}

Tokens::Store::Held Tokens::Store::with_text(Context& context) const {
  Held held{&context.device(), text_, {}, {}, {}};
  if (!gpu::is_resident(context, text_)) {
    held.text_copy = {context.device(), text_.size()};
    context.upload(text_, held.text_copy.span());
    held.text = held.text_copy.span();
  }
  return held;
}

// Another context may use them next, so these wait for the stream.
void Tokens::Store::lex_on_device(Context& context) {
  Held held = with_text(context);
  gpu::Stream& stream = context.stream();
  on_device::Engine engine(context, stream, nullptr);
  gpu::Scratch scratch(context.workspace());
  const TokenView tokens = engine.lex(scratch, {held.text, 0, 0, text_.size(), false});
  held.starts = {stream, std::span(tokens.starts, tokens.count + 1)};
  held.kinds = {stream, std::span(tokens.kinds, tokens.count)};
  stream.wait();
  held_ = std::move(held);
}

TokenView Tokens::Store::on_device(Context& context) {
  if (held_.device != &context.device()) {
    const TokenList& list = on_host();
    Held held = with_text(context);
    held.starts = {context.device(), list.starts.size()};
    held.kinds = {context.device(), list.kinds.size()};
    context.upload(list.starts, held.starts.span());
    context.upload(list.kinds, held.kinds.span());
    context.stream().wait();
    held_ = std::move(held);
  }
  return {
      {held_.text.data(), text_.size(), nullptr}, held_.starts.data(), held_.kinds.data(), size()};
}

const TokenList& Tokens::Store::on_host() {
  if (!list_) {
    gpu::Stream stream(*held_.device);
    list_ = {held_.starts.download(stream), held_.kinds.download(stream)};
  }
  return *list_;
}

}  // namespace lockstep::scan
