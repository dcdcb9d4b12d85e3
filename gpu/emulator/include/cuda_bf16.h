#pragma once

#include <cuda_fp16.h>

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): CUDA's names

#define LOCKSTEP_HALF __nv_bfloat16
#define LOCKSTEP_PAIR __nv_bfloat162
#define LOCKSTEP_HALF_RAW __nv_bfloat16_raw
#define LOCKSTEP_PAIR_RAW __nv_bfloat162_raw
#define LOCKSTEP_FORMAT bfloat16
#ifdef __CUDA_NO_BFLOAT16_CONVERSIONS__
#define LOCKSTEP_NO_CONVERSIONS
#endif
#ifdef __CUDA_NO_BFLOAT16_OPERATORS__
#define LOCKSTEP_NO_HALF_OPERATORS
#endif
#ifdef __CUDA_NO_BFLOAT162_OPERATORS__
#define LOCKSTEP_NO_PAIR_OPERATORS
#endif
#include <lockstep/emulator/half-inl.hpp>

using nv_bfloat16 = __nv_bfloat16;
using nv_bfloat162 = __nv_bfloat162;

#define CUDART_ZERO_BF16 __ushort_as_bfloat16(0)
#define CUDART_NEG_ZERO_BF16 __ushort_as_bfloat16(0x8000)
#define CUDART_ONE_BF16 __ushort_as_bfloat16(0x3F80)
#define CUDART_MIN_DENORM_BF16 __ushort_as_bfloat16(1)
#define CUDART_MAX_NORMAL_BF16 __ushort_as_bfloat16(0x7F7F)
#define CUDART_INF_BF16 __ushort_as_bfloat16(0x7F80)
#define CUDART_NAN_BF16 __ushort_as_bfloat16(0x7FFF)

// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
