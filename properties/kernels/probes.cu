#include <lockstep/gpu.hpp>

#include "gpu/runtime/bit_logic.cuh"
#include "gpu/runtime/carry_chain.cuh"
#include "gpu/runtime/warp.cuh"
#include "properties/kernels/group_probes.cuh"
#include "properties/kernels/probes.hpp"
#include "properties/kernels/real_probes.cuh"

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 800
#define FROM_SM_80(expression) probe_unsupported
#else
#define FROM_SM_80(expression) expression
#endif

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 900
#define FROM_SM_90(expression) probe_unsupported
#else
#define FROM_SM_90(expression) expression
#endif

// What the atomic returns and leaves, in a cell of the thread's own.
#define ATOMIC(name, start, ...) \
  atomic_effect(result, start, [&](auto* cell) { return name(cell, __VA_ARGS__); })

namespace lockstep::tests {
namespace {

template <class T, class Atomic>
__device__ std::uint64_t atomic_effect(std::uint64_t* room, T start, Atomic atomic) {
  T* cell = reinterpret_cast<T*>(room);
  *cell = start;
  const T old = atomic(cell);
  return bits_of(old) * 0x9E3779B97F4A7C15 + bits_of(*cell);
}

// The flags are references, so that they are read after the call that sets them.
template <class Low>
__device__ std::uint64_t with_flags(unsigned value, const Low& low, const bool& high) {
  return std::uint64_t{value} << 2 | (low ? 1U : 0U) | (high ? 2U : 0U);
}

// The second and third words add up to all ones, so that a carry must pass through them.
template <int Words>
__device__ std::uint64_t sum_with_carries(Operands operands) {
  unsigned sum[Words];
  unsigned addend[Words];
  for (int word = 0; word < Words; ++word) {
    sum[word] = static_cast<unsigned>(operands.a >> (8 * word));
    addend[word] = word % 3 == 0 ? static_cast<unsigned>(operands.b >> (8 * word)) : ~sum[word];
  }
  auto carries = static_cast<unsigned>(operands.c);
  gpu::add_with_carries(sum, addend, carries);
  std::uint64_t digest = carries;
  for (const unsigned word : sum) {
    digest = digest * 0x9E3779B97F4A7C15 + word;
  }
  return digest;
}

template <class... T>
__device__ std::uint64_t layouts() {
  std::uint64_t digest = 0;
  ((digest = digest * 1009 + sizeof(T) * 33 + alignof(T)), ...);
  return digest;
}

__device__ std::uint64_t vector_layouts() {
  return layouts<char1, char2, char3, char4, uchar2, uchar4, short2, short3, short4, ushort2,
                 ushort4, int1, int2, int3, int4, uint2, uint3, uint4, longlong2, longlong3,
                 ulonglong2, float2, float3, float4, double2, double3, dim3>() +
         make_uint4(1, 2, 3, 4).z * threadIdx.x + warpSize;
}

// Each store is read back by a load that may not use a stale line.
__device__ std::uint64_t hinted_stores(unsigned long long* cell, unsigned long long value) {
  __stwb(cell, value);
  __stcg(cell, __ldcv(cell) + 1);
  __stcs(cell, __ldcv(cell) * 3);
  __stwt(cell, __ldcv(cell) + 5);
  return __ldcv(cell);
}

// NOLINTNEXTLINE(readability-function-size): it is the table of probes
__global__ void probe_kernel(unsigned probe, const Operands* all_operands, std::uint64_t* results) {
  const Operands* operands = &all_operands[gpu::grid_thread_index()];
  std::uint64_t* result = &results[gpu::grid_thread_index()];
  const auto a = operands->a;
  const auto b = operands->b;
  const auto c = operands->c;
  const auto la = static_cast<long long>(a);
  const auto lb = static_cast<long long>(b);
  const auto ua = static_cast<unsigned>(a);
  const auto ub = static_cast<unsigned>(b);
  const auto uc = static_cast<unsigned>(c);
  const auto ia = static_cast<int>(a);
  const auto ib = static_cast<int>(b);
  const auto ic = static_cast<int>(c);
  const float fa = as_float(a);
  const float fb = as_float(b);
  const float fc = as_float(c);
  const double da = as_double(a);
  const double db = as_double(b);
  const double dc = as_double(c);
  const __half2 ha = as_pair<__half2_raw, 10>(a);
  const __half2 hb = as_pair<__half2_raw, 10>(b);
  const __half2 hc = as_pair<__half2_raw, 10>(c);
  const __nv_bfloat162 ba = as_pair<__nv_bfloat162_raw, 7>(a);
  const __nv_bfloat162 bb = as_pair<__nv_bfloat162_raw, 7>(b);
  const __nv_bfloat162 bc = as_pair<__nv_bfloat162_raw, 7>(c);
  const unsigned lane = gpu::lane_index();
  const unsigned all = gpu::all_lanes;
  const unsigned third = 0x49249249U << lane % 3;  // every third lane, this one among them
  const int width = 1 << blockIdx.x % 6;
  bool low = false;
  bool high = false;
  int same = 0;

  unsigned index = 0;
#define LOCKSTEP_RUN_PROBE(name, ...)                  \
  if (probe == index++) {                              \
    *result = static_cast<std::uint64_t>(__VA_ARGS__); \
  }
  LOCKSTEP_PROBES(LOCKSTEP_RUN_PROBE)
}

void run_probe(gpu::Stream& stream, unsigned probe, const Operands* operands,
               std::uint64_t* results) {
  gpu::launch<probe_kernel>(stream, {probe_threads / probe_block_threads, probe_block_threads},
                            probe, operands, results);
}

}  // namespace
}  // namespace lockstep::tests

LOCKSTEP_EXPORT_KERNELS(lockstep::tests::ProbeKernels, tests::run_probe)
