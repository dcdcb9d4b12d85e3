#include "gpu/scan/tables.hpp"

#include <string_view>

#include "gpu/scan/magnitude.hpp"
#include "reference/scan/lists.hpp"

namespace lockstep::scan {
namespace {

Kind plain_kind(char byte, ByteSets sets) {
  if ((sets & set::word_byte) != 0) {
    return (sets & set::digit) != 0 ? Kind::number : Kind::word;
  }
  if (byte == '(' || byte == '[' || byte == '{') {
    return Kind::open;
  }
  if (byte == ')' || byte == ']' || byte == '}') {
    return Kind::close;
  }
  return (sets & set::blank) != 0 ? Kind::whitespace : Kind::punct;
}

void add_symbols(Tables& tables, std::string_view list, std::uint64_t sort) {
  std::uint64_t text = 0;
  unsigned shift = 0;
  for (const char byte : list) {
    if (byte == ' ') {
      tables.symbols.at(tables.slot_of(text)) |= text | sort << 56;
      text = shift = 0;
    } else {
      text |= std::uint64_t{static_cast<std::uint8_t>(byte)} << shift;
      shift += 8;
    }
  }
}

Tables make_tables() {
  Tables tables{};
  tables.sets = sets_by_byte;
  for (std::size_t byte = 0; byte < tables.sets.size(); ++byte) {
    tables.plain_kinds.at(byte) = plain_kind(static_cast<char>(byte), tables.sets.at(byte));
  }
  add_symbols(tables, lists::attached_units, Tables::attached_unit);
  add_symbols(tables, lists::free_units, Tables::free_unit);
  add_symbols(tables, lists::months, Tables::month);
  add_symbols(tables, lists::two_digit_country_codes, Tables::short_country_code);
  for (unsigned count = 1; count < tables.count_bits.size(); ++count) {
    tables.count_bits.at(count) = count * lg(count);
  }
  for (unsigned length = 1; length < tables.length_magnitudes.size(); ++length) {
    tables.length_magnitudes.at(length) = lg(length) >> 8;
  }
  for (const auto [first, last] : unicode::alphabetic) {
    for (char32_t letter = first; letter <= last; ++letter) {
      tables.letters.at(letter / 32) |= 1U << letter % 32;
    }
  }
  tables.numeric = unicode::numeric;
  tables.white_space = unicode::white_space;
  tables.to_lower = unicode::to_lower;
  return tables;
}

}  // namespace

const Tables& host_tables() {
  static const Tables tables = make_tables();
  return tables;
}

const TextureWeights& host_texture_weights() {
  static const TextureWeights weights = [] {
    constexpr std::int64_t newest = 33035563;
    TextureWeights table{};
    std::int64_t weight = newest;
    for (std::size_t byte = 8 * table.size(); byte-- > 0; weight -= newest * weight >> 30) {
      for (unsigned choice = 0; choice < 256; ++choice) {
        table.at(byte / 8).at(choice) += (choice >> byte % 8 & 1) * weight;
      }
    }
    return table;
  }();
  return weights;
}

}  // namespace lockstep::scan
