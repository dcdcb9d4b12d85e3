// How a probe makes one 64-bit result of its values.
#pragma once

#include <cstdint>
#include <cstring>
#include <type_traits>

namespace lockstep::tests {

// For results whose NaN may be any NaN.
template <class T>
__device__ T any_nan(T value) {
  return isnan(value) ? static_cast<T>(-12345) : value;
}

template <class T>
__device__ std::uint64_t bits_of(T value) {
  if constexpr (std::is_same_v<T, double>) {
    value = any_nan(value);  // CUDA does not say which a double's is
  }
  std::uint64_t bits = 0;
  memcpy(&bits, &value, sizeof value);
  return bits;
}

template <class... T>
__device__ std::uint64_t mixed(T... values) {
  std::uint64_t digest = 0;
  // The shift, because a product alone would let two flips of a top bit cancel.
  ((digest = (digest ^ digest >> 32) * 0x9E3779B97F4A7C15 + bits_of(values)), ...);
  return digest;
}

}  // namespace lockstep::tests
