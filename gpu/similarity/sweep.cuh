// The kernel of sweep.hpp. A `Lane` supplies the arithmetic: see sweep_bits.cu and cell_lane.cuh.
#pragma once

#include <lockstep/gpu.hpp>

#include "gpu/similarity/relay.cuh"

namespace lockstep::similarity {

// What a lane must keep of its slot in order to store scores.
template <LaneLayout Layout>
class ScoreWriter {
 public:
  __device__ ScoreWriter(const Sweep& sweep, const Seat& seat)
      : strings_{seat.slot.first, seat.slot.second},
        lengths_{sweep.lengths[seat.slot.first], sweep.lengths[seat.slot.second]} {}

  __device__ __forceinline__ void store(const Sweep& sweep, unsigned results,
                                        std::uint32_t streamed, std::uint32_t rows) const {
    for (unsigned half = 0; half < Layout.strings; ++half) {
      const unsigned result = Layout.strings == 1 ? results : (results >> (16 * half)) & 0xFFFF;
      if (Layout.mode == Mode::local && Layout.strings == 2 && result > sweep.largest_safe) {
        atomicOr(sweep.overflowed, 1);
      }
      const Score score = sweep.recurrence.score<Layout.mode>(result, lengths_[half], rows);
      const std::uint32_t held_index = strings_[half] - sweep.first_held;
      const std::uint32_t streamed_index = streamed - sweep.first_streamed;
      if (!sweep.is_mirrored || held_index <= streamed_index) {
        sweep.scores[held_index * sweep.held_stride + streamed_index * sweep.streamed_stride] =
            score;
        if (sweep.is_mirrored) {
          sweep.scores[streamed_index * sweep.held_stride + held_index * sweep.streamed_stride] =
              score;
        }
      }
    }
  }

