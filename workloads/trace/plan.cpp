#include "workloads/trace/plan.hpp"

#include <fmt/format.h>

#include "gpu/runtime/machine.hpp"
#include "reference/trace/tables.hpp"

namespace lockstep::trace {
namespace {

constexpr std::uint64_t max_entities = INT32_MAX, max_windows = UINT32_MAX;
constexpr unsigned max_motif_windows = 1024;

template <class T>
void check_range(const char* field, T value, std::type_identity_t<T> least,
                 std::type_identity_t<T> most) {
  if (value < least || value > most) {
    throw InputError(fmt::format("{} is {}, and must be from {} to {}", field, value, least, most));
  }
}

Thresholds scaled(Thresholds limits, std::int64_t eighths) {
  for (Fixed* value : {&limits.spike, &limits.sustain, &limits.shock, &limits.plateau_min,
                       &limits.plateau_slew, &limits.band_low, &limits.band_high, &limits.burst,
                       &limits.couple_lat, &limits.couple_err, &limits.spread, &limits.recovery,
                       &limits.clean, &limits.transient, &limits.fanout, &limits.ratio}) {
    *value = saturated(*value * eighths >> 3);
  }
  for (std::uint32_t* length :
       {&limits.plateau_len, &limits.osc_len, &limits.spread_len, &limits.ramp_len}) {
    *length = std::max<std::int64_t>(1, (*length * eighths + 4) / 8);
  }
  return limits;
}

// Up to this norm and drift, only the motifs of slew, spread and errors can fire. Negative if no
// cell is safe from those of errors.
Fixed calm_level(const Thresholds& limits, std::int64_t noise_gate) {
  const Fixed least =
      std::min({limits.spike, limits.sustain, saturated(limits.plateau_min - std::int64_t{1}),
                limits.band_high, limits.recovery, limits.transient, saturated(noise_gate - 1)});
  return limits.burst >= 0 && limits.couple_err >= 0 ? least : -1;
}

}  // namespace

void check_contract(const Contract& contract, Form form) {
  check_range("entities", contract.entities, 0, max_entities);
  check_range("windows", contract.windows, 0, max_windows);
  check_range("window_ns", contract.window_ns, 1, INT64_MAX);
  check_range("unit_us", contract.unit_us, 1, UINT32_MAX);
  check_range("error_weight", contract.error_weight, 0, INT32_MAX);
  check_range("alpha", contract.alpha, 1, fixed_one);
  check_range("min_length", contract.min_length, 1, UINT32_MAX);
  check_range("plateau_len", contract.thresholds.plateau_len, 1, max_motif_windows);
  check_range("osc_len", contract.thresholds.osc_len, 1, max_motif_windows);
  check_range("spread_len", contract.thresholds.spread_len, 1, max_motif_windows);
  check_range("ramp_len", contract.thresholds.ramp_len, 1, max_motif_windows);
  if (std::ranges::count(profiles, contract.profile) == 0 ||
      contract.digest > DigestMode::compact) {
    throw InputError("there is no such profile or digest mode");
  }
  if (record_bytes(contract, Stage::detector) == 18 && contract.entities > 65536) {
    throw InputError(fmt::format(
        "D64's record holds 65536 entities, not {}, unless the contract has trim_detector",
        contract.entities));
  }
  if (form == Form::text && (!contract.is_dsfb() || contract.profile != Profile::d16 ||
                             contract.digest != DigestMode::serial)) {
    throw InputError("the text form needs dsfb-0.1, D16 and serial digests");
  }
}

Contract fitted(Contract contract, const Bounds& bounds) {
  const auto window_ns = static_cast<std::uint64_t>(contract.window_ns);
  contract.entities = contract.entities == 0 ? bounds.last_entity + 1 : contract.entities;
  if (contract.windows == 0) {
    contract.origin_ns = contract.is_dsfb() ? 0 : bounds.start_ns(window_ns);
    const std::uint64_t last = (bounds.last_ns - contract.origin_ns) / window_ns;
    if (last >= max_windows) {
      throw InputError(
          fmt::format("the events span more than {} windows: the grid is too large", max_windows));
    }
    contract.windows = last + 1;
  }
  check_contract(contract, Form::binary);
  return contract;
}

std::vector<std::int64_t> column_shares(std::span<const unsigned long long> hits) {
  std::vector<std::int64_t> shares(hits.size());
  std::ranges::transform(hits, shares.begin(), [](std::uint64_t sum) { return sum * hit_share; });
  return shares;
}

Plan::Plan(const Contract& contract, const Options& chosen, bool is_chained)
    : terms{contract, {}, {}, INT32_MAX, INT32_MAX, 2},
      options(chosen),
      is_dsfb(contract.is_dsfb()),
      has_chain(is_chained) {
  for (unsigned variant = 0; variant < terms.variant_count(); ++variant) {
    const Thresholds& limits = terms.variants.at(variant) =
        scaled(contract.thresholds, tables::scales.at(variant));
    terms.calm.at(variant) = calm_level(limits, contract.noise_gate);
    terms.least_calm = std::min(terms.least_calm, terms.calm.at(variant));
    terms.calm_past = std::min({terms.calm_past, limits.shock, limits.spread});
    terms.reach = std::max(terms.reach, limits.spread_len);
  }
}

void Plan::check_memory(std::uint64_t catalogs, std::uint64_t working_bytes_a_cell) const {
  static const double memory = memory_bytes();
  auto bytes_a_cell = static_cast<double>(working_bytes_a_cell);
  for (const Stage stage : cell_stages) {
    bytes_a_cell +=
        returns(stage) ? static_cast<double>(catalogs) * record_bytes(contract(), stage) : 0;
  }
  if (const double bytes = bytes_a_cell * static_cast<double>(terms.grid_cells()); bytes > memory) {
    throw InputError(
        fmt::format("a grid of {} x {} entities and windows is too large: it needs {:.1f} GB of "
                    "memory, and there is {:.1f}",
                    contract().entities, contract().windows, bytes / 1e9, memory / 1e9));
  }
}

}  // namespace lockstep::trace
