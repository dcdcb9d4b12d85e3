#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "gpu/runtime/byte_set.hpp"

namespace lockstep::scan {

// Sets of bytes, one bit each. A rule takes a run of one of them at a time.
using ByteSets = std::uint32_t;
namespace set {
inline constexpr ByteSets digit = 1U << 0;
inline constexpr ByteSets word_byte = 1U << 1;
inline constexpr ByteSets hex = 1U << 2;
inline constexpr ByteSets letter = 1U << 3;
inline constexpr ByteSets upper = 1U << 4;
inline constexpr ByteSets lower = 1U << 5;
inline constexpr ByteSets blank = 1U << 6;  // so far in the order of syntax::ByteClass
inline constexpr ByteSets solid = 1U << 7;  // not blank
inline constexpr ByteSets zero = 1U << 8;
inline constexpr ByteSets alnum = 1U << 9;
inline constexpr ByteSets digit_or_lower = 1U << 10;
inline constexpr ByteSets digit_or_upper = 1U << 11;
inline constexpr ByteSets base64 = 1U << 12;
inline constexpr ByteSets scheme = 1U << 13;
inline constexpr ByteSets url = 1U << 14;
inline constexpr ByteSets jwt = 1U << 15;
inline constexpr ByteSets mailbox = 1U << 16;
inline constexpr ByteSets domain = 1U << 17;
inline constexpr ByteSets path = 1U << 18;
inline constexpr ByteSets high = 1U << 19;
inline constexpr ByteSets joiner = 1U << 20;  // after which letters may be more than a Word
inline constexpr ByteSets before_path = 1U << 21;
inline constexpr ByteSets vowel = 1U << 22;
inline constexpr ByteSets backslash = 1U << 23;
// These also hold some other bytes, by what stands around them.
inline constexpr ByteSets word = 1U << 24;
inline constexpr ByteSets double_quoted = 1U << 25;
inline constexpr ByteSets single_quoted = 1U << 26;
inline constexpr ByteSets duration = 1U << 27;
inline constexpr ByteSets grouped = 1U << 28;
// Not of a byte, but of a block of text: its first byte is not one of 48 hot ones.
inline constexpr ByteSets cool = 1U << 29;
}  // namespace set

// Less what a byte is in only by what stands around it.
inline constexpr std::array<ByteSets, 256> sets_by_byte = [] {
  std::array<ByteSets, 256> sets{};
  const auto add = [&](ByteSets to, std::string_view bytes) {
    for (const char byte : bytes) {
      sets.at(static_cast<std::uint8_t>(byte)) |= to;
    }
  };
  const auto add_all_but = [&](ByteSets to, std::string_view bytes) {
    for (ByteSets& own : sets) {
      own |= to;
    }
    for (const char byte : bytes) {
      sets.at(static_cast<std::uint8_t>(byte)) &= ~to;
    }
  };
  using namespace set;
  constexpr ByteSets of_alnums =
      alnum | word_byte | word | base64 | scheme | jwt | mailbox | domain | path;
  add(of_alnums | digit | hex | digit_or_lower | digit_or_upper | duration | grouped, "0123456789");
  add(of_alnums | letter | lower | digit_or_lower, "abcdefghijklmnopqrstuvwxyz");
  add(of_alnums | letter | upper | digit_or_upper, "ABCDEFGHIJKLMNOPQRSTUVWXYZ");
  add(hex, "abcdefABCDEF");
  add(vowel, "aeiouAEIOU");
  add(zero, "0");
  add(backslash, "\\");
  add(word_byte | word, "_");
  add(base64, "+/");
  add(scheme, "+.-");
  add(jwt, "_-");
  add(mailbox, "._%+-");
  add(domain, ".-");
  add(path, "/\\._~-");
  add(joiner, "+.-:_%@/=");
  add(before_path, " \t\n\r\"'([{");
  add(blank, " \t\n\f\r");
  add_all_but(solid, " \t\n\f\r");
  add_all_but(url, " \t\n\f\r\"<>");
  add_all_but(double_quoted, "\"\n");
  add_all_but(single_quoted, "'\n");
  for (std::size_t byte = 0x80; byte < sets.size(); ++byte) {
    sets.at(byte) |= high | joiner;
  }
  return sets;
}();

// The bytes of any of the sets.
constexpr ByteSet bytes_of(ByteSets sets) {
  ByteSet bytes{};
  for (unsigned byte = 0; byte < sets_by_byte.size(); ++byte) {
    bytes.words[byte / 64] |= std::uint64_t{(sets_by_byte[byte] & sets) != 0} << byte % 64;
  }
  return bytes;
}

}  // namespace lockstep::scan
