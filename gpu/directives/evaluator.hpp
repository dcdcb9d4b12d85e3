// The value of a conditional directive. The host and the device compile this alike.
#pragma once

#include <span>

#include "gpu/directives/arithmetic.hpp"
#include "gpu/directives/expander.hpp"

namespace lockstep::directives {

// How tightly an operator binds.
enum class Rank : std::uint8_t {
  bracket,  // ( and ?, which only ) and : remove
  colon,
  logical_or,
  logical_and,
  bit_or,
  bit_xor,
  bit_and,
  equality,
  order,
  shift,
  sum,
  product,
  unary,
};

// `bracket` for what is no binary operator.
LOCKSTEP_INLINE Rank binary_rank(Word spelling) {
  switch (spelling) {
    case '*':
    case '/':
    case '%':
      return Rank::product;
    case '+':
    case '-':
      return Rank::sum;
    case spelled<'<', '<'>:
    case spelled<'>', '>'>:
      return Rank::shift;
    case '<':
    case '>':
    case spelled<'<', '='>:
    case spelled<'>', '='>:
      return Rank::order;
    case spelled<'=', '='>:
    case spelled<'!', '='>:
      return Rank::equality;
    case '&':
      return Rank::bit_and;
    case '^':
      return Rank::bit_xor;
    case '|':
      return Rank::bit_or;
    case spelled<'&', '&'>:
      return Rank::logical_and;
    case spelled<'|', '|'>:
      return Rank::logical_or;
    default:
      return Rank::bracket;
  }
}

// An operator that waits for its right operand. A token adds at most one.
struct Pending {
  Operand left;
  std::uint16_t operation;
  Rank rank;
};

// Takes an expression token by token, and evaluates both arms of everything.
class Calculator {
 public:
  LOCKSTEP_INLINE explicit Calculator(std::span<Pending> stack) : stack_(stack) {}

  [[nodiscard]] LOCKSTEP_INLINE bool is_out_of_room() const { return size_ > stack_.size(); }

  LOCKSTEP_INLINE void feed(const Token& token) {
    is_well_formed_ =
        is_well_formed_ && (wants_operand_ ? feed_operand(token) : feed_operator(token));
  }

  // After the end has been fed.
  [[nodiscard]] LOCKSTEP_INLINE Value value() const {
    if (!is_well_formed_ || last_.hazard == Hazard::sure) {
      return Value::error;
    }
    if (!last_.is_known || last_.hazard == Hazard::possible) {
      return Value::undecided;
    }
    return last_.bits != 0 ? Value::true_ : Value::false_;
  }

 private:
  // These two return whether the token may stand here.

  LOCKSTEP_INLINE bool feed_operand(const Token& token) {
    if (token.kind == TokenKind::punctuator) {
      push(token.bits, token.is('(') ? Rank::bracket : Rank::unary);
      return token.is('(') || token.is('+') || token.is('-') || token.is('~') || token.is('!');
    }
    last_ = {token.bits, token.kind == TokenKind::unsigned_value,
             token.kind != TokenKind::unknown_value, Hazard::none};
    wants_operand_ = false;
    return token.kind != TokenKind::end && token.kind != TokenKind::unusable;
  }

  LOCKSTEP_INLINE bool feed_operator(const Token& token) {
    const Word spelling = token.kind == TokenKind::punctuator ? token.bits : 0;
    const Rank rank = binary_rank(spelling);
    const Rank least = spelling == '?' ? Rank::logical_or : Rank::colon;
    reduce(rank == Rank::bracket ? least : rank);
    const Word opening = size_ > 0 ? stack_[size_ - 1].operation : 0;
    if (spelling == ')' && opening == '(') {
      --size_;
      return true;
    }
    if (rank != Rank::bracket || spelling == '?' || (spelling == ':' && opening == '?')) {
      push(spelling, spelling == ':' ? Rank::colon : rank);
      return true;
    }
    return token.kind == TokenKind::end && size_ == 0;
  }

  LOCKSTEP_INLINE void push(Word spelling, Rank rank) {
    if (size_ < stack_.size()) {
      stack_[size_] = {last_, static_cast<std::uint16_t>(spelling), rank};
    }
    ++size_;
    wants_operand_ = true;
  }

  LOCKSTEP_INLINE void reduce(Rank least) {
    while (size_ > 0 && stack_[size_ - 1].rank >= least) {
      const Pending top = stack_[--size_];
      if (top.rank == Rank::unary) {
        last_ = apply_unary(top.operation, last_);
      } else if (top.rank == Rank::colon) {
        last_ = choose(stack_[--size_].left, top.left, last_);
      } else {
        last_ = apply_binary(top.operation, top.left, last_);
      }
    }
  }

  std::span<Pending> stack_;
  unsigned size_ = 0;
  Operand last_{};
  bool wants_operand_ = true, is_well_formed_ = true;
};

// What a stack of fewer than max_tokens may give.
inline constexpr Value needs_larger_stack{4};

// From after the directive's name.
LOCKSTEP_INLINE Value evaluate_expression(const Scope& scope, Reader reader,
                                          std::span<Pending> stack) {
  Expander::Body bodies[max_open_bodies];
  Expander expander(scope, reader, bodies);
  Calculator calculator(stack);
  for (;;) {
    const Token token = expander.next();
    if (token.kind == TokenKind::undecided || token.kind == TokenKind::error) {
      return token.kind == TokenKind::error ? Value::error : Value::undecided;
    }
    calculator.feed(token);
    if (token.kind == TokenKind::end) {
      return calculator.value();
    }
    if (calculator.is_out_of_room()) {
      return needs_larger_stack;
    }
  }
}

// Of an ifdef, ifndef, elifdef or elifndef, likewise.
LOCKSTEP_INLINE Value evaluate_name(const Scope& scope, Reader reader, Kind kind) {
  Name name{reader, 0, 0};
  if (!read_identifier(reader, name)) {
    return Value::error;
  }
  const Token defined = whether_defined(scope.look_up(name).meaning);
  if (defined.kind == TokenKind::unknown_value) {
    return Value::undecided;
  }
  return (defined.bits != 0) == (kind == Kind::ifdef || kind == Kind::elifdef) ? Value::true_
                                                                               : Value::false_;
}

// Of the conditional at the scope's offset.
LOCKSTEP_INLINE Value evaluate(const Scope& scope, std::span<Pending> stack) {
  Reader reader(scope.own.text, scope.offset);
  const Kind kind = read_kind(reader);
  return has_expression(kind) ? evaluate_expression(scope, reader, stack)
                              : evaluate_name(scope, reader, kind);
}

}  // namespace lockstep::directives
