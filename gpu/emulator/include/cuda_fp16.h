#pragma once

#include <cuda_runtime.h>

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): CUDA's names

#define LOCKSTEP_HALF __half
#define LOCKSTEP_PAIR __half2
#define LOCKSTEP_HALF_RAW __half_raw
#define LOCKSTEP_PAIR_RAW __half2_raw
#define LOCKSTEP_FORMAT half
#ifdef __CUDA_NO_HALF_CONVERSIONS__
#define LOCKSTEP_NO_CONVERSIONS
#endif
#ifdef __CUDA_NO_HALF_OPERATORS__
#define LOCKSTEP_NO_HALF_OPERATORS
#endif
#ifdef __CUDA_NO_HALF2_OPERATORS__
#define LOCKSTEP_NO_PAIR_OPERATORS
#endif
#include <lockstep/emulator/half-inl.hpp>

using half = __half;
using half2 = __half2;
using __nv_half = __half;
using __nv_half2 = __half2;
using nv_half = __half;
using nv_half2 = __half2;

#define CUDART_ZERO_FP16 __ushort_as_half(0)
#define CUDART_NEG_ZERO_FP16 __ushort_as_half(0x8000)
#define CUDART_ONE_FP16 __ushort_as_half(0x3C00)
#define CUDART_MIN_DENORM_FP16 __ushort_as_half(1)
#define CUDART_MAX_NORMAL_FP16 __ushort_as_half(0x7BFF)
#define CUDART_INF_FP16 __ushort_as_half(0x7C00)
#define CUDART_NAN_FP16 __ushort_as_half(0x7FFF)

// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
