#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace lockstep::trace {

// Reads ISO 8601 times, such as 2024-03-01, 2024-03-01 10:00 or 2024-03-01T10:00:00.5+01:00.
class IsoTimes {
 public:
  // Since 1970. A time with no zone is UTC.
  std::optional<std::uint64_t> nanoseconds_of(std::string_view text);

 private:
  // Rows mostly share their minute with the last.
  std::string minute_;
  std::optional<std::int64_t> minutes_;
};

}  // namespace lockstep::trace
