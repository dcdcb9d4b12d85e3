// The inputs and results of the directives workload. docs/directive-rules.md has the rules.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <lockstep/files.hpp>

namespace lockstep::directives {

using ByteView = std::span<const std::uint8_t>;
using lockstep::Files;

inline constexpr std::uint64_t max_file_bytes = UINT32_MAX;

// A name that is a keyword of C++ has an underscore after it.
enum class Kind : std::uint8_t {
  none = 0,
  null = 1,
  define = 2,
  undef = 3,
  include = 4,
  include_next = 5,
  if_ = 6,
  ifdef = 7,
  ifndef = 8,
  elif = 9,
  else_ = 10,
  endif = 11,
  pragma = 12,
  line = 13,
  error = 14,
  warning = 15,
  ident = 16,
  sccs = 17,
  elifdef = 18,
  elifndef = 19,
  embed = 20,
  import_ = 21,
  linemarker = 22,
  unknown = 23,
  invalid = 255,  // a row of a token table whose span is out of bounds, or is no directive
};

enum class Value : std::uint8_t { false_ = 0, true_ = 1, undecided = 2, error = 3 };

enum class State : std::uint8_t { dead = 0, live = 1, undecided = 2 };

// Bits of FileSummary::faults.
enum class Fault : std::uint8_t {
  stray = 1,  // a branch or an endif with no open chain
  after_else = 2,
  open_chain = 4,
  open_comment = 8,  // or raw string
};

// The words of the manual: "if", "true", "dead", "open_chain" and so on.
std::string_view name(Kind kind);
std::string_view name(Value value);
std::string_view name(State state);
std::string_view name(Fault fault);

constexpr bool opens_chain(Kind kind) {
  return kind == Kind::if_ || kind == Kind::ifdef || kind == Kind::ifndef;
}

constexpr bool is_branch(Kind kind) {
  return kind == Kind::elif || kind == Kind::elifdef || kind == Kind::elifndef ||
         kind == Kind::else_;
}

// The six kinds that have a value.
constexpr bool is_conditional(Kind kind) {
  return opens_chain(kind) || (is_branch(kind) && kind != Kind::else_);
}

inline constexpr std::uint32_t no_record = UINT32_MAX;

// One directive. Offsets and record numbers count within its file.
struct Record {
  std::uint32_t offset;  // of the #
  std::uint32_t end;     // of the newline that ends it, or the file's size
  std::uint32_t line;    // from 1
  std::uint32_t depth;   // the chains around it, not counting its own
  std::uint32_t parent;  // what started the group around it, or around its chain; or no_record
  std::uint32_t next;    // what ends the group that it starts, or no_record
  Kind kind;
  Value value;        // false unless it is a conditional
  State state;        // of the group that it starts, or else of the group around it
  std::uint8_t zero;  // in place of padding, so that equal records are equal bytes

  bool operator==(const Record&) const = default;
};

struct FileSummary {
  std::uint64_t first;  // its first record in the batch, or where that would be
  std::uint32_t count;
  std::uint32_t faults;

  [[nodiscard]] bool has(Fault fault) const {
    return (faults & static_cast<std::uint32_t>(fault)) != 0;
  }

  bool operator==(const FileSummary&) const = default;
};

struct Found {
  [[nodiscard]] std::span<const Record> records_of(std::size_t file) const {
    return std::span(records).subspan(files[file].first, files[file].count);
  }

  std::vector<Record> records;
  std::vector<FileSummary> files;

  bool operator==(const Found&) const = default;
};

// An entry of the macro table.
struct Macro {
  // What a compiler makes of -Dargument: "N", "N=body" or "F(a,b)=body".
  static Macro defined_by(std::string_view argument);

  std::string name;                       // "N", or "F(a,b)" if it is function-like
  std::optional<std::string> body = "1";  // none says that the name is undefined

  bool operator==(const Macro&) const = default;
};

// What a name outside the macro table means.
enum class Mode : std::uint8_t {
  open,   // it is unknown
  closed  // it is undefined
};

// The tokens of someone else's lexer. The three arrays are equally long.
struct TokenTable {
  ByteView source;
  std::span<const std::uint32_t> types, starts, lengths;
  std::uint32_t directive_type = 0;
};

}  // namespace lockstep::directives
