#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <lockstep/json.hpp>
#include <lockstep/output.hpp>

namespace lockstep::oracles {

// The stage that stands for an InputError, and holds its message.
inline constexpr const char* refusal_stage = "refusal";

Output output_or_refusal(const std::function<Output()>& compute);

// The stages of `all` that a route with this Route::stages must have. Throws for an unknown name.
std::vector<std::string> stages_due(std::vector<std::string> all,
                                    const std::vector<std::string>& declared);

// The first difference, in the reference's order: "scores[17]: reference 256, cuda 0". Only
// the reference's tolerances count. `declared` is the route's Route::stages.
std::optional<std::string> first_difference(const Output& reference, const Output& actual,
                                            std::string_view actual_name,
                                            const std::vector<std::string>& declared = {});

// The first element that differs, among the stages that both outputs have.
struct Mismatch {
  [[nodiscard]] bool is_filled_with(std::byte pattern) const;

  const Stage* reference;
  const Stage* actual;
  std::size_t index;
};
std::optional<Mismatch> first_mismatch(const Output& reference, const Output& actual);

// Whether two runs gave one result: the same bytes or, where the reference has a tolerance, values
// no further apart than two that are within it can be.
bool are_alike(const Output& reference, const Output& a, const Output& b);

// A small table of the values on either side.
std::string surroundings(const Mismatch& mismatch, std::string_view actual_name);

// Compares a stage with a corpus case's values for it: one value, or nested arrays of them.
std::optional<std::string> first_difference(const Stage& reference, const Json& expected);

}  // namespace lockstep::oracles
