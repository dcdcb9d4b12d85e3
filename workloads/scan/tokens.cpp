#include <lockstep/scan.hpp>
#include <lockstep/scan_reference.hpp>

#include "workloads/scan/call.hpp"
#include "workloads/scan/source.hpp"
#include "workloads/scan/token_store.hpp"

namespace lockstep::scan {
namespace {

// Tokens that are already made, cut between any two.
class TokenSource : public Source {
 public:
  TokenSource(const Compiled& pattern, Input& input, Tokens::Store& store)
      : Source(pattern, input), store_(&store), list_(&store.on_host()) {}

  [[nodiscard]] std::string_view kind() const override { return "tokens"; }
  [[nodiscard]] Offset cut_from(Offset offset, Offset limit) const override {
    return std::min(list_->starts[token_from(offset)], limit);
  }

  Job job_on_host(on_host::Engine& /*engine*/, const Cursor& from, Offset to) const override {
    const TokenView all{{input().bytes.data(), input().bytes.size(), &host_tables()},
                        list_->starts.data(),
                        list_->kinds.data(),
                        list_->kinds.size()};
    return job(all, from, to);
  }

  void scan_on_device(Context& context, std::span<Stretch> stretches) const override {
    TokenView all = store_->on_device(context);
    on_device::Engine engine(context, context.stream(), &pattern());
    all.text.tables = engine.tables();
    for (Stretch& stretch : stretches) {
      const Job own = job(all, {stretch.from}, stretch.to);
      stretch.found = engine.match(own, list_->starts[own.tokens.starts - all.starts], stretch.to);
    }
  }

 private:
  [[nodiscard]] Offset token_from(Offset offset) const {
    return std::ranges::lower_bound(list_->starts, offset) - list_->starts.begin();
  }

  [[nodiscard]] Job job(TokenView tokens, const Cursor& from, Offset to) const {
    Offset first = token_from(from.offset);
    const Offset end = token_from(to);
    // Whitespace needs no history, and would take long to look back through from every stretch.
    const bool is_blank = std::ranges::all_of(std::span(list_->kinds).first(end).subspan(first),
                                              [](Kind kind) { return kind == Kind::whitespace; });
    for (unsigned history = 0; !is_blank && history < pattern().history && first > 0;) {
      history += list_->kinds[--first] == Kind::whitespace ? 0 : 1;
    }
    tokens.starts += first;
    tokens.kinds += first;
    tokens.count = end - first;
    return {&pattern(), &input(), tokens, 0, from, to, to < input().end()};
  }

  Tokens::Store* store_;
  const TokenList* list_;
};

void scan(Context& context, Call& call, const Compiled& pattern, Tokens::Store& store) {
  if (store.size() == 0) {
    return;
  }
  if (call.is_on_device()) {
    TokenView tokens = store.on_device(context);
    on_device::Engine engine(context, context.stream(), &pattern);
    tokens.text.tables = engine.tables();
    call.match_on_device(engine, tokens);
    return;
  }
  Input input = call.host_input();
  call.add(
      call.backend() == Backend::reference
          ? reference::find(pattern.tree, input.bytes, store.on_host())
          : advance(context, call.backend(), TokenSource(pattern, input, store), {}, input.end())
                .spans);
}

}  // namespace

Tokens::Tokens(Context& context, ByteView text) : store_(std::make_unique<Store>(context, text)) {}
Tokens::Tokens(Context& context, ByteView text, std::span<const std::uint64_t> starts,
               std::span<const Kind> kinds)
    : store_(std::make_unique<Store>(context, text, starts, kinds)) {}
Tokens::Tokens(Tokens&&) noexcept = default;
Tokens& Tokens::operator=(Tokens&&) noexcept = default;
Tokens::~Tokens() = default;

std::uint64_t Tokens::size() const { return store_->size(); }
const TokenList& Tokens::list() const { return store_->on_host(); }

std::vector<Span> find(Context& context, const Pattern& pattern, const Tokens& tokens) {
  Call call(context, pattern.compiled(), tokens.store().text());
  scan(context, call, pattern.compiled(), tokens.store());
  return std::move(call.spans);
}

std::uint64_t find(Context& context, const Pattern& pattern, const Tokens& tokens,
                   std::span<Span> spans) {
  Call call(context, pattern.compiled(), tokens.store().text(), spans);
  scan(context, call, pattern.compiled(), tokens.store());
  return call.count;
}

}  // namespace lockstep::scan
