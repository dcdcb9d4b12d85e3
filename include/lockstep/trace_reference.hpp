// The specification of the trace pipeline as plain loops. Results hold every stage.
#pragma once

#include <span>

#include <lockstep/trace_types.hpp>

namespace lockstep::trace::reference {

// The contract must be valid. With no grid, one is fitted.
Result analyse(Contract contract, std::span<const FullEvent> events, Form form = Form::binary);
Result analyse(const Contract& contract, std::span<const Window> windows, Form form = Form::binary);
Digest run_record_digest(const Result& result, bool is_cuda);

}  // namespace lockstep::trace::reference
