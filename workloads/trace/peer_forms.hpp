// The serial forms that only dsfb-0.1 has.
#pragma once

#include <span>

#include <lockstep/trace_types.hpp>

namespace lockstep::trace {

Digest digest_of_full_events(std::span<const FullEvent> events, Form form);
// From a cell stage's binary records, under D16.
Digest digest_of_text(const Contract& contract, Stage stage, std::span<const std::uint8_t> records);

}  // namespace lockstep::trace
