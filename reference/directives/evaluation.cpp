// Operators wait on a stack, not in recursive calls: a condition may hold thousands of parentheses.
#include "reference/directives/evaluation.hpp"

#include <map>

#include "reference/directives/arithmetic.hpp"

namespace lockstep::directives::reference {
namespace {

constexpr int opener_precedence =
    0;  // of `(` and `?`, which only their partners take off the stack
constexpr int choice_precedence = 1;
constexpr int unary_precedence = 12;

const std::map<std::string_view, int>& binary_precedences() {
  static const std::map<std::string_view, int> precedences{
      {"||", 2}, {"&&", 3}, {"|", 4},  {"^", 5},  {"&", 6},  {"==", 7},
      {"!=", 7}, {"<", 8},  {">", 8},  {"<=", 8}, {">=", 8}, {"<<", 9},
      {">>", 9}, {"+", 10}, {"-", 10}, {"*", 11}, {"/", 11}, {"%", 11}};
  return precedences;
}

class Parser {
 public:
  // Nothing if the terms are not one expression.
  std::optional<Operand> run(std::span<const Term> terms) {
    for (const Term& term : terms) {
      if (!(wants_operand_ ? read_before_operand(term) : read_after_operand(term))) {
        return std::nullopt;
      }
    }
    if (wants_operand_) {
      return std::nullopt;
    }
    apply_down_to(choice_precedence);
    return waiting_.empty() ? std::optional(operands_.back()) : std::nullopt;
  }

 private:
  struct Waiting {
    std::string_view sign;
    int precedence;
  };

  static std::string_view sign_of(const Term& term) {
    const auto* sign = std::get_if<std::string_view>(&term);
    return sign == nullptr ? "" : *sign;
  }

  bool read_before_operand(const Term& term) {
    const std::string_view sign = sign_of(term);
    if (const auto* value = std::get_if<Integer>(&term)) {
      operands_.push_back({*value});
      wants_operand_ = false;
    } else if (sign == "(") {
      waiting_.push_back({sign, opener_precedence});
    } else if (sign == "+" || sign == "-" || sign == "~" || sign == "!") {
      waiting_.push_back({sign, unary_precedence});
    } else {
      return false;
    }
    return true;
  }

  bool read_after_operand(const Term& term) {
    const std::string_view sign = sign_of(term);
    if (sign == ")") {
      return close("(");
    }
    wants_operand_ = true;
    if (sign == "?") {
      // An earlier choice waits: they group from the right.
      apply_down_to(choice_precedence + 1);
      waiting_.push_back({sign, opener_precedence});
    } else if (sign == ":" && close("?")) {
      waiting_.push_back({sign, choice_precedence});
    } else if (binary_precedences().contains(sign)) {
      const int precedence = binary_precedences().at(sign);
      apply_down_to(precedence);
      waiting_.push_back({sign, precedence});
    } else {
      return false;
    }
    return true;
  }

  bool close(std::string_view opener) {
    apply_down_to(choice_precedence);
    return !waiting_.empty() && pop(waiting_).sign == opener;
  }

  void apply_down_to(int precedence) {
    while (!waiting_.empty() && waiting_.back().precedence >= precedence) {
      const Waiting top = pop(waiting_);
      const Operand last = pop(operands_);
      if (top.precedence == unary_precedence) {
        operands_.push_back(apply_unary(top.sign, last));
      } else if (top.precedence == choice_precedence) {
        const Operand middle = pop(operands_);
        operands_.back() = apply_choice(operands_.back(), middle, last);
      } else {
        operands_.back() = apply_binary(top.sign, operands_.back(), last);
      }
    }
  }

  template <class T>
  static T pop(std::vector<T>& stack) {
    const T top = stack.back();
    stack.pop_back();
    return top;
  }

  std::vector<Operand> operands_;
  std::vector<Waiting> waiting_;
  bool wants_operand_ = true;
};

}  // namespace

Value evaluate(std::span<const Term> terms) {
  const std::optional<Operand> result = Parser().run(terms);
  if (!result || result->zero_division == ZeroDivision::surely) {
    return Value::error;
  }
  if (!result->value.bits || result->zero_division == ZeroDivision::perhaps) {
    return Value::undecided;
  }
  return result->value.is_surely_zero() ? Value::false_ : Value::true_;
}

}  // namespace lockstep::directives::reference
