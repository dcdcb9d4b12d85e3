// From events to the consensus.
#include <fmt/core.h>

#include <algorithm>

#include <lockstep/error.hpp>
#include <lockstep/trace_reference.hpp>

#include "reference/trace/grid.hpp"
#include "reference/trace/tables.hpp"

namespace lockstep::trace::reference {
namespace {

Wide sat(Wide value) { return std::clamp<Wide>(value, INT32_MIN, INT32_MAX); }
Wide magnitude(Wide value) { return sat(value < 0 ? -value : value); }
Wide floor_of(Wide value) { return value / 65536 - (value % 65536 < 0 ? 1 : 0); }

Wide mul(Wide a, Wide b) {
  const Wide q = floor_of(a * b);
  const Wide r = a * b - 65536 * q;
  return sat(r > 32768 || (r == 32768 && q % 2 != 0) ? q + 1 : q);
}

Wide median(std::vector<Wide> values) {
  std::ranges::sort(values);
  return values.empty() ? 0 : values[(values.size() - 1) / 2];
}

void fit(Contract& contract, std::span<const FullEvent> events) {
  if (events.empty()) {
    throw InputError("a catalog with no events needs a grid");
  }
  const auto [first, last] = std::ranges::minmax(events, {}, &FullEvent::ts_ns);
  if (contract.entities == 0) {
    contract.entities = std::uint64_t{std::ranges::max(events, {}, &FullEvent::entity).entity} + 1;
  }
  if (contract.windows == 0) {
    contract.origin_ns =
        contract.is_dsfb() ? 0 : first.ts_ns / contract.window_ns * contract.window_ns;
    contract.windows = (last.ts_ns - contract.origin_ns) / contract.window_ns + 1;
  }
}

void find_residuals(const Contract& contract, Row& row) {
  const auto mean = [](const Cell& cell) {
    return cell.count == 0 ? 0 : static_cast<Wide>(cell.sum / cell.count);
  };
  const auto rate = [](const Cell& cell) {
    return cell.count == 0 ? 0 : cell.errors * 65536 / cell.count;
  };
  const auto median_of = [&](const auto& value) {
    std::vector<Wide> values;
    for (const Cell& cell : row) {
      if (cell.count > 0) {
        values.push_back(value(cell));
      }
    }
    return median(values);
  };
  Wide baseline_us = contract.baseline_us;
  Wide baseline_err = contract.baseline_err;
  Wide unit_us = contract.unit_us;
  if (contract.learn_baseline) {
    baseline_us = median_of(mean);
    baseline_err = median_of(rate);
    const Wide spread =
        median_of([&](const Cell& cell) { return std::abs(mean(cell) - baseline_us); });
    unit_us = std::max({2 * spread, baseline_us / 16, Wide{1}});
  }
  for (Cell& cell : row) {
    if (cell.count > 0 || !contract.empty_is_normal) {
      cell.lat = sat((mean(cell) - baseline_us) * 65536 / unit_us);
      cell.err = sat(rate(cell) - baseline_err);
    }
  }
}

void find_signs(const Contract& contract, Row& row) {
  for (std::size_t w = 0; w < row.size(); ++w) {
    Cell& cell = row[w];
    const Wide before = w == 0 ? 0 : row[w - 1].d;
    cell.n = sat(magnitude(cell.lat) + sat(contract.error_weight * magnitude(cell.err)));
    cell.d = sat(before + mul(contract.alpha, sat(cell.n - before)));
    cell.s = w == 0 ? 0 : sat(cell.n - row[w - 1].n);
  }
}

std::size_t sign_changes(std::span<const Cell> cells) {
  std::vector<bool> rises;
  for (const Cell& cell : cells) {
    if (cell.s != 0) {
      rises.push_back(cell.s > 0);
    }
  }
  std::size_t changes = 0;
  for (std::size_t index = 1; index < rises.size(); ++index) {
    changes += rises[index] != rises[index - 1] ? 1 : 0;
  }
  return changes;
}

// `past` ends with the cell.
std::array<bool, 16> motifs(const Contract& contract, std::span<const Cell> past, Wide scale) {
  const Thresholds& t = contract.thresholds;
  const auto q = [&](Wide threshold) { return sat(floor_of(threshold * scale)); };
  // Empty if there are too few.
  const auto last = [&](Wide length) {
    const auto scaled =
        static_cast<std::size_t>(std::max<Wide>(1, floor_of(length * scale + 32768)));
    return past.last(scaled <= past.size() ? scaled : 0);
  };
  const Cell& c = past.back();
  const bool has_before = past.size() > 1;
  const Cell& before = has_before ? past[past.size() - 2] : c;
  const bool is_loud = c.n >= contract.noise_gate;
  const auto ramp = last(t.ramp_len);
  const auto plateau = last(t.plateau_len);
  const auto swings = last(t.osc_len);
  const auto spread = last(t.spread_len);

  std::array<bool, 16> fires{
      c.n > q(t.spike),
      c.d > q(t.sustain),
      is_loud && !ramp.empty() &&
          std::ranges::adjacent_find(ramp, std::ranges::greater_equal(), &Cell::d) == ramp.end(),
      magnitude(c.s) > q(t.shock),
      !plateau.empty() && std::ranges::all_of(plateau,
                                              [&](const Cell& cell) {
                                                return cell.n >= q(t.plateau_min) &&
                                                       magnitude(cell.s) <= q(t.plateau_slew);
                                              }),
      is_loud && !swings.empty() && sign_changes(swings) >= t.osc_flips,
      has_before && before.n < q(t.band_low) && c.n > q(t.band_high),
      c.err > q(t.burst),
      c.lat > q(t.couple_lat) && c.err > q(t.couple_err),
      is_loud && c.d > 0 && c.n * 65536 > q(t.ratio) * c.d,
      c.n > q(t.spike) && c.err > 0,
      c.d > q(t.fanout) && c.err > 0,
      !spread.empty() && std::ranges::max_element(spread, {}, &Cell::n)->n -
                                 std::ranges::min_element(spread, {}, &Cell::n)->n >
                             q(t.spread),
      has_before && c.d < before.d && c.n > q(t.recovery),
      false,
      has_before && c.n > q(t.transient) && before.n <= q(t.clean)};
  fires[14] =
      std::ranges::count(fires, true) == 0 && std::max({c.n, c.d, magnitude(c.s)}) <= q(t.clean);
  return fires;
}

void detect(const Contract& contract, Row& row) {
  const auto bits = static_cast<std::size_t>(contract.profile);
  const std::size_t variants = (bits + 15) / 16;
  for (std::size_t w = 0; w < row.size(); ++w) {
    for (std::size_t variant = 0; variant < variants; ++variant) {
      const auto fires =
          motifs(contract, std::span(row).first(w + 1), Wide{tables::scales.at(variant)} * 8192);
      for (std::size_t motif = 0; motif < 16; ++motif) {
        if (const std::size_t bit = motif * variants + variant; fires.at(motif) && bit < bits) {
          row[w].wide.at(bit) = true;
          row[w].mask |= 1 << motif;
        }
      }
    }
  }
}

void find_consensus(const Contract& contract, Row& row) {
  for (std::size_t w = 0; w < row.size(); ++w) {
    Cell& cell = row[w];
    for (int motif = 0; motif < 16; ++motif) {
      cell.hits += motif != 14 || contract.count_clean ? cell.mask >> motif & 1 : 0;
    }
    Wide lately = 0;
    for (std::size_t back = 0; back < 5 && back <= w; ++back) {
      lately += row[w - back].hits;
    }
    cell.recent = lately * 65536 / 80;
    cell.share = cell.hits * 4096;
  }
}

void finish(Grid& grid, Result& result) {
  result.columns.resize(result.contract.windows);
  for (Row& row : grid) {
    find_residuals(result.contract, row);
    find_signs(result.contract, row);
    detect(result.contract, row);
    find_consensus(result.contract, row);
    for (std::size_t w = 0; w < row.size(); ++w) {
      result.columns[w] += row[w].share;
      result.saturated_cells += row[w].n == INT32_MAX ? 1 : 0;
    }
  }
  find_episodes(grid, result);
  digest_stages(grid, result);
}

}  // namespace

Result analyse(Contract contract, std::span<const FullEvent> events, Form form) {
  if (contract.entities == 0 || contract.windows == 0) {
    fit(contract, events);
  }
  Result result{contract, form};
  Grid grid(contract.entities, Row(contract.windows));
  for (std::size_t index = 0; index < events.size(); ++index) {
    const FullEvent& event = events[index];
    const std::uint64_t w = (event.ts_ns - contract.origin_ns) / contract.window_ns;
    if (event.ts_ns >= contract.origin_ns && w < contract.windows &&
        event.entity < contract.entities) {
      Cell& cell = grid[event.entity][w];
      ++cell.count;
      cell.errors += event.error != 0 ? 1 : 0;
      cell.sum += event.latency_us;
    } else if (contract.drop_outside) {
      ++result.dropped_events;
    } else {
      throw InputError(fmt::format("event {} lies outside the grid", index));
    }
  }
  finish(grid, result);
  chain(events, result);
  return result;
}

Result analyse(const Contract& contract, std::span<const Window> windows, Form form) {
  Result result{contract, form};
  Grid grid(contract.entities, Row(contract.windows));
  for (std::size_t index = 0; index < windows.size(); ++index) {
    const auto [count, errors, sum] = windows[index];
    if (errors > count || sum > std::uint64_t{count} * UINT32_MAX) {
      throw InputError(
          fmt::format("window {} has more errors or latency than its events could", index));
    }
    grid[index / contract.windows][index % contract.windows] = {count, errors, sum};
  }
  finish(grid, result);
  result.digests[Stage::window].reset();
  return result;
}

}  // namespace lockstep::trace::reference
