// SHA-256 (FIPS 180-4) in kernels.
#pragma once

#include <cuda_runtime.h>

#include <array>
#include <cstdint>
#include <span>

#include "gpu/runtime/portable.hpp"
#include "gpu/runtime/warp.cuh"

namespace lockstep::gpu {

template <int Bits>
__device__ __forceinline__ std::uint32_t turned(std::uint32_t word) {
  return __funnelshift_r(word, word, Bits);
}

#include "gpu/runtime/sha256_rounds-inl.hpp"

class Sha256 {
 public:
  using Digest = std::array<std::uint8_t, 32>;

  static constexpr unsigned hash_threads = 2 * warp_lanes;

  // A block of `hash_threads` must call, and hashes a message for each lane: its two warps give the
  // same arguments. One expands a block while the other compresses the last, which shortens the one
  // chain that a hash is. Bytes must be aligned to 16. A digest must be aligned to 4, or null.
  static __device__ void hash(std::span<const std::uint8_t> bytes, Digest* digest) {
    __shared__ uint4 expanded[2][16][warp_lanes];
    const std::uint64_t blocks = (bytes.size() + 8) / block_bytes + 1;
    const auto most =
        warp_reduce<unsigned long long>(blocks, [](auto a, auto b) { return max(a, b); });
    const bool expands = threadIdx.x < warp_lanes;
    const unsigned lane = lane_index();
    Sha256 own;
    Block next = whole_block(bytes, 0);
    for (std::uint64_t turn = 0; turn <= most; ++turn) {
      if (expands && turn < blocks) {
        Block words =
            (turn + 1) * block_bytes <= bytes.size() ? next : last_block(bytes, turn * block_bytes);
        next = whole_block(bytes, (turn + 1) * block_bytes);
        for (std::uint32_t& word : words) {
          word = swapped(word);
        }
        if (turn + 1 == blocks) {
          put_length(words, bytes.size());
        }
#pragma unroll
        for (unsigned quad = 0; quad < 16; ++quad) {
          expanded[turn % 2][quad][lane] = expand(words, quad);
        }
      } else if (!expands && turn - 1 < blocks) {
        own.compress([&](unsigned quad) { return expanded[(turn - 1) % 2][quad][lane]; });
      }
      __syncthreads();
    }
    if (!expands && digest != nullptr) {
      own.store(*digest);
    }
  }

  // For one thread, a byte at a time.
  class Feeder;

 private:
  static constexpr unsigned block_bytes = 64;
  using Block = std::array<std::uint32_t, 16>;

  static __device__ std::uint32_t swapped(std::uint32_t word) {
    return __byte_perm(word, 0, 0x0123);
  }

  static __device__ void put_length(Block& block, std::uint64_t bytes) {
    block[14] = static_cast<std::uint32_t>(bytes >> 29);
    block[15] = static_cast<std::uint32_t>(bytes << 3);
  }

  // These two are in the order of memory. This one is zeros unless the bytes fill it.
  static __device__ __forceinline__ Block whole_block(std::span<const std::uint8_t> bytes,
                                                      std::uint64_t at) {
    Block block{};
    for (unsigned part = 0; part < 4 && at + block_bytes <= bytes.size(); ++part) {
      const uint4 quad = reinterpret_cast<const uint4*>(bytes.data() + at)[part];
      block[4 * part] = quad.x;
      block[4 * part + 1] = quad.y;
      block[4 * part + 2] = quad.z;
      block[4 * part + 3] = quad.w;
    }
    return block;
  }

  static __device__ __forceinline__ Block last_block(std::span<const std::uint8_t> bytes,
                                                     std::uint64_t at) {
    Block block{};
    const int left = static_cast<int>(bytes.size() - at);
#pragma unroll
    for (int index = 0; index < int{block_bytes}; ++index) {
      const std::uint32_t end = index == left ? 0x80 : 0;
      block[index / 4] |= (index < left ? bytes[at + index] : end) << index % 4 * 8;
    }
    return block;
  }

  // What four rounds add, from the last 16 words of the schedule.
  static __device__ __forceinline__ uint4 expand(Block& words, unsigned quad) {
    const auto added = [&](unsigned index) { return sha256_expand(words, 4 * quad + index); };
    return {added(0), added(1), added(2), added(3)};
  }

  template <class Expanded>
  __device__ __forceinline__ void compress(const Expanded& expanded) {
    auto ends = state_;
#pragma unroll
    for (unsigned quad = 0; quad < 16; ++quad) {
      const uint4 four = expanded(quad);
      const std::array added{four.x, four.y, four.z, four.w};
#pragma unroll
      for (const std::uint32_t own : added) {
        sha256_round(ends, own);
      }
    }
    for (unsigned index = 0; index < state_.size(); ++index) {
      state_[index] += ends[index];
    }
  }

  __device__ void store(Digest& digest) const {
    for (unsigned index = 0; index < state_.size(); ++index) {
      reinterpret_cast<std::uint32_t*>(digest.data())[index] = swapped(state_[index]);
    }
  }

  std::array<std::uint32_t, 8> state_ = sha256_start<std::uint32_t>();
};

class Sha256::Feeder {
 public:
  __device__ void add(std::uint8_t byte) {
    word_ = word_ << 8 | byte;
    if (++size_ % 4 == 0) {
      add_word();
    }
  }

  // The digest must be aligned to 4.
  __device__ void finish(Digest& digest) {
    const std::uint64_t bits = 8 * size_;
    add(0x80);
    while (size_ % block_bytes != block_bytes - 8) {
      add(0);
    }
    for (int byte = 7; byte >= 0; --byte) {
      add(static_cast<std::uint8_t>(bits >> 8 * byte));
    }
    sha_.store(digest);
  }

 private:
  __device__ __attribute__((noinline)) void add_word() {
    block_[(size_ / 4 - 1) % block_.size()] = word_;
    if (size_ % block_bytes == 0) {
      Block words = block_;
      sha_.compress([&](unsigned quad) { return expand(words, quad); });
    }
  }

  Sha256 sha_;
  Block block_{};
  std::uint64_t size_ = 0;
  std::uint32_t word_ = 0;
};

}  // namespace lockstep::gpu
