#include "reference/directives/expansion.hpp"

#include <algorithm>
#include <map>

#include "reference/directives/constants.hpp"

namespace lockstep::directives::reference {
namespace {

constexpr std::size_t max_open_bodies = 64;

const std::map<std::string_view, std::string_view>& operator_words() {
  static const std::map<std::string_view, std::string_view> words{
      {"and", "&&"},  {"or", "||"}, {"not", "!"},   {"bitand", "&"},
      {"bitor", "|"}, {"xor", "^"}, {"compl", "~"}, {"not_eq", "!="}};
  return words;
}

bool is_word_of_cxx(std::string_view name) {
  return name == "true" || name == "false" || operator_words().contains(name);
}

class Expander {
 public:
  Expander(std::span<const Token> condition, const Scope& scope)
      : scope_(&scope), sources_{{"", condition}} {}

  Expansion run() {
    while (!result_.stop && !peek().ends_line()) {
      expand_token(take());
    }
    return std::move(result_);
  }

 private:
  // The condition, or the body of a macro.
  struct Source {
    std::string_view macro;
    std::span<const Token> left;
  };

  void stop(Value value) { result_.stop = result_.stop.value_or(value); }
  void give(const Term& term) { result_.terms.push_back(term); }

  [[nodiscard]] const Token& peek() const {
    for (std::size_t level = sources_.size(); level-- > 0;) {
      if (!sources_[level].left.empty()) {
        return sources_[level].left.front();
      }
    }
    return line_end_;
  }

  // Only now do finished bodies close, so a body's last token is still within it.
  const Token& take() {
    const Token& token = peek();
    if (token.ends_line()) {
      return token;
    }
    if (++taken_ > max_taken_tokens) {
      stop(Value::undecided);
      return line_end_;
    }
    while (sources_.back().left.empty()) {
      sources_.pop_back();
    }
    sources_.back().left = sources_.back().left.subspan(1);
    return token;
  }

  void expand_token(const Token& token) {
    if (token.is_identifier()) {
      expand_name(token.spelling);
    } else if (token.type == Token::Type::number) {
      give_constant(read_integer(token.spelling));
    } else if (token.type == Token::Type::character) {
      give_constant(read_character_constant(token.spelling));
    } else if (token.is(",")) {
      stop(Value::undecided);
    } else if (token.type == Token::Type::punctuator) {
      give(std::string_view(token.spelling));
    } else {
      give(Malformed());
    }
  }

  void give_constant(const std::optional<Term>& constant) {
    if (constant) {
      give(*constant);
    } else {
      stop(Value::undecided);
    }
  }

  void expand_name(const std::string& name) {
    using Type = Meaning::Type;
    const Meaning meaning = scope_->meaning_of(name);
    const bool is_known =
        meaning.is_known() || (meaning.type == Type::unlisted && is_word_of_cxx(name));
    if (name == "defined") {
      apply_defined();
    } else if (meaning.type == Type::object_like && !is_being_expanded(name)) {
      open_body(name, meaning.body);
    } else if (meaning.type == Type::query && peek().is("(")) {
      swallow_query();
    } else if (is_known && !meaning.is_macro() && operator_words().contains(name)) {
      give(operator_words().at(name));
    } else if (!is_known || peek().is("(")) {
      stop(Value::undecided);
    } else {
      give(Integer::truth(name == "true"));
    }
  }

  [[nodiscard]] bool is_being_expanded(std::string_view name) const {
    return std::ranges::find(sources_, name, &Source::macro) != sources_.end();
  }

  void open_body(std::string_view name, std::span<const Token> body) {
    sources_.push_back({name, body});
    if (sources_.size() - 1 > max_open_bodies || std::ranges::any_of(body, &Token::is_paste)) {
      stop(Value::undecided);
    }
  }

  void apply_defined() {
    const Token& first = take();
    const Token& name = first.is("(") ? take() : first;
    if (!name.is_identifier() || (first.is("(") && !take().is(")"))) {
      stop(Value::error);
      return;
    }
    const Meaning meaning = scope_->meaning_of(name.spelling);
    give(meaning.is_known() ? Integer::truth(meaning.is_macro()) : Integer());
  }

  void swallow_query() {
    take();
    for (std::size_t open = 1; open > 0;) {
      const Token& token = take();
      if (token.ends_line()) {
        stop(Value::error);
        return;
      }
      open += token.is("(") ? 1 : 0;
      open -= token.is(")") ? 1 : 0;
    }
    give(Integer());
  }

  const Scope* scope_;
  std::vector<Source> sources_;
  std::size_t taken_ = 0;
  Token line_end_;
  Expansion result_;
};

}  // namespace

Expansion expand(std::span<const Token> condition, const Scope& scope) {
  return Expander(condition, scope).run();
}

}  // namespace lockstep::directives::reference
