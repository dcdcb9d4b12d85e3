#pragma once

#include <lockstep/trace_types.hpp>

namespace lockstep::trace {

// These two read a result's candidates, and may run at once. The second also sets its own digest.
void digest_candidates(Result& result);
void find_episodes(Result& result);

}  // namespace lockstep::trace
