// What a call is to do, and what the engines are given.
#pragma once

#include <lockstep/trace.hpp>

#include "gpu/trace/kernels.hpp"

namespace lockstep::trace {

inline constexpr std::uint64_t max_catalog_events = UINT32_MAX;
// Up to this, each thread may take whole catalogs, and so hold a grid of its own.
inline constexpr std::uint64_t small_grid_cells = 1 << 18;

// These throw InputError. A grid's sides may be 0 until it is fitted.
void check_contract(const Contract& contract, Form form);
Contract fitted(Contract contract, const Bounds& bounds);

// Result::columns, from each window's hits.
std::vector<std::int64_t> column_shares(std::span<const unsigned long long> hits);

struct Plan {
  Plan(const Contract& contract, const Options& chosen, bool is_chained);

  [[nodiscard]] const Contract& contract() const { return terms.contract; }
  [[nodiscard]] DigestMode mode_of(Stage stage) const {
    return is_dsfb && stage <= Stage::window ? DigestMode::serial : contract().digest;
  }
  // Whether the engines hash a cell stage, and whether they hand back its records.
  [[nodiscard]] bool hashes(Stage stage) const {
    return options.form == Form::binary && (has_chain || stage != Stage::window);
  }
  [[nodiscard]] bool returns(Stage stage) const {
    return keeps(stage) || options.form == Form::text;
  }
  [[nodiscard]] bool keeps(Stage stage) const {
    return options.keep == Keep::every_stage ||
           (options.keep == Keep::detector && stage == Stage::detector);
  }
  [[nodiscard]] std::uint64_t stage_bytes(Stage stage) const {
    return terms.grid_cells() * record_bytes(contract(), stage);
  }
  // Throws InputError if this machine could not hold so many catalogs' results, and the work on
  // one.
  void check_memory(std::uint64_t catalogs, std::uint64_t working_bytes_a_cell) const;

  Terms terms;
  Options options;
  bool is_dsfb, has_chain;
};

inline constexpr std::uint64_t no_fault = UINT64_MAX;

// Some catalogs, and where their results go.
struct Batch {
  [[nodiscard]] std::span<const Event> events_of(std::size_t catalog) const {
    return events.subspan(offsets[catalog], offsets[catalog + 1] - offsets[catalog]);
  }
  [[nodiscard]] Batch part(const Plan& plan, std::size_t first, std::size_t count) const {
    Batch own = *this;
    if (offsets.empty()) {
      own.windows =
          windows.subspan(first * plan.terms.grid_cells(), count * plan.terms.grid_cells());
    } else {
      own.offsets = offsets.subspan(first, count + 1);
    }
    own.results = results.subspan(first, count);
    own.faults = faults.subspan(first, count);
    return own;
  }

  std::span<const Event> events;
  std::span<const std::uint64_t> offsets;  // none if only windows are given
  // With events too, these are the sums of the earlier events of a lone catalog.
  std::span<const Window> windows;
  bool hashes_input;
  std::span<Result> results;
  std::span<std::uint64_t> faults;  // the first event outside the grid, or impossible window
};

}  // namespace lockstep::trace
