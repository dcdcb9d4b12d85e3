// Chains, groups and liveness.
#pragma once

#include <lockstep/directives_types.hpp>

namespace lockstep::directives::reference {

// Sets state, depth, parent and next from the kinds and values of one file's records. Returns the
// fault bits.
std::uint32_t link_groups(std::span<Record> records);

}  // namespace lockstep::directives::reference
