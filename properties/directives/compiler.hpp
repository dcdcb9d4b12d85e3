// Asks a compiler's preprocessor which groups it keeps.
#pragma once

#include <fmt/core.h>

#include <set>
#include <sstream>

#include <lockstep/directives_types.hpp>

#include "properties/support/temporary_folder.hpp"

namespace lockstep::tests {

// A numbered line that a compiler reports if it reaches it. Unlike text, a directive cannot be
// swallowed by a macro's call.
inline std::string marker(std::size_t number) {
  return fmt::format("\n#define lockstep_marker_{}\n", number);
}

// Errors from here to the next such line are reported under this number.
inline std::string error_scope(std::size_t number) {
  return fmt::format("#error lockstep_scope_{}\n", number);
}

struct Preprocessed {
  std::vector<directives::Macro> macros;  // at the end, markers aside
  std::set<std::size_t> reached_markers;
  std::set<std::size_t> scopes_with_errors;
};

class Compiler {
 public:
  Compiler(std::string program, std::string options)
      : program_(std::move(program)), options_(std::move(options)) {}

  [[nodiscard]] const std::string& program() const { return program_; }

  [[nodiscard]] bool is_installed() const {
    // NOLINTNEXTLINE(bugprone-command-processor)
    return std::system(fmt::format("command -v {} >/dev/null", program_).c_str()) == 0;
  }

  // The source may include the folder's files.
  [[nodiscard]] Preprocessed run(const TemporaryFolder& folder, std::string_view source,
                                 std::string_view options = "") const {
    folder.write("main.cpp", source);
    const std::string command =
        fmt::format("cd '{}' && LC_ALL=C {} -std=gnu++2b -E -dM -w {} {} main.cpp >out 2>err",
                    folder.path().string(), program_, options_, options);
    // Most of these sources have errors, so the status says nothing.
    std::ignore = std::system(command.c_str());  // NOLINT(bugprone-command-processor)
    Preprocessed result;
    read_macros(folder.read("out"), result);
    read_errors(folder.read("err"), result);
    return result;
  }

 private:
  static std::optional<std::size_t> number_after(std::string_view word, const std::string& line) {
    const std::size_t place = line.find(word);
    return place == std::string::npos ? std::nullopt
                                      : std::optional(std::stoul(line.substr(place + word.size())));
  }

  static void read_macros(const std::string& text, Preprocessed& result) {
    std::istringstream lines(text);
    for (std::string keyword, name, body; std::getline(lines >> keyword >> name, body);) {
      if (const auto number = number_after("lockstep_marker_", name)) {
        result.reached_markers.insert(*number);
      } else {
        result.macros.push_back({name, body});
      }
    }
  }

  static void read_errors(const std::string& text, Preprocessed& result) {
    std::istringstream lines(text);
    std::size_t scope = 0;
    for (std::string line; std::getline(lines, line);) {
      if (const auto number = number_after("lockstep_scope_", line)) {
        scope = *number;
      } else if (line.find(" error: ") != std::string::npos) {
        result.scopes_with_errors.insert(scope);
      }
    }
  }

  std::string program_, options_;
};

inline std::vector<Compiler> compilers() {
  return {{"g++", "-fno-diagnostics-show-caret"},
          {"clang++-19", "-fno-caret-diagnostics -ferror-limit=0"}};
}

}  // namespace lockstep::tests
