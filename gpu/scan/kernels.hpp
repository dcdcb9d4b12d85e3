// The launches of the scan workload. Every pointer is to device memory.
#pragma once

#include <lockstep/buffer.hpp>

#include "gpu/scan/automaton.hpp"
#include "gpu/scan/sieve.hpp"

namespace lockstep::scan {

// The kind of the token at a suspect, and its length if a tile decided it.
class Verdict {
 public:
  static constexpr unsigned longest = 2047;

  Verdict() = default;
  LOCKSTEP_INLINE Verdict(Kind kind, unsigned length)
      : bits_(length * 32 + static_cast<unsigned>(kind)) {}

  [[nodiscard]] LOCKSTEP_INLINE Kind kind() const { return static_cast<Kind>(bits_ % 32); }
  [[nodiscard]] LOCKSTEP_INLINE Offset length() const { return bits_ / 32; }

 private:
  std::uint16_t bits_;
};

// Where a text's tokens start, and of what kinds they are.
struct Marks {
  static constexpr unsigned group_blocks = 32;

  [[nodiscard]] LOCKSTEP_INLINE Offset groups() const {
    return divide_up<Offset>(text.size, group_blocks * block_bytes);
  }

  Text text;
  std::uint32_t* starts;  // by block, in whole groups
  Sieve* sieves;          // by block
  Verdict* verdicts;      // by byte; only those of suspects that start tokens are sure to be set
  Offset* ranks;          // how many start before each group, and in all
};

struct LexKernels {
  static constexpr const char* library = "lockstep_scan_kernels";

  // `begin` is 0 or a safe cut, and so is the text's end. The result lives in `scratch`.
  Marks (*mark)(gpu::Stream&, gpu::Workspace&, gpu::Scratch& scratch, Text, Offset begin);
  void (*gather)(gpu::Stream&, const Marks&, Offset* starts, Kind* kinds);
};

struct ReadingKernels {
  static constexpr const char* library = LexKernels::library;

  void (*read_magnitudes)(gpu::Stream&, gpu::Workspace&, const TokenView&, Ranks* ranks,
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
