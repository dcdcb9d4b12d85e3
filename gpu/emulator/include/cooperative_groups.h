// Blocks, and groups of lanes within a warp.
#pragma once

#include <cuda_runtime.h>

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): CUDA's names
// NOLINTBEGIN(readability-convert-member-functions-to-static,modernize-use-nodiscard)

namespace cooperative_groups {

class thread_group {
 public:
  unsigned num_threads() const {
    return lanes_ == whole_block ? blockDim.x * blockDim.y * blockDim.z : count(lanes_);
  }
  unsigned size() const { return num_threads(); }

  unsigned thread_rank() const {
    if (lanes_ == whole_block) {
      return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
    }
    return count(lanes_ & ((1U << lockstep::emulator::lane()) - 1));
  }

  // Unlike __syncthreads, the threads may call this from different places.
  void sync() const { lanes_ == whole_block ? __syncthreads() : __syncwarp(lanes_); }

  // The lanes of the tile of `size` threads of this group that the caller is in.
  unsigned tile_lanes(unsigned size) const {
    assert(size <= 32 && std::has_single_bit(size) && "a tile has 1, 2, 4, 8, 16 or 32 threads");
    const unsigned ranks = ~0U >> (32 - size) << (thread_rank() % 32 / size * size);
    return lanes_ == whole_block ? ranks : lanes_of(ranks);
  }

 protected:
  static constexpr unsigned whole_block = 0;

  explicit thread_group(unsigned lanes) : lanes_(lanes) {}

  static unsigned count(unsigned lanes) { return static_cast<unsigned>(__popc(lanes)); }
  unsigned lanes() const { return lanes_; }
  unsigned lane_of(unsigned rank) const { return __fns(lanes_, 0, static_cast<int>(rank) + 1); }

  // Between masks of lanes and masks of ranks.
  unsigned lanes_of(unsigned ranks) const {
    unsigned result = 0;
    for (unsigned rest = lanes_; rest != 0; rest &= rest - 1, ranks >>= 1) {
      result |= (ranks & 1) != 0 ? rest & -rest : 0;
    }
    return result;
  }

  unsigned ranks_of(unsigned lanes) const {
    unsigned result = 0;
    for (unsigned rest = lanes_, bit = 1; rest != 0; rest &= rest - 1, bit <<= 1) {
      result |= (lanes & rest & -rest) != 0 ? bit : 0;
    }
    return result;
  }

 private:
  unsigned lanes_;
};

class thread_block : public thread_group {
 public:
  static dim3 group_index() { return blockIdx; }
  static dim3 thread_index() { return threadIdx; }
  static dim3 dim_threads() { return blockDim; }
  static dim3 group_dim() { return blockDim; }

 private:
  thread_block() : thread_group(whole_block) {}
  friend thread_block this_thread_block();
};

inline thread_block this_thread_block() { return {}; }

// Only tiles of more than one warp would use it.
template <unsigned MaxThreads = 1024>
struct block_tile_memory {};

template <unsigned MaxThreads>
thread_block this_thread_block(block_tile_memory<MaxThreads>& /*scratch*/) {
  return this_thread_block();
}

// Any lanes of one warp. Tiles are the same with a size that is known to the compiler.
class coalesced_group : public thread_group {
 public:
  coalesced_group(unsigned lanes, unsigned meta_rank, unsigned meta_size)
      : thread_group(lanes), meta_rank_(meta_rank), meta_size_(meta_size) {}

  // The caller's tile of `parent`.
  coalesced_group(const thread_group& parent, unsigned size)
      : coalesced_group(parent.tile_lanes(size), parent.thread_rank() / size,
                        (parent.size() + size - 1) / size) {}

  unsigned meta_group_rank() const { return meta_rank_; }
  unsigned meta_group_size() const { return meta_size_; }

  template <class T>
  T shfl(T value, unsigned rank) const {
    static_assert(sizeof(T) <= 32, "a group shuffles at most 32 bytes");
    std::uint64_t words[(sizeof(T) + 7) / 8]{};
    memcpy(words, static_cast<const void*>(&value), sizeof value);
    for (std::uint64_t& word : words) {
      word = lockstep::emulator::shuffle(lanes(), word, lane_of(rank % size()));
    }
    memcpy(static_cast<void*>(&value), words, sizeof value);
    return value;
  }

  template <class T>
  T shfl_up(T value, unsigned distance) const {
    return shfl_or_keep(value, thread_rank() - distance);
  }

