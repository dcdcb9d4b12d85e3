// The recurrence as plain loops. It defines the right answer for every back end.
#pragma once

#include <lockstep/similarity_types.hpp>

namespace lockstep::similarity::reference {

// The strings must be ones that an Engine accepts.
std::int64_t score(const Costs& costs, ByteView query, ByteView candidate);

// The best `count` of the hits, best first, with ties going to the lower index.
std::vector<Hit> best(Measure measure, std::vector<Hit> hits, std::size_t count);

}  // namespace lockstep::similarity::reference
