// The helpers of real_probes.hpp.
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <math_constants.h>

#include "properties/kernels/probe_bits.cuh"
#include "properties/kernels/probes.hpp"

namespace lockstep::tests {

// The bits of a real number. Raw bits are seldom infinite or of a useful size, so most are moved.
template <int Bits, int FractionBits>
__device__ std::uint64_t real_bits(std::uint64_t raw, std::uint64_t choice) {
  constexpr std::uint64_t top = (1ULL << (Bits - FractionBits - 1)) - 1;
  const std::uint64_t sign = raw & 1ULL << (Bits - 1);
  const std::uint64_t fraction = raw & ((1ULL << FractionBits) - 1);
  const std::uint64_t kind = choice % 13;
  if (kind == 0) {
    return sign | top << FractionBits;
  }
  if (kind < 5) {
    return raw & (~0ULL >> (64 - Bits));
  }
  const std::uint64_t spread = kind < 9 || top < 255 ? 16 : 100;
  return sign | (top / 2 - spread / 3 + choice / 13 % spread) << FractionBits | fraction;
}

__device__ inline float as_float(std::uint64_t raw) {
  return __uint_as_float(static_cast<unsigned>(real_bits<32, 23>(raw, raw >> 32)));
}

__device__ inline double as_double(std::uint64_t raw) {
  return __longlong_as_double(static_cast<long long>(real_bits<64, 52>(raw, raw)));
}

template <class Raw, int FractionBits>
__device__ Raw as_pair(std::uint64_t raw) {
  Raw pair;
  pair.x = static_cast<unsigned short>(real_bits<16, FractionBits>(raw, raw >> 16));
  pair.y = static_cast<unsigned short>(real_bits<16, FractionBits>(raw >> 16, raw >> 32));
  return pair;
}

template <class T>
__device__ std::uint64_t by_operators(T a, T b) {
  T stepped = a;
  const T before = stepped++;
  T product = a;
  product *= b;
  return mixed(a + b, a - b, product, -b, before, stepped, a == b, a != b, a < b, a >= b);
}

__device__ inline std::uint64_t split_up(float a, float b) {
  int exponent = 0;
  float whole = 0;
  int quotient = 0;
  const float fraction = frexpf(a, &exponent);
  const float part = modff(a, &whole);
  const float rest = remquof(a, isfinite(b) && b != 0 ? b : 3, &quotient);
  return mixed(fraction, exponent, part, whole, rest, quotient % 8);
}

// Unlike global memory, shared memory keeps subnormal numbers.
__device__ inline std::uint64_t added_in_shared(float a, float b) {
  __shared__ float cells[probe_block_threads];
  cells[threadIdx.x] = a;
  atomicAdd(&cells[threadIdx.x], b);
  return bits_of(cells[threadIdx.x]);
}

}  // namespace lockstep::tests
