#include "gpu/encoding/kernels.hpp"
#include "gpu/runtime/offsets.cuh"

LOCKSTEP_EXPORT_KERNELS(lockstep::encoding::BatchKernels, lockstep::gpu::survey_offsets)
