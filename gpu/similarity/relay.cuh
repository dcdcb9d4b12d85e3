// Takes edges from a panel's last lane to the next panel's first, 32 steps at a time. Each word
// carries the number of the panel that it is for, so a reader needs no flag and no fence, and every
// panel of a string can use the same place.
#pragma once

#include "gpu/similarity/seat.cuh"

namespace lockstep::similarity {

// All 32 lanes must call each member.
template <class Edge>
class Relay {
 public:
  // `boxes` is the warp's shared memory for 2 * relay_steps edges.
  __device__ Relay(const Seat& seat, const Stretch& stretch, std::uint32_t panel,
                   unsigned long long* edges, std::uint64_t first_edge, Edge* boxes)
      : edges_(edges),
        first_edge_(first_edge),
        boxes_(boxes),
        panel_(panel),
        words_in_(__shfl_sync(gpu::all_lanes, seat.is_head() ? 0 : stretch.words, 0)),
        words_out_(
            __shfl_sync(gpu::all_lanes, seat.is_tail() ? 0 : stretch.words, panel_lanes - 1)),
        delay_out_(__shfl_sync(gpu::all_lanes, seat.delay(), panel_lanes - 1)) {}

  [[nodiscard]] __device__ const Edge* inbox() const { return boxes_; }
  [[nodiscard]] __device__ Edge* outbox() const { return boxes_ + relay_steps; }

  __device__ void receive(std::uint32_t first_step) {
    if (first_step >= words_in_) {
      return;
    }
    __syncwarp();
    if (const std::uint32_t word = first_step + gpu::lane_index(); word < words_in_) {
      Edge edge;
      for (bool is_here = false; !is_here;) {
        is_here = true;
        for (unsigned part = 0; part < parts; ++part) {
          const unsigned long long tagged = place_of(word, part);
          edge.words[part] = static_cast<unsigned>(tagged);
          is_here &= tagged >> 32 == panel_;
        }
        if (!is_here) {
          __nanosleep(wait_nanoseconds);
        }
      }
      boxes_[gpu::lane_index()].take(edge);
    }
    __syncwarp();
  }

  __device__ void send(std::uint32_t first_step) {
    if (words_out_ == 0) {
      return;
    }
    __syncwarp();
    if (const std::uint32_t word = first_step + gpu::lane_index() - delay_out_; word < words_out_) {
      const Edge& edge = outbox()[gpu::lane_index()];
      for (unsigned part = 0; part < parts; ++part) {
        place_of(word, part) = (panel_ + 1ULL) << 32 | edge.words[part];
      }
    }
    __syncwarp();
  }

 private:
  static constexpr unsigned wait_nanoseconds = 100;
  static constexpr unsigned parts = std::tuple_size_v<decltype(Edge::words)>;

  // The same part of neighbouring edges lies side by side.
  [[nodiscard]] __device__ volatile unsigned long long& place_of(std::uint32_t word,
                                                                 unsigned part) const {
    const std::uint64_t edge = first_edge_ + word;
    return edges_[(edge / relay_steps * parts + part) * relay_steps + edge % relay_steps];
  }

  unsigned long long* edges_;
  std::uint64_t first_edge_;
  Edge* boxes_;
  std::uint32_t panel_, words_in_, words_out_, delay_out_;
};

}  // namespace lockstep::similarity
