// The trace pipeline's data: names, scales and the rules of episodes.
#pragma once

#include <array>
#include <string_view>

#include <lockstep/trace_types.hpp>

namespace lockstep::trace::tables {

inline constexpr std::string_view motif_names =
    "residual_spike,sustained_residual_elevation,drift_ramp,slew_shock,plateau,oscillation,"
    "deadband_exit,error_rate_burst,latency_error_coupling,entity_local_anomaly,"
    "route_local_anomaly,fanout_precursor,variance_expansion,recovery_edge,"
    "clean_window_stability,confuser_like_transient";

inline constexpr std::string_view kernel_sequence =
    "residual_field,drift_slew_sign,detector_motif,consensus_grid,candidate_collapse";

// In eighths.
inline constexpr std::array scales{8, 4, 12, 6, 2, 10, 16, 24, 3, 5, 7, 9, 14};

// The keys of a run record's `hashes`, in the order of the links.
inline constexpr std::array<std::string_view, link_names.size()> record_keys{
    "input_catalog",      "contract",       "bank",       "detector_registry", "kernel_sequence",
    "window_feature",     "residual_field", "sign_field", "detector_cell",     "consensus_grid",
    "candidate_interval", "episode"};

// For fmt: W, E, the kernel sequence, and the bank's and the registry's digests.
inline constexpr std::string_view dsfb_contract =
    "name=dsfb-gpu-debug-demo|version=0.1|backend=cuda|"
    "determinism_level=same_device_same_binary_byte_exact|input_catalog_hash="
    "0000000000000000000000000000000000000000000000000000000000000000|numeric_mode=fixed_q16|"
    "float_allowed=false|atomics_allowed=false|reduction_order=fixed_order|"
    "ewma_alpha_q16_raw=8192|latency_clamp_ms=32767|window_size_ms=1000|window_stride_ms=1000|"
    "n_windows={}|n_entities={}|kernel_sequence={}|bank_hash={}|bank_strict_mode=true|"
    "detector_registry_hash={}|emit_case_file=true|emit_intermediate_hashes=true";

// Minima are in sixteenths.
struct RuleRow {
  std::string_view name, state, reason;
  std::uint32_t motifs;
  std::uint32_t least_length, most_length;
  int norm, drift, slew, recent, share;
  int norm_if_transient;
  int priority;
};

inline constexpr std::uint32_t any_length = UINT32_MAX;
// clang-format off
inline constexpr std::array<RuleRow, 8> rules{{
    {"latency_ramp", "Violation", "SustainedOutwardDrift", 0b111, 3, any_length, 160, 80, 0, 2, 2, 240, 5},
    {"error_burst", "Violation", "EnvelopeViolation", 1 << 7, 2, any_length, 0, 0, 0, 0, 1, 2, 4},
    {"slew_shock_recovery", "Recovery", "AbruptSlewViolation", 1 << 3, 1, 8, 0, 0, 320, 0, 1, 0, 6},
    {"sustained_degradation", "Violation", "SustainedOutwardDrift", 1 << 1, 5, any_length, 80, 80, 0, 2, 1, 160, 3},
    {"oscillation_instability", "Boundary", "RecurrentBoundaryGrazing", 1 << 5, 3, any_length, 0, 0, 0, 1, 1, 0, 3},
    {"localized_route_fault", "Boundary", "BoundaryApproach", 1 << 10, 2, any_length, 80, 0, 0, 0, 1, 80, 2},
    {"fanout_cascade_candidate", "Boundary", "BoundaryApproach", 1 << 11, 2, any_length, 0, 48, 0, 0, 1, 0, 2},
    {"confuser_transient", "Boundary", "SingleCrossing", 1 << 15, 1, 2, 80, 0, 0, 0, 1, 80, 1},
}};
// clang-format on

}  // namespace lockstep::trace::tables
