#pragma once

#include <cuda_runtime.h>

#define CUDART_INF HUGE_VAL
#define CUDART_NAN __longlong_as_double(static_cast<long long>(0xFFF8000000000000))
#define CUDART_MIN_DENORM 0x1p-1074
#define CUDART_ZERO 0.0
#define CUDART_NEG_ZERO (-0.0)
#define CUDART_ONE 1.0
#define CUDART_THIRD (1.0 / 3)
#define CUDART_SQRT_TWO M_SQRT2
#define CUDART_SQRT_HALF M_SQRT1_2
#define CUDART_PI M_PI
#define CUDART_PIO2 M_PI_2
#define CUDART_PIO4 M_PI_4
#define CUDART_3PIO4 (3 * M_PI_4)
#define CUDART_2_OVER_PI M_2_PI
#define CUDART_L2E M_LOG2E
#define CUDART_L2T 3.321928094887362348
#define CUDART_LG2 0.301029995663981195
#define CUDART_LGE M_LOG10E
#define CUDART_LN2 M_LN2
#define CUDART_LNT M_LN10
#define CUDART_LNPI 1.144729885849400174
#define CUDART_TWO_TO_23 0x1p23
#define CUDART_TWOTHIRD (2.0 / 3)
#define CUDART_SQRT_2PI 2.506628274631000502
#define CUDART_SQRT_PIO2 1.253314137315500251
#define CUDART_SQRT_2OPI 0.797884560802865356
#define CUDART_TWO_TO_52 0x1p52
#define CUDART_TWO_TO_53 0x1p53

#define CUDART_INF_F HUGE_VALF
#define CUDART_NAN_F __int_as_float(0x7FFFFFFF)
#define CUDART_MIN_DENORM_F 0x1p-149F
#define CUDART_MAX_NORMAL_F 0x1.FFFFFEp127F
#define CUDART_NORM_HUGE_F CUDART_MAX_NORMAL_F
#define CUDART_SQRT_2_OVER_PI_F static_cast<float>(CUDART_SQRT_2OPI)
#define CUDART_ZERO_F static_cast<float>(CUDART_ZERO)
#define CUDART_NEG_ZERO_F static_cast<float>(CUDART_NEG_ZERO)
#define CUDART_ONE_F static_cast<float>(CUDART_ONE)
#define CUDART_THIRD_F static_cast<float>(CUDART_THIRD)
#define CUDART_SQRT_TWO_F static_cast<float>(CUDART_SQRT_TWO)
#define CUDART_SQRT_HALF_F static_cast<float>(CUDART_SQRT_HALF)
#define CUDART_PI_F static_cast<float>(CUDART_PI)
#define CUDART_PIO2_F static_cast<float>(CUDART_PIO2)
#define CUDART_PIO4_F static_cast<float>(CUDART_PIO4)
#define CUDART_3PIO4_F static_cast<float>(CUDART_3PIO4)
#define CUDART_2_OVER_PI_F static_cast<float>(CUDART_2_OVER_PI)
#define CUDART_L2E_F static_cast<float>(CUDART_L2E)
#define CUDART_L2T_F static_cast<float>(CUDART_L2T)
#define CUDART_LG2_F static_cast<float>(CUDART_LG2)
#define CUDART_LGE_F static_cast<float>(CUDART_LGE)
#define CUDART_LN2_F static_cast<float>(CUDART_LN2)
#define CUDART_LNT_F static_cast<float>(CUDART_LNT)
#define CUDART_LNPI_F static_cast<float>(CUDART_LNPI)
#define CUDART_TWO_TO_23_F static_cast<float>(CUDART_TWO_TO_23)
#define CUDART_TWO_TO_24_F 0x1p24F
#define CUDART_TWO_TO_31_F 0x1p31F
#define CUDART_TWO_TO_32_F 0x1p32F
