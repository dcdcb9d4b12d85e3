#include "workloads/scan/pattern_text.hpp"

#include <fmt/core.h>

#include <algorithm>

#include <lockstep/error.hpp>

#include "gpu/runtime/utf8.hpp"

namespace lockstep::scan::syntax {
namespace {

constexpr unsigned max_depth = 250;
constexpr std::uint64_t max_count = 1000;
constexpr std::string_view word_bytes =
    "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ_abcdefghijklmnopqrstuvwxyz";
constexpr std::string_view name_starts = word_bytes.substr(digits.size());

}  // namespace

PatternText::Level::Level(PatternText& text) : text_(&text) {
  if (text.depth_ == max_depth) {
    text.fail(fmt::format("groups are nested more than {} deep", max_depth));
  }
  ++text.depth_;
}

void PatternText::fail_at(std::size_t offset, std::string_view cause) const {
  const auto before = std::ranges::count_if(
      text_.substr(0, offset), [](char byte) { return !is_tail(static_cast<std::uint8_t>(byte)); });
  throw InputError(fmt::format("column {} of the pattern: {}", before + 1, cause));
}

bool PatternText::is_at_one_of(std::string_view bytes) const {
  return !is_over() && bytes.find(text_[offset_]) != std::string_view::npos;
}

bool PatternText::take(std::string_view word) {
  const bool is_there = is_at(word);
  offset_ += is_there ? word.size() : 0;
  return is_there;
}

void PatternText::expect(std::string_view word, std::string_view why) {
  if (!take(word)) {
    fail(fmt::format("expected {} {}", word, why));
  }
}

std::string_view PatternText::take_any_of(std::string_view bytes) {
  const std::string_view run = rest().substr(0, rest().find_first_not_of(bytes));
  offset_ += run.size();
  return run;
}

std::string_view PatternText::take_character() {
  if (is_over()) {
    fail("the pattern ends too soon");
  }
  const auto* first = reinterpret_cast<const std::uint8_t*>(rest().data());
  const std::string_view character =
      rest().substr(0, std::max(decode_utf8(first, rest().size()).bytes, 1U));
  offset_ += character.size();
  return character;
}

std::string_view PatternText::take_name() {
  const std::size_t first = offset_;
  std::size_t end = first;
  while (is_at_one_of(name_starts)) {
    take_any_of(word_bytes);
    end = offset_;
    take(".");
  }
  offset_ = end;
  return text_.substr(first, end - first);
}

std::optional<std::uint64_t> PatternText::take_number() {
  const std::string_view run = take_any_of(digits);
  std::uint64_t value = 0;
  for (const char digit : run) {
    value = std::min<std::uint64_t>(value * 10 + (digit - '0'), 1'000'000'000'000'000'000);
  }
  return run.empty() ? std::nullopt : std::optional(value);
}

std::optional<Count> PatternText::take_count() {
  if (is_at_one_of("*+?")) {
    const std::string_view sign = take_character();
    return Count{sign == "+" ? 1U : 0U, sign == "?" ? 1U : unbounded};
  }
  const std::size_t brace = offset_;
  if (!take("{")) {
    return std::nullopt;
  }
  const auto least = take_number();
  if (!least) {
    fail("expected a count; put a space before a { that is to be matched");
  }
  const auto most = take(",") ? take_number() : least;
  expect("}", "to end the count");
  if (std::max(*least, most.value_or(0)) > max_count) {
    fail_at(brace, fmt::format("a count is at most {}", max_count));
  }
  if (most && *most < *least) {
    fail_at(brace, "the second count is less than the first");
  }
  return Count{static_cast<unsigned>(*least), static_cast<unsigned>(most.value_or(unbounded))};
}

}  // namespace lockstep::scan::syntax
