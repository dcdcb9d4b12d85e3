// The launches of the scan workload. Every pointer is to device memory.
#pragma once

#include <lockstep/buffer.hpp>

#include "gpu/scan/automaton.hpp"

namespace lockstep::scan {

// Where tokens start in the text from `begin` on.
struct Marks {
  static constexpr unsigned group_bytes = 32;

  [[nodiscard]] LOCKSTEP_INLINE Offset groups() const {
    return divide_up<Offset>(size, group_bytes);
  }

  Offset begin, size;
  std::uint8_t* kinds;  // by byte, in whole groups: 1 more than the kind that starts there, or 0
  Offset* ranks;        // how many start before each group, and in all
};

struct LexKernels {
  static constexpr const char* library = "lockstep_scan_kernels";

  // `begin` is 0 or a safe cut, and so is the text's end. The result lives in `scratch`.
  Marks (*mark)(gpu::Stream&, gpu::Workspace&, gpu::Scratch& scratch, Text, Offset begin);
  void (*gather)(gpu::Stream&, const Marks&, Offset* starts, Kind* kinds);
};

struct ReadingKernels {
  static constexpr const char* library = LexKernels::library;

  void (*read_magnitudes)(gpu::Stream&, gpu::Workspace&, const TokenView&, Offset* ranks,
                          std::int64_t* magnitudes);
  void (*read_spectrum)(gpu::Stream&, const Spectrum&);
};

// Where a range's matches begin and end, in groups of 64 tokens.
struct Events {
  struct Group {
    std::uint64_t begins, ends;
  };

  Offset count;
  Group* groups;
  Offset* ranks;  // how many matches begin before each group, and in all
  Progress* progress;
};

struct MatchKernels {
  static constexpr const char* library = LexKernels::library;

  // The result lives in `scratch`.
  Events (*match)(gpu::Stream&, gpu::Workspace&, gpu::Scratch& scratch, const Automaton&,
                  const TokenView&, const TokenRange&);
  // The first `spans.size()` matches, with `origin` added.
  void (*write_spans)(gpu::Stream&, const Events&, const Offset* starts, Offset origin,
                      std::span<Span> spans);
};

}  // namespace lockstep::scan
