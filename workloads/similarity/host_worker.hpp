#pragma once

#include "workloads/similarity/host_kernels.hpp"

namespace lockstep::similarity::on_host {

// Some strings of a set.
struct Selection {
  Strings set;
  Range range;
};

// The scores of some held strings against some streamed ones.
struct Tile {
  // In the order of `held`, and readable up to a multiple of max_lanes.
  [[nodiscard]] const Score* scores_of(std::uint32_t string) const {
    return &scores[(string - streamed.first) * stride];
  }

  std::span<const std::uint32_t> held;  // their numbers in their set
  Range streamed;
  const Score* scores;
  std::size_t stride;
};

// One thread's means to score some strings against some others.
class Worker {
 public:
  Worker(const Rules& rules, const Kernels& kernels);

  // Sorts at most max_held_strings, which then stay held for any number of calls to score().
  void hold(const Selection& strings, bool are_queries);
  // The tile lasts until the next call.
  Tile score(const Selection& streamed);

  // Writes scores[pair] for each of the range.
  void score_pairs(const Job& job, Range pairs, Score* scores);

  Usage usage;

 private:
  struct Decoded {
    void assign(const Costs& costs, const Selection& selection);

    std::vector<std::uint32_t> symbols;
    std::vector<Symbols> strings;
  };

  [[nodiscard]] std::size_t stride() const { return order_.size() + narrow_vectors * max_lanes; }
  [[nodiscard]] bool holds_query(std::size_t query_length, std::size_t candidate_length) const;
  void score_short_pairs(const Job& job, Range pairs, Score* scores);
  // Gives the group the first few of `rest`, and scores them.
  void score_group(Group& group, std::span<const Symbols> rest, std::size_t longest_streamed);
  // Scores again, wider, each pair that may have overflowed. Returns whether they were few.
  bool mend(const Group& group);
  [[nodiscard]] Tier tier_of(unsigned lane_bytes) const;
  [[nodiscard]] unsigned lane_bytes(std::size_t held_length, std::size_t streamed_length) const;
  [[nodiscard]] bool is_faster_alone(std::span<const Symbols> group, std::size_t lanes) const;

  const Rules* rules_;
  Kernels kernels_;
  std::array<Substitutions, 2> substitutions_{};  // for held candidates, and held queries
  std::uint32_t longest_packed_;
  bool holds_queries_ = false;
  bool may_try_bytes_ = false;  // with the held strings
  std::array<int, 2>
      faith_{};  // in cells of 1 and 2 bytes; they are not tried while it is negative
  Decoded held_, streamed_;
  std::vector<Symbols> sorted_, partners_;
  std::vector<std::uint32_t> order_, spare_;
  std::vector<Score> scores_;
  Buffers buffers_;
};

}  // namespace lockstep::similarity::on_host
