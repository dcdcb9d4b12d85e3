#include <cuda_runtime.h>

// Counts each byte value, in blocks of 256 threads. It has a race, for Lockstep to find.
__global__ void histogram(const unsigned char* bytes, unsigned size, unsigned* bins) {
  __shared__ unsigned counts[256];
  counts[threadIdx.x] = 0;
  __syncthreads();
  for (unsigned i = blockIdx.x * 256 + threadIdx.x; i < size; i += gridDim.x * 256) {
    counts[bytes[i]] += 1;
  }
  __syncthreads();
  atomicAdd(&bins[threadIdx.x], counts[threadIdx.x]);
}
