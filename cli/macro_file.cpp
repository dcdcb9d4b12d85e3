#include "cli/macro_file.hpp"

#include <fmt/core.h>

#include <algorithm>

#include <lockstep/directives.hpp>
#include <lockstep/input_file.hpp>

#include "workloads/text_file.hpp"

namespace lockstep::cli {
namespace {

using directives::Macro;

constexpr std::string_view blanks = " \t\v\f";

std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
  return text.substr(0, text.find_last_not_of(blanks) + 1);
}

// Removes and returns what comes before the first of these.
std::string_view take_until(std::string_view& text, std::string_view stops) {
  const std::string_view taken = text.substr(0, text.find_first_of(stops));
  text.remove_prefix(taken.size());
  return taken;
}

Macro parse_entry(std::string_view line) {
  std::string_view rest = trimmed(line.substr(1));
  const std::string_view keyword = take_until(rest, blanks);
  if (!line.starts_with('#') || (keyword != "define" && keyword != "undef")) {
    throw InputError("expected #define or #undef, as cc -dM -E prints them");
  }
  if (line.ends_with('\\')) {
    throw InputError("a macro must be on one line, as cc -dM -E prints it");
  }
  rest = trimmed(rest);
  const std::string_view name = rest.substr(0, rest.find_first_of(blanks));
  if (keyword == "undef") {
    if (name != rest || name.find('(') != std::string_view::npos) {
      throw InputError("#undef takes only a name");
    }
    return {std::string(name), std::nullopt};
  }
  // Blanks may stand among parameters.
  const std::size_t length = name.find('(') == std::string_view::npos
                                 ? name.size()
                                 : std::min(rest.find(')'), rest.size() - 1) + 1;
  return {std::string(rest.substr(0, length)), std::string(trimmed(rest.substr(length)))};
}

}  // namespace

std::vector<Macro> read_macros(const std::string& path) {
  const std::string text = read_text(path, {64 << 20});
  std::vector<Macro> macros;
  std::uint64_t number = 1;
  try {
    for (std::string_view rest = text; !rest.empty(); ++number) {
      if (const std::string_view line = trimmed(take_until(rest, "\r\n")); !line.empty()) {
        macros.push_back(parse_entry(line));
        // A table judges the name, and only here can its refusal be given a line.
        const directives::MacroTable valid({{macros.back().name}});
      }
      rest.remove_prefix(rest.starts_with("\r\n") ? 2 : std::min<std::size_t>(rest.size(), 1));
    }
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}:{}: {}", printable(path), number, error.what()));
  }
  return macros;
}

}  // namespace lockstep::cli
