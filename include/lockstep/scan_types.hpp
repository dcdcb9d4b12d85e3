// The inputs and results of the scan workload. docs/scan-tokens.md has the rules.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace lockstep::scan {

using ByteView = std::span<const std::uint8_t>;

enum class Kind : std::uint8_t {
  whitespace,
  word,
  number,
  punct,
  open,
  close,
  quoted,
  other,
  url,
  jwt,
  phone,
  uuid,
  mac,
  hash,
  hex,
  cidr,
  email,
  ip,
  creditcard,
  geo,
  money,
  version,
  bytesize,
  percent,
  duration,
  quantity,
  hexcolor,
  path,
  base64,
  timestamp,
};
inline constexpr std::size_t kind_count = 30;

constexpr std::string_view name(Kind kind) {
  constexpr std::array<std::string_view, kind_count> names{
      "whitespace", "word",     "number",     "punct", "open",   "close",    "quoted",   "other",
      "url",        "jwt",      "phone",      "uuid",  "mac",    "hash",     "hex",      "cidr",
      "email",      "ip",       "creditcard", "geo",   "money",  "version",  "bytesize", "percent",
      "duration",   "quantity", "hexcolor",   "path",  "base64", "timestamp"};
  return static_cast<std::size_t>(kind) < kind_count ? names.at(static_cast<std::size_t>(kind))
                                                     : "no kind";
}

// The bytes [start, end) of a match.
struct Span {
  std::uint64_t start, end;

  bool operator==(const Span&) const = default;
};

// Tokens that tile a text. Token i is the bytes [starts[i], starts[i + 1]), so there is one more
// start than there are kinds.
struct TokenList {
  std::vector<std::uint64_t> starts;
  std::vector<Kind> kinds;

  bool operator==(const TokenList&) const = default;
};

}  // namespace lockstep::scan
