#pragma once

#include <oneapi/tbb/blocked_range.h>

#include <span>

#include "gpu/trace/kernels.hpp"

namespace lockstep::trace {

// A recording's events, for oneTBB to share out. A small file's are not divided.
template <class AnyEvent>
using EventRange = tbb::blocked_range<AnyEvent*>;

template <class AnyEvent>
EventRange<AnyEvent> range_of(std::span<AnyEvent> events) {
  return {events.data(), events.data() + events.size(), 1 << 16};
}

Bounds bounds_of(std::span<const FullEvent> events);

}  // namespace lockstep::trace
