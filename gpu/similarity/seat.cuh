// What each lane holds of a panel, and what goes by it.
#pragma once

#include "gpu/runtime/search.cuh"
#include "gpu/runtime/warp.cuh"
#include "gpu/similarity/sweep.hpp"

namespace lockstep::similarity {

struct Seat {
  bool exists;
  Slot slot;
  std::uint32_t index, lanes;  // this lane's place among the slot's, and how many those are
  unsigned copy, copies;       // a run of few lanes is repeated, and each copy has its own stream

  [[nodiscard]] __device__ bool is_head() const { return index == 0; }
  [[nodiscard]] __device__ bool is_tail() const { return index + 1 == lanes; }
  // How many steps this lane is behind the warp.
  [[nodiscard]] __device__ unsigned delay() const { return min(index, gpu::lane_index()); }

  // The place in a held string of this lane's first column. Padding lies outside the string.
  [[nodiscard]] __device__ int first_place(LaneLayout layout, std::uint32_t length) const {
    const std::uint32_t padding = pads_in_front(layout.mode) ? lanes * layout.columns - length : 0;
    return static_cast<int>(index * layout.columns - padding);
  }
};

// A run's slots, one to a lane. All 32 lanes must call each member.
class Seating {
 public:
  __device__ Seating(const Sweep& sweep, const Run& run, LaneLayout layout) {
    if (gpu::lane_index() < run.slots) {
      const std::uint32_t slot = run.first_slot + gpu::lane_index();
      slot_ = sweep.runs == nullptr ? Slot{slot, slot} : sweep.slots[slot];
      lanes_ = layout.lanes_for(sweep.lengths[slot_.first]);
      lanes_ = lanes_ > sweep.max_lanes ? 0 : lanes_;
    }
    end_ = gpu::warp_inclusive_sum(lanes_);
    total_ = __shfl_sync(gpu::all_lanes, end_, panel_lanes - 1);
    copies_ = sweep.is_pairs ? 1 : max(1U, panel_lanes / total_);
  }

  [[nodiscard]] __device__ std::uint32_t panels() const { return divide_up(total_, panel_lanes); }

  [[nodiscard]] __device__ Seat seat(std::uint32_t panel) const {
    const unsigned copy = copies_ == 1 ? 0 : min(gpu::lane_index() / total_, copies_ - 1);
    const std::uint32_t place = panel * panel_lanes + gpu::lane_index() - copy * total_;
    int owner = 0;
    for (int step = panel_lanes / 2; step > 0; step /= 2) {
      owner += __shfl_sync(gpu::all_lanes, end_, owner + step - 1) <= place ? step : 0;
    }
    const auto of_owner = [owner](std::uint32_t value) {
      return __shfl_sync(gpu::all_lanes, value, owner);
    };
    return {place < total_,
            {of_owner(slot_.first), of_owner(slot_.second)},
            place - of_owner(end_ - lanes_),
            of_owner(lanes_),
            copy,
            copies_};
  }

 private:
  Slot slot_{};
  std::uint32_t lanes_ = 0, end_, total_;
  unsigned copies_;
};

// The strings that a lane streams.
struct Stretch {
  std::uint32_t first_string = 0;
  std::uint32_t words = 0;
  std::uint64_t first_word = 0;
};

// The streamed words are cut evenly, and a part has the strings whose middles are in it.
__device__ inline std::uint32_t first_string_of(const Sweep& sweep, const Run& run,
                                                std::uint64_t part, std::uint64_t parts) {
  if (sweep.is_uniform) {
    const std::uint64_t strings = sweep.end_streamed - sweep.first_streamed;
    return max(run.first_streamed,
               sweep.first_streamed + static_cast<std::uint32_t>(part * strings / parts));
  }
  const std::uint64_t origin = sweep.first_words[sweep.first_streamed];
  const std::uint64_t cut =
      origin + (sweep.first_words[sweep.end_streamed] - origin) * part / parts;
  return gpu::first_not_before(run.first_streamed, sweep.end_streamed, [&](std::uint32_t string) {
    return sweep.first_words[string] + sweep.first_words[string + 1] < 2 * cut;
  });
}

__device__ inline Stretch stretch_of(const Sweep& sweep, const Run& run, const Seat& seat,
                                     std::uint32_t warp_part, std::uint32_t warp_parts) {
  if (!seat.exists) {
    return {};
  }
  std::uint32_t first = seat.slot.first - sweep.first_held + sweep.first_streamed;
  std::uint32_t end = first + 1;
  if (!sweep.is_pairs) {
    const std::uint64_t part = std::uint64_t{warp_part} * seat.copies + seat.copy;
    const std::uint64_t parts = std::uint64_t{warp_parts} * seat.copies;
    first = first_string_of(sweep, run, part, parts);
    end = first_string_of(sweep, run, part + 1, parts);
  }
  return {first, static_cast<std::uint32_t>(sweep.first_words[end] - sweep.first_words[first]),
          sweep.first_words[first]};
}

// A held string's symbols, by place.
__device__ inline const std::uint32_t* symbols_of(const Sweep& sweep, std::uint32_t string) {
  return reinterpret_cast<const std::uint32_t*>(&sweep.words[sweep.first_words[string]]);
}

__device__ __forceinline__ std::uint32_t without_ending(std::uint32_t symbol) {
  return symbol & ((1U << Word::ending_shift) - 1);
}

// Where a digit of a streamed symbol leads in the profile. A dot product picks the byte, scales it
// and adds, on the multiplier's pipe, which has less to do than the other.
template <LaneLayout Layout>
__device__ __forceinline__ unsigned row_offset(std::uint32_t symbol, unsigned digit,
                                               unsigned lane_offset) {
  const unsigned scale = Layout.row_bytes() << (16 * (digit % 2));
  return digit < 2 ? __dp2a_lo(scale, symbol, lane_offset)
                   : __dp2a_hi(scale, digit == 3 ? without_ending(symbol) : symbol, lane_offset);
}

// The lane's place in a row. The shuffle keeps it in a register: nvcc would read the thread's index
// again at every step, which is slow. All 32 lanes must call.
__device__ __forceinline__ unsigned lane_offset(unsigned lane_bytes) {
  return __shfl_xor_sync(gpu::all_lanes, gpu::lane_index() * lane_bytes, 0);
}

template <unsigned Words>
struct alignas(Words <= 2 ? 8 : 16) EdgeOf {
  // Assignment would keep the padding in registers too.
  __device__ __forceinline__ void take(const EdgeOf& other) {
    for (unsigned part = 0; part < Words; ++part) {
      words[part] = other.words[part];
    }
  }

  std::array<unsigned, Words> words;
};

}  // namespace lockstep::similarity
