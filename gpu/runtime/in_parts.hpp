#pragma once

#include <algorithm>
#include <cstdint>

#include <lockstep/context.hpp>

#include "gpu/runtime/portable.hpp"

namespace lockstep {

// Calls body(first, end) on the host's threads, for parts of `each` among `count` things.
template <class Body>
void in_parts(Context& context, std::uint64_t count, std::uint64_t each, const Body& body) {
  each = std::max<std::uint64_t>(each, 1);
  context.parallel_for(divide_up(count, each), [&](std::size_t task) {
    body(task * each, std::min(count, (task + 1) * each));
  });
}

}  // namespace lockstep
