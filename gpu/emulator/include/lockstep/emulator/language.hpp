// Qualifiers, built-in variables, barriers and fences.
#pragma once

#include <cstddef>
#include <type_traits>

#include <lockstep/emulator/calls.hpp>
#include <lockstep/emulator/module.hpp>

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): CUDA's names

#define __global__
#define __device__
#define __host__
#define __constant__
#define __managed__
#define __grid_constant__
#define __maxnreg__(registers)
// Empty, because libraries write __attribute__((__noinline__)).
#define __noinline__
#define __forceinline__ inline __attribute__((always_inline))
#define __launch_bounds__(...)
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __shared__ thread_local __attribute__((aligned(LOCKSTEP_SHARED_ALIGNMENT)))

#ifdef __clang__
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wkeyword-macro"
#else
#define __builtin_assume(condition) static_cast<void>(0)
#endif

// With these the host compiler may move an access across a barrier.
#define __restrict__
#undef __restrict
#define __restrict

// `__shared__ alignas(16) float tile[]` has it where only the GNU attribute may stand.
#define alignas(...) __attribute__((aligned(::lockstep::emulator::alignment<__VA_ARGS__>())))

#ifdef __clang__
#pragma clang diagnostic pop
#endif

namespace lockstep::emulator {

template <std::size_t Bytes>
constexpr std::size_t alignment() {
  return Bytes == 0 ? 1 : Bytes;
}

template <class T>
constexpr std::size_t alignment() {
  return alignof(T);
}

}  // namespace lockstep::emulator

// To each fiber it is a constant. These are not macros, as host code often has a `dim3 gridDim`.
extern "C" [[gnu::visibility("default")]] const lockstep::emulator::Place lockstep_emulator_place;
inline constexpr const uint3& threadIdx = lockstep_emulator_place.thread_index;
inline constexpr const uint3& blockIdx = lockstep_emulator_place.block_index;
inline constexpr const uint3& blockDim = lockstep_emulator_place.block_size;
inline constexpr const uint3& gridDim = lockstep_emulator_place.grid_size;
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
LOCKSTEP_HINTED_LOAD(__ldca)
LOCKSTEP_HINTED_LOAD(__ldlu)
#undef LOCKSTEP_HINTED_LOAD

// This one fetches anew each time, so a thread may poll with it.
template <class T>
T __ldcv(const T* address) {
  return *static_cast<std::conditional_t<std::is_scalar_v<T>, const volatile T, const T>*>(address);
}

#define LOCKSTEP_HINTED_STORE(name)                      \
  template <class T>                                     \
  void name(T* address, std::type_identity_t<T> value) { \
    *address = value;                                    \
  }
LOCKSTEP_HINTED_STORE(__stwb)
LOCKSTEP_HINTED_STORE(__stcg)
LOCKSTEP_HINTED_STORE(__stcs)
LOCKSTEP_HINTED_STORE(__stwt)
#undef LOCKSTEP_HINTED_STORE

// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
