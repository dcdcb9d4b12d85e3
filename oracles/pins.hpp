// Digests of the reference's results. They catch the reference and an engine changing together.
#pragma once

#include <cstddef>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "oracles/cases.hpp"
#include "oracles/stage_sample.hpp"

namespace lockstep::oracles {

// The first generated cases of the default seed are pinned, and so hold the generator still too.
inline constexpr std::size_t pinned_generated_cases = 32;

struct Pin {
  std::string input;
  std::map<std::string, std::string> stages;
  std::map<std::string, StageSample> samples{};  // of the stages with a tolerance

  bool operator==(const Pin&) const = default;
};

void to_json(Json& json, const Pin& pin);
void from_json(const Json& json, Pin& pin);

using Pins = std::map<std::string, Pin>;  // by case

std::string input_digest(const Workload& workload, const Case& item);
Pin make_pin(std::string input, const Output& reference);

// How the input or the reference has left its pin, if it has.
std::optional<std::string> pin_change(const Pin& stored, const Pin& current);

// What to do about the pins of large benchmark shapes, which take minutes.
enum class LargeShapes : std::uint8_t { keep, demand, compute_missing, compute_all };

// From `known`, from the reference, or kept from `stored`. A pin that is demanded and missing is
// left empty. A stored pin that still holds is kept, so that last bits never move it.
Pins current_pins(const Workload& workload, const std::vector<Case>& corpus, const Pins& stored,
                  LargeShapes large, Pins known = {});

// A line for each case that is not pinned, is pinned otherwise, or is pinned and gone.
std::vector<std::string> pin_differences(const Pins& stored, const Pins& current);

std::filesystem::path pins_path(const Workload& workload, const std::filesystem::path& corpus);
// None if the file does not exist. Throws InputError if it is damaged or of a later format.
Pins read_pins(const std::filesystem::path& path);
void write_pins(const std::filesystem::path& path, const Pins& pins);

}  // namespace lockstep::oracles
