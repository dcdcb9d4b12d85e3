// Shares a batch among a grid's warps with no table of tasks. The files are laid end to end on a
// line, each followed by a fixed cost, and each warp takes an equal stretch of the line. So neither
// one huge file nor a million empty ones can fall to a single warp.
#pragma once

#include <cstdint>

#include "gpu/encoding/kernels.hpp"
#include "gpu/runtime/grid_size.hpp"
#include "gpu/runtime/warp.cuh"

namespace lockstep::encoding {

inline constexpr std::uint64_t file_cost_bytes = 64;

// Warps count in 32 bits, and a byte can add 3.
inline constexpr std::uint64_t max_bytes_per_warp = std::uint64_t{1} << 30;

inline std::uint64_t blocks_for(const gpu::Stream& stream, const Batch& batch,
                                unsigned block_threads, unsigned blocks_per_multiprocessor) {
  const std::uint64_t warps = block_threads / gpu::warp_lanes;
  return gpu::blocks_for(stream, batch.bytes.size() + batch.count() * file_cost_bytes,
                         {warps * 2048, warps * max_bytes_per_warp, blocks_per_multiprocessor});
}

// What a warp has of one file.
struct Share {
  bool exists = false;
  bool is_whole = false;
  std::uint64_t file = 0;
  std::uint64_t first_warp = 0;  // in whose stretch the file starts; set unless it is whole
  Piece piece;
};

// All 32 lanes must call each member.
class BatchWalk {
 public:
  __device__ explicit BatchWalk(const Batch& batch)
      : batch_(batch),
        first_offset_(batch.offsets[0]),
        stretch_(divide_up<std::uint64_t>(place_of(batch.count()),
                                          gpu::grid_threads() / gpu::warp_lanes)),
        begin_(gpu::grid_thread_index() / gpu::warp_lanes * stretch_),
        next_file_(file_at(begin_)) {}

  // Gives the lanes the warp's next 32 files, one each. False when there are no more.
  __device__ bool next(Share& share) {
    const std::uint64_t end = begin_ + stretch_;
    share = {};
    share.file = next_file_ + gpu::lane_index();
    next_file_ += gpu::warp_lanes;
    const std::uint64_t place = share.file < batch_.count() ? place_of(share.file) : end;
    if (place < end) {
      const ByteView bytes = batch_.file(share.file);
      const std::uint64_t own_begin = max(place, begin_) - place;
      share.exists = own_begin == 0 || own_begin < bytes.size();
      share.piece = {bytes, min(own_begin, bytes.size()), min(end - place, bytes.size()), 0};
      share.is_whole = own_begin == 0 && share.piece.own_end == bytes.size();
      if (!share.is_whole) {
        share.first_warp = place / stretch_;
      }
    }
    return __any_sync(gpu::all_lanes, place < end) != 0;
  }

 private:
  [[nodiscard]] __device__ std::uint64_t place_of(std::uint64_t file) const {
    return batch_.offsets[file] - first_offset_ + file * file_cost_bytes;
  }

  // The last file whose place is at most `place`, by a 32-way search.
  [[nodiscard]] __device__ std::uint64_t file_at(std::uint64_t place) const {
    std::uint64_t first = 0;
    for (std::uint64_t span = batch_.count(); span > 1;) {
      span = divide_up<std::uint64_t>(span, gpu::warp_lanes);
      const std::uint64_t probe = first + gpu::lane_index() * span;
      const bool reached = probe < batch_.count() && place_of(probe) <= place;
      first += (__popc(__ballot_sync(gpu::all_lanes, reached)) - 1) * span;
    }
    return first;
  }

  Batch batch_;
  std::uint64_t first_offset_;
  std::uint64_t stretch_;
  std::uint64_t begin_;
  std::uint64_t next_file_;
};

// Calls visit(lane, its piece) on the whole warp, for each lane that asks.
template <class Visit>
__device__ __forceinline__ void for_each_asking_lane(bool asks, const Piece& piece, Visit visit) {
  for (unsigned lanes = __ballot_sync(gpu::all_lanes, asks); lanes != 0; lanes &= lanes - 1) {
    const int lane = __ffs(static_cast<int>(lanes)) - 1;
    const auto from_lane = [lane](std::uint64_t value) {
      return __shfl_sync(gpu::all_lanes, value, lane);
    };
    const auto address = from_lane(reinterpret_cast<std::uintptr_t>(piece.bytes.data()));
    visit(static_cast<unsigned>(lane),
          Piece{{reinterpret_cast<const std::uint8_t*>(address), from_lane(piece.bytes.size())},
                from_lane(piece.own_begin),
                from_lane(piece.own_end),
                0});
  }
}

}  // namespace lockstep::encoding
