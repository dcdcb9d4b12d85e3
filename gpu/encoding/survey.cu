// Classification: one pass over each file for its facts, then the verdict.
#include <lockstep/gpu.hpp>

#include "gpu/encoding/batch_walk.cuh"
#include "gpu/encoding/kernels.hpp"
#include "gpu/encoding/thread_survey.cuh"
#include "gpu/encoding/verdict.hpp"

namespace lockstep::encoding {
namespace {

constexpr unsigned block_threads = 256;
// Blocks on a multiprocessor at once. A grid is several times that, which evens out their ends.
constexpr unsigned file_blocks = 4;
constexpr unsigned batch_blocks = 3;

// A lane surveys a file this short by itself, beside 31 others; the warp takes a longer one.
constexpr std::uint64_t max_lane_bytes = 256;

struct AtomicMerge {
  template <class T>
  static __device__ void add(T& total, T value) {
    if (value != 0) {
      atomicAdd(&total, value);
    }
  }
  template <class T>
  static __device__ void raise(T& total, T value) {
    if (value != 0) {
      atomicMax(&total, value);
    }
  }
  template <class T>
  static __device__ void unite(T& total, T value) {
    if (value != 0) {
      atomicOr(&total, value);
    }
  }
};

// Each block takes an equal stretch of the piece.
__global__ void __launch_bounds__(block_threads, file_blocks)
    survey_kernel(Piece piece, std::uint64_t stretch, Facts* total) {
  __shared__ Facts of_block;
  if (threadIdx.x == 0) {
    of_block = {};
  }
  __syncthreads();

  piece.own_begin = min(piece.own_begin + blockIdx.x * stretch, piece.own_end);
  piece.own_end = min(piece.own_begin + stretch, piece.own_end);
  const auto findings =
      device::survey_windows<block_threads>(piece, piece.bytes, threadIdx.x).of_warp();
  if (gpu::lane_index() == 0) {
    merge<AtomicMerge>(of_block, findings.as_facts(piece));
  }
  __syncthreads();

  if (threadIdx.x == 0) {
    add_size_and_head(of_block, piece);
    merge<AtomicMerge>(*total, of_block);
  }
}

__global__ void judge_kernel(const Facts* total, Report* report) {
  *report = Verdict(*total).report();
}

// A file that several warps share. It belongs to the warp in whose stretch it starts.
struct SharedFile {
  Facts facts;
  std::uint64_t file;
};

__global__ void __launch_bounds__(block_threads, batch_blocks)
    survey_batch_kernel(Batch batch, SharedFile* shared_files, Report* reports) {
  BatchWalk walk(batch);
  for (Share share; walk.next(share);) {
    const bool is_long = share.piece.own().size() > max_lane_bytes;
    device::Findings findings;
    if (share.exists && !is_long) {
      findings = device::survey_windows<1>(share.piece, batch.bytes, 0);
    }
    for_each_asking_lane(is_long, share.piece, [&](unsigned lane, const Piece& piece) {
      const auto of_warp =
          device::survey_windows<gpu::warp_lanes>(piece, batch.bytes, gpu::lane_index()).of_warp();
      if (lane == gpu::lane_index()) {
        findings = of_warp;
      }
    });
    if (!share.exists) {
      continue;
    }
    Facts facts = findings.as_facts(share.piece);
    add_size_and_head(facts, share.piece);
    if (share.is_whole) {
      reports[share.file] = Verdict(facts).report();
      continue;
    }
    merge<AtomicMerge>(shared_files[share.first_warp].facts, facts);
    if (share.piece.own_begin == 0) {
      shared_files[share.first_warp].file = share.file;
    }
  }
}

__global__ void judge_shared_kernel(std::span<const SharedFile> shared_files, Report* reports) {
  const auto index = gpu::grid_thread_index();
  if (index < shared_files.size() && shared_files[index].facts.size > 0) {
    reports[shared_files[index].file] = Verdict(shared_files[index].facts).report();
  }
}

void survey(gpu::Stream& stream, const Piece& piece, Facts* total) {
  const gpu::Phase phase(stream, "survey");
  const std::uint64_t size = piece.own().size();
  const std::uint64_t step = std::uint64_t{block_threads} * device::owned_bytes;
  const auto blocks = gpu::blocks_for(stream, size, {step, max_bytes_per_warp, 2 * file_blocks});
  gpu::launch<survey_kernel>(stream, {blocks, block_threads}, piece, divide_up(size, blocks),
                             total);
}

void judge(gpu::Stream& stream, const Facts* total, Report* report) {
  const gpu::Phase phase(stream, "judge");
  gpu::launch<judge_kernel>(stream, {1, 1}, total, report);
}

void classify_batch(gpu::Stream& stream, gpu::Workspace& workspace, const Batch& batch,
                    Report* reports) {
  const std::uint64_t blocks = blocks_for(stream, batch, block_threads, 3 * batch_blocks);
  gpu::Scratch scratch(workspace);
  const auto shared_files = scratch.take<SharedFile>(blocks * block_threads / gpu::warp_lanes);
  {
    const gpu::Phase phase(stream, "survey");
    stream.fill_bytes(shared_files, 0);
    gpu::launch<survey_batch_kernel>(stream, {blocks, block_threads}, batch, shared_files.data(),
                                     reports);
  }
  const gpu::Phase phase(stream, "judge");
  gpu::launch<judge_shared_kernel>(stream, {divide_up<std::size_t>(shared_files.size(), 64), 64},
                                   shared_files, reports);
}

}  // namespace
}  // namespace lockstep::encoding

LOCKSTEP_EXPORT_KERNELS(lockstep::encoding::SurveyKernels, encoding::survey, encoding::judge,
                        encoding::classify_batch)
