#pragma once

#include <type_traits>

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

}  // namespace lockstep::emulator

// Each takes just the types that a card takes.
#define LOCKSTEP_ATOMIC(name, result, ...)                                                    \
  template <lockstep::emulator::OneOf<__VA_ARGS__> T>                                         \
  T name(T* address, std::type_identity_t<T> value) {                                         \
    return lockstep::emulator::atomic_update(address,                                         \
                                             [=]([[maybe_unused]] T old) { return result; }); \
  }

LOCKSTEP_ATOMIC(atomicAdd, lockstep::emulator::wrapping_add(old, value), int, unsigned,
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

template <lockstep::emulator::OneOf<int, unsigned, unsigned long long> T>
T atomicCAS(T* address, std::type_identity_t<T> expected, std::type_identity_t<T> value) {
  return lockstep::emulator::atomic_update(address,
                                           [=](T old) { return old == expected ? value : old; });
}

// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
