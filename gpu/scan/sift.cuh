// A token depends only on where it starts, so the full rules can be tried at every suspect before
// it is known which of them start tokens. Suspects are sorted first, to keep a warp's lanes in
// step.
#pragma once

#include "gpu/runtime/planes.cuh"
#include "gpu/scan/kernels.hpp"
#include "gpu/scan/lexer.hpp"
#include "gpu/scan/survey.cuh"

namespace lockstep::scan {

using gpu::is;
using gpu::Planes;

#include "gpu/scan/screen-inl.hpp"

// The tokens at suspects.
struct Verdicts {
  // NOLINTNEXTLINE(modernize-use-nodiscard): it also stores the verdict
  __device__ __attribute__((noinline)) Offset decide(Offset at) const {
    const Token token = Lexer(text, blobs).token_at(at);
    marks.verdicts[at] = Verdict(token.kind, token.end - at);
    return token.end;
  }

  [[nodiscard]] __device__ Offset end_of(Offset at) const {
    const bool is_tried = (tried[at / block_bytes] >> at % block_bytes & 1) != 0;
    const Offset length = is_tried ? marks.verdicts[at].length() : Verdict::too_long;
    return length < Verdict::too_long ? at + length : decide(at);
  }

  DeviceText text;
  const std::uint8_t* blobs;
  Marks marks;
  std::uint32_t* tried;  // by block
};

inline constexpr unsigned sift_threads = 256;  // each screens a block

class SiftTile {
 public:
  struct Shared {
    std::array<Sieve, sift_threads> sieves;
    std::array<std::uint32_t, sift_threads> queued;
    std::array<unsigned, suspect_sorts> counts;
    std::array<std::uint16_t, sift_threads * block_bytes> queue;
  };
  using Sorted = std::array<std::uint32_t, suspect_sorts>;

  __device__ SiftTile(const Verdicts& all, Shared& shared)
      : all_(&all), shared_(&shared), first_block_(Offset{blockIdx.x} * sift_threads) {}

  // The whole warp must call. Stores this thread's sieve, and returns the suspects to try.
  [[nodiscard]] __device__ Sorted screen() const {
    const Offset block = first_block_ + threadIdx.x;
    const Screen<std::uint64_t> found = Screener(window_planes(block)).screen();
    const Offset left = all_->text.size - min(all_->text.size, block * block_bytes);
    const std::uint32_t inside = left < block_bytes ? (1U << left) - 1 : ~0U;

    Sorted sorted;
    for (unsigned sort = 0; sort < suspect_sorts; ++sort) {
      sorted[sort] = own(found.suspects[sort]);
    }
    sorted[1] |= own(found.word) & contacts(own(found.mailbox), own(found.contact));
    if (left > 0 && (all_->blobs[block] | all_->blobs[block + 1]) != 0) {
      sorted.back() = ~own(found.blank);
    }

    // A text of wide characters has no other suspects to go on from.
    const std::uint32_t leads = own(found.leads);
    const std::uint32_t inner = own(found.inner) & ~(leads & (0 - leads));
    const std::uint32_t worth_trying = own(found.starts) & ~inner & inside;
    std::uint32_t suspects = 0;
    for (std::uint32_t& bits : sorted) {
      const std::uint32_t fresh = bits & ~suspects;
      suspects |= bits;
      bits = fresh & worth_trying;
    }
    shared_->sieves[threadIdx.x] = {own(found.starts) & inside, suspects & inside};
    shared_->queued[threadIdx.x] = suspects & worth_trying;
    if (left > 0) {
      all_->marks.sieves[block] = shared_->sieves[threadIdx.x];
      all_->tried[block] = suspects & worth_trying;
    }
    return sorted;
  }

