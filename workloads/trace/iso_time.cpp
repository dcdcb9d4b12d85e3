#include "workloads/trace/iso_time.hpp"

#include <date/date.h>

#include <algorithm>
#include <sstream>

#include "workloads/trace/readers.hpp"

namespace lockstep::trace {
namespace {

constexpr std::size_t date_length = 10, minute_length = 16;

// Of a date, a minute and a zone.
std::optional<std::int64_t> minutes_of(std::string text) {
  if (text.size() == date_length) {
    text += "T00:00";
  }
  if (text.size() < minute_length ||
      (text[date_length] != ' ' && (text[date_length] | 32) != 't')) {
    return std::nullopt;
  }
  text[date_length] = 'T';
  std::string_view zone = std::string_view(text).substr(minute_length);
  zone.remove_prefix(zone.starts_with(' ') ? 1 : 0);
  const bool is_utc = zone.empty() || zone == "Z" || zone == "z" || zone == "UTC";
  std::string whole = text.substr(0, minute_length).append(is_utc ? "+00" : zone);
  // The library is lenient, and overflows on some text that it then rejects.
  std::string shape = whole;
  std::ranges::replace_if(shape, [](char byte) { return byte >= '0' && byte <= '9'; }, '0');
  shape[minute_length] = shape[minute_length] == '-' ? '+' : shape[minute_length];
  constexpr std::string_view longest = "0000-00-00T00:00+00:00";
  if (shape != longest && shape != longest.substr(0, 19) && shape != "0000-00-00T00:00+0000") {
    return std::nullopt;
  }
  std::istringstream stream(std::move(whole));
  date::sys_time<std::chrono::minutes> time;
  if (!date::from_stream(stream, shape == longest ? "%FT%R%Ez" : "%FT%R%z", time)) {
    return std::nullopt;
  }
  return time.time_since_epoch().count();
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
      const std::size_t end = std::min(rest.find_first_not_of("0123456789", 1), rest.size());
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
