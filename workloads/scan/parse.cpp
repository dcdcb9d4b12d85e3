#include <fmt/core.h>

#include <algorithm>
#include <set>

#include <lockstep/error.hpp>

#include "workloads/scan/pattern_text.hpp"
#include "workloads/scan/shape_of.hpp"

// NOLINTBEGIN(misc-no-recursion): PatternText::Level bounds the depth
namespace lockstep::scan::syntax {
namespace {

using Type = Node::Type;
using Names = std::set<std::string>;

constexpr std::size_t max_pattern_bytes = 65'536;
constexpr std::size_t max_name_bytes = 256;

Node around(Node outer, Node part) {
  outer.parts.push_back(std::move(part));
  return outer;
}

// Registers that are bound inside `A:p` become p.NAME, in A too.
void rename_inner(Node& item, const std::string& prefix) {
  Names inner;
  for_each_node(item, [&](Node& node) {
    if (node.type == Type::bind) {
      if (prefix.size() + node.text.size() >= max_name_bytes) {
        throw InputError(fmt::format(
            "a register's name, with those around it, is longer than {} bytes", max_name_bytes));
      }
      inner.insert(node.text);
      node.text = fmt::format("{}.{}", prefix, node.text);
    }
  });
  for_each_atom(item, [&](Atom& atom) {
    if (atom.type == Atom::Type::reference && inner.contains(atom.text)) {
      atom.text = fmt::format("{}.{}", prefix, atom.text);
    }
  });
}

class Parser {
 public:
  explicit Parser(std::string_view pattern) : text_(pattern) {}

  Pattern parse() {
    text_.skip_spaces();
    Pattern pattern{.root = {}, .is_contiguous = text_.take("\\G")};
    pattern.root = parse_branches();
    if (!text_.is_over()) {
      text_.fail("this bracket closes nothing; put it in quotes to match one");
    }
    check_keep(pattern.root);
    return pattern;
  }

 private:
  void check_keep(const Node& root) const {
    if (!keep_at_) {
      return;
    }
    const auto keep = std::ranges::find(root.parts, Type::keep, &Node::type);
    if (root.type != Type::sequence || keep == root.parts.end()) {
      text_.fail_at(*keep_at_, "\\K cannot stand in a group, an alternation or a count");
    }
    if (std::none_of(keep, root.parts.end(), always_takes_significant)) {
      text_.fail_at(*keep_at_, "something that must take a token has to follow \\K");
    }
  }

  std::optional<Type> take_bar() {
    if (text_.take("||")) {
      return Type::longest;
    }
    if (text_.take("|>")) {
      return Type::commit;
    }
    return text_.take("|") ? std::optional(Type::choice) : std::nullopt;
  }

  Node parse_branches() {
    Node branches = around({Type::sequence}, parse_sequence());
    for (std::size_t at = text_.offset(); const auto bar = take_bar(); at = text_.offset()) {
      if (branches.parts.size() > 1 && *bar != branches.type) {
        text_.fail_at(at, "|, || and |> cannot be mixed without parentheses");
      }
      branches.type = *bar;
      branches.parts.push_back(parse_sequence());
    }
    return branches.parts.size() > 1 ? std::move(branches) : std::move(branches.parts.front());
  }

  Node parse_sequence() {
    Node sequence;
    for (text_.skip_spaces(); !text_.is_over() && !text_.is_at_one_of("|)]}");
         text_.skip_spaces()) {
      sequence.parts.push_back(parse_item());
    }
    return sequence;
  }

  Node parse_item() {
    Node item = parse_primary();
    if (auto count = text_.take_count()) {
      count->is_lazy = text_.take("?");
      item = around({.type = Type::repeat, .count = *count}, std::move(item));
      if (text_.take("+")) {
        item = around({Type::atomic}, std::move(item));
      }
    }
    if (text_.take(":")) {
      Node bind{.type = Type::bind, .is_scoped = text_.take(":")};
      bind.text = std::string(text_.take_name());
      if (bind.text.empty()) {
        text_.fail("expected a register's name; put a space before a : that is to be matched");
      }
      rename_inner(item, bind.text);
      item = around(std::move(bind), std::move(item));
    }
    return item;
  }

