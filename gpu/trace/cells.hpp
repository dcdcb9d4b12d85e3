// The grids of some catalogs, field by field, for the kernels and the host engine.
#pragma once

#include "gpu/trace/rules.hpp"

namespace lockstep::trace {

inline constexpr unsigned max_variants = 13;
inline constexpr unsigned hit_share = fixed_one / 16;

LOCKSTEP_INLINE unsigned variants_of(Profile profile) {
  return divide_up(static_cast<unsigned>(profile), 16U);
}

// A contract with its grid, and what follows from it.
struct Terms {
  [[nodiscard]] LOCKSTEP_INLINE std::uint64_t grid_cells() const {
    return contract.entities * contract.windows;
  }
  [[nodiscard]] LOCKSTEP_INLINE unsigned variant_count() const {
    return variants_of(contract.profile);
  }
  // It is past the grid's last if the time lies outside.
  [[nodiscard]] LOCKSTEP_INLINE std::uint64_t window_at(std::uint64_t ts_ns) const {
    return ts_ns < contract.origin_ns ? contract.windows
                                      : (ts_ns - contract.origin_ns) / contract.window_ns;
  }

  Contract contract;
  std::array<Thresholds, max_variants> variants;
  // Most cells can be seen to fire no motif but the clean one: they have no errors, norm and drift
  // are at most the variant's `calm`, and no norm of the last `reach` windows exceeds `calm_past`.
  std::array<Fixed, max_variants> calm;
  Fixed least_calm, calm_past;
  unsigned reach;
};

// `cell` counts through all the catalogs, and so does a *row*, which is an entity of one of them.
struct Place {
  std::uint64_t cell;
  std::uint32_t entity, window;
};

// The maxima and sums over some cells of a run.
struct RunSummary {
  LOCKSTEP_INLINE void add(const RunSummary& other) {
    motifs |= other.motifs;
    for (unsigned index = 0; index < maxima.size(); ++index) {
      maxima[index] = std::max(maxima[index], other.maxima[index]);
    }
    hits += other.hits;
    column_hits += other.column_hits;
  }

  [[nodiscard]] LOCKSTEP_INLINE Candidate candidate(const Terms& terms, const Place& start,
                                                    std::uint32_t length) const {
    return {start.entity,
            start.window,
            start.window + length,
            length,
            motifs,
            maxima[0],
            maxima[1],
            maxima[2],
            maxima[3],
            maxima[4],
            static_cast<Fixed>(hits * hit_share / length),
            static_cast<Fixed>(column_hits * hit_share / (length * terms.contract.entities))};
  }

  std::uint32_t motifs = 0;
  std::array<Fixed, 5> maxima{};
  unsigned long long hits = 0, column_hits = 0;
};

struct Cells {
  // Gives each array but `windows` the memory that room(a value of its type, the count) returns.
  template <class Room>
  void allocate(const Terms& terms, std::uint64_t catalogs, const Room& room) {
    count = catalogs * terms.grid_cells();
    levels = room(Level(), terms.contract.learn_baseline ? count : 0);
    residuals = room(Residual(), count);
    norms = room(Fixed(), count);
    drifts = room(Fixed(), count);
    motifs = room(std::uint16_t(), count * terms.variant_count());
    hits = room(std::uint8_t(), count);
    column_hits = room(0ULL, catalogs * terms.contract.windows);
  }
  static std::uint64_t bytes_each(const Terms& terms) { return 49 + 2 * terms.variant_count(); }

  [[nodiscard]] LOCKSTEP_INLINE Past past(const Place& at) const {
    return {norms + at.cell, drifts + at.cell, at.window};
  }

  [[nodiscard]] LOCKSTEP_INLINE const Window* window_of(const Place& at) const {
    return windows + at.cell + std::uint64_t{at.entity} * row_padding;
  }

