// Kernels with one deliberate fault each. They are never run on a card.
#include <cstring>

#include "properties/kernels/samples.cuh"

namespace lockstep::tests {
namespace {

constexpr unsigned all = 0xFFFFFFFF;

__global__ void write_own_word(unsigned* words) { words[threadIdx.x] = 1; }
__global__ void read_next_word(unsigned* words) {
  words[threadIdx.x] = words[threadIdx.x + blockDim.x];
}
__global__ void write_previous_word(unsigned* words) {
  words[static_cast<int>(threadIdx.x) - 1] = 1;
}
__global__ void copy_too_much(unsigned* words) { memcpy(words, words + 32, 4 * blockDim.x); }

// Two arrays, whose size is a power of two, so that a plain layout would put them end to end.
__global__ void write_past_shared(unsigned* words) {
  __shared__ unsigned first[1024];
  __shared__ unsigned second[1024];
  second[threadIdx.x] = 0;
  first[threadIdx.x + 1] = 1;
  __syncthreads();
  words[threadIdx.x % 64] = first[words[64]] + second[words[65]];
}

__global__ void read_past_dynamic_shared(unsigned* words) {
  extern __shared__ unsigned pool[];
  words[threadIdx.x] = pool[threadIdx.x];
}

__global__ void load_misaligned_vector(unsigned* words) {
  const uint4 vector = *reinterpret_cast<const uint4*>(words + 2 * blockDim.x);
  words[0] = vector.x + vector.w;
}

__global__ void increment_plainly(unsigned* words) { words[0] += 1; }
__global__ void write_different_values(unsigned* words) { words[0] = blockIdx.x; }

__global__ void read_beside_atomics(unsigned* words) {
  if (threadIdx.x == 5) {
    words[1] = words[0];
  } else {
    atomicAdd(&words[0], 1);
  }
}

__global__ void write_a_byte_of_a_read_word(unsigned* words) {
  if (threadIdx.x == 0) {
    words[1] = words[0];
  } else {
    reinterpret_cast<unsigned char*>(words)[3] = 9;
  }
}

__global__ void forget_syncthreads(unsigned* words) {
  __shared__ unsigned tile[64];
  tile[threadIdx.x] = threadIdx.x;
  __syncwarp();
  words[threadIdx.x] = tile[threadIdx.x ^ 32];
}

// A shuffle brings the lanes together, but orders no memory.
__global__ void forget_syncwarp(unsigned* words) {
  __shared__ unsigned tile[32];
  tile[threadIdx.x] = threadIdx.x;
  const unsigned other = __shfl_xor_sync(all, threadIdx.x, 1);
  words[threadIdx.x] = tile[other];
}

__global__ void sync_only_half_warps(unsigned* words) {
  __shared__ unsigned tile[32];
  tile[threadIdx.x] = threadIdx.x;
  __syncwarp(threadIdx.x < 16 ? 0xFFFF : 0xFFFF0000);
  words[threadIdx.x] = tile[31 - threadIdx.x];
}

__global__ void overwrite_before_all_have_read(unsigned* words) {
  __shared__ unsigned value;
  for (unsigned round = 0; round < 2; ++round) {
    if (threadIdx.x == 0) {
      value = round;
    }
    __syncthreads();
    words[threadIdx.x] += value;
  }
}

enum class Fence : char { none, block, after_flag };

template <Fence Used>
__global__ void publish(unsigned* words) {
  if (blockIdx.x == 0) {
    words[1] = 42;
    if (Used == Fence::block) {
      __threadfence_block();
    }
    atomicExch(&words[0], 1);
    if (Used == Fence::after_flag) {
      __threadfence();
    }
    return;
  }
  while (atomicAdd(&words[0], 0) == 0) {
  }
  __threadfence();
  words[2] = words[1];
}

__global__ void meet_at_different_barriers(unsigned* words) {
  if (threadIdx.x < 32) {
    __syncthreads();
    words[threadIdx.x] = 1;
  } else {
    words[threadIdx.x] = 2;
    __syncthreads();
  }
}

__global__ void barrier_in_a_branch(unsigned* words) {
  __shared__ unsigned tile[64];
  tile[threadIdx.x] = threadIdx.x;
  if (threadIdx.x < 32) {
    __syncthreads();
    words[threadIdx.x] = tile[threadIdx.x + 32];
  }
}

__global__ void leave_self_out_of_mask(unsigned* words) {
  words[threadIdx.x] = __ballot_sync(0x7FFFFFFF, 1);
}

__global__ void disagree_on_mask(unsigned* words) {
  words[threadIdx.x] = __ballot_sync(threadIdx.x == 0 ? 0xFFFF : all, 1);
}

__global__ void shuffle_against_barrier(unsigned* words) {
  if (threadIdx.x != 9) {
    words[threadIdx.x] = __shfl_sync(all, threadIdx.x, 0);
  }
  __syncthreads();
}

// Right only if every block is resident at once.
__global__ void wait_for_all_blocks(unsigned* words) {
  if (threadIdx.x == 0) {
    atomicAdd(&words[0], 1);
    while (*static_cast<volatile unsigned*>(words) < gridDim.x) {
    }
  }
  __syncthreads();
}

__global__ void poll_between_barriers(unsigned* words) {
  while (__syncthreads_or(threadIdx.x == 0 && atomicAdd(&words[0], 0) != 0) == 0) {
  }
}

__global__ void give_up(
    unsigned* words) {  // NOLINT(readability-non-const-parameter): as all samples
  if (words[0] == 0 && threadIdx.y == 1 && threadIdx.x == 2 && blockIdx.x == 3) {
    __trap();
  }
}

// The read is no guess, as the compare-and-swap is of another word.
__global__ void read_then_swap_elsewhere(unsigned* words) {
  atomicAdd(&words[0], 1);
  atomicCAS(&words[1], words[0], 1);
}

__global__ void spin_on_a_plain_read(unsigned* words) {
  if (threadIdx.x == 1) {
    atomicAdd(&words[0], 1);
  }
  __ballot_sync(all, 1);  // waits for the atomic, but orders nothing
  while (threadIdx.x == 0 && words[0] != 0) {
    __threadfence_block();
  }
}

__global__ void quotient_past_the_end(unsigned* words) {
  int* quotients = reinterpret_cast<int*>(words);
  words[0] = static_cast<unsigned>(1 + remquof(7, static_cast<float>(blockDim.x), &quotients[66]));
}

const std::array samples{
    SAMPLE(read_then_swap_elsewhere),
    SAMPLE(spin_on_a_plain_read),
    SAMPLE(quotient_past_the_end),
    SAMPLE(write_own_word),
    SAMPLE(read_next_word),
    SAMPLE(write_previous_word),
    SAMPLE(copy_too_much),
    SAMPLE(write_past_shared),
    SAMPLE(read_past_dynamic_shared),
    SAMPLE(load_misaligned_vector),
    SAMPLE(increment_plainly),
    SAMPLE(write_different_values),
    SAMPLE(read_beside_atomics),
    SAMPLE(write_a_byte_of_a_read_word),
    SAMPLE(forget_syncthreads),
    SAMPLE(forget_syncwarp),
    SAMPLE(sync_only_half_warps),
    SAMPLE(overwrite_before_all_have_read),
    SAMPLE(publish<Fence::none>),
    SAMPLE(publish<Fence::block>),
    SAMPLE(publish<Fence::after_flag>),
    SAMPLE(meet_at_different_barriers),
    SAMPLE(barrier_in_a_branch),
    SAMPLE(leave_self_out_of_mask),
    SAMPLE(disagree_on_mask),
    SAMPLE(shuffle_against_barrier),
    SAMPLE(wait_for_all_blocks),
    SAMPLE(poll_between_barriers),
    SAMPLE(give_up),
};

}  // namespace
}  // namespace lockstep::tests

LOCKSTEP_EXPORT_KERNELS(lockstep::tests::FaultyKernels, tests::samples)
