// A leaf takes as long alone as beside thousands, so all stages' leaves are hashed at once.
#include "gpu/runtime/for_each.cuh"
#include "gpu/runtime/sha256.cuh"
#include "gpu/trace/places.cuh"

namespace lockstep::trace {
namespace {

constexpr unsigned record_threads = 128;

// A block writes some cells' records in shared memory, and copies them out in whole lines.
__global__ void __launch_bounds__(record_threads)
    records_kernel(const __grid_constant__ Job job, Stages stages) {
  extern __shared__ uint4 staged_records[];
  const std::uint64_t cells = job.terms.grid_cells();
  const auto catalog_blocks =
      static_cast<unsigned>(divide_up<std::uint64_t>(cells, record_threads));
  const std::uint64_t catalog = blockIdx.x / catalog_blocks;
  const std::uint64_t first = std::uint64_t{blockIdx.x % catalog_blocks} * record_threads;
  const auto count = static_cast<unsigned>(min(cells - first, std::uint64_t{record_threads}));
  const Located own(job, catalog * cells + first + threadIdx.x);
#pragma unroll
  for (unsigned index = 1; index < Job::stage_count; ++index) {
    const auto stage = static_cast<Stage>(index);
    const StageBytes& to = job.stages[stage];
    if (index < stages.first || index >= stages.end || to.bytes == nullptr) {
      continue;
    }
    if (threadIdx.x < count) {
      write_record(job.terms, job.cells, stage, own.at,
                   reinterpret_cast<std::uint32_t*>(staged_records), threadIdx.x);
    }
    __syncthreads();
    const unsigned size = record_bytes(job.terms.contract, stage);
    auto* const out = reinterpret_cast<uint4*>(to.bytes + catalog * to.stride + first * size);
    for (unsigned quad = threadIdx.x; quad * sizeof(uint4) < count * size; quad += record_threads) {
      out[quad] = staged_records[quad];
    }
    __syncthreads();
  }
}

void write_records(gpu::Stream& stream, const Job& job, Stages stages) {
  const std::size_t largest = std::max(record_bytes(job.terms.contract, Stage::detector),
                                       record_bytes(job.terms.contract, Stage::consensus));
  const std::uint64_t blocks =
      job.catalogs * divide_up<std::uint64_t>(job.terms.grid_cells(), record_threads);
  gpu::launch<records_kernel>(stream, {blocks, record_threads, largest * record_threads}, job,
                              stages);
}

__device__ std::span<const std::uint8_t> bytes_of_leaf(const Job& job, std::uint64_t leaf) {
  unsigned index = 0;
  while (leaf >= job.stages[static_cast<Stage>(index + 1)].first_leaf) {
    ++index;
  }
  const auto stage = static_cast<Stage>(index);
  const StageBytes& own = job.stages[stage];
  const std::uint64_t catalog =
      stage == Stage::input
          ? catalog_of_input_leaf(job, leaf)
          : (leaf - own.first_leaf) / divide_up<std::uint64_t>(own.size, leaf_bytes);
  const auto rest =
      job.bytes_of(stage, catalog).subspan((leaf - job.first_leaf(stage, catalog)) * leaf_bytes);
  return rest.first(min(rest.size(), std::size_t{leaf_bytes}));
}

// A thread takes one byte of a folded leaf.
struct Fold {
  __device__ void operator()(std::uint64_t index) const {
    index += first_leaf * folded_bytes;
    const auto bytes = bytes_of_leaf(job, index / folded_bytes);
    const std::size_t at = min(bytes.size(), index % folded_bytes * fold_bytes);
    const std::size_t size = min(bytes.size() - at, std::size_t{fold_bytes});
    unsigned word = 0;
    for (unsigned part = 0; part < size / sizeof(uint4); ++part) {
      const uint4 quad = reinterpret_cast<const uint4*>(bytes.data() + at)[part];
      word ^= quad.x ^ quad.y ^ quad.z ^ quad.w;
    }
    const std::size_t rest = size % sizeof(uint4);
    job.folds[index] =
        word ^ word >> 8 ^ word >> 16 ^ word >> 24 ^ fold(bytes.data() + at + size - rest, rest);
  }
  Job job;
  std::uint64_t first_leaf;
};

__device__ std::uint64_t message_index() {
  return std::uint64_t{blockIdx.x} * gpu::warp_lanes + gpu::lane_index();
}

__global__ void __launch_bounds__(gpu::Sha256::hash_threads)
    leaves_kernel(const __grid_constant__ Job job, std::uint64_t first, std::uint64_t end) {
  const std::uint64_t leaf = first + message_index();
  std::span<const std::uint8_t> bytes;
  if (leaf < end) {
    bytes = job.folds == nullptr ? bytes_of_leaf(job, leaf)
                                 : std::span(job.folds + leaf * folded_bytes, folded_bytes);
  }
  gpu::Sha256::hash(bytes, leaf < end ? job.leaves + leaf : nullptr);
}

struct Root {
  __device__ Root(const Job& job, Stages stages, DigestMode mode)
      : index(stages.first * job.catalogs + message_index()),
        catalog(index % job.catalogs),
        stage(static_cast<Stage>(index / job.catalogs)),
        is_due(index < stages.end * job.catalogs && job.stages[stage].is_hashed &&
               job.stages[stage].mode == mode) {}

