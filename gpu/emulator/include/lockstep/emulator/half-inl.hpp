// A 16-bit floating-point type, its pair, and their functions. cuda_fp16.h and cuda_bf16.h each
// name the types and the format in macros, and include this, which undefines those.

#define LOCKSTEP_PASTE(before, format, after) before##format##after
#define LOCKSTEP_EXPAND(before, format, after) LOCKSTEP_PASTE(before, format, after)
// LOCKSTEP_NAME(__float2, _rn) is __float2half_rn or __float2bfloat16_rn.
#define LOCKSTEP_NAME(before, after) LOCKSTEP_EXPAND(before, LOCKSTEP_FORMAT, after)
// The nearest value of the type to a wider one, and back.
#define LOCKSTEP_NARROW(...)       \
  LOCKSTEP_HALF(LOCKSTEP_HALF_RAW{ \
      lockstep::emulator::narrow(lockstep::emulator::Format::LOCKSTEP_FORMAT, __VA_ARGS__)})
#define LOCKSTEP_WIDE(value)                                             \
  lockstep::emulator::widen(lockstep::emulator::Format::LOCKSTEP_FORMAT, \
                            static_cast<LOCKSTEP_HALF_RAW>(value).x)

// In this order.
#include <lockstep/emulator/half_types-inl.hpp>

#include <lockstep/emulator/half_functions-inl.hpp>

#undef LOCKSTEP_WIDE
#undef LOCKSTEP_NARROW
#undef LOCKSTEP_NAME
#undef LOCKSTEP_EXPAND
#undef LOCKSTEP_PASTE
#undef LOCKSTEP_NO_PAIR_OPERATORS
#undef LOCKSTEP_NO_HALF_OPERATORS
#undef LOCKSTEP_NO_CONVERSIONS
#undef LOCKSTEP_FORMAT
#undef LOCKSTEP_PAIR_RAW
#undef LOCKSTEP_HALF_RAW
#undef LOCKSTEP_PAIR
#undef LOCKSTEP_HALF
