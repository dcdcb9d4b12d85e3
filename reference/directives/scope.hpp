// What each name means at one place in one file.
#pragma once

#include <span>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include <lockstep/directives_types.hpp>

#include "reference/directives/lexer.hpp"

namespace lockstep::directives::reference {

struct Meaning {
  enum class Type : std::uint8_t {
    undefined,
    object_like,
    function_like,
    unknown,
    query,     // unknown too, but a call of it is one value
    unlisted,  // in open mode: unknown too, unless it is a word of C++
  };

  [[nodiscard]] bool is_macro() const {
    return type == Type::object_like || type == Type::function_like;
  }
  [[nodiscard]] bool is_known() const { return is_macro() || type == Type::undefined; }

  Type type;
  std::span<const Token> body{};
};

class Scope {
 public:
  Scope(std::span<const Macro> macros, Mode mode);

  void start_file() { redefined_ = std::unordered_set<std::string>(); }
  // For the file's own define or undef.
  void make_unknown(const std::string& name) { redefined_.insert(name); }

  [[nodiscard]] Meaning meaning_of(const std::string& name) const;

 private:
  struct Entry {
    Meaning::Type type;
    std::vector<Token> body{};
  };

  std::unordered_map<std::string, Entry> listed_;
  Mode mode_;
  std::unordered_set<std::string> redefined_;
};

}  // namespace lockstep::directives::reference
