// The helpers of the probes of cooperative groups.
#pragma once

#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

#include "properties/kernels/probe_bits.cuh"

namespace lockstep::tests {

namespace cg = cooperative_groups;

template <unsigned Size>
__device__ cg::thread_block_tile<Size> tile() {
  return cg::tiled_partition<Size>(cg::this_thread_block());
}

__device__ inline cg::coalesced_group lanes_alike(unsigned label) {
  return cg::labeled_partition(tile<32>(), label);
}

template <class Group>
__device__ std::uint64_t ranks(const Group& group) {
  cg::sync(group);
  return mixed(static_cast<unsigned>(group.thread_rank()), static_cast<unsigned>(group.size()));
}

template <class Group>
__device__ std::uint64_t meta_ranks(const Group& group) {
  return mixed(ranks(group), static_cast<unsigned>(group.meta_group_rank()),
               static_cast<unsigned>(group.meta_group_size()));
}

template <class Group>
__device__ std::uint64_t exchanges(const Group& group, unsigned value) {
  const uint3 wide = group.shfl(make_uint3(value, ~value, threadIdx.x), value % group.size());
  const unsigned up = group.shfl_up(value, 2);
  const unsigned down = group.shfl_down(value, 3);
  // A card defines nothing for ranks outside a coalesced group.
  const unsigned rank = group.thread_rank();
  return mixed(wide.x, wide.y, wide.z, rank >= 2 ? up : 0, rank + 3 < group.size() ? down : 0);
}

template <class Group>
__device__ std::uint64_t votes(const Group& group, unsigned value) {
  const unsigned ballot = group.ballot(value % 3 == 0);
  const int any = group.any(value % 16 == 3);
  const int all = group.all(value % 16 != 3);
  return mixed(ballot, any, all, group.match_any(value % 3));
}

template <class Group>
__device__ std::uint64_t reductions(const Group& group, unsigned value) {
  const float real = static_cast<float>(value) / 7;  // so that the order of a sum shows
  std::uint64_t digest = bits_of(cg::reduce(group, real, cg::plus<float>()));
  digest = mixed(digest, cg::reduce(group, value, cg::plus<unsigned>()));
  digest = mixed(digest, cg::reduce(group, real, cg::greater<float>()));
  digest = mixed(digest, cg::reduce(group, static_cast<int>(value), cg::less<int>()));
  digest = mixed(digest, cg::reduce(group, value, cg::bit_xor<unsigned>()));
  digest = mixed(digest, cg::inclusive_scan(group, real));
  digest = mixed(digest, cg::exclusive_scan(group, value));
  return mixed(digest, cg::inclusive_scan(group, value, cg::bit_or<unsigned>()));
}

// A card need not keep these lanes together, but does, and kernels count on it.
__device__ inline std::uint64_t active_in_a_branch(unsigned value) {
  __syncwarp();
  return value % 3 == 0 ? mixed(__activemask(), ranks(cg::coalesced_threads())) : 0;
}

}  // namespace lockstep::tests
