// The typed rules that read only a few bytes. Each gives its token's end, or `no_end`.

inline constexpr Offset no_end = 0;

// In a shape, `d` is a digit, `x` a hex digit, and anything else itself.
template <std::size_t Size>
LOCKSTEP_RULE bool has_shape(const Text& text, Offset at, const char (&shape)[Size]) {
  unsigned faults = 0;
  LOCKSTEP_UNROLL_ON_CARD
  for (unsigned index = 0; index + 1 < Size; ++index) {
    const char wanted = shape[index];
    faults |= wanted == 'd' || wanted == 'x'
                  ? ~text.sets_at(at + index) & (wanted == 'd' ? set::digit : set::hex)
                  : text[at + index] ^ wanted;
  }
  return faults == 0;
}

// How many bytes of the set there are, up to `most`.
LOCKSTEP_RULE unsigned count_of(ByteSets sets, const Text& text, Offset at, unsigned most) {
  unsigned count = 0;
  while (count < most && text.is(sets, at + count)) {
    ++count;
  }
  return count;
}

LOCKSTEP_RULE unsigned value_of(const Text& text, Offset at, unsigned digits) {
  unsigned value = 0;
  for (unsigned index = 0; index < digits; ++index) {
    value = value * 10 + text[at + index] - '0';
  }
  return value;
}

LOCKSTEP_RULE Offset unless_before(ByteSets stops, const Text& text, Offset end) {
  return text.is(stops, end) ? no_end : end;
}

// At a `+`.
LOCKSTEP_RARE_RULE Offset international_phone_end(Text text, Offset at) {
  const unsigned first_group = count_of(set::digit, text, at + 1, 16);
  if (first_group == 0 || text[at + 1] == '0') {
    return no_end;
  }
  Offset end = at + 1 + first_group;
  unsigned digits = first_group;
  bool has_dot = false;
  bool has_other = false;
  while (digits <= 15 && (text[end] == ' ' || text[end] == '.' || text[end] == '-') &&
         text.is(set::digit, end + 1)) {
    (text[end] == '.' ? has_dot : has_other) = true;
    const unsigned group = count_of(set::digit, text, end + 1, 16);
    digits += group;
    end += 1 + group;
  }
  if (digits < 7 || digits > 15 || (has_dot && has_other)) {
    return no_end;
  }
  if (text[at + 1] == '1' || text[at + 1] == '7') {
    return digits == 11 ? end : no_end;
  }
  const bool is_short =
      text.tables->is_symbol(text[at + 1] | text[at + 2] << 8, Tables::short_country_code);
  return first_group >= (is_short ? 2 : 3) ? end : no_end;
}

LOCKSTEP_RULE Offset american_phone_end(const Text& text, Offset at) {
  at += has_shape(text, at, "1-") ? 2 : 0;
  const auto is_code = [&](Offset code) {
    return text[code] >= '2' && !has_shape(text, code + 1, "11");
  };
  return has_shape(text, at, "ddd-ddd-dddd") && is_code(at) && is_code(at + 4)
             ? unless_before(set::alnum, text, at + 12)
             : no_end;
}

LOCKSTEP_RARE_RULE Offset uuid_end(Text text, Offset at) {
  for (unsigned index = 0; index < 36; ++index) {
    const bool is_dash = index == 8 || index == 13 || index == 18 || index == 23;
    if (is_dash ? text[at + index] != '-' : !text.is(set::hex, at + index)) {
      return no_end;
    }
  }
  return text[at + 36] == '-' ? no_end : unless_before(set::alnum, text, at + 36);
}

// With a `:` or `-` as its third byte.
LOCKSTEP_RULE Offset mac_end(const Text& text, Offset at) {
  for (unsigned pair = 0; pair < 18; pair += 3) {
    if (!has_shape(text, at + pair, "xx") || (pair < 15 && text[at + pair + 2] != text[at + 2])) {
      return no_end;
    }
  }
  const Offset end = at + 17;
  return text[end] == ':' || text[end] == '-' ? no_end : unless_before(set::alnum, text, end);
}

LOCKSTEP_RULE Offset address_end(const Text& text, Offset at) {
  for (int part = 0; part < 4; ++part) {
    if (part > 0 && text[at++] != '.') {
      return no_end;
    }
    const unsigned digits = count_of(set::digit, text, at, 3);
    if (digits == 0 || (digits == 3 && value_of(text, at, 3) > 255)) {
      return no_end;
    }
    at += digits;
  }
  return at;
}

