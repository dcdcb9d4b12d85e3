#include <lockstep/gpu.hpp>

#include "gpu/encoding/kernels.hpp"
#include "gpu/runtime/grid_size.hpp"
#include "gpu/runtime/offsets.hpp"
#include "gpu/runtime/warp.cuh"

namespace lockstep::encoding {
namespace {

constexpr unsigned block_threads = 256;

__global__ void count_bad_offsets_kernel(Batch batch, unsigned long long* total) {
  for (auto index = gpu::grid_thread_index(); index < batch.offsets.size();
       index += gpu::grid_threads()) {
    if (is_bad_offset(batch.offsets, index, batch.bytes.size())) {
      atomicAdd(total, 1);
    }
  }
}

void count_bad_offsets(gpu::Stream& stream, const Batch& batch, unsigned long long* total) {
  const gpu::Phase phase(stream, "check_offsets");
  const auto blocks = gpu::blocks_for(stream, batch.offsets.size(), {block_threads, UINT64_MAX, 8});
  gpu::launch<count_bad_offsets_kernel>(stream, {blocks, block_threads}, batch, total);
}

}  // namespace
}  // namespace lockstep::encoding

LOCKSTEP_EXPORT_KERNELS(lockstep::encoding::BatchKernels, encoding::count_bad_offsets)
