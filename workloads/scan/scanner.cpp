#include <lockstep/scan.hpp>

#include "gpu/runtime/huge_pages.hpp"
#include "workloads/scan/call.hpp"
#include "workloads/scan/text_source.hpp"

namespace lockstep::scan {

struct Scanner::State {
  std::vector<Span> scan(ByteView part, bool is_last) {
    Context::require_host_memory(std::as_bytes(part));
    if (is_finished) {
      throw InputError("this scanner has been finished");
    }
    const Compiled& compiled = pattern.compiled();
    Call call(*context, compiled, part);
    keep(call.host_input().bytes);
    is_finished = is_last;
    Input input{bytes, origin, is_last};
    if (call.backend() == Backend::reference) {
      return is_last ? find(*context, pattern, input.bytes) : std::vector<Span>();
    }
    if (cursor.is_over || (!is_last && input.end() < next_try)) {
      return {};
    }

    const Offset unseen = compiled.wanted.is_spectral() ? Spectrum::reach : 0;
    const Offset readable = input.end() - std::min(unseen, bytes.size());
    const Offset to = is_last ? input.end() : safe_cut_up_to(input, readable, searched);
    searched = std::max<Offset>(readable, 1) - 1;  // a cut at the very end may yet turn out safe
    if (to <= scanned && !is_last) {
      return {};
    }
    const TextSource source(compiled, input);
    Found found = advance(*context, call.backend(), source, cursor, scanned = to);
    cursor = found.next;
    needed_from = source.needed_from(engine, cursor.offset);
    // What is undecided is read again, so wait until there is as much that is new.
    constexpr Offset little = 64 << 10;
    next_try = to - needed_from > little ? to + (to - needed_from) : 0;
    return std::move(found.spans);
  }

  void keep(ByteView part) {
    if (cursor.is_over) {
      origin += bytes.size();
      bytes.clear();
      return;
    }
    bytes.erase(bytes.begin(), bytes.begin() + static_cast<std::ptrdiff_t>(needed_from - origin));
    origin = needed_from;
    if (bytes.size() + part.size() > bytes.capacity()) {
      reserve_in_huge_pages(bytes, 2 * (bytes.size() + part.size()));
    }
    bytes.insert(bytes.end(), part.begin(), part.end());
  }

  Context* context;
  Pattern pattern;
  std::vector<std::uint8_t> bytes{};
  Offset origin = 0, needed_from = 0, searched = 0, scanned = 0, next_try = 0;
  Cursor cursor{};
  bool is_finished = false;
  on_host::Engine engine{context->settings().vectors};
};

Scanner::Scanner(Context& context, Pattern pattern)
    : state_(std::make_unique<State>(State{&context, std::move(pattern)})) {
  if (state_->pattern.needs_whole_input()) {
    throw InputError("a pattern with a guard or a period test needs the whole input at once");
  }
}

Scanner::Scanner(Scanner&&) noexcept = default;
Scanner& Scanner::operator=(Scanner&&) noexcept = default;
Scanner::~Scanner() = default;

std::vector<Span> Scanner::feed(ByteView part) { return state_->scan(part, false); }
std::vector<Span> Scanner::catch_up() {
  state_->next_try = 0;
  return feed({});
}
std::vector<Span> Scanner::finish() { return state_->scan({}, true); }
ByteView Scanner::kept() const { return state_->bytes; }
std::uint64_t Scanner::kept_from() const { return state_->origin; }
std::uint64_t Scanner::decided() const { return state_->cursor.offset; }
bool Scanner::is_over() const { return state_->cursor.is_over; }

}  // namespace lockstep::scan
