#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include <lockstep/scan_syntax.hpp>

namespace lockstep::scan::syntax {

// The parsers' place in a pattern, and the small pieces that they share.
class PatternText {
 public:
  // Counts one level of nesting for as long as it lives.
  class Level {
   public:
    explicit Level(PatternText& text);
    Level(const Level&) = delete;
    Level& operator=(const Level&) = delete;
    ~Level() { --text_->depth_; }

   private:
    PatternText* text_;
  };

  explicit PatternText(std::string_view text) : text_(text) {}

  [[noreturn]] void fail(std::string_view cause) const { fail_at(offset_, cause); }
  [[noreturn]] void fail_at(std::size_t offset, std::string_view cause) const;

  [[nodiscard]] std::size_t offset() const { return offset_; }
  void go_to(std::size_t offset) { offset_ = offset; }
  [[nodiscard]] std::string_view rest() const { return text_.substr(offset_); }
  [[nodiscard]] bool is_over() const { return offset_ == text_.size(); }
  [[nodiscard]] bool is_at(std::string_view word) const { return rest().starts_with(word); }
  [[nodiscard]] bool is_at_one_of(std::string_view bytes) const;

  bool take(std::string_view word);
  void expect(std::string_view word, std::string_view why);
  std::string_view take_any_of(std::string_view bytes);
  // One character of UTF-8, or else one byte.
  std::string_view take_character();
  // Empty if there is none.
  std::string_view take_name();
  // A larger one reads as 10^18.
  std::optional<std::uint64_t> take_number();
  // `*`, `+`, `?` or braces.
  std::optional<Count> take_count();
  void skip_spaces() { take_any_of(" "); }

 private:
  std::string_view text_;
  std::size_t offset_ = 0;
  unsigned depth_ = 0;
};

inline constexpr std::string_view digits = "0123456789";

// Each starts at the construct's first character.
Atom parse_atom(PatternText& text, Group orbit);
BytePattern parse_byte_pattern(PatternText& text);
std::string parse_quoted(PatternText& text);
Group parse_group(PatternText& text);

}  // namespace lockstep::scan::syntax
