#pragma once

#include "workloads/similarity/host_kernels.hpp"

namespace lockstep::similarity::on_host {

// Some strings of a set.
struct Selection {
  Strings set;
  Range range;
};

// One thread's means to score some strings against some others.
class Worker {
 public:
  Worker(const Rules& rules, const Kernels& kernels);

  // Sorts the strings, which then stay held for any number of calls to score().
  void hold(const Selection& strings, bool are_queries);
  void score(const Selection& streamed);

  // The held strings' numbers in their set, in the order of each row of scores.
  [[nodiscard]] std::span<const std::uint32_t> order() const { return order_; }
  [[nodiscard]] const Score* scores_of(std::size_t streamed) const {
    return &scores_[streamed * stride()];
  }

  Usage usage;

 private:
  struct Decoded {
    void assign(const Costs& costs, const Selection& selection);

    std::vector<std::uint32_t> symbols;
    std::vector<Symbols> strings;
  };

  [[nodiscard]] std::size_t stride() const { return order_.size() + max_lanes; }
  [[nodiscard]] unsigned lane_bytes(std::size_t held_length, std::size_t streamed_length) const;
  [[nodiscard]] bool is_faster_alone(std::span<const Symbols> group, std::size_t lanes) const;

  const Rules* rules_;
  Kernels kernels_;
  std::array<Substitutions, 2> substitutions_{};  // for held candidates, and held queries
  std::uint32_t longest_packed_;
  bool holds_queries_ = false;
  Decoded held_, streamed_;
  std::vector<Symbols> sorted_;
  std::vector<std::uint32_t> order_;
  std::vector<Score> scores_;
  Buffers buffers_;
};

}  // namespace lockstep::similarity::on_host
