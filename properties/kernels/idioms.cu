// Correct kernels, spelled in the ways that other people's are.
#undef NDEBUG
#include <cooperative_groups.h>
#include <cuda.h>
#include <cuda_runtime_api.h>
#include <device_launch_parameters.h>

#include <cassert>
#include <cstdio>

#include <lockstep/symbol.hpp>

#include "properties/kernels/idioms.hpp"
#include "properties/kernels/samples.cuh"

namespace lockstep::tests {
namespace {

namespace cg = cooperative_groups;

__device__ __noinline__ unsigned mirrored_index() { return blockDim.x - 1 - threadIdx.x; }

template <class T>
__global__ void __launch_bounds__(64, 2) reverse_as(unsigned* __restrict__ words) {
  extern __shared__ __align__(16) unsigned char pool[];
  T* values = reinterpret_cast<T*>(pool);
  values[threadIdx.x] = static_cast<T>(words[threadIdx.x]);
  __syncthreads();
  words[threadIdx.x] = static_cast<unsigned>(values[mirrored_index()]);
}

struct Boxed {
  __device__ Boxed() {}  // NOLINT(modernize-use-equals-default): the host compiler guards this one
  unsigned value;
};

__global__ void reverse_twice(unsigned* words) {
  static __shared__ Boxed boxes[64];
  __shared__ alignas(16) unsigned plain[64];
  boxes[threadIdx.x].value = words[blockIdx.x * blockDim.x + threadIdx.x];
  __syncthreads();
  plain[threadIdx.x] = boxes[mirrored_index()].value + 1;
  __syncthreads();
  words[blockIdx.x * blockDim.x + threadIdx.x] = plain[mirrored_index()];
}

// The C library's write must land in this block's shared memory.
__global__ void exponents_through_shared(unsigned* words) {
  __shared__ int exponents[32];
  const unsigned own = blockIdx.x * blockDim.x + threadIdx.x;
  words[own] = static_cast<unsigned>(
      2 * frexpf(ldexpf(1, static_cast<int>(words[own])), &exponents[threadIdx.x]));
  __syncthreads();
  words[own] += static_cast<unsigned>(exponents[threadIdx.x]);
}

__global__ void add_by_compare_and_swap(unsigned* words) {
  unsigned seen = words[0];
  unsigned assumed = 0;
  do {
    assumed = seen;
    seen = atomicCAS(words, assumed, assumed + 3);
  } while (seen != assumed);
}

__global__ void last_block_resets_the_count(unsigned* words) {
  if (atomicAdd(&words[0], 1) == gridDim.x - 1) {
    words[0] = 100;
  }
}

// words[0] counts the threads that have taken a place after it.
__global__ void append_by_groups(unsigned* words) {
  if (threadIdx.x % 3 != 0) {
    return;
  }
  const cg::coalesced_group active = cg::coalesced_threads();
  unsigned first = 0;
  if (active.thread_rank() == 0) {
    first = atomicAdd(words, active.size());
  }
  words[1 + active.shfl(first, 0) + active.thread_rank()] += 1;
}

__global__ void spin_beside_activemask(unsigned* words) {
  if (threadIdx.x == 0) {
    atomicExch(words, __activemask());
  } else {
    while (atomicAdd(words, 0) == 0) {
    }
  }
}

__global__ void sync_a_group_from_two_places(unsigned* words) {
  const cg::thread_block block = cg::this_thread_block();
  if (block.thread_rank() < 32) {
    words[block.thread_rank()] = 4;
    block.sync();
  } else {
    cg::sync(block);
    words[block.thread_rank()] = words[block.thread_rank() - 32];
  }
}

__global__ void print_and_assert(unsigned* words) {  // NOLINT(readability-non-const-parameter)
  assert(words[threadIdx.x] != 13);
  if (words[threadIdx.x] == 7) {
    printf("thread %u has %.1f\n", threadIdx.x, words[threadIdx.x] / 2.0);
  }
}

__constant__ unsigned weights[2][2];
__device__ unsigned weighed_sum;

__global__ void weigh(unsigned* words) {
  words[threadIdx.x] *= weights[threadIdx.x / 2][threadIdx.x % 2];
  __syncthreads();
  if (threadIdx.x == 0) {
    weighed_sum = words[0] + words[1] + words[2] + words[3];
  }
}

__managed__ unsigned managed_step;

__global__ void add_managed_step(unsigned* words) { words[threadIdx.x] += managed_step; }

void add_five(gpu::Stream& stream, const gpu::LaunchShape& shape, unsigned* words) {
  managed_step = 5;
#pragma GCC diagnostic ignored "-Wshadow"
  const dim3 gridDim(1);  // NOLINT(readability-identifier-naming): as host code often has it
  gpu::launch<add_managed_step>(stream, {gridDim, shape.block}, words);
}

const std::array samples{
    SAMPLE(reverse_as<double>),
    SAMPLE(reverse_as<short>),
    SAMPLE(reverse_twice),
    SAMPLE(exponents_through_shared),
    SAMPLE(add_by_compare_and_swap),
    SAMPLE(append_by_groups),
    SAMPLE(spin_beside_activemask),
    SAMPLE(sync_a_group_from_two_places),
    SAMPLE(print_and_assert),
    SAMPLE(last_block_resets_the_count),
    SAMPLE(weigh),
    Sample{"add_five", add_five},
};

}  // namespace
}  // namespace lockstep::tests

LOCKSTEP_EXPORT_KERNELS(lockstep::tests::IdiomKernels, tests::samples,
                        gpu::copy_to_symbol<tests::weights>,
                        gpu::copy_from_symbol<tests::weighed_sum>)
