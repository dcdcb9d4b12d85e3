#include <lockstep/directives.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "gpu/directives/tokenizer.hpp"
#include "workloads/directives/compiled.hpp"

namespace lockstep::directives {
namespace {

constexpr std::uint64_t max_table_bytes = std::uint64_t{1} << 30;

struct BuiltIn {
  std::string_view name;
  Keyword keyword = Keyword::none;  // none if only a compiler knows its value
  std::string_view operation{};
};

constexpr std::array<BuiltIn, 21> built_ins{{
    {"defined", Keyword::defined},
    {"true", Keyword::true_},
    {"false", Keyword::false_},
    {"and", Keyword::operation, "&&"},
    {"or", Keyword::operation, "||"},
    {"not", Keyword::operation, "!"},
    {"bitand", Keyword::operation, "&"},
    {"bitor", Keyword::operation, "|"},
    {"xor", Keyword::operation, "^"},
    {"compl", Keyword::operation, "~"},
    {"not_eq", Keyword::operation, "!="},
    {"_Pragma"},
    {"__LINE__"},
    {"__FILE__"},
    {"__FILE_NAME__"},
    {"__BASE_FILE__"},
    {"__COUNTER__"},
    {"__INCLUDE_LEVEL__"},
    {"__DATE__"},
    {"__TIME__"},
    {"__TIMESTAMP__"},
}};

// Without any parameters.
std::string_view checked_name(const Macro& macro) {
  const std::string_view name = std::string_view(macro.name).substr(0, macro.name.find('('));
  const auto is_in_name = [](unsigned char byte) { return is_identifier_byte(byte); };
  if (name.empty() || is_digit(name.front()) || !std::ranges::all_of(name, is_in_name) ||
      (name.size() < macro.name.size() && !macro.name.ends_with(')'))) {
    throw InputError(fmt::format("{:?} is not a macro's name, such as N or F(a,b)", macro.name));
  }
  if (name == "defined") {
    throw InputError("\"defined\" cannot be a macro's name");
  }
  return name;
}

bool has_paste(Reader body) {
  for (Name name{body, 0, 0}; !ends_line(body.skip_blanks());) {
    if (const Token token = read_token(body, name);
        token.is(spelled<'#', '#'>) || token.is(spelled<'%', ':', '%', ':'>)) {
      return true;
    }
  }
  return false;
}

class Builder {
 public:
  explicit Builder(Compiled& compiled) : compiled_(&compiled) {
    std::uint64_t bytes = 1;
    for (const BuiltIn& built_in : built_ins) {
      bytes += built_in.name.size() + 1;
    }
    for (const Macro& macro : compiled.macros) {
      bytes += macro.name.size() + 1 + (macro.body ? macro.body->size() : 0) + 1;
    }
    if (bytes > max_table_bytes) {
      throw InputError("a macro table may have at most 1 GiB of names and bodies");
    }
    compiled.slots = static_cast<std::uint32_t>(2 * (built_ins.size() + compiled.macros.size()));
    compiled.image.resize(compiled.slots + divide_up(bytes, sizeof(MacroEntry)));
  }

  void add(const BuiltIn& built_in) {
    MacroEntry& entry = entry_for(built_in.name);
    entry.keyword = built_in.keyword;
    entry.operation = static_cast<std::uint16_t>(word_of(built_in.operation));
    entry.meaning = entry.keyword == Keyword::none ? Meaning::unknown : compiled_->view().unlisted;
  }

  void add(const Macro& macro) {
    const std::string_view name = checked_name(macro);
    MacroEntry& entry = entry_for(name);
    if (!macro.body || name.size() < macro.name.size()) {
      entry.meaning = macro.body ? Meaning::function : Meaning::undefined;
      return;
    }
    const Reader body = store(*macro.body);
    entry.body = body.at();
    entry.body_end = body.text().size;
    entry.meaning = has_paste(body) ? Meaning::pasting : Meaning::object;
  }

 private:
  // The text starts as zeros, so a gap ends a name.
  Reader store(std::string_view text) {
    auto* bytes = reinterpret_cast<std::uint8_t*>(&compiled_->image[compiled_->slots]);
    const Offset start = used_ + 1;
    std::ranges::copy(text, bytes + start);
    used_ = start + static_cast<Offset>(text.size());
    return {{bytes, used_}, start};
  }

  MacroEntry& entry_for(std::string_view text) {
    Reader reader = store(text);
    const Name name = Name::read(reader);
    MacroEntry& entry = compiled_->image[compiled_->view().slot_of(name)];
    entry.hash = name.hash;
    entry.name = name.start.at();
    return entry;
  }

  Compiled* compiled_;
  Offset used_ = 0;
};

}  // namespace

MacroTable::MacroTable(std::vector<Macro> macros, Mode mode) {
  Compiled compiled{std::move(macros), mode};
  Builder builder(compiled);
  for (const BuiltIn& built_in : built_ins) {
    builder.add(built_in);
  }
  for (const Macro& macro : compiled.macros) {
    builder.add(macro);
  }
  compiled_ = std::make_shared<const Compiled>(std::move(compiled));
}

}  // namespace lockstep::directives