  // Returns whether the norm is saturated.
  [[nodiscard]] LOCKSTEP_INLINE bool set_residual(const Terms& terms, const Baseline& baseline,
                                                  Level level, std::uint64_t cell) const {
    const Residual residual = residuals[cell] = residual_of(terms.contract, baseline, level);
    return (norms[cell] = norm_of(terms.contract, residual)) == INT32_MAX;
  }

  [[nodiscard]] LOCKSTEP_INLINE bool has_calm_past(const Terms& terms, const Place& at) const {
    Fixed peak = 0;
    for (unsigned back = 0; back < std::min(terms.reach - 1, at.window) + 1; ++back) {
      peak = std::max(peak, past(at).norm(back));
    }
    return peak <= terms.calm_past;
  }

  // The profile is the contract's, given apart so that it may be a constant.
  LOCKSTEP_INLINE void detect(const Terms& terms, Profile profile, const Place& at,
                              bool is_past_calm) const {
    const unsigned variants = variants_of(profile);
    const auto bits = static_cast<unsigned>(profile);
    const Past own_past = past(at);
    const bool may_be_calm = is_past_calm && residuals[at.cell].errors <= 0;
    const Fixed level = std::max(own_past.norm(), own_past.drift());
    const Fixed unrest = std::max(level, own_past.jump());
    const auto if_calm = [&](unsigned variant) {
      return static_cast<unsigned>(unrest <= terms.variants[variant].clean) * clean_motif;
    };
    unsigned all = 0;
    const auto set = [&](unsigned variant, unsigned own) {
      motifs[variant * count + at.cell] = own;
      all |= own;
    };
    if (may_be_calm && level <= terms.least_calm) {
      for (unsigned variant = 0; variant < variants; ++variant) {
        set(variant, if_calm(variant));
      }
    } else {
      for (unsigned variant = 0; variant < variants; ++variant) {
        set(variant, may_be_calm && level <= terms.calm[variant]
                         ? if_calm(variant)
                         : motifs_of(own_past, residuals[at.cell], terms.variants[variant],
                                     terms.contract.noise_gate) &
                               (15 * variants + variant < bits ? ~0U : ~transient_motif));
      }
    }
    // A CPU's count of bits may be a call.
    const unsigned alarms = all & ~clean_motif;
    hits[at.cell] = (alarms == 0 ? 0 : bit_count(alarms)) +
                    (terms.contract.count_clean ? all / clean_motif % 2 : 0);
  }

  [[nodiscard]] LOCKSTEP_INLINE Fixed recent(const Place& at) const {
    unsigned sum = 0;
    for (unsigned back = 0; back < 5; ++back) {
      sum += back <= at.window ? hits[at.cell - back] : 0;
    }
    return static_cast<Fixed>(sum * fixed_one / 80);
  }

  [[nodiscard]] LOCKSTEP_INLINE bool is_flagged(const Contract& contract,
                                                std::uint64_t cell) const {
    return hits[cell] >= contract.min_count || norms[cell] >= contract.min_norm;
  }

  [[nodiscard]] LOCKSTEP_INLINE RunSummary summary(const Terms& terms, std::uint64_t catalog,
                                                   const Place& at) const {
    std::uint32_t all = 0;
    for (unsigned variant = 0; variant < terms.variant_count(); ++variant) {
      all |= motifs[variant * count + at.cell];
    }
    return {all,
            {norms[at.cell], drifts[at.cell], past(at).jump(), recent(at),
             static_cast<Fixed>(hits[at.cell] * hit_share)},
            hits[at.cell],
            column_hits[catalog * terms.contract.windows + at.window]};
  }

  std::uint64_t count;
  const Window* windows;
  unsigned row_padding;  // of `windows`
  Level* levels;         // if baselines are learned
  Residual* residuals;
  Fixed *norms, *drifts;
  std::uint16_t* motifs;  // variant by variant
  std::uint8_t* hits;
  unsigned long long* column_hits;  // by catalog and window
};

}  // namespace lockstep::trace
