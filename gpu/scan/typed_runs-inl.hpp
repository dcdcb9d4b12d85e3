// The rules whose tokens can be of any length. Each gives its token's end, or `no_end`.
// end_while stands only where few starts can reach the same bytes.

// From the end of the first run of alnums, as is the next.
LOCKSTEP_RULE Offset url_end(const Text& text, Offset head) {
  const Offset colon = text.run_end(set::scheme, head);
  if (!has_shape(text, colon, "://")) {
    return no_end;
  }
  const Offset end = text.run_end(set::url, colon + 3);
  return end > colon + 3 ? end : no_end;
}

LOCKSTEP_RULE Offset email_end(const Text& text, Offset head) {
  const Offset sign = text.run_end(set::mailbox, head);
  if (text[sign] != '@') {
    return no_end;
  }
  const Offset end = text.run_end(set::domain, sign + 1);
  const Offset last_label = text.run_start(set::letter, end);
  return end - last_label >= 2 && text[last_label - 1] == '.' ? end : no_end;
}

LOCKSTEP_RARE_RULE Offset jwt_end(Text text, Offset at) {
  for (int part = 0; part < 3; ++part) {
    if (part > 0 && (text[at] != '.' || !text.is(set::jwt, at + 1))) {
      return no_end;
    }
    at = text.run_end(set::jwt, at + 1);
  }
  return at;
}

LOCKSTEP_RARE_RULE Offset base64_end(Text text, Offset at) {
  Offset end = text.run_end(set::base64, at);
  for (const Offset body = end; text[end] == '=' && end < body + 2;) {
    ++end;
  }
  if (end - at < 16 || (end - at) % 4 != 0 || text.is(set::base64, end) || text[end] == '=') {
    return no_end;
  }
  const auto is_all = [&](ByteSets one) { return text.run_end(one, at) == end; };
  return is_all(set::letter) || is_all(set::digit_or_lower) || is_all(set::digit_or_upper) ? no_end
                                                                                           : end;
}

// From the end of the digits: past a dot and more digits, if they are there.
LOCKSTEP_RULE Offset fraction_end(const Text& text, Offset at) {
  return has_shape(text, at, ".d") ? text.run_end(set::digit, at + 2) : at;
}

LOCKSTEP_RARE_RULE Offset coordinate_end(Text text, Offset at, unsigned most) {
  const Offset dot = text.run_end(set::digit, at);
  const Offset end = fraction_end(text, dot);
  const Offset first = text.run_end(set::zero, at);
  if (dot == at || end - dot < 5 || dot - first > 3) {
    return no_end;
  }
  const unsigned whole = value_of(text, first, dot - first);
  return whole < most || (whole == most && text.run_end(set::zero, dot + 1) == end) ? end : no_end;
}

// `digits` is after any sign.
LOCKSTEP_RARE_RULE Offset geo_end(Text text, Offset at, Offset digits) {
  const auto after_comma = [&](Offset comma) { return comma + (text[comma + 1] == ' ' ? 2 : 1); };
  const auto is_sign = [&](Offset index) { return text[index] == '+' || text[index] == '-'; };
  const Offset first = coordinate_end(text, digits, 90);
  if (first == no_end || text[first] != ',' || text[at - 1] == ',' ||
      has_shape(text, at - 2, ", ")) {
    return no_end;
  }
  const Offset second = after_comma(first);
  const Offset end = coordinate_end(text, second + (is_sign(second) ? 1 : 0), 180);
  const bool has_third =
      text[end] == ',' && (is_sign(after_comma(end)) || text.is(set::digit, after_comma(end)));
  return has_third ? no_end : unless_before(set::alnum, text, end);
}

// At a `$` and a digit.
LOCKSTEP_RARE_RULE Offset money_end(Text text, Offset at) {
  at = text.end_while(
      at + 1, [&](Offset index) { return text.is(set::digit, index) || text[index] == ','; });
  return unless_before(set::alnum, text, text[at - 1] == ',' ? at - 1 : fraction_end(text, at));
}

// From the end of its second number, with a third to come.
LOCKSTEP_RARE_RULE Offset version_end(Text text, Offset minor) {
  Offset end = fraction_end(text, minor);
  if (end == minor || has_shape(text, end, ".d")) {
    return no_end;
  }
  for (const unsigned char sign : {'-', '+'}) {
    if (text[end] == sign && text.is(set::alnum, end + 1)) {
      end = text.run_end(set::domain, end + 1);
    }
  }
  return unless_before(set::word_byte, text, end);
}

// From the end of its number, as is the next.
LOCKSTEP_RULE Offset byte_size_end(const Text& text, Offset at) {
  const unsigned prefix = text[at] | 32;
  if (prefix == 'k' || prefix == 'm' || prefix == 'g' || prefix == 't' || prefix == 'p' ||
      prefix == 'e') {
    at += text[at + 1] == 'i' ? 2 : 1;
  }
  return (text[at] | 32) == 'b' ? unless_before(set::alnum, text, at + 1) : no_end;
}

LOCKSTEP_RULE Offset duration_end(const Text& text, Offset at) {
  const Offset end = text.run_end(set::duration, at);
  return text.is(set::digit, end - 1) ? no_end : unless_before(set::alnum, text, end);
}

LOCKSTEP_RULE Offset path_end(const Text& text, Offset at, Offset opener_end) {
  const Offset end = text.run_end(set::path, opener_end);
  return end - at >= 3 ? end : no_end;
}

// At a 0.
LOCKSTEP_RULE Offset radix_end(const Text& text, Offset at) {
  const unsigned letter = text[at + 1] | 32;
  const auto is_digit = [&](Offset index) {
    return letter == 'x' ? text.is(set::hex, index) : text[index] - '0' < (letter == 'o' ? 8U : 2U);
  };
  if ((letter != 'x' && letter != 'o' && letter != 'b') || !is_digit(at + 2)) {
    return no_end;
  }
  return text.end_while(at + 3, [&](Offset index) {
    return is_digit(index) || (text[index] == '_' && is_digit(index + 1));
  });
}

// For a number with a letter or `_` after `plain`, the end of its first reading.
LOCKSTEP_RARE_RULE Offset long_number_end(Text text, Offset at, Offset digits, Offset plain) {
  const Offset grouped = text.run_end(set::grouped, digits);
  const Offset fraction = fraction_end(text, grouped);
  const Offset power = fraction + (text[fraction + 1] == '+' || text[fraction + 1] == '-' ? 2 : 1);
  const bool has_power = (text[fraction] | 32) == 'e' && text.is(set::digit, power);
  for (const Offset end : {text[at] == '0' ? radix_end(text, at) : no_end, grouped, fraction,
                           has_power ? text.run_end(set::digit, power) : no_end}) {
    plain = end > plain && !text.is(set::word_byte | set::high, end) ? end : plain;
  }
  return plain;
}
