#pragma once

#include <cuda_runtime.h>

#include "gpu/scan/tables.hpp"

namespace lockstep::scan {

// Some bytes of a text in registers. They may lie at any alignment, and partly outside it.
template <unsigned Bytes>
struct Words {
  __device__ Words(const Text& text, Offset at) {
    if (at >= 4 && at < text.size && text.size - at >= Bytes + 4) {
      const auto skew =
          static_cast<unsigned>(reinterpret_cast<std::uintptr_t>(text.bytes + at) % 4);
      const auto* aligned = reinterpret_cast<const unsigned*>(text.bytes + at - skew);
      unsigned low = __ldg(aligned);
      for (unsigned index = 0; index < words.size(); ++index) {
        const unsigned high = __ldg(aligned + index + 1);
        words[index] = __funnelshift_r(low, high, 8 * skew);
        low = high;
      }
    } else {
      for (unsigned index = 0; index < words.size(); ++index) {
        words[index] = at_edge(text, at + 4 * index);
      }
    }
  }

  // They stay in registers only if `index` is known while compiling.
  __device__ unsigned operator[](unsigned index) const {
    return __byte_perm(words[index / 4], 0, 0x4440 + index % 4);
  }

  std::array<unsigned, Bytes / 4> words;

 private:
  static __device__ __attribute__((noinline)) unsigned at_edge(Text text, Offset at) {
    return text[at] | text[at + 1] << 8 | text[at + 2] << 16 | text[at + 3] << 24;
  }
};

}  // namespace lockstep::scan
