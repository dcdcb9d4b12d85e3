// A stretch of the text in shared memory, with a bit for each byte of each common set. The token
// rules are several times quicker on it: offsets have 32 bits, and a run ends at a count of zeros.
#pragma once

#include "gpu/runtime/planes.cuh"
#include "gpu/scan/runs.hpp"

#define LOCKSTEP_RULE __device__ __forceinline__
#define LOCKSTEP_RARE_RULE __device__ __attribute__((noinline)) inline

namespace lockstep::scan::tile {

using Offset = std::uint32_t;

class Text {
 public:
  static constexpr unsigned blocks = 256;
  static constexpr Offset bytes = blocks * block_bytes;
  // Tokens start between these, so that a rule's fixed reach lies inside.
  static constexpr Offset margin_before = block_bytes, margin_after = 15 * block_bytes;

  // The whole block must call, and then wait for itself. A thread gives its block's bytes, as words
  // and as planes, and says which lie in the text.
  __device__ Text(const Tables* all_tables, const unsigned* words,
                  const gpu::Planes<unsigned>& planes, std::uint32_t inside)
      : tables(all_tables) {
    Shared& own = shared();
    auto* halves = reinterpret_cast<uint4*>(own.bytes + threadIdx.x * block_bytes);
    halves[0] = {words[0], words[1], words[2], words[3]};
    halves[1] = {words[4], words[5], words[6], words[7]};
    for (unsigned byte = threadIdx.x; byte < 256; byte += blocks) {
      own.sets[byte] = tables->sets[byte];
    }
    own.inside[threadIdx.x] = inside;
    store_masks<masked>(planes, inside);
  }

  // Whether one of this thread's runs has been cut short, which voids its token.
  static __device__ bool has_overrun() { return shared().overran[threadIdx.x]; }
  static __device__ void forget_overrun() { shared().overran[threadIdx.x] = false; }

  __device__ unsigned operator[](Offset at) const { return shared().bytes[at]; }
  [[nodiscard]] __device__ ByteSets sets_at(Offset at) const { return shared().sets[(*this)[at]]; }
  [[nodiscard]] __device__ bool is(ByteSets sets, Offset at) const {
    return (sets_at(at) & sets) != 0;
  }
  [[nodiscard]] __device__ Decoded wide_at(Offset at) const { return plain().wide_at(at); }
  [[nodiscard]] __device__ Decoded wide_around(Offset at) const { return plain().wide_around(at); }
  [[nodiscard]] __device__ bool is_letter(Decoded wide) const { return plain().is_letter(wide); }

  template <class Holds>
  [[nodiscard]] __device__ Offset end_while(Offset at, const Holds& holds) const {
    const Offset stop = stop_from(at);
    while (at < stop && holds(at)) {
      ++at;
    }
    return checked(at, stop);
  }

  [[nodiscard]] __device__ __forceinline__ Offset run_end(ByteSets one, Offset at) const {
    const auto holds = [&](Offset index) {
      return (shared().inside[index / block_bytes] >> index % block_bytes & 1) != 0 &&
             is_in(one, *this, index);
    };
    if ((one & masked) == 0) {
      return end_while(at, holds);
    }
    const std::uint32_t* masks = shared().masks[__popc(masked & (one - 1))];
    const Offset stop = stop_from(at);
    for (; at < stop; ++at) {
      std::uint32_t others = ~masks[at / block_bytes] >> at % block_bytes;
      while (others == 0 && at < stop) {
        at = (at | (block_bytes - 1)) + 1;
        others = ~masks[at / block_bytes];
      }
      at += lowest_bit(others | 1U << 31);
      if (one < set::word || !holds(at)) {
        break;
      }
    }
    return checked(at, stop);
  }

  [[nodiscard]] __device__ Offset run_start(ByteSets one, Offset end) const {
    while (end > 0 && is(one, end - 1)) {
      --end;
    }
    return end;
  }

  const Tables* tables;

 private:
  static constexpr ByteSets masked =
      set::digit | set::hex | set::letter | set::alnum | set::digit_or_lower | set::digit_or_upper |
      set::base64 | set::scheme | set::url | set::mailbox | set::domain | set::path | set::word |
      set::double_quoted | set::single_quoted;
  static constexpr unsigned masked_count = 15;

  struct Shared {
    alignas(16) std::uint8_t bytes[Text::bytes];
    ByteSets sets[256];
    std::uint32_t masks[masked_count][blocks];
    std::uint32_t inside[blocks];
    bool overran[blocks];
  };

  static __device__ Shared& shared() {
    __shared__ Shared own;
    return own;
  }

  template <ByteSets Left, unsigned Index = 0>
  static __device__ void store_masks(const gpu::Planes<unsigned>& planes, std::uint32_t inside) {
    static_assert((Left == 0) == (Index == masked_count));
    if constexpr (Left != 0) {
      constexpr ByteSet members = bytes_of(Left & (0 - Left));
      shared().masks[Index][threadIdx.x] = inside & gpu::is<members>(planes);
      store_masks<Left&(Left - 1), Index + 1>(planes, inside);
    }
  }

  // Bounded, or the rules that fail at the end of one long run would take quadratic time.
  static __device__ Offset stop_from(Offset at) {
    return min(at + margin_after, bytes - 3 * block_bytes);
  }

  static __device__ Offset checked(Offset end, Offset stop) {
    if (end >= stop) {
      shared().overran[threadIdx.x] = true;
    }
    return min(end, stop);
  }

  [[nodiscard]] __device__ scan::Text plain() const { return {shared().bytes, bytes, tables}; }
};

#include "gpu/scan/lexer-inl.hpp"

}  // namespace lockstep::scan::tile
