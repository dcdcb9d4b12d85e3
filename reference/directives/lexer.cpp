#include "reference/directives/lexer.hpp"

#include <algorithm>
#include <array>

namespace lockstep::directives::reference {
namespace {

using Type = Token::Type;

constexpr std::size_t max_delimiter_bytes = 16;

constexpr std::string_view short_punctuators = "[](){}.&*+-~!/%<>^|?:;=,#";
// Longest first.
constexpr auto long_punctuators = std::to_array<std::string_view>(
    {"%:%:", "...", "<<=", ">>=", "->*", "<=>", "->", "++", "--", "<<", ">>",
     "<=",   ">=",  "==",  "!=",  "&&",  "||",  "*=", "/=", "%=", "+=", "-=",
     "&=",   "^=",  "|=",  "##",  "<:",  ":>",  "<%", "%>", "%:", "::", ".*"});

bool is_newline(int byte) { return byte == '\n' || byte == '\r'; }
bool is_space(int byte) { return byte == ' ' || byte == '\t' || byte == '\v' || byte == '\f'; }
bool is_blank(int byte) { return is_space(byte) || byte == 0; }

bool is_ascii_word_byte(int byte) {
  return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z') || byte == '_' ||
         is_digit(byte);
}

bool is_word_byte(int byte) { return is_ascii_word_byte(byte) || byte == '$' || byte >= 0x80; }

bool is_delimiter_byte(int byte) {
  return byte >= 0x21 && byte <= 0x7E && byte != '(' && byte != ')' && byte != '\\';
}

bool is_exponent_mark(char byte) {
  return byte == 'e' || byte == 'E' || byte == 'p' || byte == 'P';
}

bool is_encoding_prefix(std::string_view word) {
  return word == "L" || word == "u" || word == "U" || word == "u8";
}

bool is_raw_prefix(std::string_view word) {
  return word == "R" || word == "LR" || word == "uR" || word == "UR" || word == "u8R";
}

}  // namespace

std::size_t count_newlines(std::string_view text, std::size_t from, std::size_t to) {
  std::size_t newlines = 0;
  for (std::size_t offset = from; offset < to; ++offset) {
    if (is_newline(text[offset]) && text.substr(offset, 2) != "\r\n") {
      ++newlines;
    }
  }
  return newlines;
}

Lexer::Lexer(std::string_view text, std::size_t start) : text_(text), at_(past_splices(start)) {
  next_token();
}

void Lexer::next_token() {
  skip_blanks();
  token_.offset = at_;
  token_.spelling.clear();
  const int first = peek();
  if (is_at_line_end()) {
    // The LF of a CRLF then ends an empty line, which changes nothing.
    token_.type = Type::line_end;
    skip_byte();
  } else if (is_digit(first) || (first == '.' && is_digit(peek(1)))) {
    token_.type = read_number();
  } else if (is_word_byte(first)) {
    token_.type = read_word();
  } else if (first == '"' || first == '\'') {
    token_.type = read_quoted();
  } else {
    token_.type = read_punctuator();
  }
}

std::vector<Token> Lexer::rest_of_line(std::size_t most) {
  std::vector<Token> tokens;
  for (; !token_.ends_line(); next_token()) {
    if (tokens.size() < most) {
      tokens.push_back(token_);
    }
  }
  return tokens;
}

int Lexer::byte_at(std::size_t offset) const {
  return offset < text_.size() ? static_cast<unsigned char>(text_[offset]) : no_byte;
}

std::size_t Lexer::past_splices(std::size_t offset) const {
  while (byte_at(offset) == '\\') {
    std::size_t newline = offset + 1;
    while (is_space(byte_at(newline))) {
      ++newline;
    }
    if (!is_newline(byte_at(newline))) {
      break;
    }
    offset = newline + (text_.substr(newline, 2) == "\r\n" ? 2 : 1);
  }
  return std::min(offset, text_.size());
}

int Lexer::peek(int ahead) const {
  std::size_t offset = at_;
  for (int step = 0; step < ahead; ++step) {
    offset = past_splices(offset + 1);
  }
  return byte_at(offset);
}

bool Lexer::is_at_line_end() const { return peek() == no_byte || is_newline(peek()); }

void Lexer::skip_byte() { at_ = past_splices(at_ + 1); }

void Lexer::keep_byte() {
  token_.spelling += text_[at_];
  skip_byte();
}

void Lexer::skip_blanks() {
  while (true) {
    if (is_blank(peek())) {
      skip_byte();
    } else if (peek() == '/' && peek(1) == '*') {
      skip_block_comment();
    } else if (peek() == '/' && peek(1) == '/') {
      while (!is_at_line_end()) {
        skip_byte();
      }
    } else {
      return;
    }
  }
}

void Lexer::skip_block_comment() {
  skip_byte();
  skip_byte();
  while (peek() != '*' || peek(1) != '/') {
    if (peek() == no_byte) {
      left_comment_open_ = true;
      return;
    }
    skip_byte();
  }
  skip_byte();
  skip_byte();
}

Type Lexer::read_word() {
  while (is_word_byte(peek())) {
    keep_byte();
  }
  if (peek() == '"' && is_raw_prefix(token_.spelling) && skip_raw_string()) {
    return Type::other;
  }
  if ((peek() == '"' || peek() == '\'') && is_encoding_prefix(token_.spelling)) {
    return read_quoted();
  }
  return Type::identifier;
}

Type Lexer::read_number() {
  keep_byte();
  while (is_word_byte(peek()) || peek() == '.' ||
         ((peek() == '+' || peek() == '-') && is_exponent_mark(token_.spelling.back())) ||
         (peek() == '\'' && is_ascii_word_byte(peek(1)))) {
    keep_byte();
  }
  return Type::number;
}

Type Lexer::read_quoted() {
  const int quote = peek();
  keep_byte();
  for (bool is_protected = false; !is_at_line_end();) {
    const int byte = peek();
    keep_byte();
    if (byte == quote && !is_protected) {
      return quote == '\'' ? Type::character : Type::other;
    }
    is_protected = byte == '\\' && !is_protected;
  }
  return Type::other;
}

// From the opening quote. False, having moved nowhere, if the delimiter is malformed.
bool Lexer::skip_raw_string() {
  const std::size_t delimiter = at_ + 1;
  std::size_t length = 0;
  while (length < max_delimiter_bytes && is_delimiter_byte(byte_at(delimiter + length))) {
    ++length;
  }
  if (byte_at(delimiter + length) != '(') {
    return false;
  }
  const std::string closer = ')' + std::string(text_.substr(delimiter, length)) + '"';
  const std::size_t close = text_.find(closer, delimiter + length + 1);
  left_comment_open_ = close == std::string_view::npos;
  at_ = left_comment_open_ ? text_.size() : past_splices(close + closer.size());
  return true;
}

Type Lexer::read_punctuator() {
  const auto stands_here = [&](std::string_view punctuator) {
    int ahead = 0;
    return std::ranges::all_of(punctuator, [&](char byte) { return peek(ahead++) == byte; });
  };
  const auto* const longest = std::ranges::find_if(long_punctuators, stands_here);
  const std::size_t length = longest == long_punctuators.end() ? 1 : longest->size();
  while (token_.spelling.size() < length) {
    keep_byte();
  }
  return short_punctuators.find(token_.spelling.front()) == std::string_view::npos
             ? Type::other
             : Type::punctuator;
}

}  // namespace lockstep::directives::reference
