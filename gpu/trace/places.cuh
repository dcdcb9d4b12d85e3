#pragma once

#include "gpu/runtime/search.cuh"
#include "gpu/trace/kernels.hpp"

namespace lockstep::trace {

// A card divides 64-bit numbers slowly.
__device__ inline std::uint64_t quotient(std::uint64_t dividend, std::uint64_t divisor) {
  return (dividend | divisor) >> 32 == 0
             ? static_cast<std::uint32_t>(dividend) / static_cast<std::uint32_t>(divisor)
             : dividend / divisor;
}

struct Located {
  __device__ Located(const Job& job, std::uint64_t cell)
      : row(quotient(cell, job.terms.contract.windows)),
        catalog(quotient(row, job.terms.contract.entities)),
        at{cell, static_cast<std::uint32_t>(row - catalog * job.terms.contract.entities),
           static_cast<std::uint32_t>(cell - row * job.terms.contract.windows)} {}

  std::uint64_t row, catalog;
  Place at;
};

// Tiles are numbered row by row. A short row is one tile.
struct Tile {
  __device__ Tile(const Job& job, std::uint64_t index)
      : row(quotient(index, job.row_tiles)),
        window((index - row * job.row_tiles) * job.tile_windows),
        cell(row * job.terms.contract.windows + window),
        size(static_cast<unsigned>(min(job.tile_windows, job.terms.contract.windows - window))) {}

  std::uint64_t row, window, cell;
  unsigned size;
};

__device__ inline Level checked_level(const Job& job, std::uint64_t cell) {
  const Window window = job.cells.windows[cell];
  if (is_possible(window)) {
    return level_of(window);
  }
  const std::uint64_t catalog = cell / job.terms.grid_cells();
  atomicMax(&job.tallies[catalog].not_first_fault,
            ~static_cast<unsigned long long>(cell % job.terms.grid_cells()));
  return {};
}

__device__ inline std::uint64_t catalog_of_input_leaf(const Job& job, std::uint64_t leaf) {
  return gpu::first_not_before(std::uint64_t{0}, job.catalogs - 1, [&](std::uint64_t catalog) {
    return job.starts[catalog + 1].leaf <= leaf;
  });
}

}  // namespace lockstep::trace
