#pragma once

#include <lockstep/trace_types.hpp>

namespace lockstep::trace {

// The digests that a contract's catalogs share: its own, the bank's, the registry's and the
// kernels'.
using Preamble = std::array<Digest, 4>;
Preamble preamble_of(const Contract& contract);

// Sets the links of a result that has all its digests.
void link(const Preamble& preamble, Result& result);

}  // namespace lockstep::trace
