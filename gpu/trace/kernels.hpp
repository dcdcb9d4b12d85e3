// The launches of the trace workload. Every pointer is to device memory, and none of them waits.
#pragma once

#include <lockstep/buffer.hpp>

#include "gpu/trace/records.hpp"

namespace lockstep::trace {

inline constexpr std::array digest_phases{"input digest", "window digest",   "residual digest",
                                          "sign digest",  "detector digest", "consensus digest"};

// The least grid for some events. It starts as zeros.
struct Bounds {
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

struct Job {
  static constexpr unsigned stage_count = 6;  // from the input to the consensus

  [[nodiscard]] LOCKSTEP_INLINE std::uint64_t rows() const {
    return catalogs * terms.contract.entities;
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
  bool is_fused;

  const Event* events;
  const CatalogStart* starts;  // null if windows are given
  std::uint64_t input_leaves;
  Window* sums;  // what cells.windows points to, unless they are given
  Cells cells;
  Baseline* baselines;  // by row
  Tally* tallies;       // one more than catalogs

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

struct CellKernels {
  static constexpr const char* library = WindowKernels::library;

  // From windows to column sums.
  void (*find_consensus)(gpu::Stream&, const Job&);
};

struct CandidateKernels {
  static constexpr const char* library = WindowKernels::library;

  void (*find_candidates)(gpu::Stream&, gpu::Workspace&, const Job&);
};

struct DigestKernels {
  static constexpr const char* library = WindowKernels::library;

  // Writes the stages' records, and hashes them.
  void (*digest)(gpu::Stream&, const Job&);
};

}  // namespace lockstep::trace
