#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <lockstep/gpu.hpp>

#include "properties/kernels/approximations.hpp"

// The sine if y is negative, and else the cosine.
#define ONE_OF_TWO(function, angle)  \
  [&] {                              \
    auto sine = (angle) * 0;         \
    auto cosine = sine;              \
    function(angle, &sine, &cosine); \
    return y < 0 ? sine : cosine;    \
  }()

namespace lockstep::tests {
namespace {

__global__ void approximate(unsigned row, const double* operands, double* results) {
  const double x = operands[2 * threadIdx.x];
  const double y = operands[2 * threadIdx.x + 1];
  const auto fx = static_cast<float>(x);
  const auto fy = static_cast<float>(y);
  const __half hx = __float2half(fx);
  const __nv_bfloat16 bx = __float2bfloat16(fx);

  unsigned index = 0;
#define LOCKSTEP_CALL(name, bits, low, high, ulps, absolute, call, ...) \
  if (row == index++) {                                                 \
    results[threadIdx.x] = call;                                        \
  }
  LOCKSTEP_APPROXIMATIONS(LOCKSTEP_CALL)
}

void run(gpu::Stream& stream, unsigned row, const double* operands, double* results) {
  gpu::launch<approximate>(stream, {1, approximation_points}, row, operands, results);
}

}  // namespace
}  // namespace lockstep::tests

LOCKSTEP_EXPORT_KERNELS(lockstep::tests::ApproximationKernels, tests::run)