  template <class T>
  T shfl_down(T value, unsigned distance) const {
    return shfl_or_keep(value, thread_rank() + distance);
  }

  int any(int predicate) const { return __any_sync(lanes(), predicate); }
  int all(int predicate) const { return __all_sync(lanes(), predicate); }
  unsigned ballot(int predicate) const { return ranks_of(__ballot_sync(lanes(), predicate)); }

  template <class T>
  unsigned match_any(T value) const {
    return ranks_of(__match_any_sync(lanes(), value));
  }

  template <class T>
  unsigned match_all(T value, int& all_equal) const {
    return ranks_of(__match_all_sync(lanes(), value, &all_equal));
  }

  template <class Label>
  friend coalesced_group labeled_partition(const coalesced_group& parent, Label label);
  friend coalesced_group binary_partition(const coalesced_group& parent, bool predicate);

 protected:
  template <class T>
  T shfl_or_keep(T value, unsigned rank) const {
    return shfl(value, rank < size() ? rank : thread_rank());
  }

 private:
  unsigned meta_rank_, meta_size_;
};

inline coalesced_group coalesced_threads() { return {__activemask(), 0, 1}; }

// The groups are ranked by their lowest lanes.
template <class Label>
coalesced_group labeled_partition(const coalesced_group& parent, Label label) {
  const unsigned lanes = __match_any_sync(parent.lanes(), label);
  const unsigned lowest = lanes & -lanes;
  const unsigned leaders =
      __ballot_sync(parent.lanes(), lowest == 1U << lockstep::emulator::lane());
  return {lanes, coalesced_group::count(leaders & (lowest - 1)), coalesced_group::count(leaders)};
}

inline coalesced_group binary_partition(const coalesced_group& parent, bool predicate) {
  const unsigned lanes = __match_any_sync(parent.lanes(), predicate);
  const bool is_split = lanes != parent.lanes();
  return {lanes, is_split && predicate ? 1U : 0U, is_split ? 2U : 1U};
}

template <unsigned Size, class Parent = void>
class thread_block_tile : public coalesced_group {
  static_assert(Size <= 32, LOCKSTEP_LACKS("tiles of more than one warp"));

 public:
  explicit thread_block_tile(const thread_group& parent) : coalesced_group(parent, Size) {}
  template <class Other>
  thread_block_tile(const thread_block_tile<Size, Other>& tile) : coalesced_group(tile) {}

  static constexpr unsigned num_threads() { return Size; }
  static constexpr unsigned size() { return Size; }

  template <class T>
  T shfl_xor(T value, unsigned rank_bits) const {
    return shfl_or_keep(value, thread_rank() ^ rank_bits);
  }
};

template <unsigned Size, class Parent>
thread_block_tile<Size, Parent> tiled_partition(const Parent& parent) {
  return thread_block_tile<Size, Parent>(parent);
}

inline coalesced_group tiled_partition(const thread_group& parent, unsigned size) {
  return {parent, size};
}

inline thread_block_tile<1> this_thread() { return tiled_partition<1>(this_thread_block()); }

// A grid can number its threads, but cannot wait for them.
class grid_group {
 public:
  static dim3 dim_blocks() { return gridDim; }
  static dim3 group_dim() { return gridDim; }
  static dim3 block_index() { return blockIdx; }
  static unsigned long long num_blocks() { return 1ULL * gridDim.x * gridDim.y * gridDim.z; }
  static unsigned long long num_threads() { return num_blocks() * this_thread_block().size(); }
  static unsigned long long size() { return num_threads(); }

  static unsigned long long block_rank() {
    return (1ULL * blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  }

  static unsigned long long thread_rank() {
    return block_rank() * this_thread_block().size() + this_thread_block().thread_rank();
  }

  LOCKSTEP_REFUSED(LOCKSTEP_LACKS("grid-wide sync")) void sync() const;
};

inline grid_group this_grid() { return {}; }

struct __attribute__((unavailable(LOCKSTEP_LACKS("clusters")))) cluster_group;
__attribute__((unavailable(LOCKSTEP_LACKS("clusters")))) thread_block this_cluster();

template <class Group>
void sync(const Group& group) {
  group.sync();
}

template <class Group>
auto thread_rank(const Group& group) {
  return group.thread_rank();
}

template <class Group>
auto group_size(const Group& group) {
  return group.size();
}

}  // namespace cooperative_groups

// NOLINTEND(readability-convert-member-functions-to-static,modernize-use-nodiscard)
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
