#pragma once

#include <map>
#include <string>

#include "reference/scan/readings.hpp"

namespace lockstep::scan::reference {

// An unset register is an empty one.
using Registers = std::map<std::string, std::string_view>;

// A text's tokens, and the tests of one of them.
class TokenTests {
 public:
  TokenTests(ByteView text, const TokenList& tokens)
      : text_(text), tokens_(&tokens), spectrum_(text_) {}

  [[nodiscard]] const Text& text() const { return text_; }
  [[nodiscard]] std::size_t count() const { return tokens_->kinds.size(); }
  [[nodiscard]] Kind kind(std::size_t token) const { return tokens_->kinds[token]; }
  [[nodiscard]] Offset start(std::size_t token) const {
    return static_cast<Offset>(tokens_->starts[token]);
  }
  [[nodiscard]] std::string_view bytes(std::size_t token) const {
    return text_.slice(start(token), start(token + 1));
  }

  bool passes(const syntax::Atom& atom, std::size_t token, const Registers& registers);

 private:
  [[nodiscard]] bool has_magnitude(const syntax::Magnitude& test, std::size_t token) const;

  Text text_;
  const TokenList* tokens_;
  Spectrum spectrum_;
};

}  // namespace lockstep::scan::reference
