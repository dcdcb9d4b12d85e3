#include "reference/directives/scope.hpp"

#include <algorithm>
#include <array>

namespace lockstep::directives::reference {
namespace {

using Type = Meaning::Type;

constexpr auto built_in_names = std::to_array<std::string_view>(
    {"_Pragma", "__LINE__", "__FILE__", "__FILE_NAME__", "__BASE_FILE__", "__COUNTER__",
     "__INCLUDE_LEVEL__", "__DATE__", "__TIME__", "__TIMESTAMP__"});

}  // namespace

Scope::Scope(std::span<const Macro> macros, Mode mode) : mode_(mode) {
  for (const Macro& macro : macros) {
    const std::size_t parameters = macro.name.find('(');
    Entry& entry = listed_[macro.name.substr(0, parameters)];
    if (!macro.body) {
      entry = {Type::undefined};
    } else if (parameters != std::string::npos) {
      entry = {Type::function_like};
    } else {
      entry = {Type::object_like, Lexer(*macro.body, 0).rest_of_line(SIZE_MAX)};
    }
  }
}

Meaning Scope::meaning_of(const std::string& name) const {
  if (redefined_.contains(name)) {
    return {Type::unknown};
  }
  if (const auto entry = listed_.find(name); entry != listed_.end()) {
    return {entry->second.type, entry->second.body};
  }
  if (name.starts_with("__has_")) {
    return {Type::query};
  }
  if (std::ranges::count(built_in_names, name) > 0) {
    return {Type::unknown};
  }
  return {mode_ == Mode::closed ? Type::undefined : Type::unlisted};
}

}  // namespace lockstep::directives::reference
