#include <lockstep/gpu.hpp>

#include "gpu/runtime/sha256.cuh"
#include "properties/kernels/hashes.hpp"

namespace lockstep::tests {
namespace {

// The other lanes' messages are of other lengths.
__global__ void hash_kernel(std::span<const std::uint8_t> bytes, trace::Digest* digests) {
  const unsigned lane = gpu::lane_index();
  gpu::Sha256::hash(bytes.first(bytes.size() / (lane + 1)), lane == 0 ? digests : nullptr);
  if (threadIdx.x == 0) {
    gpu::Sha256::Feeder feeder;
    for (const std::uint8_t byte : bytes) {
      feeder.add(byte);
    }
    feeder.finish(digests[1]);
  }
}

void hash(gpu::Stream& stream, std::span<const std::uint8_t> bytes, trace::Digest* digests) {
  gpu::launch<hash_kernel>(stream, {1, gpu::Sha256::hash_threads}, bytes, digests);
}

}  // namespace
}  // namespace lockstep::tests

LOCKSTEP_EXPORT_KERNELS(lockstep::tests::HashKernels, lockstep::tests::hash)
