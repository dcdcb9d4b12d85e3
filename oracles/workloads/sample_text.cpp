#include "oracles/workloads/sample_text.hpp"

namespace lockstep::adapters {
namespace {

struct Alphabet {
  char32_t first, last;
  unsigned in_sixteen;  // letters from this range; the rest are a to z
};

constexpr std::array<Alphabet, script_count> alphabets{{
    {U'A', U'Z', 1},
    {0xE0, 0xFC, 1},
    {0x430, 0x44F, 16},
    {0x627, 0x64A, 16},
    {0x905, 0x939, 16},
    {0x4E00, 0x9FA5, 16},
    {0xAC00, 0xD7A3, 16},
    {0x1F600, 0x1F64F, 4},
}};

void append_unit(std::vector<std::uint8_t>& text, char32_t unit, unsigned width, bool big_endian) {
  for (unsigned index = 0; index < width; ++index) {
    text.push_back(static_cast<std::uint8_t>(unit >> 8 * (big_endian ? width - 1 - index : index)));
  }
}

void append_utf8(std::vector<std::uint8_t>& text, char32_t character) {
  if (character < 0x80) {
    text.push_back(static_cast<std::uint8_t>(character));
    return;
  }
  unsigned tails = 1;
  while (tails < 3 && character >> (5 * tails + 6) != 0) {
    ++tails;
  }
  text.push_back(static_cast<std::uint8_t>(0xFF80U >> tails | character >> 6 * tails));
  while (tails-- > 0) {
    text.push_back(static_cast<std::uint8_t>(0x80 | (character >> 6 * tails & 0x3F)));
  }
}

}  // namespace

void append_character(std::vector<std::uint8_t>& text, char32_t character, TextForm form) {
  const bool big_endian = form == TextForm::utf16be || form == TextForm::utf32be;
  if (form == TextForm::utf8) {
    append_utf8(text, character);
  } else if (form == TextForm::bytes) {
    append_unit(text, character, 1, false);
  } else if (form == TextForm::utf32le || form == TextForm::utf32be) {
    append_unit(text, character, 4, big_endian);
  } else if (character < 0x10000) {
    append_unit(text, character, 2, big_endian);
  } else {
    append_unit(text, 0xD800 + ((character - 0x10000) >> 10), 2, big_endian);
    append_unit(text, 0xDC00 + (character & 0x3FF), 2, big_endian);
  }
}

Vocabulary::Vocabulary(Script script, TextForm form, Random& random, std::size_t words)
    : words_(words) {
  const Alphabet& own = alphabets.at(static_cast<std::size_t>(script));
  for (std::vector<std::uint8_t>& word : words_) {
    for (std::uint64_t letters = 1 + random.below(9); letters > 0; --letters) {
      const Alphabet alphabet = random.below(16) < own.in_sixteen ? own : Alphabet{U'a', U'z', 0};
      const auto letter = static_cast<char32_t>(random.below(alphabet.last - alphabet.first + 1));
      append_character(word, alphabet.first + letter, form);
    }
    append_character(word, random.below(10) == 0 ? U'\n' : U' ', form);
  }
}

void Vocabulary::append(std::vector<std::uint8_t>& text, std::size_t bytes, Random& random) const {
  for (const std::size_t end = text.size() + bytes; text.size() < end;) {
    const std::vector<std::uint8_t>& word = words_[random.below(words_.size())];
    text.insert(text.end(), word.begin(), word.end());
  }
}

}  // namespace lockstep::adapters
