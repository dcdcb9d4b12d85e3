// Splits text into typed tokens, and finds the matches of a pattern over them.
//
// A text, and the room for spans, may be in pageable, pinned, managed or device memory. When a call
// returns, host memory has been read and written. Work on device memory is complete in the order of
// the context's stream. Bad arguments throw InputError.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <lockstep/context.hpp>
#include <lockstep/scan_types.hpp>

namespace lockstep::scan {

struct Compiled;

// Cheap to copy, and safe to use from many threads.
class Pattern {
 public:
  // Throws InputError with the column and the cause.
  explicit Pattern(std::string_view pattern);

  // The construct that keeps it on the host, if any. `auto` then runs it there, and `cuda`,
  // `emulator` and `split` refuse it.
  [[nodiscard]] std::optional<std::string> why_not_on_device() const;
  // Whether it has a guard or a period test, which a Scanner cannot take.
  [[nodiscard]] bool needs_whole_input() const;
  // Whether it has \B. A Scanner then keeps all that follows a bracket which never closes.
  [[nodiscard]] bool pairs_brackets() const;

  [[nodiscard]] const Compiled& compiled() const { return *compiled_; }

 private:
  std::shared_ptr<const Compiled> compiled_;
};

// A text's tokens, kept for many patterns on whichever side uses them. The text must outlive them.
// One thread may use them at a time.
class Tokens {
 public:
  Tokens(Context& context, ByteView text);
  // From the caller's own lexer, in any memory, laid out as a TokenList. An Open or a Close must be
  // one bracket.
  Tokens(Context& context, ByteView text, std::span<const std::uint64_t> starts,
         std::span<const Kind> kinds);
  Tokens(Tokens&&) noexcept;
  Tokens& operator=(Tokens&&) noexcept;
  ~Tokens();

  // Whitespace counts.
  [[nodiscard]] std::uint64_t size() const;
  [[nodiscard]] const TokenList& list() const;

  class Store;
  [[nodiscard]] Store& store() const { return *store_; }

 private:
  std::unique_ptr<Store> store_;
};

// The matches, in order.
std::vector<Span> find(Context& context, const Pattern& pattern, ByteView text);
std::vector<Span> find(Context& context, const Pattern& pattern, const Tokens& tokens);

// Returns how many there are, and writes as many as fit.
std::uint64_t find(Context& context, const Pattern& pattern, ByteView text, std::span<Span> spans);
std::uint64_t find(Context& context, const Pattern& pattern, const Tokens& tokens,
                   std::span<Span> spans);

// Gives the matches a batch at a time, until `take` returns false. For a large mapped file.
void find_each(Context& context, const Pattern& pattern, ByteView text,
               const std::function<bool(std::span<const Span>)>& take);

// Scans an input that arrives in parts. Where it is cut changes nothing. It keeps the last line,
// and all since the start of an attempt that is still undecided.
class Scanner {
 public:
  // Throws InputError if the pattern needs the whole input.
  Scanner(Context& context, Pattern pattern);
  Scanner(Scanner&&) noexcept;
  Scanner& operator=(Scanner&&) noexcept;
  ~Scanner();

  // Each returns the matches that have now been decided. The host must be able to read the part.
  std::vector<Span> feed(ByteView part);
  std::vector<Span> finish();
  // While much is undecided, feed() puts off scanning. Call this when the input pauses.
  std::vector<Span> catch_up();

  // The input from kept_from() on, which holds the last call's matches until the next call.
  [[nodiscard]] ByteView kept() const;
  [[nodiscard]] std::uint64_t kept_from() const;
  // No later match starts before this.
  [[nodiscard]] std::uint64_t decided() const;
  // Whether \G has ended the scan, so that there is no need to read on.
  [[nodiscard]] bool is_over() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace lockstep::scan
