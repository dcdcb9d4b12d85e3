// The second step of `if` and `elif`: the grammar of expressions.
#pragma once

#include <lockstep/directives_types.hpp>

#include "reference/directives/terms.hpp"

namespace lockstep::directives::reference {

Value evaluate(std::span<const Term> terms);

}  // namespace lockstep::directives::reference
