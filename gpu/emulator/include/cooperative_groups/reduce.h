// Values are combined in a card's order, so that floating-point sums have the same bits.
#pragma once

#include <cooperative_groups/scan.h>

namespace cooperative_groups {

template <unsigned Size, class Parent, class T, class Combine>
T reduce(const thread_block_tile<Size, Parent>& tile, T value, Combine combine) {
  for (unsigned distance = Size / 2; distance > 0; distance /= 2) {
    value = combine(value, tile.shfl_xor(value, distance));
  }
  return value;
}

template <class T, class Combine>
T reduce(const coalesced_group& group, T value, Combine combine) {
  if (group.size() == 32) {
    return reduce(tiled_partition<32>(group), value, combine);
  }
  return group.shfl(inclusive_scan(group, value, combine), group.size() - 1);
}

}  // namespace cooperative_groups
