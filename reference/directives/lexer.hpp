// Source bytes to preprocessing tokens.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace lockstep::directives::reference {

struct Token {
  enum class Type : unsigned char {
    identifier,
    number,
    character,  // a closed character constant, with its prefix
    punctuator,
    other,    // a string, an unclosed character constant or a stray byte
    line_end  // a newline, or the end of the text
  };

  [[nodiscard]] bool is(std::string_view punctuator) const {
    return type == Type::punctuator && spelling == punctuator;
  }
  [[nodiscard]] bool is_hash() const { return is("#") || is("%:"); }
  [[nodiscard]] bool is_paste() const { return is("##") || is("%:%:"); }
  [[nodiscard]] bool is_identifier() const { return type == Type::identifier; }
  [[nodiscard]] bool ends_line() const { return type == Type::line_end; }

  Type type = Type::line_end;
  std::size_t offset = 0;
  std::string spelling;  // without splices; of a raw string, only the prefix
};

constexpr bool is_digit(int byte) { return byte >= '0' && byte <= '9'; }

// How many newlines end in text[from, to).
std::size_t count_newlines(std::string_view text, std::size_t from, std::size_t to);

class Lexer {
 public:
  // Stands on the first token at or after `start`.
  Lexer(std::string_view text, std::size_t start);

  [[nodiscard]] const Token& token() const { return token_; }
  [[nodiscard]] bool is_at_end() const { return token_.offset == text_.size(); }
  [[nodiscard]] bool left_comment_open() const { return left_comment_open_; }  // or a raw string

  void next_token();
  // Moves to the end of the logical line, and returns the first `most` tokens on the way.
  std::vector<Token> rest_of_line(std::size_t most);

 private:
  static constexpr int no_byte = -1;

  [[nodiscard]] int byte_at(std::size_t offset) const;
  [[nodiscard]] std::size_t past_splices(std::size_t offset) const;
  [[nodiscard]] int peek(int ahead = 0) const;
  [[nodiscard]] bool is_at_line_end() const;
  void skip_byte();
  void keep_byte();

  void skip_blanks();
  void skip_block_comment();
  Token::Type read_word();
  Token::Type read_number();
  Token::Type read_quoted();
  bool skip_raw_string();
  Token::Type read_punctuator();

  std::string_view text_;
  std::size_t at_;  // never at a splice
  Token token_;
  bool left_comment_open_ = false;
};

}  // namespace lockstep::directives::reference
