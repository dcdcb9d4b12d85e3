// What a pin keeps of a stage with a tolerance, beside its digest, which a last bit would change.
#pragma once

#include <optional>
#include <string>

#include <lockstep/json.hpp>
#include <lockstep/output.hpp>

namespace lockstep::oracles {

inline constexpr std::size_t max_sampled_values = 64;

struct StageSample {
  // The stage must have a tolerance.
  static StageSample of(const Stage& stage);

  bool operator==(const StageSample&) const = default;

  Tolerance tolerance = Tolerance::ulps(0);
  std::size_t element_bytes = 0;
  std::size_t size = 0;
  std::string values{};  // evenly spread from the first to the last, with spaces between them
};

void to_json(Json& json, const StageSample& sample);
// Throws if it is damaged.
void from_json(const Json& json, StageSample& sample);

// How a stage has left its pinned sample, under the pinned tolerance, if it has.
std::optional<std::string> sample_change(const std::string& stage, const StageSample& pinned,
                                         const StageSample& now);

}  // namespace lockstep::oracles
