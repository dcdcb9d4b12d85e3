// Values are combined in a card's order, so that floating-point sums have the same bits.
#pragma once

#include <cooperative_groups.h>

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): CUDA's names

namespace cooperative_groups {

#define LOCKSTEP_COMBINER(name, result)             \
  template <class T>                                \
  struct name {                                     \
    T operator()(T a, T b) const { return result; } \
  };
LOCKSTEP_COMBINER(plus, lockstep::emulator::wrapping_add(a, b))
LOCKSTEP_COMBINER(less, b < a ? b : a)
LOCKSTEP_COMBINER(greater, a < b ? b : a)
LOCKSTEP_COMBINER(bit_and, (a & b))
LOCKSTEP_COMBINER(bit_or, a | b)
LOCKSTEP_COMBINER(bit_xor, a ^ b)
#undef LOCKSTEP_COMBINER

template <class T, class Combine = plus<T>>
T inclusive_scan(const coalesced_group& group, T value, Combine combine = {}) {
  for (unsigned distance = 1; distance < group.size(); distance *= 2) {
    const T earlier = group.shfl_up(value, distance);
    if (group.thread_rank() >= distance) {
      value = combine(value, earlier);
    }
  }
  return value;
}

template <class T, class Combine = plus<T>>
T exclusive_scan(const coalesced_group& group, T value, Combine combine = {}) {
  const T earlier = group.shfl_up(inclusive_scan(group, value, combine), 1);
  return group.thread_rank() == 0 ? T{} : earlier;
}

}  // namespace cooperative_groups

// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
