// What the trace pipeline takes and gives. docs/trace-stages.md defines every number.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace lockstep::trace {

using Fixed = std::int32_t;  // Q16.16
inline constexpr Fixed fixed_one = 65536;

// All of an event that the stages read.
struct alignas(16) Event {
  static constexpr std::uint32_t error_bit = 1U << 31;

  [[nodiscard]] constexpr std::uint32_t entity() const { return entity_and_error & ~error_bit; }
  [[nodiscard]] constexpr bool is_error() const { return (entity_and_error & error_bit) != 0; }
  bool operator==(const Event&) const = default;

  std::uint64_t ts_ns;
  std::uint32_t entity_and_error;
  std::uint32_t latency_us;
};

// An event as dsfb-0.1 hashes it.
struct FullEvent {
  // An entity of 2^31 or more becomes 2^31 - 1, which lies outside any grid.
  [[nodiscard]] constexpr Event packed() const {
    const std::uint32_t own = entity < Event::error_bit ? entity : Event::error_bit - 1;
    return {ts_ns, own | (error != 0 ? Event::error_bit : 0), latency_us};
  }
  auto operator<=>(const FullEvent&) const = default;

  std::uint64_t ts_ns = 0;
  std::uint32_t entity = 0, route = 0;
  std::uint64_t span = 0, parent = 0;
  std::uint32_t latency_us = 0;
  std::uint16_t status = 0, error = 0, kind = 0, flags = 0;
};

// The events of one cell.
struct alignas(16) Window {
  std::uint32_t count, errors;
  std::uint64_t sum_us;
};

enum class Profile : std::uint8_t { d16 = 16, d64 = 64, d128 = 128, d205 = 205 };
inline constexpr std::array profiles{Profile::d16, Profile::d64, Profile::d128, Profile::d205};
std::string_view name(Profile profile);

enum class DigestMode : std::uint8_t { serial, tree, compact };
std::string_view name(DigestMode mode);

// Those that end in `_len` are windows, and `osc_flips` and `history` are counts.
struct Thresholds {
  bool operator==(const Thresholds&) const = default;

  Fixed spike = 10 * fixed_one, sustain = 5 * fixed_one, shock = 20 * fixed_one;
  Fixed plateau_min = 5 * fixed_one, plateau_slew = fixed_one;
  std::uint32_t plateau_len = 3, osc_len = 6, osc_flips = 3;
  Fixed band_low = 2 * fixed_one, band_high = 4 * fixed_one, burst = fixed_one / 4;
  Fixed couple_lat = 5 * fixed_one, couple_err = fixed_one / 16;
  std::uint32_t spread_len = 5;
  Fixed spread = 30 * fixed_one;
  std::uint32_t ramp_len = 4;
  Fixed recovery = 5 * fixed_one, clean = fixed_one, transient = 10 * fixed_one;
  Fixed fanout = 3 * fixed_one, ratio = 4 * fixed_one;
  std::uint32_t history = 8;
};

// Every parameter that can change a result. The defaults are those of lockstep-1.
struct Contract {
  static Contract dsfb();
  // Whether it is dsfb-0.1, with any grid, profile and digest mode.
  [[nodiscard]] bool is_dsfb() const;
  bool operator==(const Contract&) const = default;

  // 0 is the least that holds every event. With no `windows`, the origin is fitted too, except
  // under dsfb-0.1.
  std::uint64_t entities = 0, windows = 0;
  Profile profile = Profile::d64;
  DigestMode digest = DigestMode::tree;

  std::int64_t window_ns = 1'000'000'000;
  std::uint64_t origin_ns = 0;
  bool drop_outside = false, learn_baseline = true;
  std::uint32_t baseline_us = 1000;
  Fixed baseline_err = 0;
  std::uint32_t unit_us = 1000;
  bool empty_is_normal = true;
  std::uint32_t error_weight = 16;
  Fixed alpha = fixed_one / 8, noise_gate = 3 * fixed_one;
  bool count_clean = false;
  std::uint32_t min_count = 2;
  Fixed min_norm = 3 * fixed_one;
  std::uint32_t min_length = 1, cap = 0;
  bool need_locality = false, relabel = true, trim_detector = true;
  Thresholds thresholds{};
};

