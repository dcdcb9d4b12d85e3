#include <chrono>
#include <string>

#include "reference/scan/lists.hpp"
#include "reference/scan/rules.hpp"

namespace lockstep::scan::reference {
namespace {

constexpr End none = std::nullopt;

End month(const Text& text, Offset at) {
  std::string name;
  for (Offset index = at; index < at + 3; ++index) {
    if (!is_letter(text[index])) {
      return none;
    }
    name += static_cast<char>(is_upper(text[index]) ? text[index] - 'A' + 'a' : text[index]);
  }
  return is_listed(lists::months, name) ? at + 3 : none;
}

End zone(const Text& text, Offset at, bool is_apache) {
  if (is_in(text[at], "Zz")) {
    return at + 1;
  }
  if (is_apache && text[at] == ' ' && is_in(text[at + 1], "+-")) {
    return shape(text, at + 2, "dddd");
  }
  if (is_in(text[at], "+-")) {
    for (const char* digits : {"dd:dd", "dddd", "dd"}) {
      if (const End end = shape(text, at + 1, digits)) {
        return end;
      }
    }
  }
  return none;
}

enum class Form : std::uint8_t { any, with_seconds, apache };

End clock(const Text& text, Offset at, Form form) {
  const End minutes = shape(text, at, "dd:dd");
  if (!minutes) {
    return none;
  }
  const End seconds = shape(text, *minutes, ":dd");
  if (!seconds) {
    return form == Form::any && !is_digit(text[*minutes]) ? minutes : none;
  }
  const Offset end = shape(text, *seconds, ".d") ? text.run(*seconds + 1, is_digit) : *seconds;
  if (is_digit(text[end])) {
    return none;
  }
  const End zoned = zone(text, end, form == Form::apache);
  return zoned && !is_alnum(text[*zoned]) && !is_in(text[*zoned], ":.") ? zoned : end;
}

End syslog(const Text& text, Offset at) {
  for (const char* form : {" d ", " dd ", "  d ", "  dd "}) {
    if (const End end = shape(text, at + 3, form); end && month(text, at)) {
      const int day = value_of(text.slice(text[at + 4] == ' ' ? at + 5 : at + 4, *end - 1));
      return day >= 1 && day <= 31 ? clock(text, *end, Form::with_seconds) : none;
    }
  }
  return none;
}

End apache(const Text& text, Offset at) {
  return shape(text, at, "dd/") && month(text, at + 3) && shape(text, at + 6, "/dddd:")
             ? clock(text, at + 12, Form::apache)
             : none;
}

bool is_gregorian(int year, unsigned month, unsigned day) {
  return (std::chrono::year(year) / std::chrono::month(month) / std::chrono::day(day)).ok();
}

End date(const Text& text, Offset at) {
  const auto number = [&](Offset start) {
    return value_of(text.slice(start, std::min(text.run(start, is_digit), start + 4)));
  };
  if (const End end = shape(text, at, "dddd-dd-dd")) {
    return end;
  }
  if (const End end = shape(text, at, "dddd/dd/dd")) {
    return is_gregorian(number(at), number(at + 5), number(at + 8) % 100) ? end : none;
  }
  for (const char* form : {"d/d/dddd", "d/dd/dddd", "dd/d/dddd", "dd/dd/dddd"}) {
    if (const End end = shape(text, at, form)) {
      const int first = number(at);
      const int second = number(text.run(at, is_digit) + 1);
      const int year = number(*end - 4);
      return is_gregorian(year, first, second) || is_gregorian(year, second, first) ? end : none;
    }
  }
  return none;
}

End date_and_clock(const Text& text, Offset at) {
  const End end = date(text, at);
  if (!end || is_digit(text[*end])) {
    return none;
  }
  return is_in(text[*end], "Tt ") ? clock(text, *end + 1, Form::any).value_or(*end) : end;
}

}  // namespace

End timestamp(const Text& text, Offset at) {
  for (const auto form : {syslog, apache, date_and_clock}) {
    if (const End end = form(text, at)) {
      return end;
    }
  }
  return clock(text, at, Form::any);
}

}  // namespace lockstep::scan::reference
