// What a workload tells Context::place, so that `split` and `auto` can share out its work.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <span>
#include <string_view>

#include <lockstep/backend.hpp>

namespace lockstep {

class Context;

inline constexpr unsigned whole_share = 1000;  // shares are per mille

// The size of one call.
struct Work {
  // Whether the host is sure to finish before a device could so much as answer.
  [[nodiscard]] bool is_trivial() const {
    constexpr double round_trip_seconds = 8e-6;
    return units <= core_rate * round_trip_seconds;
  }

  // Calls whose times differ at equal size need different kinds. The workload's name goes first.
  std::array<std::string_view, 5> kind;
  double units;
  // About how many units one core does in a second. It serves until real times are known.
  double core_rate;
  // How finely it can be cut.
  std::uint64_t pieces = UINT64_MAX;
};

// Some of a call's work, per mille. In a split the host has the start and the device the rest.
struct Part {
  [[nodiscard]] bool is_whole() const { return from == 0 && to == whole_share; }
  // Where it lies among `count` things.
  [[nodiscard]] std::uint64_t begin(std::uint64_t count) const { return scale(count, from); }
  [[nodiscard]] std::uint64_t end(std::uint64_t count) const { return scale(count, to); }
  template <class T>
  [[nodiscard]] std::span<T> of(std::span<T> all) const {
    return all.first(end(all.size())).subspan(begin(all.size()));
  }
  // 0 or 1, for keeping two parts' results apart.
  [[nodiscard]] std::size_t index() const { return from == 0 ? 0 : 1; }

  unsigned from = 0, to = whole_share;

 private:
  static std::uint64_t scale(std::uint64_t count, unsigned share) {
    return count / whole_share * share + count % whole_share * share / whole_share;
  }
};

struct Division {
  // Does a part, on `host` or a device, with the context given. Two parts run at once. If the
  // device fails, the host may be given the same part, and must overwrite what is there.
  std::function<void(Context&, Backend, Part)> run;
  // If given, this comes before a call is cut in two, and throws for bad input: a part could not
  // say where in the whole the fault is.
  std::function<void()> check{};
};

// Where a call ran.
struct Placement {
  Backend backend;
  unsigned host_share;
  bool was_recovered = false;  // the device failed under `auto`, and the host did its share
};

}  // namespace lockstep
