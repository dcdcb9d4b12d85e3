// The inputs and results of the similarity workload. docs/similarity.md has the rules.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <lockstep/error.hpp>

namespace lockstep::similarity {

using ByteView = std::span<const std::uint8_t>;
using Score = std::int32_t;

// String i is bytes[offsets[i], offsets[i + 1]), as in Arrow's large strings. Any byte may occur.
struct Strings {
  ByteView bytes;
  std::span<const std::uint64_t> offsets;

  [[nodiscard]] constexpr std::size_t count() const {
    return offsets.empty() ? 0 : offsets.size() - 1;
  }
  [[nodiscard]] constexpr ByteView operator[](std::size_t index) const {
    return bytes.subspan(offsets[index], offsets[index + 1] - offsets[index]);
  }
};

// Strings in host memory.
struct StringList {
  void add(ByteView string) {
    bytes.insert(bytes.end(), string.begin(), string.end());
    offsets.push_back(bytes.size());
  }
  void add(std::string_view string) {
    add({reinterpret_cast<const std::uint8_t*>(string.data()), string.size()});
  }
  [[nodiscard]] std::size_t count() const { return offsets.size() - 1; }
  [[nodiscard]] ByteView operator[](std::size_t index) const { return Strings(*this)[index]; }
  operator Strings() const { return {bytes, offsets}; }

  std::vector<std::uint8_t> bytes;
  std::vector<std::uint64_t> offsets{0};
};

enum class Measure : std::uint8_t { levenshtein, global, local };

constexpr std::string_view name(Measure measure) {
  constexpr std::array<std::string_view, 3> names{"levenshtein", "global", "local"};
  return names.at(static_cast<std::size_t>(measure));
}

struct Matrix {
  static constexpr std::size_t max_classes = 32;
  static constexpr std::uint8_t no_class = 0xFF;  // such a byte in a string is an error

  std::array<std::uint8_t, 256> class_of{};
  // By the class of the query's symbol, then of the candidate's.
  std::array<std::array<std::int8_t, max_classes>, max_classes> scores{};

  bool operator==(const Matrix&) const = default;
};

// Costs are from 0 to 127. A gap of k symbols costs gap_open + (k - 1) * gap_extend.
struct Scoring {
  Measure measure = Measure::levenshtein;
  bool utf8 = false;  // symbols are code points, not bytes
  // `global` and `local` need a matrix, or else both `match` and `mismatch`.
  std::optional<Matrix> matrix{};
  std::optional<int> match{};
  std::optional<int> mismatch{};    // default: 1 for `levenshtein`
  std::optional<int> gap_open{};    // default: 1 for `levenshtein`, otherwise 11
  std::optional<int> gap_extend{};  // default: gap_open if that is given, otherwise 1
};

// A Scoring that has been checked, with its defaults filled in.
struct Costs {
  // Throws InputError.
  explicit Costs(const Scoring& scoring);

  Measure measure;
  bool utf8;
  std::optional<Matrix> matrix;
  int match, mismatch, gap_open, gap_extend;
};

struct Hit {
  std::uint32_t candidate = 0;
  Score score = 0;

  bool operator==(const Hit&) const = default;
};

// A string that is not UTF-8, or has a symbol that the matrix cannot score.
class BadString : public InputError {
 public:
  BadString(bool in_queries, std::size_t string, const std::string& cause)
      : InputError((in_queries ? "query " : "candidate ") + std::to_string(string) + ": " + cause),
        is_query(in_queries),
        index(string) {}

  [[nodiscard]] std::string_view cause() const {
    const std::string_view message = what();
    return message.substr(message.find(": ") + 2);
  }

  bool is_query;
  std::size_t index;
};

}  // namespace lockstep::similarity
