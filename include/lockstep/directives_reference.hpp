// The directive rules as plain loops. These define the right answer for every back end.
// The macros must be ones that a MacroTable accepts, and the offsets must be in order.
#pragma once

#include <lockstep/directives_types.hpp>

namespace lockstep::directives::reference {

Found find(std::span<const Macro> macros, Mode mode, const Files& files);

// One kind and one value for each token.
void classify(std::span<const Macro> macros, Mode mode, const TokenTable& tokens,
              std::span<std::uint32_t> kinds, std::span<std::uint32_t> values);

}  // namespace lockstep::directives::reference
