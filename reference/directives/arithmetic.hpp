// What each operator makes of its operands.
#pragma once

#include "reference/directives/terms.hpp"

namespace lockstep::directives::reference {

// Whether evaluating an operand divides by zero.
enum class ZeroDivision : std::uint8_t { never, perhaps, surely };

struct Operand {
  Integer value;
  ZeroDivision zero_division = ZeroDivision::never;
};

Operand apply_unary(std::string_view sign, const Operand& operand);
Operand apply_binary(std::string_view sign, const Operand& left, const Operand& right);
Operand apply_choice(const Operand& condition, const Operand& if_true, const Operand& if_false);

}  // namespace lockstep::directives::reference
