#include <lockstep/gpu.hpp>

#include "gpu/encoding/batch_walk.cuh"
#include "gpu/encoding/kernels.hpp"
#include "gpu/encoding/verdict.hpp"

namespace lockstep::encoding {
namespace {

constexpr unsigned bins = 256;
constexpr unsigned count_threads = 1024;
constexpr unsigned count_blocks_per_multiprocessor = 2;
constexpr unsigned batch_threads = 256;
constexpr unsigned loads_in_flight = 2;

// Calls visit(value) for this thread's part of the bytes, one of `team` parts.
template <class Visit>
__device__ __forceinline__ void for_each_byte(ByteView bytes, std::uint64_t rank,
                                              std::uint64_t team, Visit visit) {
  const std::uint64_t head =
      min(-reinterpret_cast<std::uintptr_t>(bytes.data()) % 16, bytes.size());
  const std::uint64_t vectors = (bytes.size() - head) / 16;
  const auto* body = reinterpret_cast<const uint4*>(bytes.data() + head);
  const auto visit_vector = [&](uint4 vector) {
    for (const unsigned word : std::array{vector.x, vector.y, vector.z, vector.w}) {
      for (unsigned byte = 0; byte < 4; ++byte) {
        visit(__byte_perm(word, 0, 0x4440 + byte));  // one instruction; a shift and a mask are two
      }
    }
  };

  std::uint64_t index = rank;
  for (; index + (loads_in_flight - 1) * team < vectors; index += loads_in_flight * team) {
    std::array<uint4, loads_in_flight> loaded;
    for (unsigned load = 0; load < loads_in_flight; ++load) {
      loaded[load] = __ldg(&body[index + load * team]);
    }
    for (const uint4 vector : loaded) {
      visit_vector(vector);
    }
  }
  for (; index < vectors; index += team) {
    visit_vector(__ldg(&body[index]));
  }
  // Fewer than 32 bytes lie outside the vectors.
  if (rank < bytes.size() - 16 * vectors) {
    visit(bytes[rank < head ? rank : rank + 16 * vectors]);
  }
}

__device__ void add_to_bin(Histogram& total, unsigned bin, unsigned long long count) {
  if (count != 0) {
    atomicAdd(reinterpret_cast<unsigned long long*>(&total[bin]), count);
  }
}

// Each lane has a column of counters in its own bank, so the speed is the same for any bytes.
__global__ void __launch_bounds__(count_threads, gpu::multiprocessor_threads / count_threads)
    count_kernel(ByteView bytes, Histogram* total) {
  __shared__ unsigned counters[bins * gpu::warp_lanes];
  for (unsigned index = threadIdx.x; index < bins * gpu::warp_lanes; index += count_threads) {
    counters[index] = 0;
  }
  __syncthreads();

  unsigned* column = &counters[gpu::lane_index()];
  for_each_byte(bytes, gpu::grid_thread_index(), gpu::grid_threads(),
                [&](unsigned value) { atomicAdd(&column[value * gpu::warp_lanes], 1); });
  __syncthreads();

  if (threadIdx.x < bins) {
    unsigned long long count = 0;
    for (unsigned step = 0; step < gpu::warp_lanes; ++step) {
      count += counters[threadIdx.x * gpu::warp_lanes + (threadIdx.x + step) % gpu::warp_lanes];
    }
    add_to_bin(*total, threadIdx.x, count);
  }
}

__global__ void __launch_bounds__(batch_threads)
    count_batch_kernel(Batch batch, Histogram* totals) {
  __shared__ unsigned warp_counters[batch_threads / gpu::warp_lanes][bins];
  unsigned* counters = warp_counters[threadIdx.x / gpu::warp_lanes];
  for (unsigned bin = gpu::lane_index(); bin < bins; bin += gpu::warp_lanes) {
    counters[bin] = 0;
  }
  BatchWalk walk(batch);
  for (Share share; walk.next(share);) {
    const std::uint64_t first_file = share.file - gpu::lane_index();
    for_each_asking_lane(
        !share.piece.own().empty(), share.piece, [&](unsigned lane, const Piece& piece) {
          __syncwarp();
          for_each_byte(piece.own(), gpu::lane_index(), gpu::warp_lanes,
                        [&](unsigned value) { atomicAdd(&counters[value], 1); });
          __syncwarp();
          for (unsigned bin = gpu::lane_index(); bin < bins; bin += gpu::warp_lanes) {
            add_to_bin(totals[first_file + lane], bin, counters[bin]);
            counters[bin] = 0;
          }
        });
  }
}

__global__ void classify_kernel(std::span<const Histogram> histograms, Encoding* classes) {
  if (const auto index = gpu::grid_thread_index(); index < histograms.size()) {
    classes[index] = histogram_class(histograms[index]);
  }
}

void count_bytes(gpu::Stream& stream, ByteView bytes, Histogram* total) {
  const gpu::Phase phase(stream, "count");
  const auto blocks = gpu::blocks_for(stream, bytes.size(),
                                      {std::uint64_t{count_threads} * loads_in_flight * 16,
                                       UINT32_MAX, count_blocks_per_multiprocessor});
  gpu::launch<count_kernel>(stream, {blocks, count_threads}, bytes, total);
}

void count_batch(gpu::Stream& stream, const Batch& batch, Histogram* totals) {
  const gpu::Phase phase(stream, "count");
  gpu::launch<count_batch_kernel>(
      stream, {blocks_for(stream, batch, batch_threads, 8), batch_threads}, batch, totals);
}

void classify_histograms(gpu::Stream& stream, std::span<const Histogram> histograms,
                         Encoding* classes) {
  const gpu::Phase phase(stream, "judge");
  gpu::launch<classify_kernel>(stream, {divide_up<std::size_t>(histograms.size(), 64), 64},
                               histograms, classes);
}

}  // namespace
}  // namespace lockstep::encoding

LOCKSTEP_EXPORT_KERNELS(lockstep::encoding::HistogramKernels, encoding::count_bytes,
                        encoding::count_batch, encoding::classify_histograms)
