// The launches of the trace workload. Every pointer is to device memory, and none of them waits.
#pragma once

#include <lockstep/buffer.hpp>

#include "gpu/trace/records.hpp"

namespace lockstep::trace {

inline constexpr std::array digest_phases{"input digest", "window digest",   "residual digest",
                                          "sign digest",  "detector digest", "consensus digest"};

// The least grid for some events. It starts as zeros.
struct Bounds {
  LOCKSTEP_INLINE void add(const Bounds& other) {
    *this = {std::max(last_ns, other.last_ns), std::max(not_first_ns, other.not_first_ns),
             std::max(last_entity, other.last_entity)};
  }
  LOCKSTEP_INLINE void add(const Event& event) {
    add(Bounds{event.ts_ns, ~event.ts_ns, event.entity()});
  }
  // Of the first event's window.
  [[nodiscard]] std::uint64_t start_ns(std::uint64_t window_ns) const {
    return ~not_first_ns - ~not_first_ns % window_ns;
  }

  unsigned long long last_ns, not_first_ns, last_entity;
};

// Of a catalog. It starts as zeros.
struct Tally {
  unsigned long long outside, saturated;
  unsigned long long not_first_fault;  // the complement of an outside event's or bad window's index
  std::uint64_t found_before, kept_before;  // candidates of earlier catalogs
};

// Where a catalog's events, and its leaves of them, begin. There is one more than catalogs.
struct CatalogStart {
  std::uint64_t event, leaf;
};

// A stage's bytes and leaves for all catalogs. The input's have no one size.
struct StageBytes {
  std::uint8_t* bytes;         // null if they are not made
  std::uint64_t size, stride;  // of one catalog's
  std::uint64_t first_leaf;    // among those of all stages
  DigestMode mode;
  bool is_hashed;  // here
};

// How far the search for a long row's three medians has come.
struct MedianSearch {
  std::array<std::uint32_t, 3> medians;  // their digits so far
  std::uint32_t rank;                    // of the present one, among the keys with those digits
};

struct MedianPass {
  static constexpr unsigned count = 12, digits = 256;

  MedianSearch search;
  std::array<unsigned, digits> counts;
};

// Where the drift leaves a tile if it enters at `least_entry` or just above, and where it enters.
struct TileDrifts {
  std::array<Fixed, 32> exits;
  Fixed least_entry, entry;
};

// Some windows that a long run can take at one step, if all are flagged.
struct Stretch {
  RunSummary summary;
  bool is_flagged;
};

// What lets many blocks share a row.
struct LongRows {
  MedianPass* passes;  // by row
  TileDrifts* drifts;  // by tile
  Stretch* stretches;
};

struct Job {
  static constexpr unsigned stage_count = 6;  // from the input to the consensus

  [[nodiscard]] LOCKSTEP_INLINE std::uint64_t rows() const {
    return catalogs * terms.contract.entities;
  }
  [[nodiscard]] LOCKSTEP_INLINE bool has_long_rows() const { return row_tiles > 1; }
  [[nodiscard]] LOCKSTEP_INLINE std::uint64_t tiles() const { return rows() * row_tiles; }
  [[nodiscard]] LOCKSTEP_INLINE std::uint64_t stretch_windows() const { return tile_windows / 8; }
  [[nodiscard]] LOCKSTEP_INLINE std::uint64_t row_stretches() const {
    return has_long_rows() ? terms.contract.windows / stretch_windows() : 0;
  }
  [[nodiscard]] LOCKSTEP_INLINE std::span<const std::uint8_t> bytes_of(
      Stage stage, std::uint64_t catalog) const {
    if (stage == Stage::input) {
      return {reinterpret_cast<const std::uint8_t*>(events + starts[catalog].event),
              (starts[catalog + 1].event - starts[catalog].event) * sizeof(Event)};
    }
    return {stages[stage].bytes + catalog * stages[stage].stride, stages[stage].size};
  }
  // `catalog` may be one past the last.
  [[nodiscard]] LOCKSTEP_INLINE std::uint64_t first_leaf(Stage stage, std::uint64_t catalog) const {
    return stages[stage].first_leaf +
           (stage == Stage::input
                ? starts[catalog].leaf
                : catalog * divide_up<std::uint64_t>(stages[stage].size, leaf_bytes));
  }

  Terms terms;
  std::uint64_t catalogs;
  std::uint64_t tile_windows, row_tiles;
  bool is_fused;

  const Event* events;
  std::uint64_t earlier_events;  // if these are a piece of a lone catalog
  const CatalogStart* starts;    // null if windows are given
  std::uint64_t input_leaves;
  Window* sums;  // what cells.windows points to, unless they are given
  Cells cells;
  Baseline* baselines;  // by row
  LongRows long_rows;
  Tally* tallies;  // one more than catalogs

  std::uint64_t* run_starts;                  // cells
  std::uint64_t *found_before, *kept_before;  // by row, and in all
  Candidate* candidates;

  ByStage<StageBytes> stages;  // that of the candidates has the count of all leaves
  std::uint8_t* folds;         // by leaf, if they are compact
  Digest* leaves;
  Digest* roots;  // stage by stage; null if the host is to hash the leaves
};

struct WindowKernels {
  static constexpr const char* library = "lockstep_trace_kernels";

  void (*find_bounds)(gpu::Stream&, std::span<const Event>, Bounds*);
  // Adds to what `sums` holds.
  void (*add_events)(gpu::Stream&, const Job&);
};

struct BaselineKernels {
  static constexpr const char* library = WindowKernels::library;

  void (*find_baselines)(gpu::Stream&, const Job&);
};

struct CellKernels {
  static constexpr const char* library = WindowKernels::library;

  void (*find_residuals)(gpu::Stream&, const Job&);
  // From the drifts to the column sums.
  void (*find_consensus)(gpu::Stream&, const Job&);
};

struct DriftKernels {
  static constexpr const char* library = WindowKernels::library;

  void (*find_drifts)(gpu::Stream&, const Job&);
};

struct CandidateKernels {
  static constexpr const char* library = WindowKernels::library;

  void (*find_candidates)(gpu::Stream&, gpu::Workspace&, const Job&);
};

// The stages from `first` to just before `end`.
struct Stages {
  unsigned first, end;
};

struct DigestKernels {
  static constexpr const char* library = WindowKernels::library;

  // Writes these stages' records, and hashes them.
  void (*digest)(gpu::Stream&, const Job&, Stages);
};

}  // namespace lockstep::trace
