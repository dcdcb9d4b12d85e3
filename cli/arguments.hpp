// What CLI11 needs in order to take arguments as they were typed. It is slow to compile, so only
// the two files that declare options include this.
#pragma once

#include <fmt/format.h>
#include <CLI/CLI.hpp>

#include <charconv>
#include <functional>
#include <limits>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <lockstep/error.hpp>

#include "cli/commands.hpp"

namespace lockstep::cli {

// CLI11 reads "[a,b]" as a list, gives "++", "%%" and "{}" meanings, and loses what follows "--".
// No argument holds a NUL, so adding one hides these from it. The result is last first.
inline std::vector<std::string> shielded(int argc, char** argv) {
  std::vector<std::string> arguments;
  bool options_ended = false;
  for (std::string argument : std::vector<std::string>(argv + 1, argv + argc)) {
    if (argument == "--" && !std::exchange(options_ended, true)) {
      continue;
    }
    if (options_ended) {
      argument.insert(0, 1, '\0');
    }
    if (argument.ends_with(']') || argument == "++" || argument.ends_with("%%") ||
        argument.ends_with("{}")) {
      argument += '\0';
    }
    arguments.push_back(std::move(argument));
  }
  return {arguments.rbegin(), arguments.rend()};
}

inline std::string unshielded(std::string text) {
  std::erase(text, '\0');
  return text;
}

template <class Text>
CLI::Option* add_text(CLI::App& command, const std::string& flag, Text& text,
                      const std::string& kind, const std::string& help) {
  const auto store = [&text](const std::string& given) { text = unshielded(given); };
  return command.add_option_function<std::string>(flag, store, help)->type_name(kind);
}

inline CLI::Option* add_texts(CLI::App& command, const std::string& flag,
                              std::vector<std::string>& texts, const std::string& kind,
                              const std::string& help) {
  const auto store = [&texts](const std::vector<std::string>& given) {
    std::ranges::transform(given, std::back_inserter(texts), unshielded);
  };
  return command.add_option_function<std::vector<std::string>>(flag, store, help)->type_name(kind);
}

// For options whose order among one another matters: take() gets each value as it is met.
inline void add_in_order(CLI::App& command, const std::string& flag,
                         const std::function<void(const std::string&)>& take,
                         const std::string& kind, const std::string& help) {
  const auto store = [take](const std::string& given) { take(unshielded(given)); };
  command.add_option_function<std::string>(flag, store, help)->type_name(kind)->trigger_on_parse();
}

// Takes exactly the names of these values.
template <class Enum, class Target>
CLI::Option* add_choice(CLI::App& command, const std::string& flag, Target& target,
                        const std::vector<Enum>& choices, const std::string& help) {
  std::string names;
  for (const Enum choice : choices) {
    names += fmt::format("{}{}", names.empty() ? "" : "|", name(choice));
  }
  const auto to_number = [=](std::string& text) {
    for (const Enum choice : choices) {
      if (text == name(choice)) {
        text = std::to_string(static_cast<int>(choice));
        return std::string();
      }
    }
    return fmt::format("{} is not one of {}", unshielded(text), names);
  };
  return command.add_option(flag, target, help)
      ->transform(CLI::Validator(to_number, ""))
      ->type_name(names)
      ->allow_extra_args(false);
}

template <class Backends>
void add_backend(CLI::App& command, const std::string& flag, Backends& backends,
                 const std::string& help) {
  add_choice<Backend>(command, flag, backends, {all_backends.begin(), all_backends.end()}, help);
}

inline CLI::App& add_command(CLI::App& parent, Action& chosen, const std::string& name,
                             const std::string& help, const Action& action) {
  return *parent.add_subcommand(name, help)->callback([&chosen, action] { chosen = action; });
}

// CLI11 would wrap a negative number round, and read a leading zero as octal.
inline std::optional<std::uint64_t> parse_whole_number(const std::string& text) {
  std::uint64_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(number)
                                                                  : std::nullopt;
}

template <class Target>
CLI::Option* add_whole_number(CLI::App& command, const std::string& flag, Target& target,
                              const std::string& help,
                              std::uint64_t most = std::numeric_limits<std::uint64_t>::max()) {
  const auto parse = [flag, most, &target](const std::string& text) {
    const auto number = parse_whole_number(text);
    if (!number || *number > most) {
      throw CLI::ValidationError(
          flag, fmt::format("{} is not a whole number from 0 to {}", unshielded(text), most));
    }
    const std::uint64_t value = *number;
    target = value;
  };
  return command.add_option_function<std::string>(flag, parse, help)->type_name("N");
}

// CLI11 would say only that a subcommand is required.
inline void name_unknown_command(const CLI::App& app) {
  const CLI::App* parent = &app;
  while (!parent->get_subcommands().empty()) {
    parent = parent->get_subcommands().front();
  }
  std::vector<std::string> known;
  for (const CLI::App* command : parent->get_subcommands(nullptr)) {
    known.push_back(command->get_name());
  }
  if (const auto rest = parent->remaining(); !known.empty() && !rest.empty()) {
    throw InputError(
        fmt::format("{:?} is not one of {}", unshielded(rest.front()), fmt::join(known, ", ")));
  }
}

}  // namespace lockstep::cli