// Calls visit(name, field) in the order in which a contract is hashed.
template <class AnyContract, class Visit>
void for_each_field(AnyContract& contract, const Visit& visit) {
  auto& limits = contract.thresholds;
  visit("entities", contract.entities), visit("windows", contract.windows);
  visit("profile", contract.profile), visit("digest", contract.digest);
  visit("window_ns", contract.window_ns), visit("origin_ns", contract.origin_ns);
  visit("drop_outside", contract.drop_outside), visit("learn_baseline", contract.learn_baseline);
  visit("baseline_us", contract.baseline_us), visit("baseline_err", contract.baseline_err);
  visit("unit_us", contract.unit_us), visit("empty_is_normal", contract.empty_is_normal);
  visit("error_weight", contract.error_weight), visit("alpha", contract.alpha);
  visit("noise_gate", contract.noise_gate), visit("count_clean", contract.count_clean);
  visit("min_count", contract.min_count), visit("min_norm", contract.min_norm);
  visit("min_length", contract.min_length), visit("cap", contract.cap);
  visit("need_locality", contract.need_locality), visit("relabel", contract.relabel);
  visit("trim_detector", contract.trim_detector);
  visit("spike", limits.spike), visit("sustain", limits.sustain), visit("shock", limits.shock);
  visit("plateau_min", limits.plateau_min), visit("plateau_slew", limits.plateau_slew);
  visit("plateau_len", limits.plateau_len), visit("osc_len", limits.osc_len);
  visit("osc_flips", limits.osc_flips), visit("band_low", limits.band_low);
  visit("band_high", limits.band_high), visit("burst", limits.burst);
  visit("couple_lat", limits.couple_lat), visit("couple_err", limits.couple_err);
  visit("spread_len", limits.spread_len), visit("spread", limits.spread);
  visit("ramp_len", limits.ramp_len), visit("recovery", limits.recovery);
  visit("clean", limits.clean), visit("transient", limits.transient);
  visit("fanout", limits.fanout), visit("ratio", limits.ratio), visit("history", limits.history);
}

// A run of flagged windows, [start, end), of one entity. It is its own binary record.
struct Candidate {
  bool operator==(const Candidate&) const = default;

  std::uint32_t entity, start, end, length;
  std::uint32_t motifs;                    // that fired in any of them
  Fixed norm, drift, slew, recent, share;  // maxima
  Fixed entity_average, grid_average;
};

enum class Rule : std::uint8_t {
  latency_ramp,
  error_burst,
  slew_shock_recovery,
  sustained_degradation,
  oscillation_instability,
  localized_route_fault,
  fanout_cascade_candidate,
  confuser_transient,
};
std::string_view name(Rule rule);
std::string_view state(Rule rule);
std::string_view reason(Rule rule);

struct Episode {
  bool operator==(const Episode&) const = default;

  Candidate candidate;
  Rule rule;
};

enum class Stage : std::uint8_t {
  input,
  window,
  residual,
  sign,
  detector,
  consensus,
  candidate,
  episode
};
inline constexpr std::array cell_stages{Stage::window, Stage::residual, Stage::sign,
                                        Stage::detector, Stage::consensus};
std::string_view name(Stage stage);

template <class T>
struct ByStage : std::array<T, 8> {
  constexpr T& operator[](Stage stage) { return this->data()[static_cast<unsigned>(stage)]; }
  constexpr const T& operator[](Stage stage) const {
    return this->data()[static_cast<unsigned>(stage)];
  }
};

using Digest = std::array<std::uint8_t, 32>;

inline constexpr std::array<std::string_view, 12> link_names{
    "input",    "contract", "bank",     "detreg",    "kseq",      "window",
    "residual", "sign",     "detector", "consensus", "candidate", "episode"};
using Links = std::array<Digest, link_names.size()>;

// What is hashed: records as they lie in memory, or in decimal.
enum class Form : std::uint8_t { binary, text };
std::string_view name(Form form);

// Of one catalog.
struct Result {
  Contract contract;  // with the grid that was used
  Form form = Form::binary;
  std::vector<Candidate> candidates{};
  std::vector<Episode> episodes{};
  std::uint64_t dropped_events = 0, cut_candidates = 0, saturated_cells = 0;

  // There are no links, and no digests of input and windows, unless the call was given the input
  // that the contract hashes: events, and under dsfb-0.1 full ones.
  ByStage<std::optional<Digest>> digests{};
  std::optional<Links> links{};  // the last identifies the whole run

  // The binary records of the cell stages, and the column sums, as far as they were asked for.
  ByStage<std::vector<std::uint8_t>> records{};
  std::vector<std::int64_t> columns{};
};

}  // namespace lockstep::trace
