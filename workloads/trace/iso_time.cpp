#include "workloads/trace/iso_time.hpp"

#include <date/date.h>

#include <algorithm>

#include "workloads/trace/readers.hpp"

namespace lockstep::trace {
namespace {

constexpr std::size_t date_length = 10, minute_length = 16;

bool is_digit(char byte) { return byte >= '0' && byte <= '9'; }

// Whether it has a digit where the shape has 0, and elsewhere the same.
bool has_shape(std::string_view text, std::string_view shape) {
  return std::ranges::equal(text, shape, {}, [](char byte) { return is_digit(byte) ? '0' : byte; });
}

int two_digits(std::string_view text, std::size_t at) {
  return 10 * (text[at] - '0') + text[at + 1] - '0';
}

std::optional<int> minutes_in_zone(std::string_view zone) {
  zone.remove_prefix(zone.starts_with(' ') ? 1 : 0);
  if (zone.empty() || zone == "Z" || zone == "z" || zone == "UTC") {
    return 0;
  }
  const std::string_view size = zone.substr(1);
  if ((zone[0] != '+' && zone[0] != '-') ||
      (!has_shape(size, "00:00") && !has_shape(size, "0000") && !has_shape(size, "00"))) {
    return std::nullopt;
  }
  const int minutes =
      60 * two_digits(size, 0) + (size.size() > 2 ? two_digits(size, size.size() - 2) : 0);
  return zone[0] == '-' ? -minutes : minutes;
}

// Of a date, or of a date, a minute and a zone. The library's own parser needs a stream for each,
// which takes a microsecond.
std::optional<std::int64_t> minutes_of(std::string_view text) {
  const bool has_clock =
      text.size() >= minute_length && (text[date_length] == ' ' || (text[date_length] | 32) == 't');
  const std::string_view clock = has_clock ? text.substr(date_length + 1, 5) : "00:00";
  const auto zone = minutes_in_zone(has_clock ? text.substr(minute_length) : "");
  if (!has_shape(has_clock ? text.substr(0, date_length) : text, "0000-00-00") ||
      !has_shape(clock, "00:00") || !zone) {
    return std::nullopt;
  }
  const date::year_month_day day = date::year(100 * two_digits(text, 0) + two_digits(text, 2)) /
                                   two_digits(text, 5) / two_digits(text, 8);
  const int hour = two_digits(clock, 0);
  const int minute = two_digits(clock, 3);
  if (!day.ok() || hour >= 24 || minute >= 60) {
    return std::nullopt;
  }
  return (std::int64_t{date::sys_days(day).time_since_epoch().count()} * 24 + hour) * 60 + minute -
         *zone;
}

}  // namespace

std::optional<std::uint64_t> IsoTimes::nanoseconds_of(std::string_view text) {
  std::string_view rest = text.substr(std::min(minute_length, text.size()));
  std::optional<std::uint64_t> seconds = 0;
  std::uint64_t fraction_ns = 0;
  if (rest.starts_with(':') && rest.size() >= 3) {
    seconds = number_in<std::uint64_t>(rest.substr(1, 2));
    rest.remove_prefix(3);
    if (rest.starts_with('.') || rest.starts_with(',')) {
      const std::size_t end =
          std::find_if_not(rest.begin() + 1, rest.end(), is_digit) - rest.begin();
      for (std::size_t place = 1; place <= 9; ++place) {
        fraction_ns = 10 * fraction_ns + (place < end ? rest[place] - '0' : 0);
      }
      rest.remove_prefix(end);
    }
  }
  if (const std::string_view minute = text.substr(0, minute_length);
      !minute_.starts_with(minute) || std::string_view(minute_).substr(minute.size()) != rest) {
    minute_.assign(minute).append(rest);
    minutes_ = minutes_of(minute_);
  }
  constexpr std::int64_t most_minutes = UINT64_MAX / 60'000'000'000 - 2;
  if (!minutes_ || !seconds || *seconds > 60 || *minutes_ < 0 || *minutes_ > most_minutes) {
    return std::nullopt;
  }
  return (*minutes_ * 60 + *seconds) * 1'000'000'000 + fraction_ns;
}

}  // namespace lockstep::trace
