#pragma once

#include <bit>
#include <concepts>
#include <cstdint>
#include <type_traits>

namespace lockstep::emulator {

template <class T, class... Allowed>
concept OneOf = (std::same_as<T, Allowed> || ...);

template <class T>
concept Number = std::is_arithmetic_v<T> || std::is_enum_v<T>;

template <class T>
using BitsOf = std::conditional_t<sizeof(T) == 8, std::uint64_t,
                                  std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint16_t>>;

template <class T>
std::uint64_t to_bits(T value) {
  return std::bit_cast<BitsOf<T>>(value);
}

template <class T>
T from_bits(std::uint64_t bits) {
  return std::bit_cast<T>(static_cast<BitsOf<T>>(bits));
}

inline std::uint64_t join(unsigned low, unsigned high) { return std::uint64_t{high} << 32 | low; }

// A card's integer additions wrap, signed or not.
template <class T>
T wrapping_add(T a, T b) {
  if constexpr (std::is_integral_v<T>) {
    return static_cast<T>(static_cast<unsigned long long>(a) + static_cast<unsigned long long>(b));
  } else {
    return a + b;
  }
}

}  // namespace lockstep::emulator
