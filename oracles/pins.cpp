#include "oracles/pins.hpp"

#include <fmt/format.h>

#include <set>

#include <lockstep/input_file.hpp>

#include "gpu/runtime/json_file.hpp"
#include "oracles/digest.hpp"
#include "oracles/tolerances.hpp"
#include "oracles/whole_file.hpp"

namespace lockstep::oracles {

namespace {

std::string tolerance_text(const Pin& pin, const std::string& stage) {
  const auto sample = pin.samples.find(stage);
  return sample == pin.samples.end() ? "none" : text_of(sample->second.tolerance);
}

}  // namespace

void to_json(Json& json, const Pin& pin) {
  json = {{"input", pin.input}, {"stages", pin.stages}};
  if (!pin.samples.empty()) {
    json["samples"] = pin.samples;
  }
}

void from_json(const Json& json, Pin& pin) {
  json.at("input").get_to(pin.input);
  json.at("stages").get_to(pin.stages);
  pin.samples = json.value("samples", decltype(pin.samples)());
}

std::string input_digest(const Workload& workload, const Case& item) {
  // A corpus case is pinned as written, so that a field added to the input leaves old pins valid.
  return item.written.is_null() ? digest(workload.to_json(item.input)) : digest(item.written);
}

Pin make_pin(std::string input, const Output& reference) {
  Pin pin{std::move(input), {}};
  for (const Stage& stage : reference.stages()) {
    pin.stages[stage.name] = sha256(stage.bytes);
    if (stage.tolerance) {
      pin.samples[stage.name] = StageSample::of(stage);
    }
  }
  return pin;
}

std::optional<std::string> pin_change(const Pin& stored, const Pin& current) {
  if (stored.input != current.input) {
    return "the input is not the one that was pinned";
  }
  std::map<std::string, std::string> stages = stored.stages;
  stages.insert(current.stages.begin(), current.stages.end());
  std::vector<std::string> changed;
  for (const auto& [stage, digest] : stages) {
    const std::string name = printable(stage);
    const std::string before = tolerance_text(stored, stage);
    const std::string now = tolerance_text(current, stage);
    const bool is_in_both = stored.stages.contains(stage) && current.stages.contains(stage);
    if (is_in_both && before != now) {
      return fmt::format("the tolerance of {} was {}, and is {}", name, before, now);
    }
    if (is_in_both && stored.samples.contains(stage)) {
      if (const auto how =
              sample_change(name, stored.samples.at(stage), current.samples.at(stage))) {
        changed.push_back(fmt::format("{} ({})", name, *how));
      }
    } else if (!is_in_both || digest != current.stages.at(stage)) {
      changed.push_back(name);
    }
  }
  if (changed.empty()) {
    return std::nullopt;
  }
  return fmt::format("the reference no longer gives the pinned {}", fmt::join(changed, ", "));
}

Pins current_pins(const Workload& workload, const std::vector<Case>& corpus, const Pins& stored,
                  LargeShapes large, Pins known) {
  Pins pins = std::move(known);
  const auto add = [&](const Case& item) {
    if (!pins.contains(item.name)) {
      pins[item.name] = make_pin(input_digest(workload, item), reference_output(workload, item));
    }
  };
  std::ranges::for_each(corpus, add);
  for (std::size_t index = 0; index < pinned_generated_cases; ++index) {
    Case item = generated_case(workload, default_seed, index);
    // As a worker gets it: JSON holds a float as a double, which quiets a signalling NaN.
    item.input = workload.from_json(workload.to_json(item.input));
    add(item);
  }
  for (const auto& shape : workload.shapes) {
    const auto kept = stored.find(case_name(shape));
    if (!shape.is_large || large == LargeShapes::compute_all ||
        (large == LargeShapes::compute_missing && kept == stored.end())) {
      add(shape_case(shape));
    } else if (kept != stored.end()) {
      pins.insert(*kept);
    } else if (large == LargeShapes::demand) {
      pins[case_name(shape)] = {};
    }
  }
  for (auto& [name, pin] : pins) {
    if (const auto kept = stored.find(name);
        kept != stored.end() && !pin_change(kept->second, pin)) {
      pin = kept->second;
    }
  }
  return pins;
}

std::vector<std::string> pin_differences(const Pins& stored, const Pins& current) {
  std::vector<std::string> differences;
  for (const auto& [name, pin] : current) {
    const auto found = stored.find(name);
    if (found == stored.end()) {
      differences.push_back(fmt::format("{}: it has no pin", printable(name)));
    } else if (const auto change = pin_change(found->second, pin)) {
      differences.push_back(fmt::format("{}: {}", printable(name), *change));
    }
  }
  for (const auto& [name, pin] : stored) {
    if (!current.contains(name)) {
      differences.push_back(
          fmt::format("{}: it is pinned, but there is no such case", printable(name)));
    }
  }
  return differences;
}

std::filesystem::path pins_path(const Workload& workload, const std::filesystem::path& corpus) {
  return corpus / workload.name / "pins.json";
}

Pins read_pins(const std::filesystem::path& path) {
  if (!std::filesystem::exists(path)) {
    return {};
  }
  Pins pins;
  read_json_file(path, [&](const Json& file) {
    pins_format.check(file);
    file.at("cases").get_to(pins);
  });
  return pins;
}

void write_pins(const std::filesystem::path& path, const Pins& pins) {
  const Json file{{"format", pins_format.name}, {"version", pins_format.version}, {"cases", pins}};
  std::filesystem::create_directories(path.parent_path());
  write_whole_file(path, file_text(file));
}

}  // namespace lockstep::oracles
