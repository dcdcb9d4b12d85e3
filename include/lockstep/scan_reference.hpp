// The scan rules as plain loops. These define the right answer for every back end.
#pragma once

#include <vector>

#include <lockstep/scan_syntax.hpp>
#include <lockstep/scan_types.hpp>

namespace lockstep::scan::reference {

TokenList lex(ByteView bytes);
std::vector<Span> find(const syntax::Pattern& pattern, ByteView text, const TokenList& tokens);

}  // namespace lockstep::scan::reference
