// SHA-256 (FIPS 180-4) in kernels.
#pragma once

#include <cuda_runtime.h>

#include <array>
#include <cstdint>
#include <span>

#include "gpu/runtime/warp.cuh"

namespace lockstep::gpu {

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
  static __device__ std::uint32_t turned(std::uint32_t word, unsigned bits) {
    return __funnelshift_r(word, word, bits);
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
    constexpr std::uint32_t constants[64]{
        0x428A2F98, 0x71374491, 0xB5C0FBCF, 0xE9B5DBA5, 0x3956C25B, 0x59F111F1, 0x923F82A4,
        0xAB1C5ED5, 0xD807AA98, 0x12835B01, 0x243185BE, 0x550C7DC3, 0x72BE5D74, 0x80DEB1FE,
        0x9BDC06A7, 0xC19BF174, 0xE49B69C1, 0xEFBE4786, 0x0FC19DC6, 0x240CA1CC, 0x2DE92C6F,
        0x4A7484AA, 0x5CB0A9DC, 0x76F988DA, 0x983E5152, 0xA831C66D, 0xB00327C8, 0xBF597FC7,
        0xC6E00BF3, 0xD5A79147, 0x06CA6351, 0x14292967, 0x27B70A85, 0x2E1B2138, 0x4D2C6DFC,
        0x53380D13, 0x650A7354, 0x766A0ABB, 0x81C2C92E, 0x92722C85, 0xA2BFE8A1, 0xA81A664B,
        0xC24B8B70, 0xC76C51A3, 0xD192E819, 0xD6990624, 0xF40E3585, 0x106AA070, 0x19A4C116,
        0x1E376C08, 0x2748774C, 0x34B0BCB5, 0x391C0CB3, 0x4ED8AA4A, 0x5B9CCA4F, 0x682E6FF3,
        0x748F82EE, 0x78A5636F, 0x84C87814, 0x8CC70208, 0x90BEFFFA, 0xA4506CEB, 0xBEF9A3F7,
        0xC67178F2};
    const auto added = [&](unsigned round) {
      if (round >= 16) {
        const std::uint32_t far = words[(round + 1) % 16];
        const std::uint32_t near = words[(round + 14) % 16];
        words[round % 16] += (turned(far, 7) ^ turned(far, 18) ^ far >> 3) +
                             words[(round + 9) % 16] +
                             (turned(near, 17) ^ turned(near, 19) ^ near >> 10);
      }
      return words[round % 16] + constants[round];
    };
    return {added(4 * quad), added(4 * quad + 1), added(4 * quad + 2), added(4 * quad + 3)};
  }

  template <class Expanded>
  __device__ __forceinline__ void compress(const Expanded& expanded) {
    auto [a, b, c, d, e, f, g, h] = state_;
#pragma unroll
    for (unsigned quad = 0; quad < 16; ++quad) {
      const uint4 four = expanded(quad);
      const std::array added{four.x, four.y, four.z, four.w};
#pragma unroll
      for (const std::uint32_t own : added) {
        const std::uint32_t first =
            h + own + ((e & f) ^ (~e & g)) + (turned(e, 6) ^ turned(e, 11) ^ turned(e, 25));
        const std::uint32_t second =
            (turned(a, 2) ^ turned(a, 13) ^ turned(a, 22)) + ((a & b) ^ (a & c) ^ (b & c));
        h = g, g = f, f = e, e = d + first;
        d = c, c = b, b = a, a = first + second;
      }
    }
    const std::array ends{a, b, c, d, e, f, g, h};
    for (unsigned index = 0; index < state_.size(); ++index) {
      state_[index] += ends[index];
    }
  }

  __device__ void store(Digest& digest) const {
    for (unsigned index = 0; index < state_.size(); ++index) {
      reinterpret_cast<std::uint32_t*>(digest.data())[index] = swapped(state_[index]);
    }
  }

  std::array<std::uint32_t, 8> state_{0x6A09E667, 0xBB67AE85, 0x3C6EF372, 0xA54FF53A,
                                      0x510E527F, 0x9B05688C, 0x1F83D9AB, 0x5BE0CD19};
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
