#pragma once

#include "workloads/trace/host_hashes.hpp"

namespace lockstep::trace {

// The digests that a contract's catalogs share: its own, the bank's, the registry's and the
// kernels'.
using Preamble = std::array<Digest, 4>;
Preamble preamble_of(const Contract& contract);

// Sets the links of results that have all their digests.
void link(const Hashes& hashes, const Preamble& preamble, std::span<Result> results);

}  // namespace lockstep::trace
