// Bytes that a token must hold if it is to pass an atom.
#pragma once

#include <bitset>
#include <vector>

#include <lockstep/scan_syntax.hpp>

namespace lockstep::scan {

struct SignByte {
  std::bitset<256> values;
  bool is_optional = false;
};

// Its last byte is not optional. It starts inside the token, and may run past its end. Beyond the
// input, bytes read as 0.
using Sign = std::vector<SignByte>;
inline constexpr unsigned longest_sign = 24;

// The token holds one of them. There are none if nothing of the sort is known.
using Signs = std::vector<Sign>;

// For an atom that is not a class, and the tokens of our own lexer.
Signs signs_of(const syntax::Atom& atom);
// For a balanced group.
Signs signs_of_brackets(const syntax::Node& group);

}  // namespace lockstep::scan