LOCKSTEP_RULE Offset unless_address_goes_on(const Text& text, Offset end) {
  return text[end] == '.' ? no_end : unless_before(set::alnum, text, end);
}

// From the end of its address.
LOCKSTEP_RULE Offset cidr_end(const Text& text, Offset slash) {
  const unsigned digits = text[slash] == '/' ? count_of(set::digit, text, slash + 1, 2) : 0;
  return digits > 0 && value_of(text, slash + 1, digits) <= 32
             ? unless_address_goes_on(text, slash + 1 + digits)
             : no_end;
}

LOCKSTEP_RARE_RULE Offset ipv6_end(Text text, Offset at) {
  unsigned groups = 0;
  unsigned gaps = 0;
  bool has_letter = false;
  for (bool has_more = true; has_more;) {
    const unsigned digits = count_of(set::hex, text, at, 5);
    if (digits > 4 || groups > 8 || gaps > 1) {
      return no_end;
    }
    groups += digits > 0 ? 1 : 0;
    has_letter = has_letter || count_of(set::digit, text, at, digits) < digits;
    at += digits;
    if (has_shape(text, at, "::")) {
      ++gaps;
      at += 2;
    } else {
      has_more = digits > 0 && has_shape(text, at, ":x");
      at += has_more ? 1 : 0;
    }
  }
  const bool is_whole = gaps == 1 ? groups >= 1 && groups <= 7 : groups == 8 && has_letter;
  return is_whole ? unless_before(set::word_byte, text, at) : no_end;
}

// `end` if the card that ends there passes its checks.
LOCKSTEP_RARE_RULE Offset checked_card_end(Text text, Offset at, Offset end) {
  unsigned sum = 0;
  bool is_doubled = false;
  for (Offset index = end; index-- > at;) {
    if (const unsigned digit = text[index] - '0'; digit < 10) {
      sum += is_doubled ? 2 * digit - digit / 5 * 9 : digit;
      is_doubled = !is_doubled;
    }
  }
  return sum % 10 == 0 ? unless_before(set::alnum, text, end) : no_end;
}

// After four digits and a space or `-`.
LOCKSTEP_RULE Offset grouped_card_end(const Text& text, Offset at) {
  if (!has_shape(text, at + 5, "dddd")) {
    return no_end;
  }
  const auto group_at = [&](unsigned offset) {
    return text[at + offset] == text[at + 4] ? count_of(set::digit, text, at + offset + 1, 7) : 0;
  };
  if (group_at(4) == 6) {
    const unsigned last = group_at(11);
    return last == 4 || last == 5 ? checked_card_end(text, at, at + 12 + last) : no_end;
  }
  if (group_at(9) != 4 || group_at(14) != 4) {
    return no_end;
  }
  const Offset longer = group_at(19) == 3 ? checked_card_end(text, at, at + 23) : no_end;
  return longer != no_end ? longer : checked_card_end(text, at, at + 19);
}

// At a `#`.
LOCKSTEP_RULE Offset hex_color_end(const Text& text, Offset at) {
  const unsigned digits = count_of(set::hex, text, at + 1, 7);
  return digits == 3 || digits == 6 ? unless_before(set::word_byte, text, at + 1 + digits) : no_end;
}

LOCKSTEP_RULE Offset unit_end(const Text& text, Offset at, unsigned sorts) {
  Offset found = no_end;
  std::uint64_t symbol = 0;
  for (unsigned length = 1; length <= Tables::longest_symbol && text[at] > ' '; ++length) {
    symbol |= std::uint64_t{text[at++]} << 8 * (length - 1);
    if (!text.is(set::word_byte, at) && text.tables->is_symbol(symbol, sorts) &&
        !text.is_letter(text.wide_at(at))) {
      found = at;
    }
  }
  return found;
}

// From the end of its number.
LOCKSTEP_RARE_RULE Offset quantity_end(Text text, Offset at) {
  const char32_t next = text[at] < 0x80 ? text[at] : text.wide_at(at).code_point;
  const unsigned length = text[at] < 0x80 ? 1 : text.wide_at(at).bytes;
  const bool is_separator =
      length > 0 && (next == ' ' || next == 0xA0 || next == 0x2009 || next == 0x202F);
  return unit_end(text, is_separator ? at + length : at,
                  Tables::free_unit | (is_separator ? 0 : Tables::attached_unit));
}
