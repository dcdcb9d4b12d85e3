#pragma once

#include <lockstep/gpu.hpp>

#include "properties/kernels/samples.hpp"

#define SAMPLE(kernel)                                                                 \
  Sample {                                                                             \
    #kernel, [](gpu::Stream& stream, const gpu::LaunchShape& shape, unsigned* words) { \
      gpu::launch<kernel>(stream, shape, words);                                       \
    }                                                                                  \
  }
