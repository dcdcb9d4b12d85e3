// Correct kernels. The emulator must raise no alarm, and must give what a card gives.
#include "properties/kernels/samples.cuh"

namespace lockstep::tests {
namespace {

constexpr unsigned all = 0xFFFFFFFF;

__device__ unsigned load_volatile(const unsigned* word) {
  return *static_cast<const volatile unsigned*>(word);
}

// A template, as that is what would merge if both builds met in one link.
template <class T>
__global__ void name_the_build(T* words) {
#ifdef __CUDA_ARCH__
  words[0] = static_cast<T>(Backend::cuda);
#else
  words[0] = static_cast<T>(Backend::emulator);
#endif
}

__global__ void write_coordinates(unsigned* words) {
  const unsigned block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  const unsigned thread = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  // Lanes follow that same order.
  words[block * blockDim.x * blockDim.y * blockDim.z + thread] =
      block * 1000 + (__shfl_xor_sync(all, thread, 1) ^ 1);
}

// Each block replaces its first word with the sum of its words.
__global__ void sum_by_tree(unsigned* words) {
  __shared__ unsigned sums[256];
  const unsigned own = threadIdx.x;
  sums[own] = words[blockIdx.x * blockDim.x + own];
  for (unsigned half = blockDim.x / 2; half > 0; half /= 2) {
    if (half >= 32) {
      __syncthreads();
    } else {
      __syncwarp();
    }
    if (own < half) {
      sums[own] += sums[own + half];
    }
  }
  if (own == 0) {
    words[blockIdx.x * blockDim.x] = sums[0];
  }
}

__global__ void reverse_in_dynamic_shared(unsigned* words) {
  extern __shared__ unsigned as_words[];
  extern __shared__ unsigned char as_bytes[];
  const unsigned far = 50000 + blockDim.x - 1 - threadIdx.x;  // past 48 KiB
  as_words[50000 + threadIdx.x] = words[blockIdx.x * blockDim.x + threadIdx.x];
  __syncthreads();
  words[blockIdx.x * blockDim.x + threadIdx.x] = as_bytes[4 * far] | as_bytes[4 * far + 1] << 8;
}

__global__ void return_before_barrier(unsigned* words) {
  __shared__ unsigned copy[40];
  if (threadIdx.x >= 40) {
    return;
  }
  copy[threadIdx.x] = words[threadIdx.x];
  __syncthreads();
  words[threadIdx.x] = copy[39 - threadIdx.x] + __popc(__ballot_sync(all, 1));
}

// Lane 2 learns of lane 0's write only through lane 1.
__global__ void relay_between_lanes(unsigned* words) {
  if (threadIdx.x == 0) {
    words[0] = 7;
  }
  if (threadIdx.x < 2) {
    __syncwarp(0b011);
  }
  if (threadIdx.x == 1 || threadIdx.x == 2) {
    __syncwarp(0b110);
  }
  if (threadIdx.x == 2) {
    words[1] = words[0];
  }
}

__global__ void write_neighbouring_bytes(unsigned* words) {
  reinterpret_cast<unsigned char*>(words)[threadIdx.x] = 1;
}

__global__ void raise_one_flag_together(unsigned* words) { words[0] = 5; }

__global__ void count_atomically(unsigned* words) { atomicAdd(&words[0], 1); }

// words[0] is a lock on words[1].
__global__ void count_under_a_lock(unsigned* words) {
  while (atomicCAS(&words[0], 0, 1) != 0) {
    __nanosleep(32);
  }
  __threadfence();
  words[1] = words[1] + 1;
  __threadfence();
  atomicExch(&words[0], 0);
}

// The last block to finish adds up, in words[1], what all threads wrote from words[2] on.
__global__ void last_block_sums(unsigned* words) {
  __shared__ bool is_last;
  words[2 + blockIdx.x * blockDim.x + threadIdx.x] = threadIdx.x;
  __threadfence_system();
  __syncthreads();
  if (threadIdx.x == 0) {
    is_last = atomicInc(&words[0], gridDim.x) == gridDim.x - 1;
  }
  __syncthreads();
  for (unsigned block = 0; is_last && block < gridDim.x; ++block) {
    atomicAdd(&words[1], words[2 + block * blockDim.x + threadIdx.x]);
  }
}

// Each block waits for the one that took the ticket before. words[1] counts those that are done.
__global__ void chain_by_ticket(unsigned* words) {
  const unsigned ticket = atomicAdd(&words[0], 1);
  while (load_volatile(&words[1]) != ticket) {
  }
  __threadfence();
  words[3 + ticket] = words[2 + ticket] + ticket;
  __threadfence();
  *static_cast<volatile unsigned*>(&words[1]) = ticket + 1;
}

// One warp waits for another that works for a long time in registers alone.
__global__ void wait_for_a_slow_warp(unsigned* words) {
  __shared__ unsigned done;
  if (threadIdx.x == 0) {
    done = 0;
  }
  __syncthreads();
  if (threadIdx.x < 32) {
    unsigned sum = 0;
    for (unsigned step = 0; step < 40000; ++step) {
      sum += __shfl_xor_sync(all, 1U, 1);
    }
    if (threadIdx.x == 0) {
      words[0] = sum;
      __threadfence_block();
      atomicExch(&done, 1);
    }
    return;
  }
  while (load_volatile(&done) == 0) {
  }
  __threadfence_block();
  words[threadIdx.x] = words[0];
}

__constant__ unsigned primes[4] = {2, 3, 5, 7};
__device__ unsigned remembered[4];

__global__ void use_variables(unsigned* words) {
  remembered[threadIdx.x] = primes[threadIdx.x] * static_cast<unsigned>("abcd"[threadIdx.x]);
  __syncthreads();
  words[threadIdx.x] = remembered[3 - threadIdx.x];
}

// Not sound, but no fault either: these show the schedule and the poison.

__global__ void record_order(unsigned* words) {
  words[1 + atomicAdd(&words[0], 1)] = blockIdx.x * blockDim.x + threadIdx.x;
}

__global__ void read_shared_then_write_it(unsigned* words) {
  __shared__ unsigned stale;
  words[blockIdx.x] = load_volatile(&stale);
  stale = 1;
}

const std::array samples{
    SAMPLE(name_the_build<unsigned>),  SAMPLE(write_coordinates),       SAMPLE(sum_by_tree),
    SAMPLE(reverse_in_dynamic_shared), SAMPLE(return_before_barrier),   SAMPLE(relay_between_lanes),
    SAMPLE(write_neighbouring_bytes),  SAMPLE(raise_one_flag_together), SAMPLE(count_atomically),
    SAMPLE(count_under_a_lock),        SAMPLE(last_block_sums),         SAMPLE(chain_by_ticket),
    SAMPLE(wait_for_a_slow_warp),      SAMPLE(use_variables),           SAMPLE(record_order),
    SAMPLE(read_shared_then_write_it),
};

}  // namespace
}  // namespace lockstep::tests

LOCKSTEP_EXPORT_KERNELS(lockstep::tests::SoundKernels, tests::samples)