  std::uint64_t index, catalog;
  Stage stage;
  bool is_due;
};

__global__ void __launch_bounds__(gpu::Sha256::hash_threads)
    serial_kernel(const __grid_constant__ Job job, Stages stages) {
  const Root root(job, stages, DigestMode::serial);
  gpu::Sha256::hash(
      root.is_due ? job.bytes_of(root.stage, root.catalog) : std::span<const std::uint8_t>(),
      root.is_due ? job.roots + root.index : nullptr);
}

__global__ void __launch_bounds__(gpu::warp_lanes)
    roots_kernel(const __grid_constant__ Job job, Stages stages) {
  const auto [root, catalog, stage, is_due] = Root(job, stages, job.terms.contract.digest);
  if (!is_due) {
    return;
  }
  gpu::Sha256::Feeder feeder;
  const std::uint64_t first = job.first_leaf(stage, catalog);
  const std::uint64_t end = job.first_leaf(stage, catalog + 1);
  put_root_header(job.stages[stage].mode, stage, end - first,
                  [&](std::uint8_t byte) { feeder.add(byte); });
  for (std::uint64_t leaf = first; leaf < end; ++leaf) {
    for (const std::uint8_t byte : job.leaves[leaf]) {
      feeder.add(byte);
    }
  }
  feeder.finish(job.roots[root]);
}

void hash(gpu::Stream& stream, const Job& job, Stages stages) {
  const std::uint64_t first = job.stages[static_cast<Stage>(stages.first)].first_leaf;
  const std::uint64_t end = job.stages[static_cast<Stage>(stages.end)].first_leaf;
  const auto blocks_for = [](std::uint64_t messages) {
    return divide_up<std::uint64_t>(messages, gpu::warp_lanes);
  };
  if (job.folds != nullptr) {
    gpu::for_each(stream, (end - first) * folded_bytes, Fold{job, first});
  }
  if (end > first) {
    gpu::launch<leaves_kernel>(stream, {blocks_for(end - first), gpu::Sha256::hash_threads}, job,
                               first, end);
  }
  if (job.roots == nullptr) {
    return;
  }
  const std::uint64_t blocks = blocks_for((stages.end - stages.first) * job.catalogs);
  // If any stage is serial, the windows are.
  if (job.stages[Stage::window].mode == DigestMode::serial) {
    gpu::launch<serial_kernel>(stream, {blocks, gpu::Sha256::hash_threads}, job, stages);
  }
  if (job.terms.contract.digest != DigestMode::serial) {
    gpu::launch<roots_kernel>(stream, {blocks, gpu::warp_lanes}, job, stages);
  }
}

void digest(gpu::Stream& stream, const Job& job, Stages all) {
  const auto in_phase = [&](const char* name, const auto& step, Stages stages) {
    const gpu::Phase phase(stream, name);
    step(stream, job, stages);
  };
  if (job.is_fused) {
    if (all.end > 1) {
      in_phase("records", write_records, all);
    }
    in_phase("digests", hash, all);
    return;
  }
  // The consensus is worked out as its records are written.
  constexpr std::array writing{"", "window", "residual", "sign", "detector", "consensus"};
  for (unsigned index = all.first; index < all.end; ++index) {
    const StageBytes& own = job.stages[static_cast<Stage>(index)];
    if (own.bytes != nullptr) {
      in_phase(writing.at(index), write_records, {index, index + 1});
    }
    if (own.is_hashed) {
      in_phase(digest_phases.at(index), hash, {index, index + 1});
    }
  }
}

}  // namespace
}  // namespace lockstep::trace

LOCKSTEP_EXPORT_KERNELS(lockstep::trace::DigestKernels, lockstep::trace::digest)
