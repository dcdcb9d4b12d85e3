// The operators of a condition, on values that may be unknown.
#pragma once

#include <algorithm>
#include <cstdint>

#include "gpu/directives/token.hpp"

namespace lockstep::directives {

// Whether evaluating something divides by zero.
enum class Hazard : std::uint8_t { none, possible, sure };

struct Operand {
  [[nodiscard]] LOCKSTEP_INLINE bool is(bool truth) const {
    return is_known && (bits != 0) == truth;
  }

  std::uint64_t bits;
  bool is_unsigned, is_known;
  Hazard hazard;
};

LOCKSTEP_INLINE Hazard worse(Hazard a, Hazard b) { return a > b ? a : b; }

// The hazard of an operand that is evaluated only if the condition is `truth`.
LOCKSTEP_INLINE Hazard hazard_if(const Operand& condition, bool truth, const Operand& operand) {
  if (operand.hazard == Hazard::none || condition.is(!truth)) {
    return Hazard::none;
  }
  return condition.is_known ? operand.hazard : Hazard::possible;
}

LOCKSTEP_INLINE Operand apply_unary(Word operation, Operand operand) {
  if (operation == '!') {
    operand.bits = operand.bits == 0 ? 1 : 0;
    operand.is_unsigned = false;
  } else if (operation != '+') {
    operand.bits = ~operand.bits + (operation == '-' ? 1 : 0);
  }
  return operand;
}

LOCKSTEP_INLINE Operand choose(const Operand& condition, const Operand& yes, const Operand& no) {
  const Operand chosen = condition.bits != 0 ? yes : no;
  return {chosen.bits, yes.is_unsigned || no.is_unsigned, condition.is_known && chosen.is_known,
          worse(condition.hazard,
                worse(hazard_if(condition, true, yes), hazard_if(condition, false, no)))};
}

// Either side settles || by being true, and && by being false.
LOCKSTEP_INLINE Operand join(bool settling, const Operand& left, const Operand& right) {
  const bool is_settled = left.is(settling) || right.is(settling);
  return {is_settled == settling ? 1U : 0U, false, is_settled || (left.is_known && right.is_known),
          worse(left.hazard, hazard_if(left, !settling, right))};
}

LOCKSTEP_RARE std::uint64_t quotient(std::uint64_t left, std::uint64_t right, bool is_unsigned) {
  if (is_unsigned) {
    return left / right;
  }
  return right == UINT64_MAX ? 0 - left
                             : static_cast<std::uint64_t>(static_cast<std::int64_t>(left) /
                                                          static_cast<std::int64_t>(right));
}

// `result` has what is common to all binary operators.
LOCKSTEP_INLINE Operand divide(Word operation, const Operand& left, const Operand& right,
                               Operand result) {
  if (right.is(true)) {
    const std::uint64_t times = quotient(left.bits, right.bits, result.is_unsigned);
    result.bits = operation == '/' ? times : left.bits - times * right.bits;
  } else {
    result.is_known = false;
    result.hazard = worse(result.hazard, right.is_known ? Hazard::sure : Hazard::possible);
  }
  return result;
}

LOCKSTEP_INLINE Operand shift(Word operation, const Operand& left, const Operand& right,
                              Operand result) {
  const unsigned count = right.bits % 64;
  const std::uint64_t sign = left.is_unsigned ? 0 : 0 - (left.bits >> 63);
  result.bits =
      operation == spelled<'<', '<'> ? left.bits << count : ((left.bits ^ sign) >> count) ^ sign;
  result.is_unsigned = left.is_unsigned;
  result.is_known = result.is_known && right.bits < 64;
  return result;
}

LOCKSTEP_INLINE Operand apply_binary(Word operation, const Operand& left, const Operand& right) {
  const Operand common{0, left.is_unsigned || right.is_unsigned, left.is_known && right.is_known,
                       worse(left.hazard, right.hazard)};
  const auto number = [&](std::uint64_t bits) {
    return Operand{bits, common.is_unsigned, common.is_known, common.hazard};
  };
  const auto truth = [&](bool holds) {
    return Operand{holds ? 1U : 0U, false, common.is_known, common.hazard};
  };
  const std::uint64_t bias = common.is_unsigned ? 0 : std::uint64_t{1} << 63;
  const bool is_less = (left.bits ^ bias) < (right.bits ^ bias);
  const bool is_equal = left.bits == right.bits;
  switch (operation) {
    case '*':
      return number(left.bits * right.bits);
    case '/':
    case '%':
      return divide(operation, left, right, common);
    case '+':
      return number(left.bits + right.bits);
    case '-':
      return number(left.bits - right.bits);
    case spelled<'<', '<'>:
    case spelled<'>', '>'>:
      return shift(operation, left, right, common);
    case '<':
      return truth(is_less);
    case '>':
      return truth(!is_less && !is_equal);
    case spelled<'<', '='>:
      return truth(is_less || is_equal);
    case spelled<'>', '='>:
      return truth(!is_less);
    case spelled<'=', '='>:
      return truth(is_equal);
    case spelled<'!', '='>:
      return truth(!is_equal);
    case '&':
      return number(left.bits & right.bits);
    case '^':
      return number(left.bits ^ right.bits);
    case '|':
      return number(left.bits | right.bits);
    default:
      return join(operation == spelled<'|', '|'>, left, right);
  }
}

}  // namespace lockstep::directives
