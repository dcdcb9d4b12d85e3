// Made-up text in many scripts, for cases and benchmarks.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include <lockstep/random.hpp>

namespace lockstep::adapters {

enum class Script : std::uint8_t {
  english,
  french,
  russian,
  arabic,
  hindi,
  chinese,
  korean,
  emoji
};
inline constexpr std::size_t script_count = 8;

// `bytes` keeps the low 8 bits of each character.
enum class TextForm : std::uint8_t { utf8, bytes, utf16le, utf16be, utf32le, utf32be };
inline constexpr std::size_t text_form_count = 6;

// Any value is written as if it were a character, a surrogate too.
void append_character(std::vector<std::uint8_t>& text, char32_t character, TextForm form);

// Words of one script, each with the space or newline after it.
class Vocabulary {
 public:
  Vocabulary(Script script, TextForm form, Random& random, std::size_t words);

  // Appends whole words until at least this many bytes are added.
  void append(std::vector<std::uint8_t>& text, std::size_t bytes, Random& random) const;

 private:
  std::vector<std::vector<std::uint8_t>> words_;
};

}  // namespace lockstep::adapters
