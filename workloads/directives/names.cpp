#include <lockstep/directives_types.hpp>

#include <array>
#include <bit>

#include "gpu/directives/kind_names.hpp"

namespace lockstep::directives {

std::string_view name(Kind kind) {
  const auto code = static_cast<std::size_t>(kind);
  return code < kind_names.size() ? kind_names.at(code) : "invalid";
}

std::string_view name(Value value) {
  constexpr std::array<std::string_view, 5> names{"false", "true", "undecided", "error", "invalid"};
  return names.at(std::min(static_cast<std::size_t>(value), names.size() - 1));
}

std::string_view name(State state) {
  constexpr std::array<std::string_view, 4> names{"dead", "live", "undecided", "invalid"};
  return names.at(std::min(static_cast<std::size_t>(state), names.size() - 1));
}

std::string_view name(Fault fault) {
  constexpr std::array<std::string_view, 4> names{"stray", "after_else", "open_chain",
                                                  "open_comment"};
  return names.at(std::countr_zero(static_cast<unsigned>(fault)));
}

Macro Macro::defined_by(std::string_view argument) {
  const std::size_t equals = argument.find('=');
  if (equals == std::string_view::npos) {
    return {std::string(argument)};
  }
  return {std::string(argument.substr(0, equals)), std::string(argument.substr(equals + 1))};
}

}  // namespace lockstep::directives
