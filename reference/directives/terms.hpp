// What expansion makes of a condition, and evaluation reads.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <variant>

namespace lockstep::directives::reference {

struct Integer {
  static Integer truth(bool holds) { return {holds ? 1U : 0U}; }

  [[nodiscard]] bool is_surely_zero() const { return bits == 0U; }
  [[nodiscard]] bool is_surely_not_zero() const { return bits && *bits != 0; }

  std::optional<std::uint64_t> bits{};  // none if the value is unknown
  bool is_unsigned = false;
};

// A token that no expression may hold.
struct Malformed {};

// The string is a punctuator's spelling.
using Term = std::variant<Malformed, Integer, std::string_view>;

}  // namespace lockstep::directives::reference
