#pragma once

#include <type_traits>

#include <lockstep/emulator/arithmetic.hpp>
#include <lockstep/emulator/bits.hpp>
#include <lockstep/emulator/calls.hpp>

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): CUDA's names

namespace lockstep::emulator {

template <class T, class Update>
T atomic_update(T* address, Update update) {
  const T old = from_bits<T>(atomic_load(address, sizeof(T)));
  atomic_store(address, sizeof(T), to_bits<T>(update(old)));
  return old;
}

template <class T>
T atomic_sum(const T* /*address*/, T a, T b) {
  return wrapping_add(a, b);
}

// In global memory, a card takes subnormal operands and sums for zero.
inline float atomic_sum(const float* address, float a, float b) {
  const auto flushed = [&](float x) {
    const bool is_subnormal = x != 0 && __builtin_fabsf(x) < 0x1p-126F;
    return is_subnormal && !is_shared(address) ? __builtin_copysignf(0, x) : x;
  };
  return canonical(flushed(flushed(a) + flushed(b)));
}

}  // namespace lockstep::emulator

// Each takes just the types that a card takes. Every scope is treated as the device's.
#define LOCKSTEP_SCOPED_ATOMIC(name, result, ...)                                             \
  template <lockstep::emulator::OneOf<__VA_ARGS__> T>                                         \
  T name(T* address, std::type_identity_t<T> value) {                                         \
    return lockstep::emulator::atomic_update(address,                                         \
                                             [=]([[maybe_unused]] T old) { return result; }); \
  }
#define LOCKSTEP_ATOMIC(name, ...)                  \
  LOCKSTEP_SCOPED_ATOMIC(name, __VA_ARGS__)         \
  LOCKSTEP_SCOPED_ATOMIC(name##_block, __VA_ARGS__) \
  LOCKSTEP_SCOPED_ATOMIC(name##_system, __VA_ARGS__)

LOCKSTEP_ATOMIC(atomicAdd, lockstep::emulator::atomic_sum(address, old, value), int, unsigned,
                unsigned long long, float, double)
LOCKSTEP_ATOMIC(atomicSub,
                static_cast<T>(static_cast<unsigned>(old) - static_cast<unsigned>(value)), int,
                unsigned)
LOCKSTEP_ATOMIC(atomicExch, value, int, unsigned, unsigned long long, float)
LOCKSTEP_ATOMIC(atomicMin, value < old ? value : old, int, unsigned, long long, unsigned long long)
LOCKSTEP_ATOMIC(atomicMax, value > old ? value : old, int, unsigned, long long, unsigned long long)
LOCKSTEP_ATOMIC(atomicInc, old >= value ? 0 : old + 1, unsigned)
LOCKSTEP_ATOMIC(atomicDec, old == 0 || old > value ? value : old - 1, unsigned)
LOCKSTEP_ATOMIC(atomicAnd, (old & value), int, unsigned, long long, unsigned long long)
LOCKSTEP_ATOMIC(atomicOr, old | value, int, unsigned, long long, unsigned long long)
LOCKSTEP_ATOMIC(atomicXor, old ^ value, int, unsigned, long long, unsigned long long)
#undef LOCKSTEP_ATOMIC
#undef LOCKSTEP_SCOPED_ATOMIC

#define LOCKSTEP_COMPARE_AND_SWAP(name)                                                     \
  template <lockstep::emulator::OneOf<unsigned short, int, unsigned, unsigned long long> T> \
  T name(T* address, std::type_identity_t<T> expected, std::type_identity_t<T> value) {     \
    lockstep::emulator::excuse_guess(address, sizeof(T));                                   \
    return lockstep::emulator::atomic_update(                                               \
        address, [=](T old) { return old == expected ? value : old; });                     \
  }
LOCKSTEP_COMPARE_AND_SWAP(atomicCAS)
LOCKSTEP_COMPARE_AND_SWAP(atomicCAS_block)
LOCKSTEP_COMPARE_AND_SWAP(atomicCAS_system)
#undef LOCKSTEP_COMPARE_AND_SWAP

// Each element is atomic by itself.
template <lockstep::emulator::OneOf<float2, float4> T>
T atomicAdd(T* address, std::type_identity_t<T> value) {
  lockstep::emulator::misaligned(address, sizeof(T));
  T old{};
  old.x = atomicAdd(&address->x, value.x);
  old.y = atomicAdd(&address->y, value.y);
  if constexpr (std::is_same_v<T, float4>) {
    old.z = atomicAdd(&address->z, value.z);
    old.w = atomicAdd(&address->w, value.w);
  }
  return old;
}

// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
