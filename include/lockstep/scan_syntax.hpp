// A pattern as it was written, which every back end starts from. docs/scan.md has the language.
#pragma once

#include <bitset>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <lockstep/scan_types.hpp>

// NOLINTBEGIN(misc-no-recursion): these are trees
namespace lockstep::scan::syntax {

inline constexpr unsigned unbounded = UINT32_MAX;

struct Count {
  unsigned least = 1, most = 1;
  bool is_lazy = false;
};

enum class Property : std::uint8_t {
  letter,
  number,
  alphanumeric,
  uppercase,
  lowercase,
  space,
  control
};

// What stands between backticks.
struct BytePattern {
  enum class Type : std::uint8_t { byte, ranges, property, sequence, choice, repeat };

  Type type = Type::sequence;
  std::bitset<256> bytes{};
  std::vector<std::pair<char32_t, char32_t>> ranges{};
  Property property{};
  bool is_negated = false;  // of ranges or a property
  Count count{};
  std::vector<BytePattern> parts{};
};

// How two texts compare.
enum class Group : std::uint8_t { identity, ignoring_case, shape };

enum class ByteClass : std::uint8_t { digit, word, hex, letter, upper, lower, blank };

struct Threshold {
  bool is_at_least = true;
  std::int32_t hundredths = 0;
};

struct Magnitude {
  enum class Scale : std::uint8_t { absolute, from_mean, deviations };

  Scale scale{};
  Threshold threshold{};
};

enum class Texture : std::uint8_t { data, prose, code, math, mixed };

struct Spectral {
  enum class Reading : std::uint8_t { entropy, texture, any_period, period, onset };

  Reading reading{};
  Threshold entropy{};
  Texture texture{};
  std::uint32_t period = 0;
};

// A test of one token.
struct Atom {
  enum class Type : std::uint8_t {
    any,
    kind,
    literal,
    byte_class,
    byte_pattern,
    set,
    reference,
    spectral
  };

  // `\S` and `\s`. Every other atom skips whitespace first.
  [[nodiscard]] bool takes_whitespace() const {
    return (type == Type::kind && kind == Kind::whitespace) ||
           (type == Type::byte_class && byte_class == ByteClass::blank);
  }

  Type type = Type::any;
  Kind kind{};
  std::string text{};  // of a literal, or a register's name
  Group group{};
  ByteClass byte_class{};
  BytePattern byte_pattern{};
  std::optional<Magnitude> magnitude{};  // a further test of `any` or a kind
  Spectral spectral{};
  std::vector<Atom> members{}, also{}, except{};  // [members && also -- except]
  bool is_negated = false;                        // of a set
};

struct Node {
  enum class Type : std::uint8_t {
    atom,
    sequence,
    choice,   // A | B
    longest,  // A || B
    commit,   // A |> B
    repeat,
    atomic,
    bind,
    balanced,  // without a part, it takes any brackets and any contents
    field,     // the test of `@k A`, which is a sequence
    guard,
    line_start,
    line_end,
    input_start,
    input_end,
    keep,
  };

  Type type = Type::sequence;
  std::vector<Node> parts{};
  Atom atom{};
  Count count{};
  std::string text{};        // a register's name, a guard's bytes, or the opening bracket
  bool is_negated = false;   // of a guard
  bool is_scoped = false;    // of a bind: `::`
  std::uint64_t commas = 0;  // before a field
};

struct Pattern {
  Node root;
  bool is_contiguous = false;  // `\G`
};

// Throws InputError with the column and the cause.
Pattern parse(std::string_view pattern);

}  // namespace lockstep::scan::syntax
// NOLINTEND(misc-no-recursion)
