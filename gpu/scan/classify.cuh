// Gives each token the set of the positions that it passes.
#pragma once

#include <lockstep/gpu.hpp>

#include "gpu/scan/tiles.cuh"

namespace lockstep::scan {

// A block takes one group of tokens from each tile of a sheaf. A token's slot is its tile there,
// times `group_tokens`, plus its place in the group.
template <unsigned MaxWords>
struct Classify {
  static constexpr unsigned threads = 256;
  static constexpr unsigned slots = gpu::warp_lanes * group_tokens;
  // In place of a kind.
  static constexpr std::uint8_t context = kind_count, last = kind_count + 1,
                                beyond = kind_count + 2;

  struct Shared {
    std::uint8_t kinds[gpu::warp_lanes][group_tokens + 4];  // padded, to be read down a column
    std::uint16_t doubtful[slots];
    unsigned doubtful_count;
  };

  [[nodiscard]] __device__ Offset tile_of(unsigned slot) const {
    return Offset{blockIdx.x / all.stepper.words()} * gpu::warp_lanes + slot / group_tokens;
  }
  [[nodiscard]] __device__ unsigned place_of(unsigned slot) const {
    return blockIdx.x % all.stepper.words() * group_tokens + slot % group_tokens;
  }
  [[nodiscard]] __device__ Offset token_of(unsigned slot) const {
    return range.first + tile_of(slot) * all.tile_tokens() + place_of(slot);
  }

  // The tokens that need tests are listed, so that every lane will have one.
  __device__ void read_kinds(Shared& shared) const {
    unsigned doubtful = 0;
#pragma unroll
    for (unsigned turn = 0; turn < slots / threads; ++turn) {
      const unsigned slot = turn * threads + threadIdx.x;
      const Offset token = token_of(slot);
      std::uint8_t kind = token == range.end ? last : beyond;
      if (token < range.end) {
        const bool is_context = range.from > 0 && tokens.starts[token] < range.from;
        kind = is_context ? context : static_cast<std::uint8_t>(tokens.kinds[token]);
        doubtful |= (!is_context && all.stepper.is_doubtful(tokens, token) ? 1 : 0) << turn;
      }
      shared.kinds[slot / group_tokens][slot % group_tokens] = kind;
    }
    unsigned place = doubtful == 0 ? 0 : atomicAdd(&shared.doubtful_count, __popc(doubtful));
    for (; doubtful != 0; doubtful &= doubtful - 1) {
      shared.doubtful[place++] = lowest_bit(doubtful) * threads + threadIdx.x;
    }
  }

  __device__ void write_sure(const Shared& shared) const {
    const auto& stepper = all.stepper;
    const unsigned first = gpu::lane_index() * group_tokens;
    std::uint32_t* const sets = all.set(tile_of(first), place_of(first));
    for (unsigned place = threadIdx.x / gpu::warp_lanes; place < group_tokens;
         place += threads / gpu::warp_lanes) {
      const std::uint8_t kind = shared.kinds[gpu::lane_index()][place];
      std::uint32_t* set = sets + place * all.token_step();
      if (kind < kind_count) {
        stepper.copy(stepper.sure_of(static_cast<Kind>(kind)), set);
      } else if (kind != beyond) {
        stepper.copy((kind == last ? stepper.live_at_end(range.is_open) : stepper.filled(0)).data(),
                     set);
      }
    }
  }

  __device__ void add_tested(const Shared& shared) const {
    for (unsigned index = threadIdx.x; index < shared.doubtful_count; index += threads) {
      const unsigned slot = shared.doubtful[index];
      all.stepper.add_tested(tokens, token_of(slot), all.set(tile_of(slot), place_of(slot)));
    }
  }

  Tiles<MaxWords> all;
  TokenView tokens;
  TokenRange range;
};

template <class Job>
__global__ void __launch_bounds__(Job::threads) classify_kernel(const __grid_constant__ Job job) {
  __shared__ typename Job::Shared shared;
  if (threadIdx.x == 0) {
    shared.doubtful_count = 0;
  }
  __syncthreads();
  job.read_kinds(shared);
  __syncthreads();
  job.write_sure(shared);
  __syncthreads();
  job.add_tested(shared);
}

template <unsigned MaxWords>
void classify(gpu::Stream& stream, const Classify<MaxWords>& job) {
  const gpu::Phase phase(stream, "classify");
  gpu::launch<classify_kernel<Classify<MaxWords>>>(
      stream, {job.all.sheaves() * job.all.stepper.words(), job.threads}, job);
}

}  // namespace lockstep::scan