  Node parse_inside(std::string_view close) {
    const PatternText::Level level(text_);
    Node inside = parse_branches();
    text_.expect(close, "to end the group");
    return inside;
  }

  Node parse_parenthesis() {
    if (text_.take("?>")) {
      return around({Type::atomic}, parse_inside(")"));
    }
    if (!text_.is_at("?")) {
      return parse_inside(")");
    }
    if (orbit_ || !text_.take("?orbit:")) {
      text_.fail(text_.is_at("?orbit:") ? "orbit groups cannot nest"
                                        : "of (? directives, only (?> and (?orbit: are supported");
    }
    orbit_ = parse_group(text_);
    Node inside = parse_inside(")");
    orbit_.reset();
    return inside;
  }

  Node parse_balanced() {
    Node balanced{Type::balanced};
    for (const std::string_view pair : {"()", "[]", "{}"}) {
      if (text_.take(pair.substr(0, 1))) {
        balanced.text.push_back(pair.front());
        return around(std::move(balanced), parse_inside(pair.substr(1)));
      }
    }
    return balanced;
  }

  Node parse_field() {
    const PatternText::Level level(text_);
    const auto number = text_.take_number();
    if (!number) {
      text_.fail("expected a field's number; lenses and other axes are not supported");
    }
    text_.skip_spaces();
    if (text_.is_over() || text_.is_at_one_of("|)]}")) {
      text_.fail("expected what the field starts with");
    }
    const Node test{.type = Type::field, .commas = std::max<std::uint64_t>(*number, 1) - 1};
    return around(around({Type::sequence}, test), parse_primary());
  }

  Node parse_guard() {
    Node guard{.type = Type::guard, .is_negated = text_.take("!")};
    text_.expect("~", R"(after !; write "!" to match one)");
    if (!text_.is_at("\"")) {
      text_.fail(text_.is_at_one_of(digits)
                     ? "edit distance is not supported"
                     : "expected a quoted text; sub-pattern assertions are not supported");
    }
    guard.text = parse_quoted(text_);
    return guard;
  }

  Node parse_primary() {
    for (const auto& [sign, anchor] :
         {std::pair("^", Type::line_start), std::pair("$", Type::line_end),
          std::pair("\\A", Type::input_start), std::pair("\\z", Type::input_end)}) {
      if (text_.take(sign)) {
        return {anchor};
      }
    }
    if (text_.is_at("\\G") || (text_.is_at("\\K") && keep_at_)) {
      text_.fail(text_.is_at("\\G") ? "\\G can only start a pattern" : "there can be only one \\K");
    }
    if (text_.take("\\K")) {
      keep_at_ = text_.offset() - 2;
      return {Type::keep};
    }
    if (text_.take("(")) {
      return parse_parenthesis();
    }
    if (text_.take("\\B")) {
      return parse_balanced();
    }
    if (text_.take("@")) {
      return parse_field();
    }
    if (text_.is_at_one_of("~!")) {
      return parse_guard();
    }
    return {.type = Type::atom, .atom = parse_atom(text_, orbit_.value_or(Group::identity))};
  }

  PatternText text_;
  std::optional<Group> orbit_;
  std::optional<std::size_t> keep_at_;
};

}  // namespace

Pattern parse(std::string_view pattern) {
  if (pattern.size() > max_pattern_bytes) {
    throw InputError(fmt::format("the pattern is longer than {} bytes", max_pattern_bytes));
  }
  Pattern parsed = Parser(pattern).parse();
  if (expanded_size(parsed.root) > max_expanded_size) {
    throw InputError(fmt::format(
        "the pattern is too large: with its counts written out, it has more than {} parts",
        max_expanded_size));
  }
  return parsed;
}

}  // namespace lockstep::scan::syntax
// NOLINTEND(misc-no-recursion)
