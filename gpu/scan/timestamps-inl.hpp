// The forms of a Timestamp. Each gives its end, or `no_end`.

enum class ClockForm : std::uint8_t { any, with_seconds, apache };

LOCKSTEP_RULE Offset zone_end(const Text& text, Offset at, ClockForm form) {
  const auto is_sign = [&](Offset index) { return text[index] == '+' || text[index] == '-'; };
  if ((text[at] | 32) == 'z') {
    return at + 1;
  }
  if (form == ClockForm::apache && text[at] == ' ' && is_sign(at + 1)) {
    return has_shape(text, at + 2, "dddd") ? at + 6 : no_end;
  }
  if (!is_sign(at) || !has_shape(text, at + 1, "dd")) {
    return no_end;
  }
  const Offset minutes = at + (text[at + 3] == ':' ? 4 : 3);
  return has_shape(text, minutes, "dd") ? minutes + 2 : at + 3;
}

LOCKSTEP_RARE_RULE Offset clock_end(Text text, Offset at, ClockForm form) {
  if (!has_shape(text, at, "dd:dd")) {
    return no_end;
  }
  if (!has_shape(text, at + 5, ":dd")) {
    return form == ClockForm::any ? unless_before(set::digit, text, at + 5) : no_end;
  }
  Offset end = at + 8;
  if (has_shape(text, end, ".d")) {
    end = text.run_end(set::digit, end + 1);
  }
  const Offset zoned = zone_end(text, end, form);
  const bool has_zone =
      zoned != no_end && !text.is(set::alnum, zoned) && text[zoned] != ':' && text[zoned] != '.';
  return has_zone ? zoned : unless_before(set::digit, text, end);
}

LOCKSTEP_RULE bool is_month(const Text& text, Offset at) {
  return text.tables->is_symbol(text[at] | text[at + 1] << 8 | text[at + 2] << 16 | 0x202020,
                                Tables::month);
}

// With a space as its fourth byte.
LOCKSTEP_RULE Offset syslog_end(const Text& text, Offset at) {
  const Offset day = at + (text[at + 4] == ' ' ? 5 : 4);
  const unsigned digits = count_of(set::digit, text, day, 2);
  return digits > 0 && text[day + digits] == ' ' && value_of(text, day, digits) - 1 < 31 &&
                 is_month(text, at)
             ? clock_end(text, day + digits + 1, ClockForm::with_seconds)
             : no_end;
}

LOCKSTEP_RULE bool is_gregorian(unsigned year, unsigned month, unsigned day) {
  const bool is_leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
  const unsigned february = is_leap ? 29 : 28;
  return month - 1 < 12 && day - 1 < (month == 2 ? february : 30 + (month + month / 8) % 2);
}

LOCKSTEP_RULE Offset date_end(const Text& text, Offset at, unsigned digits) {
  if (digits == 4) {
    const bool is_date =
        has_shape(text, at + 4, "-dd-dd") ||
        (has_shape(text, at + 4, "/dd/dd") &&
         is_gregorian(value_of(text, at, 4), value_of(text, at + 5, 2), value_of(text, at + 8, 2)));
    return is_date ? at + 10 : no_end;
  }
  const Offset middle = at + digits + 1;
  const unsigned more = text[middle - 1] == '/' ? count_of(set::digit, text, middle, 2) : 0;
  if (digits > 2 || more == 0 || !has_shape(text, middle + more, "/dddd")) {
    return no_end;
  }
  const unsigned first = value_of(text, at, digits);
  const unsigned second = value_of(text, middle, more);
  const unsigned year = value_of(text, middle + more + 1, 4);
  return is_gregorian(year, first, second) || is_gregorian(year, second, first) ? middle + more + 5
                                                                                : no_end;
}

// The forms that start with up to four digits.
LOCKSTEP_RARE_RULE Offset numeric_timestamp_end(Text text, Offset at, unsigned digits) {
  if (digits == 2 && text[at + 2] == ':') {
    return clock_end(text, at, ClockForm::any);
  }
  if (digits == 2 && text[at + 2] == '/' && has_shape(text, at + 6, "/dddd:") &&
      is_month(text, at + 3)) {
    return clock_end(text, at + 12, ClockForm::apache);
  }
  const Offset end = date_end(text, at, digits);
  if (end == no_end || text.is(set::digit, end)) {
    return no_end;
  }
  const bool is_joined = (text[end] | 32) == 't' || text[end] == ' ';
  const Offset clock = is_joined ? clock_end(text, end + 1, ClockForm::any) : no_end;
  return clock != no_end ? clock : end;
}
