#include <cuda_runtime.h>

__global__ void sum_kernel(const float* values, int count, float* total) {
  float sum = 0;
  for (unsigned i = blockIdx.x * blockDim.x + threadIdx.x; i < static_cast<unsigned>(count);
       i += gridDim.x * blockDim.x) {
    sum += values[i] * values[i];
  }
  for (int distance = 16; distance > 0; distance /= 2) {
    sum += __shfl_down_sync(0xFFFFFFFF, sum, distance);
  }
  if (threadIdx.x % 32 == 0) {
    atomicAdd(total, sum);
  }
}

#ifndef LOCKSTEP_KERNELS
float sum_of_squares(const float* values, int count) {
  float* on_card = nullptr;
  float* total = nullptr;
  cudaMalloc(&on_card, count * sizeof(float));
  cudaMalloc(&total, sizeof(float));
  cudaMemcpy(on_card, values, count * sizeof(float), cudaMemcpyHostToDevice);
  cudaMemset(total, 0, sizeof(float));
  sum_kernel<<<count / 4096 + 1, 256>>>(on_card, count, total);
  float result = 0;
  cudaMemcpy(&result, total, sizeof(float), cudaMemcpyDeviceToHost);
  cudaFree(on_card);
  cudaFree(total);
  return result;
}
#endif
