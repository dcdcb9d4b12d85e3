#include "gpu/emulator/collectives.hpp"

#include <algorithm>

#include "gpu/emulator/heap.hpp"

namespace lockstep::emulator {
namespace {

unsigned combine(Collective operation, unsigned a, unsigned b) {
  switch (operation) {
    case Collective::signed_min:
      return static_cast<int>(a) < static_cast<int>(b) ? a : b;
    case Collective::signed_max:
      return static_cast<int>(a) > static_cast<int>(b) ? a : b;
    case Collective::unsigned_min:
      return std::min(a, b);
    case Collective::unsigned_max:
      return std::max(a, b);
    case Collective::bit_and:
      return a & b;
    case Collective::bit_or:
      return a | b;
    case Collective::bit_xor:
      return a ^ b;
    default:
      return a + b;
  }
}

// For the operations that give every lane the same result.
unsigned common_result(Collective operation, const Warp& warp, unsigned lanes) {
  const std::uint64_t first = warp.lanes[std::countr_zero(lanes)].call.value;
  if (operation == Collective::ballot) {
    return lanes_holding(warp, lanes, 1);
  }
  if (operation == Collective::match_all) {
    return lanes_holding(warp, lanes, first) == lanes ? lanes : 0;
  }
  auto total = static_cast<unsigned>(first);
  for_each_lane(lanes & (lanes - 1), [&](unsigned lane) {
    total = combine(operation, total, static_cast<unsigned>(warp.lanes[lane].call.value));
  });
  return total;
}

}  // namespace

unsigned lanes_holding(const Warp& warp, unsigned lanes, std::uint64_t value) {
  unsigned holding = 0;
  for_each_lane(lanes, [&](unsigned lane) {
    holding |= warp.lanes[lane].call.value == value ? 1U << lane : 0;
  });
  return holding;
}

void compute_results(Collective operation, Warp& warp, unsigned lanes) {
  if (operation == Collective::shuffle) {
    for_each_lane(lanes, [&](unsigned lane) {
      const unsigned source = warp.lanes[lane].call.source_lane % warp_lanes;
      // CUDA leaves undefined what is read from a lane that takes no part.
      warp.lanes[lane].result =
          (lanes >> source & 1) != 0 ? warp.lanes[source].call.value : poison * 0x0101010101010101U;
    });
  } else if (operation == Collective::match_any) {
    for_each_lane(lanes, [&](unsigned lane) {
      warp.lanes[lane].result = lanes_holding(warp, lanes, warp.lanes[lane].call.value);
    });
  } else if (operation != Collective::sync) {
    const unsigned result = common_result(operation, warp, lanes);
    for_each_lane(lanes, [&](unsigned lane) { warp.lanes[lane].result = result; });
  }
}

const char* name(Collective operation) {
  switch (operation) {
    case Collective::sync:
      return "__syncwarp";
    case Collective::shuffle:
      return "a shuffle";
    case Collective::ballot:
      return "a vote";
    case Collective::match_any:
    case Collective::match_all:
      return "a match";
    default:
      return "a reduction";
  }
}

}  // namespace lockstep::emulator
