#pragma once

#include <lockstep/trace.hpp>

#include "gpu/runtime/kept_array.hpp"

namespace lockstep::trace {

// A call's arguments once they are checked, full events packed, and the grid fitted.
class Intake {
 public:
  // Begins the context's call. Throws InputError.
  Intake(Context& context, const Contract& given, const Catalogs& catalogs, KeptArray<Event>& room);

  [[nodiscard]] bool is_full() const { return full_.has_value(); }
  [[nodiscard]] std::span<const FullEvent> full_events_of(std::size_t catalog) const {
    return full_.value_or(std::span<const FullEvent>())
        .first(offsets[catalog + 1])
        .subspan(offsets[catalog]);
  }

  Backend backend;
  Contract contract;
  std::size_t count = 0;  // of catalogs
  std::span<const Event> events;
  std::vector<std::uint64_t> offsets;  // none if windows are given
  std::span<const Window> windows;

 private:
  void take_windows(const Catalogs& catalogs);
  void take_offsets(const Catalogs& catalogs, std::uint64_t event_count);
  void pack(Context& context, std::span<const FullEvent> full, KeptArray<Event>& room);
  void fit(Context& context);

  std::optional<std::span<const FullEvent>> full_;
};

}  // namespace lockstep::trace
