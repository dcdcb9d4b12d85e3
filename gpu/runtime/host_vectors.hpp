#pragma once

#include <hwy/targets.h>

#include <cstddef>
#include <string_view>

namespace lockstep {

// Where Settings::vectors stands in a HWY_DISPATCH_TABLE. Throws if this CPU cannot run them.
std::size_t vector_dispatch_index(std::string_view vectors);

}  // namespace lockstep
