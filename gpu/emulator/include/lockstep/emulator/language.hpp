// Qualifiers, built-in variables, barriers and fences.
#pragma once

#include <lockstep/emulator/calls.hpp>
#include <lockstep/emulator/module.hpp>

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): CUDA's names

#define __global__
#define __device__
#define __host__
#define __constant__
#define __grid_constant__
#define __forceinline__ inline __attribute__((always_inline))
#define __launch_bounds__(...)
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __shared__ thread_local __attribute__((aligned(LOCKSTEP_SHARED_ALIGNMENT)))

#define threadIdx (::lockstep::emulator::thread_index())
#define blockIdx (::lockstep::emulator::block_index())
#define blockDim (::lockstep::emulator::block_size())
#define gridDim (::lockstep::emulator::grid_size())
inline constexpr int warpSize = 32;

// A barrier is known by its place in the source: the optimiser may copy or merge the calls.
#define LOCKSTEP_CALL_SITE const char *file = __builtin_FILE(), int line = __builtin_LINE()

inline void __syncthreads(LOCKSTEP_CALL_SITE) { lockstep::emulator::barrier(false, file, line); }

inline int __syncthreads_count(int predicate, LOCKSTEP_CALL_SITE) {
  return static_cast<int>(lockstep::emulator::barrier(predicate != 0, file, line).true_votes);
}

inline int __syncthreads_or(int predicate, LOCKSTEP_CALL_SITE) {
  return __syncthreads_count(predicate, file, line) != 0 ? 1 : 0;
}

inline int __syncthreads_and(int predicate, LOCKSTEP_CALL_SITE) {
  const auto votes = lockstep::emulator::barrier(predicate != 0, file, line);
  return votes.true_votes == votes.threads ? 1 : 0;
}

#undef LOCKSTEP_CALL_SITE

inline void __threadfence_block() { lockstep::emulator::fence(lockstep::emulator::Scope::block); }
inline void __threadfence() { lockstep::emulator::fence(lockstep::emulator::Scope::device); }
inline void __threadfence_system() { __threadfence(); }
inline void __nanosleep(unsigned /*nanoseconds*/) { lockstep::emulator::yield(); }
[[noreturn]] inline void __trap() { lockstep::emulator::trap(); }

// There are no caches to hint to.
#define LOCKSTEP_HINTED_LOAD(name) \
  template <class T>               \
  T name(const T* address) {       \
    return *address;               \
  }
LOCKSTEP_HINTED_LOAD(__ldg)
LOCKSTEP_HINTED_LOAD(__ldcg)
LOCKSTEP_HINTED_LOAD(__ldcs)
#undef LOCKSTEP_HINTED_LOAD

// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
