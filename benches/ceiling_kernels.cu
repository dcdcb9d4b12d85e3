#include <lockstep/gpu.hpp>

#include "benches/ceiling_kernels.hpp"

namespace lockstep::benches {
namespace {

constexpr unsigned block_threads = 512;
constexpr unsigned loads_in_flight = 4;
constexpr unsigned chains = 8;
constexpr unsigned unlikely = 0x5EED5EED;

__global__ void read_kernel(const uint4* words, std::uint64_t count, unsigned* sink) {
  const std::uint64_t first = std::uint64_t{blockIdx.x} * block_threads * loads_in_flight;
  unsigned mix = 0;
#pragma unroll
  for (unsigned load = 0; load < loads_in_flight; ++load) {
    const std::uint64_t index = first + load * block_threads + threadIdx.x;
    const uint4 word = __ldg(&words[min(index, count - 1)]);
    mix ^= word.x ^ word.y ^ word.z ^ word.w;
  }
  if (mix == unlikely) {
    atomicAdd(sink, 1);
  }
}

// Each step is one three-input instruction.
__global__ void logic_kernel(unsigned rounds, unsigned* sink) {
  unsigned values[chains];
#pragma unroll
  for (unsigned chain = 0; chain < chains; ++chain) {
    values[chain] = (threadIdx.x + chain) * 0x9E3779B9;
  }
  for (unsigned round = 0; round < rounds; ++round) {
#pragma unroll
    for (unsigned step = 0; step < CeilingKernels::operations_per_round; ++step) {
      values[step % chains] ^= values[(step + 1) % chains] & values[(step + 4) % chains];
    }
  }
  if (values[0] == unlikely) {
    atomicAdd(sink, 1);
  }
}

__global__ void empty_kernel() {}

void read(gpu::Stream& stream, std::span<const std::byte> bytes, unsigned* sink) {
  const std::uint64_t count = bytes.size() / sizeof(uint4);
  gpu::launch<read_kernel>(stream,
                           {(count - 1) / (block_threads * loads_in_flight) + 1, block_threads},
                           reinterpret_cast<const uint4*>(bytes.data()), count, sink);
}

void do_logic(gpu::Stream& stream, unsigned rounds, unsigned* sink) {
  const std::uint64_t threads =
      stream.device().info().multiprocessors * CeilingKernels::threads_per_multiprocessor;
  gpu::launch<logic_kernel>(stream, {threads / block_threads, block_threads}, rounds, sink);
}

void do_nothing(gpu::Stream& stream) { gpu::launch<empty_kernel>(stream, {1, 1}); }

}  // namespace
}  // namespace lockstep::benches

LOCKSTEP_EXPORT_KERNELS(lockstep::benches::CeilingKernels, lockstep::benches::read,
                        lockstep::benches::do_logic, lockstep::benches::do_nothing)
