#pragma once

#include <optional>
#include <vector>

#include "gpu/scan/token_tests.hpp"

namespace lockstep::scan {

// Pairs brackets. What a stretch of them leaves loose has the same effect on any other as all of
// it has, so stretches can be paired apart.
class Pairing {
 public:
  struct Bracket {
    [[nodiscard]] bool is_open() const { return byte == '(' || byte == '[' || byte == '{'; }

    Offset place;
    std::uint8_t byte;
  };

  // Returns the place of the Open that it closes.
  std::optional<Offset> add(Bracket bracket) {
    if (bracket.is_open() || loose_.empty() || !loose_.back().is_open()) {
      loose_.push_back(bracket);
      return std::nullopt;
    }
    const Bracket top = loose_.back();
    if (bracket.byte != (top.byte == '(' ? ')' : top.byte + 2)) {
      return std::nullopt;
    }
    loose_.pop_back();
    return top.place;
  }

  // Adds the brackets from this token on, with tokens for places, and calls paired(Open, Close).
  template <class Paired>
  void add(const TokenView& tokens, Offset first, const Paired& paired) {
    for (Offset token = first; token < tokens.count; ++token) {
      if (tokens.kinds[token] == Kind::open || tokens.kinds[token] == Kind::close) {
        if (const auto open = add({token, tokens.text.bytes[tokens.starts[token]]})) {
          paired(*open, token);
        }
      }
    }
  }

  // The Closes that came while nothing was open, and then the Opens that still are.
  [[nodiscard]] const std::vector<Bracket>& loose() const { return loose_; }

 private:
  std::vector<Bracket> loose_;
};

}  // namespace lockstep::scan
