#include "reference/directives/arithmetic.hpp"

#include <algorithm>

namespace lockstep::directives::reference {
namespace {

// Holds every signed and unsigned value, and every quotient of two.
using Wide = __int128_t;

Wide widened(std::uint64_t bits, bool is_unsigned) {
  return is_unsigned ? Wide{bits} : Wide{static_cast<std::int64_t>(bits)};
}

Integer negation(const Integer& value) {
  return value.bits ? Integer::truth(*value.bits == 0) : Integer();
}

// Of an operand that is evaluated only if the guard is not zero.
ZeroDivision guarded(const Integer& guard, const Operand& operand) {
  if (guard.is_surely_zero()) {
    return ZeroDivision::never;
  }
  return guard.bits ? operand.zero_division
                    : std::min(operand.zero_division, ZeroDivision::perhaps);
}

Operand conjunction(const Operand& left, const Operand& right) {
  Integer value;
  if (left.value.is_surely_zero() || right.value.is_surely_zero()) {
    value = Integer::truth(false);
  } else if (left.value.bits && right.value.bits) {
    value = Integer::truth(true);
  }
  return {value, std::max(left.zero_division, guarded(left.value, right))};
}

Integer shift(std::string_view sign, const Integer& value, const Integer& count) {
  // A negative count has its top bit set.
  if (!value.bits || !count.bits || *count.bits > 63) {
    return {std::nullopt, value.is_unsigned};
  }
  return {sign == "<<"
              ? *value.bits << *count.bits
              : static_cast<std::uint64_t>(widened(*value.bits, value.is_unsigned) >> *count.bits),
          value.is_unsigned};
}

bool is_comparison(std::string_view sign) {
  return sign == "<" || sign == ">" || sign == "<=" || sign == ">=" || sign == "==" || sign == "!=";
}

bool is_division(std::string_view sign) { return sign == "/" || sign == "%"; }

bool compare(std::string_view sign, Wide left, Wide right) {
  if (left == right) {
    return sign == "==" || sign == "<=" || sign == ">=";
  }
  return sign == "!=" || sign.front() == (left < right ? '<' : '>');
}

// Right modulo 2^64.
Wide calculate(char sign, Wide left, Wide right) {
  switch (sign) {
    case '*':
      return Wide{static_cast<std::uint64_t>(left) * static_cast<std::uint64_t>(right)};
    case '/':
      return left / right;
    case '%':
      return left % right;
    case '+':
      return left + right;
    case '-':
      return left - right;
    case '&':
      return left & right;
    case '^':
      return left ^ right;
    default:
      return left | right;
  }
}

// For the operators that first give both operands one type.
Integer combine(std::string_view sign, const Integer& left, const Integer& right) {
  const bool is_unsigned = left.is_unsigned || right.is_unsigned;
  if (!left.bits || !right.bits || (is_division(sign) && right.is_surely_zero())) {
    return {std::nullopt, is_unsigned && !is_comparison(sign)};
  }
  const Wide a = widened(*left.bits, is_unsigned);
  const Wide b = widened(*right.bits, is_unsigned);
  if (is_comparison(sign)) {
    return Integer::truth(compare(sign, a, b));
  }
  return {static_cast<std::uint64_t>(calculate(sign.front(), a, b)), is_unsigned};
}

}  // namespace

Operand apply_unary(std::string_view sign, const Operand& operand) {
  Integer value = operand.value;
  if (sign == "!") {
    value = negation(value);
  } else if (sign == "-" && value.bits) {
    value.bits = 0 - *value.bits;
  } else if (sign == "~" && value.bits) {
    value.bits = ~*value.bits;
  }
  return {value, operand.zero_division};
}

Operand apply_binary(std::string_view sign, const Operand& left, const Operand& right) {
  if (sign == "&&") {
    return conjunction(left, right);
  }
  if (sign == "||") {
    return apply_unary("!", conjunction(apply_unary("!", left), apply_unary("!", right)));
  }
  ZeroDivision zero_division = std::max(left.zero_division, right.zero_division);
  if (is_division(sign) && !right.value.is_surely_not_zero()) {
    zero_division =
        std::max(zero_division, right.value.bits ? ZeroDivision::surely : ZeroDivision::perhaps);
  }
  return {sign == "<<" || sign == ">>" ? shift(sign, left.value, right.value)
                                       : combine(sign, left.value, right.value),
          zero_division};
}

Operand apply_choice(const Operand& condition, const Operand& if_true, const Operand& if_false) {
  Integer value{std::nullopt, if_true.value.is_unsigned || if_false.value.is_unsigned};
  if (condition.value.bits) {
    value.bits = (condition.value.is_surely_zero() ? if_false : if_true).value.bits;
  }
  return {value, std::max({condition.zero_division, guarded(condition.value, if_true),
                           guarded(negation(condition.value), if_false)})};
}

}  // namespace lockstep::directives::reference
