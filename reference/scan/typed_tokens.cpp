#include <array>
#include <string>
#include <vector>

#include "reference/scan/lists.hpp"
#include "reference/scan/rules.hpp"

namespace lockstep::scan::reference {
namespace {

constexpr End none = std::nullopt;

End unless_before(const Text& text, End end, bool (*stops)(int), std::string_view also = "") {
  return end && !stops(text[*end]) && !is_in(text[*end], also) ? end : none;
}

End url(const Text& text, Offset at) {
  if (!is_letter(text[at])) {
    return none;
  }
  const End rest = shape(text, text.run(at, is_alnum, "+.-"), "://");
  if (!rest) {
    return none;
  }
  const Offset end =
      text.run(*rest, [](int byte) { return !is_blank(byte) && !is_in(byte, "\"<>"); });
  return end > *rest ? end : none;
}

End jwt(const Text& text, Offset at) {
  if (!text.has_at(at, "eyJ")) {
    return none;
  }
  Offset end = text.run(at, is_word, "-");
  for (int part = 0; part < 2; ++part) {
    const Offset next = text.run(end + 1, is_word, "-");
    if (text[end] != '.' || next == end + 1) {
      return none;
    }
    end = next;
  }
  return end;
}

End international_phone(const Text& text, Offset at) {
  if (text[at] != '+' || !is_digit(text[at + 1]) || text[at + 1] == '0') {
    return none;
  }
  const Offset first_group = text.run(at + 1, is_digit) - (at + 1);
  Offset end = at + 1 + first_group;
  Offset separators = 0;
  Offset dots = 0;
  while (is_in(text[end], " .-") && is_digit(text[end + 1])) {
    ++separators;
    dots += text[end] == '.' ? 1 : 0;
    end = text.run(end + 1, is_digit);
  }
  const Offset digits = end - (at + 1) - separators;
  if (digits < 7 || digits > 15 || (dots != 0 && dots != separators)) {
    return none;
  }
  if (is_in(text[at + 1], "17")) {
    return digits == 11 ? end : none;
  }
  const bool is_short = is_listed(lists::two_digit_country_codes, text.slice(at + 1, at + 3));
  return first_group >= (is_short ? 2 : 3) ? end : none;
}

End american_phone(const Text& text, Offset at) {
  const Offset start = text.has_at(at, "1-") ? at + 2 : at;
  for (const Offset group : {start, start + 4}) {
    if (text[group] < '2' || text.has_at(group + 1, "11")) {
      return none;
    }
  }
  return unless_before(text, shape(text, start, "ddd-ddd-dddd"), is_alnum);
}

End uuid(const Text& text, Offset at) {
  return unless_before(text, shape(text, at, "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx"), is_alnum,
                       "-");
}

End mac(const Text& text, Offset at) {
  const End end = shape(text, at, text[at + 2] == ':' ? "xx:xx:xx:xx:xx:xx" : "xx-xx-xx-xx-xx-xx");
  return unless_before(text, end, is_alnum, ":-");
}

End long_hex(const Text& text, Offset at) {
  const Offset end = text.run(at, is_hex);
  return end - at >= 32 && std::ranges::any_of(text.slice(at, end), is_letter)
             ? unless_before(text, end, is_word)
             : none;
}

End hash(const Text& text, Offset at) {
  const End end = long_hex(text, at);
  return end == at + 32 || end == at + 40 || end == at + 64 ? end : none;
}

End small_number(const Text& text, Offset at, Offset most_digits, int most) {
  Offset end = at;
  while (end - at < most_digits && is_digit(text[end])) {
    ++end;
  }
  return end > at && value_of(text.slice(at, end)) <= most ? end : none;
}

End address(const Text& text, Offset at) {
  End end = small_number(text, at, 3, 255);
  for (int part = 1; part < 4 && end; ++part) {
    end = text[*end] == '.' ? small_number(text, *end + 1, 3, 255) : none;
  }
  return end;
}

End cidr(const Text& text, Offset at) {
  const End end = address(text, at);
  return end && text[*end] == '/'
             ? unless_before(text, small_number(text, *end + 1, 2, 32), is_alnum, ".")
             : none;
}

End ipv4(const Text& text, Offset at) {
  return unless_before(text, address(text, at), is_alnum, ".");
}

End email(const Text& text, Offset at) {
  if (!is_alnum(text[at])) {
    return none;
  }
  const Offset sign = text.run(at, is_word, ".%+-");
  if (text[sign] != '@') {
    return none;
  }
  const Offset end = text.run(sign + 1, is_alnum, ".-");
  const std::string_view domain = text.slice(sign + 1, end);
  const std::size_t dot = domain.rfind('.');
  return dot != std::string_view::npos && domain.size() - dot > 2 &&
                 std::ranges::all_of(domain.substr(dot + 1), is_letter)
             ? end
             : none;
}

End ipv6(const Text& text, Offset at) {
  Offset end = at;
  int groups = 0;
  int gaps = 0;
  while (true) {
    const Offset digits = text.run(end, is_hex) - end;
    if (digits > 4 || gaps > 1 || groups > 8) {
      return none;
    }
    groups += digits > 0 ? 1 : 0;
    end += digits;
    if (text.has_at(end, "::")) {
      ++gaps;
      end += 2;
    } else if (digits > 0 && text[end] == ':' && is_hex(text[end + 1])) {
      ++end;
    } else {
      break;
    }
  }
  const bool is_whole = gaps == 1
                            ? groups >= 1 && groups <= 7
                            : groups == 8 && std::ranges::any_of(text.slice(at, end), is_letter);
  return is_whole ? unless_before(text, end, is_word) : none;
}

bool passes_luhn(std::string_view number) {
  int sum = 0;
  int place = 0;
  for (const char byte : std::string(number.rbegin(), number.rend())) {
    if (is_digit(byte)) {
      const int value = (byte - '0') * (1 + place++ % 2);
      sum += value / 10 + value % 10;
    }
  }
  return sum % 10 == 0;
}

End credit_card(const Text& text, Offset at) {
  const Offset digits = text.run(at, is_digit) - at;
  std::vector<End> ends;
  if (digits >= 13 && digits <= 19) {
    ends.emplace_back(at + digits);
  }
  if (digits == 4 && is_in(text[at + 4], " -")) {
    for (std::string groups : {"dddd dddd dddd dddd ddd", "dddd dddd dddd dddd",
                               "dddd dddddd ddddd", "dddd dddddd dddd"}) {
      std::ranges::replace(groups, ' ', static_cast<char>(text[at + 4]));
      ends.push_back(shape(text, at, groups));
    }
  }
  for (const End end : ends) {
    if (end && !is_alnum(text[*end]) && passes_luhn(text.slice(at, *end))) {
      return end;
    }
  }
  return none;
}

End coordinate(const Text& text, Offset at, std::string_view signs, int most) {
  const Offset start = is_in(text[at], signs) ? at + 1 : at;
  const Offset dot = text.run(start, is_digit);
  const Offset end = text.run(dot + 1, is_digit);
  if (dot == start || text[dot] != '.' || end - dot - 1 < 4) {
    return none;
  }
  std::string_view whole = text.slice(start, dot);
  whole.remove_prefix(std::min(whole.find_first_not_of('0'), whole.size()));
  const bool has_fraction = text.slice(dot + 1, end).find_first_not_of('0') != std::string::npos;
  return whole.size() <= 3 && value_of(whole) + (has_fraction ? 1 : 0) <= most ? end : none;
}

End geo(const Text& text, Offset at) {
  const auto after_comma = [&](End end) {
    return end && text[*end] == ',' ? *end + (text[*end + 1] == ' ' ? 2 : 1) : none;
  };
  const End second = after_comma(coordinate(text, at, "-", 90));
  if (!second || text[at - 1] == ',' || text.has_at(at - 2, ", ")) {
    return none;
  }
  const End end = coordinate(text, *second, "+-", 180);
  const End third = after_comma(end);
  return third && is_in(text[*third], "0123456789+-") ? none : unless_before(text, end, is_alnum);
}

End money(const Text& text, Offset at) {
  if (!shape(text, at, "$d")) {
    return none;
  }
  Offset end = text.run(at + 1, is_digit, ",");
  end -= text[end - 1] == ',' ? 1 : 0;
  return unless_before(text, shape(text, end, ".d") ? text.run(end + 1, is_digit) : end, is_alnum);
}

End version(const Text& text, Offset at) {
  Offset end = is_in(text[at], "vV") ? at + 1 : at;
  for (int part = 0; part < 3; ++part) {
    if (!shape(text, end, part == 0 ? "d" : ".d")) {
      return none;
    }
    end = text.run(end + 1, is_digit);
  }
  if (shape(text, end, ".d")) {
    return none;
  }
  for (const char sign : {'-', '+'}) {
    if (text[end] == sign && is_alnum(text[end + 1])) {
      end = text.run(end + 1, is_alnum, ".-");
    }
  }
  return unless_before(text, end, is_word);
}

End byte_size(const Text& text, Offset at) {
  End end = decimal(text, at);
  if (end && is_in(text[*end], "kmgtpeKMGTPE")) {
    *end += text[*end + 1] == 'i' ? 2 : 1;
  }
  return end && is_in(text[*end], "bB") ? unless_before(text, *end + 1, is_alnum) : none;
}

End percent(const Text& text, Offset at) {
  const End end = decimal(text, at);
  return end ? shape(text, *end, "%") : none;
}

End duration(const Text& text, Offset at) {
  End end;
  for (End number = decimal(text, at); number; number = decimal(text, *end)) {
    if (is_in(text[*number], "num") && text[*number + 1] == 's') {
      end = *number + 2;
    } else if (is_in(text[*number], "smhdwy")) {
      end = *number + 1;
    } else {
      break;
    }
  }
  return unless_before(text, end, is_alnum);
}

End unit(const Text& text, Offset at, bool is_attached) {
  constexpr Offset longest = 6;
  for (Offset end = std::min(at + longest, text.size()); end > at; --end) {
    const std::string_view symbol = text.slice(at, end);
    if (!is_word(text[end]) && text.wide(end, unicode::alphabetic) == 0 &&
        (is_listed(lists::free_units, symbol) ||
         (is_attached && is_listed(lists::attached_units, symbol)))) {
      return end;
    }
  }
  return none;
}

End after_one_of(const Text& text, Offset at, std::initializer_list<std::string_view> words) {
  for (const std::string_view word : words) {
    if (text.has_at(at, word)) {
      return at + static_cast<Offset>(word.size());
    }
  }
  return none;
}

End quantity(const Text& text, Offset at) {
  const End sign =
      is_word_or_high(text[at - 1]) ? none : after_one_of(text, at, {"-", "+", "\u2212"});
  const End number = decimal(text, sign.value_or(at));
  if (!number) {
    return none;
  }
  if (const End end = unit(text, *number, true)) {
    return end;
  }
  const End separator = after_one_of(text, *number, {" ", "\u00A0", "\u2009", "\u202F"});
  return separator ? unit(text, *separator, false) : none;
}

End hex_color(const Text& text, Offset at) {
  if (text[at] != '#') {
    return none;
  }
  const Offset end = text.run(at + 1, is_hex);
  return end == at + 4 || end == at + 7 ? unless_before(text, end, is_word) : none;
}

End path(const Text& text, Offset at) {
  End opener = after_one_of(text, at, {"./", "../"});
  if (is_letter(text[at])) {
    opener = after_one_of(text, at + 1, {":\\", ":/"});
  } else if (text[at] == '/' && (is_word(text[at + 1]) || is_in(text[at + 1], ".-")) &&
             (at == 0 || is_in(text[at - 1], " \t\n\r\"'([{"))) {
    opener = at + 1;
  }
  const Offset end = opener ? text.run(*opener, is_word, "/\\.~-") : at;
  return end - at >= 3 ? end : none;
}

}  // namespace

End shape(const Text& text, Offset at, std::string_view bytes) {
  for (const char wanted : bytes) {
    const int byte = text[at++];
    if (wanted == 'd' ? !is_digit(byte) : !(wanted == 'x' ? is_hex(byte) : byte == wanted)) {
      return none;
    }
  }
  return at;
}

End decimal(const Text& text, Offset at) {
  const Offset end = text.run(at, is_digit);
  if (end == at) {
    return none;
  }
  return shape(text, end, ".d") ? text.run(end + 1, is_digit) : end;
}

bool is_listed(std::string_view list, std::string_view item) {
  for (std::size_t start = 0; start < list.size(); start = list.find(' ', start) + 1) {
    if (list[start] == item.front() && list.substr(start, list.find(' ', start) - start) == item) {
      return true;
    }
  }
  return false;
}

int value_of(std::string_view digits) {
  int value = 0;
  for (const char digit : digits) {
    value = value * 10 + (digit - '0');
  }
  return value;
}

End base64(const Text& text, Offset at) {
  const Offset body = text.run(at, is_alnum, "+/");
  Offset end = body;
  while (text[end] == '=' && end < body + 2) {
    ++end;
  }
  if (end - at < 16 || (end - at) % 4 != 0) {
    return none;
  }
  const auto holds = [&](auto test) { return std::ranges::any_of(text.slice(at, end), test); };
  return holds([](int byte) { return is_in(byte, "+/="); }) ||
                 (holds(is_digit) && holds(is_upper) && holds(is_lower))
             ? unless_before(text, end, is_alnum, "+/=")
             : none;
}

std::optional<std::pair<Kind, Offset>> typed_token(const Text& text, Offset at) {
  constexpr std::array<std::pair<Kind, End (*)(const Text&, Offset)>, 24> rules{{
      {Kind::url, url},
      {Kind::jwt, jwt},
      {Kind::phone, international_phone},
      {Kind::phone, american_phone},
      {Kind::uuid, uuid},
      {Kind::mac, mac},
      {Kind::hash, hash},
      {Kind::hex, long_hex},
      {Kind::cidr, cidr},
      {Kind::email, email},
      {Kind::ip, ipv6},
      {Kind::ip, ipv4},
      {Kind::creditcard, credit_card},
      {Kind::geo, geo},
      {Kind::money, money},
      {Kind::version, version},
      {Kind::bytesize, byte_size},
      {Kind::percent, percent},
      {Kind::duration, duration},
      {Kind::quantity, quantity},
      {Kind::hexcolor, hex_color},
      {Kind::path, path},
      {Kind::base64, base64},
      {Kind::timestamp, timestamp},
  }};
  for (const auto& [kind, rule] : rules) {
    if (const End end = rule(text, at)) {
      return std::pair(kind, *end);
    }
  }
  return std::nullopt;
}

}  // namespace lockstep::scan::reference