  // The whole block must call. Returns how many the queue holds.
  [[nodiscard]] __device__ unsigned enqueue(const Sorted& sorted) const {
    if (threadIdx.x < suspect_sorts) {
      shared_->counts[threadIdx.x] = 0;
    }
    __syncthreads();
    std::array<unsigned, suspect_sorts> places;
    for (unsigned sort = 0; sort < suspect_sorts; ++sort) {
      places[sort] =
          sorted[sort] == 0 ? 0 : atomicAdd(&shared_->counts[sort], __popc(sorted[sort]));
    }
    __syncthreads();
    unsigned count = 0;
#pragma unroll
    for (unsigned sort = 0; sort < suspect_sorts; ++sort) {
      unsigned place = count + places[sort];
      for (std::uint32_t bits = sorted[sort]; bits != 0; bits &= bits - 1) {
        shared_->queue[place++] = threadIdx.x * block_bytes + lowest_bit(bits);
      }
      count += shared_->counts[sort];
    }
    __syncthreads();
    return count;
  }

  // The whole warp must call. A token that ends before a suspect which is not queued tries it too.
  __device__ void decide(unsigned count) const {
    constexpr unsigned most_in_a_row = 6;
    for (unsigned index = threadIdx.x; index - gpu::lane_index() < count; index += sift_threads) {
      Offset place = index < count ? shared_->queue[index] : none;
      for (unsigned turn = 1; __any_sync(gpu::all_lanes, place != none) != 0; ++turn) {
        if (place != none) {
          const Offset first = first_block_ * block_bytes;
          const Offset end = all_->decide(first + place) - first;
          place = turn < most_in_a_row && end < none ? claim_from(end) : none;
        }
      }
    }
  }

 private:
  static constexpr unsigned none = sift_threads * block_bytes;

  static __device__ std::uint32_t own(std::uint64_t window) {
    return static_cast<std::uint32_t>(window >> screen_context_bytes);
  }

  [[nodiscard]] __device__ Planes<std::uint64_t> window_planes(Offset block) const {
    const Words<2 * block_bytes> window(all_->text, block * block_bytes - screen_context_bytes);
    const Planes<unsigned> low = gpu::planes_of(window.words.data());
    const Planes<unsigned> high = gpu::planes_of(window.words.data() + block_bytes / 4);
    Planes<std::uint64_t> planes;
    for (unsigned plane = 0; plane < planes.size(); ++plane) {
      planes[plane] = std::uint64_t{high[plane]} << 32 | low[plane];
    }
    return planes;
  }

  // Lanes stand to the warp as bytes do to a block. A run that leaves the warp may reach anything.
  static __device__ std::uint32_t contacts(std::uint32_t run, std::uint32_t marks) {
    const unsigned whole = __ballot_sync(gpu::all_lanes, run == ~0U);
    const unsigned reaching = __ballot_sync(gpu::all_lanes, (marks & (run ^ (run + 1))) != 0);
    const unsigned after = reaches_contact(whole, reaching, true) >> 1 | 1U << 31;
    return reaches_contact(run, marks, (after >> gpu::lane_index() & 1) != 0);
  }

  // The next suspect from a token's start, if it is in the same block and no other thread has it.
  [[nodiscard]] __device__ unsigned claim_from(unsigned place) const {
    const unsigned block = place / block_bytes;
    const Sieve sieve = shared_->sieves[block];
    const std::uint32_t from = 1U << place % block_bytes;
    const std::uint32_t later = (sieve.starts | from) & sieve.suspects & (0 - from);
    const std::uint32_t next = later & (0 - later) & ~shared_->queued[block];
    const bool is_won =
        next != 0 && (atomicOr(&all_->tried[first_block_ + block], next) & next) == 0;
    return is_won ? block * block_bytes + lowest_bit(next) : none;
  }

  const Verdicts* all_;
  Shared* shared_;
  Offset first_block_;
};

__global__ void __launch_bounds__(sift_threads, 4)
    sift_kernel(const __grid_constant__ Verdicts all) {
  __shared__ SiftTile::Shared shared;
  const SiftTile tile(all, shared);
  tile.decide(tile.enqueue(tile.screen()));
}

}  // namespace lockstep::scan
