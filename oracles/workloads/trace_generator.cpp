#include "oracles/workloads/trace.hpp"

namespace lockstep::adapters {
namespace {

using trace::Contract;
using trace::Fixed;
using trace::fixed_one;

void draw_thresholds(Choices& choices, trace::Thresholds& limits) {
  for (Fixed* value : {&limits.spike, &limits.sustain, &limits.shock, &limits.plateau_min,
                       &limits.plateau_slew, &limits.band_low, &limits.band_high, &limits.burst,
                       &limits.couple_lat, &limits.couple_err, &limits.spread, &limits.recovery,
                       &limits.clean, &limits.transient, &limits.fanout, &limits.ratio}) {
    *value = choices.one_in(4)
                 ? choices.pick({0, 1, -3, fixed_one + 1, 50 * fixed_one, INT32_MAX, INT32_MIN})
                 : *value;
  }
  for (std::uint32_t* length :
       {&limits.plateau_len, &limits.osc_len, &limits.spread_len, &limits.ramp_len}) {
    *length = choices.one_in(3) ? 1 + choices.size(40) : *length;
  }
  limits.osc_flips = choices.pick({3, 0, 1, 7});
}

void draw_fields(Choices& choices, Contract& contract) {
  for (bool* flag : {&contract.drop_outside, &contract.learn_baseline, &contract.empty_is_normal,
                     &contract.count_clean, &contract.need_locality, &contract.relabel,
                     &contract.trim_detector}) {
    *flag = *flag != choices.one_in(3);
  }
  contract.window_ns = choices.pick<std::int64_t>({1'000'000'000, 1, 7, 300'000'000'000});
  contract.origin_ns = choices.pick<std::uint64_t>(
      {0, 5, 1'700'000'000'000'000'003, UINT64_MAX - 10'000'000'000'000'000});
  contract.baseline_us = choices.pick({1000U, 0U, 50'000U, UINT32_MAX});
  contract.baseline_err = choices.pick({0, fixed_one / 2, INT32_MIN, INT32_MAX});
  contract.unit_us = choices.pick({1000U, 1U, 37U, UINT32_MAX});
  contract.error_weight = choices.pick({16, 0, 1, INT32_MAX});
  contract.alpha = choices.pick({8192, 1, 300, 32768, 65535, fixed_one});
  contract.noise_gate = choices.pick({3 * fixed_one, 0, -1});
  contract.min_count = choices.pick({2, 0, 1, 5, 17});
  contract.min_norm = choices.pick({3 * fixed_one, 0, INT32_MAX});
  contract.min_length = choices.pick({1, 2, 5, 40});
  contract.cap = choices.pick({0, 1, 3, 16});
}

// The grid that events are drawn for, whether or not the contract states it.
struct Extent {
  std::uint64_t entities, windows;
};

// Latency and errors keep to one mood for some windows, so that runs and ramps arise.
TraceCatalog draw_catalog(Choices& choices, const Contract& contract, Extent extent,
                          std::uint64_t most_events) {
  const std::uint64_t count =
      choices.one_in(2)
          ? std::min(most_events, extent.entities * extent.windows * choices.between(1, 3))
          : choices.size(most_events);
  const bool is_in_order = !choices.one_in(2);
  const std::uint64_t crowded_percent = choices.pick({0, 0, 50, 100});
  const std::uint64_t stray_percent =
      contract.windows > 0 && choices.one_in(contract.drop_outside ? 2 : 16) ? 3 : 0;
  const std::uint64_t mood_windows = choices.pick({8, 1, 3, 50});
  const std::uint64_t jitter_us = choices.pick({400, 1, 5000});
  const auto window_ns = static_cast<std::uint64_t>(contract.window_ns);
  Random random = choices.bulk();
  const std::uint64_t moods = random.next();
  TraceCatalog events;
  for (std::uint64_t index = 0; index < count; ++index) {
    const bool is_crowded = random.below(100) < crowded_percent;
    std::uint64_t entity = is_in_order ? index % extent.entities : random.below(extent.entities);
    std::uint64_t window =
        is_in_order ? index * extent.windows / count : random.below(extent.windows);
    entity = is_crowded ? extent.entities / 2 : entity;
    window = is_crowded ? window % 2 % extent.windows : window;
    const std::uint64_t mood = Random(moods, entity << 32 | window / mood_windows).below(16);
    const std::array<std::uint64_t, 6> added_us{
        3000 * (window % mood_windows), 9000, 120'000, window % 2 * 7000, 40'000'000, UINT32_MAX};
    const std::uint64_t latency_us =
        800 + random.below(jitter_us) + (mood < added_us.size() ? added_us.at(mood) : 0);
    if (random.below(100) < stray_percent) {
      entity += random.below(2) * extent.entities;
      window = random.below(2) == 0 ? window + extent.windows : ~std::uint64_t{0};
    }
    events.push_back(
        {.ts_ns = contract.origin_ns + window * window_ns + random.below(window_ns),
         .entity = static_cast<std::uint32_t>(entity),
         .route = static_cast<std::uint32_t>(index % 64 == 0 ? random.next() : 0),
         .latency_us = static_cast<std::uint32_t>(std::min<std::uint64_t>(latency_us, UINT32_MAX)),
         .error = static_cast<std::uint16_t>(mood % 5 == 2 && random.below(3) > 0 ? 256 : 0)});
  }
  return events;
}

}  // namespace

TraceInput TraceAdapter::generate(Choices& choices) {
  TraceInput input{choices.one_in(3) ? Contract::dsfb() : Contract(), {}};
  Contract& contract = input.contract;
  if (choices.one_in(3)) {
    draw_fields(choices, contract);
  }
  if (choices.one_in(5)) {
    draw_thresholds(choices, contract.thresholds);
  }
  contract.profile = trace::profiles.at(choices.below(trace::profiles.size()));
  contract.digest = static_cast<trace::DigestMode>(choices.pick({1, 1, 0, 2}));
  if (contract.is_dsfb() && choices.one_in(6)) {
    input.form = trace::Form::text;
    contract.profile = trace::Profile::d16;
    contract.digest = trace::DigestMode::serial;
  }

  const std::uint64_t catalogs = choices.one_in(4) ? choices.pick({2, 3, 0, 5, 70}) : 1;
  const std::uint64_t most_cells =
      (choices.one_in(8) ? 20'000 : 3000) / std::max<std::uint64_t>(catalogs, 1);
  Extent extent{1 + choices.size(std::min<std::uint64_t>(most_cells - 1, 40)), 0};
  extent.windows = most_cells / extent.entities -
                   (choices.one_in(3) ? 0 : choices.below(most_cells / extent.entities));
  extent.windows = choices.one_in(3) ? 1 + choices.size(extent.windows - 1) : extent.windows;
  contract.entities = catalogs == 1 && choices.one_in(3) ? 0 : extent.entities;
  contract.windows = catalogs == 1 && choices.one_in(3) ? 0 : extent.windows;
  for (std::uint64_t catalog = 0; catalog < catalogs; ++catalog) {
    input.catalogs.push_back(draw_catalog(choices, contract, extent, most_cells));
  }
  return input;
}

}  // namespace lockstep::adapters
