#pragma once

#include <lockstep/emulator/bits.hpp>
#include <lockstep/emulator/calls.hpp>

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): CUDA's names

namespace lockstep::emulator {

// Narrow integers travel as int, as they do through CUDA's overloads.
template <class T>
auto promoted(T value) {
  if constexpr (std::is_class_v<T>) {
    return value;
  } else {
    return +value;
  }
}

template <class T>
auto shuffle(unsigned mask, T value, unsigned source_lane) {
  return from_bits<decltype(promoted(value))>(
      collective(Collective::shuffle, mask, to_bits(promoted(value)), source_lane));
}

// The lanes that a shuffle of this width treats as one warp.
struct Segment {
  explicit Segment(int width)
      : own(lane()),
        first(own & ~static_cast<unsigned>(width - 1)),
        last(own | static_cast<unsigned>(width - 1)) {}

  unsigned own, first, last;
};

}  // namespace lockstep::emulator

inline unsigned __activemask() { return lockstep::emulator::active_lanes(); }

inline void __syncwarp(unsigned mask = 0xFFFFFFFF) {
  lockstep::emulator::collective(lockstep::emulator::Collective::sync, mask, 0);
}

template <class T>
auto __shfl_sync(unsigned mask, T value, int source, int width = 32) {
  const lockstep::emulator::Segment lanes(width);
  const auto offset = static_cast<unsigned>(source & (width - 1));
  return lockstep::emulator::shuffle(mask, value, lanes.first + offset);
}

// A card reads only the low five bits of a distance.
template <class T>
auto __shfl_up_sync(unsigned mask, T value, unsigned distance, int width = 32) {
  const lockstep::emulator::Segment lanes(width);
  const bool inside = lanes.own >= lanes.first + distance % 32;
  return lockstep::emulator::shuffle(mask, value, inside ? lanes.own - distance % 32 : lanes.own);
}

template <class T>
auto __shfl_down_sync(unsigned mask, T value, unsigned distance, int width = 32) {
  const lockstep::emulator::Segment lanes(width);
  const unsigned source = lanes.own + distance % 32;
  return lockstep::emulator::shuffle(mask, value, source <= lanes.last ? source : lanes.own);
}

template <class T>
auto __shfl_xor_sync(unsigned mask, T value, int lane_bits, int width = 32) {
  const lockstep::emulator::Segment lanes(width);
  const unsigned source = lanes.own ^ (static_cast<unsigned>(lane_bits) % 32);
  return lockstep::emulator::shuffle(mask, value, source <= lanes.last ? source : lanes.own);
}

inline unsigned __ballot_sync(unsigned mask, int predicate) {
  return static_cast<unsigned>(lockstep::emulator::collective(
      lockstep::emulator::Collective::ballot, mask, predicate != 0 ? 1 : 0));
}

inline int __any_sync(unsigned mask, int predicate) {
  return __ballot_sync(mask, predicate) != 0 ? 1 : 0;
}

inline int __all_sync(unsigned mask, int predicate) {
  return __ballot_sync(mask, predicate == 0 ? 1 : 0) == 0 ? 1 : 0;
}

template <class T>
unsigned __match_any_sync(unsigned mask, T value) {
  return static_cast<unsigned>(lockstep::emulator::collective(
      lockstep::emulator::Collective::match_any, mask, lockstep::emulator::to_bits(+value)));
}

template <class T>
unsigned __match_all_sync(unsigned mask, T value, int* all_equal) {
  const auto lanes = static_cast<unsigned>(lockstep::emulator::collective(
      lockstep::emulator::Collective::match_all, mask, lockstep::emulator::to_bits(+value)));
  *all_equal = lanes != 0 ? 1 : 0;
  return lanes;
}

#define LOCKSTEP_REDUCTION(name, T, operation)                                           \
  inline T name(unsigned mask, T value) {                                                \
    return static_cast<T>(lockstep::emulator::collective(                                \
        lockstep::emulator::Collective::operation, mask, static_cast<unsigned>(value))); \
  }
LOCKSTEP_REDUCTION(__reduce_add_sync, int, sum)
LOCKSTEP_REDUCTION(__reduce_add_sync, unsigned, sum)
LOCKSTEP_REDUCTION(__reduce_min_sync, int, signed_min)
LOCKSTEP_REDUCTION(__reduce_min_sync, unsigned, unsigned_min)
LOCKSTEP_REDUCTION(__reduce_max_sync, int, signed_max)
LOCKSTEP_REDUCTION(__reduce_max_sync, unsigned, unsigned_max)
LOCKSTEP_REDUCTION(__reduce_and_sync, unsigned, bit_and)
LOCKSTEP_REDUCTION(__reduce_or_sync, unsigned, bit_or)
LOCKSTEP_REDUCTION(__reduce_xor_sync, unsigned, bit_xor)
#undef LOCKSTEP_REDUCTION

// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
