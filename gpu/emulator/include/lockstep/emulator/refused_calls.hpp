// The runtime API, and the device functions that the emulator lacks.
#pragma once

#include <lockstep/emulator/refusal.hpp>

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): CUDA's names
// NOLINTBEGIN(performance-enum-size)

// Enough types that the calls get as far as their refusals.
enum cudaError { cudaSuccess };
using cudaError_t = cudaError;
using cudaStream_t = struct CUstream_st*;
using cudaEvent_t = struct CUevent_st*;
using cudaTextureObject_t = unsigned long long;
using cudaSurfaceObject_t = unsigned long long;
enum cudaMemcpyKind {
  cudaMemcpyHostToHost,
  cudaMemcpyHostToDevice,
  cudaMemcpyDeviceToHost,
  cudaMemcpyDeviceToDevice,
  cudaMemcpyDefault
};
enum cudaFuncAttribute { cudaFuncAttributeMaxDynamicSharedMemorySize = 8 };

#define LOCKSTEP_HOST_CALL(instead)                                               \
  LOCKSTEP_REFUSED("the emulator has no runtime API: in the adapter use " instead \
                   " of lockstep/gpu.hpp, or " LOCKSTEP_USE_THE_CARD)

LOCKSTEP_HOST_CALL("gpu::Buffer")
cudaError_t cudaMalloc(...), cudaMallocAsync(...), cudaMallocHost(...), cudaMallocManaged(...),
    cudaMallocPitch(...), cudaHostAlloc(...), cudaFree(...), cudaFreeAsync(...), cudaFreeHost(...);

LOCKSTEP_HOST_CALL("gpu::Stream")
cudaError_t cudaMemcpy(...), cudaMemcpyAsync(...), cudaMemcpy2D(...), cudaMemset(...),
    cudaMemsetAsync(...), cudaDeviceSynchronize(...), cudaStreamCreate(...),
    cudaStreamCreateWithFlags(...), cudaStreamSynchronize(...), cudaStreamWaitEvent(...),
    cudaStreamDestroy(...), cudaGetDevice(...), cudaGetDeviceCount(...), cudaSetDevice(...),
    cudaDeviceReset(...);

LOCKSTEP_HOST_CALL("gpu::Event")
cudaError_t cudaEventCreate(...), cudaEventRecord(...), cudaEventSynchronize(...),
    cudaEventElapsedTime(...), cudaEventDestroy(...);

LOCKSTEP_HOST_CALL("gpu::copy_to_symbol and gpu::copy_from_symbol")
cudaError_t cudaMemcpyToSymbol(...), cudaMemcpyToSymbolAsync(...), cudaMemcpyFromSymbol(...),
    cudaMemcpyFromSymbolAsync(...), cudaGetSymbolAddress(...);

LOCKSTEP_HOST_CALL("gpu::launch")
cudaError_t cudaLaunchKernel(...), cudaFuncSetAttribute(...), cudaGetLastError(...),
    cudaPeekAtLastError(...);

LOCKSTEP_HOST_CALL("the exceptions")
const char *cudaGetErrorString(...), *cudaGetErrorName(...);
#undef LOCKSTEP_HOST_CALL

LOCKSTEP_REFUSED(LOCKSTEP_LACKS("grid-wide sync")) cudaError_t cudaLaunchCooperativeKernel(...);
LOCKSTEP_REFUSED(LOCKSTEP_LACKS("clock")) long long clock64();

#define LOCKSTEP_FETCH(name)                               \
  template <class T>                                       \
  LOCKSTEP_REFUSED(LOCKSTEP_LACKS("textures or surfaces")) \
  T name(...);
LOCKSTEP_FETCH(tex1Dfetch)
LOCKSTEP_FETCH(tex1D)
LOCKSTEP_FETCH(tex2D)
LOCKSTEP_FETCH(tex3D)
LOCKSTEP_FETCH(tex2DLayered)
LOCKSTEP_FETCH(surf2Dread)
#undef LOCKSTEP_FETCH
LOCKSTEP_REFUSED(LOCKSTEP_LACKS("textures or surfaces")) void surf2Dwrite(...);

#define __cluster_dims__(...) __attribute__((unavailable(LOCKSTEP_LACKS("clusters"))))

// NOLINTEND(performance-enum-size)
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
