#pragma once

#include <lockstep/trace_types.hpp>

namespace lockstep::trace {

// From a result's candidates: its episodes, and the digests of both.
void find_episodes(Result& result);

}  // namespace lockstep::trace
