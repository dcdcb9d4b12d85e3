// One detector waits most of the time for its own results, so a vector runs several blocks' at
// once.
//
// There is no include guard: this is included in the namespace of each instruction set with
// vectors.

namespace hn = hwy::HWY_NAMESPACE;

using LaneTag = hn::ScalableTag<std::int64_t>;
inline constexpr unsigned lanes = sizeof(hn::Vec<LaneTag>) / sizeof(std::int64_t);

struct Flag {
  hn::Mask<LaneTag> mask;
};

struct Lane {
  Lane() = default;
  HWY_INLINE Lane(std::int64_t value) : vector(hn::Set(LaneTag(), value)) {}
  HWY_INLINE Lane(hn::Vec<LaneTag> values) : vector(values) {}

  template <class T>
  [[nodiscard]] HWY_INLINE auto as() const {
    return hn::BitCast(hn::Repartition<T, LaneTag>(), vector);
  }

  hn::Vec<LaneTag> vector;
};

HWY_INLINE Flag operator&&(Flag a, Flag b) { return {hn::And(a.mask, b.mask)}; }
HWY_INLINE Flag operator||(Flag a, Flag b) { return {hn::Or(a.mask, b.mask)}; }
HWY_INLINE Flag operator!(Flag a) { return {hn::Not(a.mask)}; }
HWY_INLINE Flag operator<(Lane a, Lane b) { return {hn::Lt(a.vector, b.vector)}; }
HWY_INLINE Flag operator>(Lane a, Lane b) { return b < a; }
HWY_INLINE Lane operator+(Lane a, Lane b) { return hn::Add(a.vector, b.vector); }
HWY_INLINE Lane operator-(Lane a, Lane b) { return hn::Sub(a.vector, b.vector); }
HWY_INLINE Lane operator&(Lane a, Lane b) { return hn::And(a.vector, b.vector); }
HWY_INLINE Lane operator<<(Lane a, unsigned bits) {
  return hn::ShiftLeftSame(a.vector, static_cast<int>(bits));
}
HWY_INLINE Lane operator>>(Lane a, int bits) { return hn::ShiftRightSame(a.vector, bits); }

HWY_INLINE bool any(Flag flag) { return !hn::AllFalse(LaneTag(), flag.mask); }
HWY_INLINE Lane select(Flag flag, Lane if_set, Lane if_clear) {
  return hn::IfThenElse(flag.mask, if_set.vector, if_clear.vector);
}
HWY_INLINE Lane min(Lane a, Lane b) { return hn::Min(a.vector, b.vector); }
HWY_INLINE Lane max(Lane a, Lane b) { return hn::Max(a.vector, b.vector); }
HWY_INLINE Lane abs(Lane a) { return hn::Abs(a.vector); }
HWY_INLINE Lane product(Lane a, Lane b) {
  return hn::MulEven(a.as<std::int32_t>(), b.as<std::int32_t>());
}

template <unsigned Divisor>
HWY_INLINE Lane quotient(Lane dividend) {
  constexpr std::int64_t scale = std::int64_t{1} << 36;
  constexpr std::int64_t inverse = scale / Divisor + 1;
  static_assert(inverse <= UINT32_MAX && inverse * Divisor - scale <= scale >> 32, "it is exact");
  const auto scaled = hn::MulEven(dividend.as<std::uint32_t>(), Lane(inverse).as<std::uint32_t>());
  return hn::BitCast(LaneTag(), hn::ShiftRight<36>(scaled));
}

using RealTag = hn::Rebind<double, LaneTag>;

HWY_INLINE Lane truncated(hn::Vec<RealTag> real) {
  return hn::PromoteTo(LaneTag(), hn::DemoteTo(hn::Rebind<std::int32_t, LaneTag>(), real));
}

// Both estimates are within one.
HWY_INLINE Lane ratio(std::int64_t dividend, Lane divisor) {
  const Lane near = truncated(hn::Div(hn::Set(RealTag(), static_cast<double>(dividend)),
                                      hn::ConvertTo(RealTag(), divisor.vector)));
  return near - select(product(near, divisor) > dividend, 1, 0);
}
HWY_INLINE Lane isqrt(Lane value) {
  const Lane near = truncated(hn::Sqrt(hn::ConvertTo(RealTag(), value.vector)));
  return near + select(product(near + 1, near + 1) > value, 0, 1) -
         select(product(near, near) > value, 1, 0);
}

#include "gpu/scan/change_detector-inl.hpp"

// For up to `lanes` blocks.
HWY_NOINLINE void read_onsets(const Spectrum& spectrum, Offset first_block, Offset count) {
  using Values = std::array<std::int64_t, lanes>;
  constexpr unsigned batch = 128;  // steps whose inputs are laid side by side
  std::array<Spectrum::OnsetRun, lanes> runs{};
  std::array<std::optional<EntropyWindow>, lanes> windows;
  unsigned steps = 0;
  for (unsigned lane = 0; lane < count; ++lane) {
    runs[lane] = spectrum.start_onsets(first_block + lane);
    windows[lane].emplace(spectrum.text, runs[lane].start);
    steps = std::max(steps, runs[lane].steps);
  }
  ChangeDetector detector;
  std::array<Values, batch> classes{};
  std::array<Values, batch> entropies{};
  for (unsigned first = 0; first < steps; first += batch) {
    for (unsigned lane = 0; auto& window : windows) {
      if (window) {
        EntropyWindow& own = *window;
        const unsigned end = std::min(first + batch, runs[lane].steps);
        for (unsigned step = first; step < end; ++step) {
          own.advance();
          classes[step - first][lane] = runs[lane].classes[step];
          entropies[step - first][lane] = own.entropy();
        }
      }
      ++lane;
    }
    for (unsigned step = first; step < std::min(first + batch, steps); ++step) {
      const Flag is_new = detector.step(hn::LoadU(LaneTag(), classes[step - first].data()),
                                        hn::LoadU(LaneTag(), entropies[step - first].data()));
      if (any(is_new)) {
        Values marks;
        hn::StoreU(select(is_new, detector.last(), -1).vector, LaneTag(), marks.data());
        for (unsigned lane = 0; lane < count; ++lane) {
          runs[lane].mark(step < runs[lane].steps ? marks[lane] : -1);
        }
      }
    }
  }
}
