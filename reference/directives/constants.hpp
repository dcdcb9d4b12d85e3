// The values of integer and character constants.
#pragma once

#include "reference/directives/terms.hpp"

namespace lockstep::directives::reference {

// Each gives an Integer, Malformed, or nothing for a constant on which compilers differ.
std::optional<Term> read_integer(std::string_view spelling);
std::optional<Term> read_character_constant(std::string_view spelling);

}  // namespace lockstep::directives::reference
