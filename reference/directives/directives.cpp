#include <lockstep/directives_reference.hpp>

#include <map>

#include "reference/directives/evaluation.hpp"
#include "reference/directives/expansion.hpp"
#include "reference/directives/structure.hpp"

namespace lockstep::directives::reference {
namespace {

std::string_view as_text(ByteView bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

Lexer open_file(std::string_view text) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  return {text, text.starts_with(byte_order_mark) ? byte_order_mark.size() : 0};
}

Kind kind_of(const Token& after_hash) {
  static const std::map<std::string_view, Kind> keywords{
      {"define", Kind::define},   {"undef", Kind::undef},
      {"include", Kind::include}, {"include_next", Kind::include_next},
      {"if", Kind::if_},          {"ifdef", Kind::ifdef},
      {"ifndef", Kind::ifndef},   {"elif", Kind::elif},
      {"else", Kind::else_},      {"endif", Kind::endif},
      {"pragma", Kind::pragma},   {"line", Kind::line},
      {"error", Kind::error},     {"warning", Kind::warning},
      {"ident", Kind::ident},     {"sccs", Kind::sccs},
      {"elifdef", Kind::elifdef}, {"elifndef", Kind::elifndef},
      {"embed", Kind::embed},     {"import", Kind::import_}};
  if (after_hash.ends_line()) {
    return Kind::null;
  }
  if (is_digit(after_hash.spelling.front())) {
    return Kind::linemarker;
  }
  const auto keyword = keywords.find(after_hash.spelling);
  return keyword == keywords.end() ? Kind::unknown : keyword->second;
}

struct Directive {
  [[nodiscard]] bool has_name() const { return !operands.empty() && operands[0].is_identifier(); }

  Kind kind;
  std::vector<Token> operands;  // as many of the tokens after the keyword as can matter
};

// From the hash to the end of the line.
Directive read_directive(Lexer& lexer) {
  lexer.next_token();
  const Kind kind = kind_of(lexer.token());
  if (kind != Kind::null) {
    lexer.next_token();
  }
  const bool has_expression = kind == Kind::if_ || kind == Kind::elif;
  return {kind, lexer.rest_of_line(has_expression ? max_taken_tokens + 1 : 1)};
}

Value value_of(const Directive& directive, const Scope& scope) {
  if (!is_conditional(directive.kind)) {
    return Value::false_;
  }
  if (directive.kind == Kind::if_ || directive.kind == Kind::elif) {
    const Expansion expansion = expand(directive.operands, scope);
    return expansion.stop ? *expansion.stop : evaluate(expansion.terms);
  }
  if (!directive.has_name()) {
    return Value::error;
  }
  const Meaning meaning = scope.meaning_of(directive.operands[0].spelling);
  if (!meaning.is_known()) {
    return Value::undecided;
  }
  const bool wants_macro = directive.kind == Kind::ifdef || directive.kind == Kind::elifdef;
  return meaning.is_macro() == wants_macro ? Value::true_ : Value::false_;
}

FileSummary append_records(std::string_view text, Scope& scope, std::vector<Record>& records) {
  const std::size_t first = records.size();
  scope.start_file();
  Record record{};
  record.line = 1;
  Lexer lexer = open_file(text);
  for (; !lexer.is_at_end(); lexer.next_token()) {
    if (!lexer.token().is_hash()) {
      lexer.rest_of_line(0);
      continue;
    }
    record.line += count_newlines(text, record.offset, lexer.token().offset);
    record.offset = lexer.token().offset;
    const Directive directive = read_directive(lexer);
    record.end = lexer.token().offset;
    record.kind = directive.kind;
    record.value = value_of(directive, scope);
    records.push_back(record);
    if ((directive.kind == Kind::define || directive.kind == Kind::undef) && directive.has_name()) {
      scope.make_unknown(directive.operands[0].spelling);
    }
  }
  const std::span<Record> own = std::span(records).subspan(first);
  const auto open_comment = static_cast<std::uint32_t>(Fault::open_comment);
  return {first, static_cast<std::uint32_t>(own.size()),
          link_groups(own) | (lexer.left_comment_open() ? open_comment : 0)};
}

Directive directive_in_row(const TokenTable& tokens, std::size_t row) {
  if (tokens.types[row] != tokens.directive_type) {
    return {Kind::none, {}};
  }
  if (std::uint64_t{tokens.starts[row]} + tokens.lengths[row] > tokens.source.size()) {
    return {Kind::invalid, {}};
  }
  Lexer lexer = open_file(as_text(tokens.source.subspan(tokens.starts[row], tokens.lengths[row])));
  return lexer.token().is_hash() ? read_directive(lexer) : Directive{Kind::invalid, {}};
}

}  // namespace

Found find(std::span<const Macro> macros, Mode mode, const Files& files) {
  Scope scope(macros, mode);
  Found found;
  const std::span<const std::uint64_t> offsets = files.offset_array();
  for (std::size_t file = 0; file < files.count(); ++file) {
    const ByteView bytes =
        files.offsets ? files.bytes.first(offsets[file + 1]).subspan(offsets[file]) : files.bytes;
    found.files.push_back(append_records(as_text(bytes), scope, found.records));
  }
  return found;
}

void classify(std::span<const Macro> macros, Mode mode, const TokenTable& tokens,
              std::span<std::uint32_t> kinds, std::span<std::uint32_t> values) {
  const Scope scope(macros, mode);
  for (std::size_t row = 0; row < tokens.types.size(); ++row) {
    const Directive directive = directive_in_row(tokens, row);
    kinds[row] = static_cast<std::uint32_t>(directive.kind);
    values[row] = static_cast<std::uint32_t>(value_of(directive, scope));
  }
}

}  // namespace lockstep::directives::reference
