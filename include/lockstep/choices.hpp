#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <utility>
#include <vector>

#include <lockstep/random.hpp>

namespace lockstep {

// All that a generator may depend on. The choices come from a seed or from a list, and any list
// gives a valid input. Write generators so that smaller choices give simpler inputs.
class Choices {
 public:
  explicit Choices(Random random) : random_(random) {}
  // Past the end of the list every choice is 0.
  explicit Choices(std::vector<std::uint64_t> listed) : listed_(std::move(listed)) {}

  // A number in [0, bound).
  std::uint64_t below(std::uint64_t bound) {
    std::uint64_t choice = 0;
    if (random_) {
      choice = random_->below(bound);
    } else if (made_.size() < listed_.size() && bound > 0) {
      choice = listed_[made_.size()] % bound;
    }
    return made_.emplace_back(choice);
  }

  std::uint64_t between(std::uint64_t least, std::uint64_t most) {
    return least + below(most - least + 1);
  }

  // A number in [low, high]. For an array, use bulk().real().
  template <std::floating_point Real>
  Real real(Real low, Real high) {
    return detail::real_at(below(detail::real_steps), low, high);
  }

  bool one_in(std::uint64_t times) { return below(times) == times - 1; }

  template <class T>
  T pick(std::initializer_list<T> options) {
    return options.begin()[below(options.size())];
  }

  // A size up to `most`. Each power of two is as likely as the next, and half of all sizes are
  // within two of one, where warps, blocks, tiles and integer types end.
  std::uint64_t size(std::uint64_t most) {
    const std::uint64_t power = (std::uint64_t{1} << below(std::bit_width(most) + 1)) / 2;
    const std::uint64_t above = one_in(2) ? below(power + 1) + 2 : below(5);
    return std::min(most, power + above - std::min<std::uint64_t>(2, power + above));
  }

  // For bulk data, which would otherwise take a choice for every element.
  Random bulk() {
    has_bulk_ = true;
    return Random(below(UINT32_MAX) + bulk_offset_);
  }

  // Choices for an input of the same sizes and other values, as far as that can be told from here.
  [[nodiscard]] Choices sibling() const {
    Choices other(made_);
    other.bulk_offset_ = bulk_offset_ + UINT32_MAX;
    if (!has_bulk_ && !made_.empty()) {
      ++other.listed_.back();
    }
    return other;
  }

  // Listing these gives the same input again.
  [[nodiscard]] const std::vector<std::uint64_t>& made() const { return made_; }

 private:
  std::optional<Random> random_;
  std::vector<std::uint64_t> listed_;
  std::vector<std::uint64_t> made_;
  std::uint64_t bulk_offset_ = 0;
  bool has_bulk_ = false;
};

}  // namespace lockstep
