// Each rule gives the end of its token at `at`, or none.
#pragma once

#include <optional>
#include <utility>

#include "reference/scan/text.hpp"

namespace lockstep::scan::reference {

using End = std::optional<Offset>;

// The first typed rule that succeeds.
std::optional<std::pair<Kind, Offset>> typed_token(const Text& text, Offset at);
End base64(const Text& text, Offset at);
End timestamp(const Text& text, Offset at);

// In a shape, `d` is a digit, `x` a hex digit, and anything else itself.
End shape(const Text& text, Offset at, std::string_view bytes);
// Digits, and perhaps a dot and more.
End decimal(const Text& text, Offset at);
bool is_listed(std::string_view list, std::string_view item);
// For a few digits.
int value_of(std::string_view digits);

}  // namespace lockstep::scan::reference