 private:
  std::array<std::uint32_t, 2> strings_, lengths_;
};

__device__ __forceinline__ Word load_word(const Word* word) {
  const uint4 loaded = __ldg(reinterpret_cast<const uint4*>(word));
  return {{loaded.x, loaded.y, loaded.z, loaded.w}};
}

// All 32 lanes must call. It is one function because nvcc schedules the step otherwise when it is
// cut up, and the rate is sensitive to that.
template <class Lane>
// NOLINTNEXTLINE(readability-function-cognitive-complexity)
__device__ __forceinline__ void stream_through(const Sweep& sweep, const Seat& seat,
                                               const Stretch& stretch, const std::byte* profile,
                                               const typename Lane::Edge* border,
                                               Relay<typename Lane::Edge>& relay) {
  using Edge = typename Lane::Edge;
  const std::uint32_t steps =
      ~gpu::warp_min(~(stretch.words == 0 ? 0 : stretch.words + seat.delay()));
  const ScoreWriter<Lane::layout> writer(sweep, seat);
  Lane lane(sweep, seat, profile);
  lane.restart();

  const Word* words = &sweep.words[stretch.words == 0 ? 0 : stretch.first_word];
  Word next = load_word(words);
  std::uint32_t word = -seat.delay();
  std::uint32_t string = stretch.first_string;
  std::uint32_t first_of_string = 0;
  const bool is_first = seat.delay() == 0;
  const bool is_last = lane_offset(1) == panel_lanes - 1;
  Edge edge{};

  for (std::uint32_t first_step = 0; first_step < steps; first_step += relay_steps) {
    // Brings later words into the first-level cache, which a prefetch instruction does not do.
    const std::uint32_t ahead =
        min(first_step + relay_steps + gpu::lane_index(), stretch.words - 1);
    const std::uint32_t touched = stretch.words == 0 ? 0 : __ldg(words[ahead].symbols.data());
    relay.receive(first_step);
    const Edge* source = seat.is_head() ? border : relay.inbox();
    Edge* const end = relay.outbox() + min(relay_steps, steps - first_step);
#pragma unroll Lane::has_short_steps ? 2 : 1
    for (Edge* sink = relay.outbox(); sink != end; ++sink, ++word) {
      for (unsigned& part : edge.words) {
        part = __shfl_up_sync(gpu::all_lanes, part, 1);
      }
      // A load over the shuffled words must wait for them. In a short step, choosing later is
      // quicker.
      Edge given;
      if (Lane::has_short_steps || is_first) {
        (Lane::has_short_steps ? given : edge).take(*source);
      }
      source += seat.is_head() ? 0 : 1;
      const bool is_active = word < stretch.words;
      if (!Lane::has_short_steps && !is_active) {
        continue;
      }
      // A lane that runs while idle restarts just before its first word.
      const unsigned ending =
          is_active ? next.symbols[0] >> Word::ending_shift : word == UINT32_MAX;
      const auto symbols = lane.look_up(next);
      next = load_word(&words[word + 1 < stretch.words ? word + 1 : 0]);
      for (unsigned part = 0; Lane::has_short_steps && part < edge.words.size(); ++part) {
        edge.words[part] = is_first ? given.words[part] : edge.words[part];
      }
      const std::uint32_t first_row = (word - first_of_string) * word_symbols;
      lane.advance(symbols, edge, first_row);
      if (is_last) {
        sink->take(edge);
      }
      if (ending != 0) {
        if (is_active && seat.is_tail()) {
          writer.store(sweep, lane.result(edge, ending - 1), string, first_row + ending - 1);
        }
        lane.restart();
        string += is_active ? 1 : 0;
        first_of_string = word + 1;
      }
    }
    relay.send(first_step);
    string += touched == UINT32_MAX ? 1 : 0;  // never, but the load must stay
  }
}

__device__ inline Run run_of(const Sweep& sweep, std::uint32_t index) {
  if (sweep.runs != nullptr) {
    return sweep.runs[index];
  }
  const std::uint32_t first = sweep.first_held + index * sweep.run_pairs;
  return {first, min(sweep.run_pairs, sweep.end_held - first), 0, UINT32_MAX, 0, 0, 0};
}

// The whole block must call.
__device__ inline unsigned long long draw_task(const Sweep& sweep) {
  __shared__ unsigned long long task;
  __syncthreads();
  if (threadIdx.x == 0) {
    task = atomicAdd(sweep.next_task, 1);
  }
  __syncthreads();
  return task;
}

template <class Lane>
__global__ void __launch_bounds__(max_sweep_warps* gpu::warp_lanes, Lane::layout.blocks())
    sweep_kernel(const __grid_constant__ Sweep sweep) {
  using Edge = typename Lane::Edge;
  constexpr LaneLayout layout = Lane::layout;
  static_assert(sizeof(Edge) == layout.edge_bytes());
  extern __shared__ uint4 sweep_memory[];
  auto* profile = reinterpret_cast<std::byte*>(sweep_memory);
  auto* border = reinterpret_cast<Edge*>(profile + layout.profile_bytes(sweep.alphabet.rows()));
  const unsigned warp = threadIdx.x / gpu::warp_lanes;
  const unsigned warps = blockDim.x / gpu::warp_lanes;
  if (threadIdx.x == 0) {
    *border = Lane::border(sweep);
  }

  const std::uint64_t tasks = std::uint64_t{sweep.run_count} * sweep.chunks;
  for (auto task = draw_task(sweep); task < tasks; task = draw_task(sweep)) {
    const Run run = run_of(sweep, static_cast<std::uint32_t>(task / sweep.chunks));
    const auto part = static_cast<std::uint32_t>(task % sweep.chunks) * warps + warp;
    for (std::uint32_t panel = run.first_panel; panel < run.end_panel; ++panel) {
      // Seated afresh for each panel, which leaves the registers to the cells.
      const Seating seating(sweep, run, layout);
      const Seat seat = seating.seat(panel);
      const Stretch stretch = stretch_of(sweep, run, seat, part, sweep.chunks * warps);
      if (__syncthreads_or(stretch.words != 0) == 0) {
        break;
      }
      Lane::write_profile(sweep, seat, profile);
      __syncthreads();

      std::uint64_t first_edge = (std::uint64_t{blockIdx.x} * warps + warp) * sweep.warp_edges;
      if (run.is_chained != 0) {
        const std::uint64_t first_word = __shfl_sync(gpu::all_lanes, stretch.first_word, 0);
        first_edge = std::uint64_t{gridDim.x} * warps * sweep.warp_edges + run.first_edge +
                     (sweep.is_pairs ? 0 : first_word - sweep.first_words[sweep.first_streamed]);
      }
      Relay<Edge> relay(seat, stretch, panel, sweep.edges, first_edge,
                        border + 1 + 2 * relay_steps * warp);
      stream_through<Lane>(sweep, seat, stretch, profile, border, relay);
      if (panel + 1 == seating.panels()) {
        break;
      }
    }
  }
}

// Launches the first of the lanes that has this layout.
template <class... Lanes>
void launch_sweep(gpu::Stream& stream, const Sweep& sweep, LaneLayout layout, unsigned blocks,
                  unsigned warps) {
  const gpu::Phase phase(stream, "sweep");
  const gpu::LaunchShape shape{blocks, warps * gpu::warp_lanes,
                               layout.shared_bytes(sweep.alphabet.rows(), warps)};
  (void)((layout == Lanes::layout &&
          (gpu::launch<sweep_kernel<Lanes>>(stream, shape, sweep), true)) ||
         ...);
}

}  // namespace lockstep::similarity
