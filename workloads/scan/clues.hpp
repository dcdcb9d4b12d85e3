#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <lockstep/scan_syntax.hpp>

namespace lockstep::scan {

// Every match holds one of these texts, in a token that has at most `lead` significant ones of the
// match before it. So the host need not lex the lines that are far from any.
struct Clues {
  std::vector<std::string> texts;  // none, if nothing of the sort is known
  unsigned lead = 0;
};

Clues clues_of(const syntax::Node& pattern);

}  // namespace lockstep::scan
