#pragma once

#include <cuda_runtime.h>

namespace lockstep::gpu {

// The first index in [first, end) for which is_before is false, or `end`. It must not then be true.
template <class Index, class IsBefore>
__device__ __forceinline__ Index first_not_before(Index first, Index end,
                                                  const IsBefore& is_before) {
  while (first < end) {
    const Index middle = first + (end - first) / 2;
    if (is_before(middle)) {
      first = middle + 1;
    } else {
      end = middle;
    }
  }
  return first;
}

}  // namespace lockstep::gpu
