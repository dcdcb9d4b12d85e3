#include "oracles/pins.hpp"

#include <fmt/format.h>

#include <set>

#include <lockstep/input_file.hpp>

#include "gpu/runtime/json_file.hpp"
#include "oracles/digest.hpp"
#include "oracles/whole_file.hpp"

namespace lockstep::oracles {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Pin, input, stages)

namespace {

std::string describe_change(const Pin& stored, const Pin& current) {
  if (stored.input != current.input) {
    return "the input is not the one that was pinned";
  }
  std::map<std::string, std::string> changed;
  std::ranges::set_symmetric_difference(stored.stages, current.stages,
                                        std::inserter(changed, changed.end()));
  std::vector<std::string> names;
  std::ranges::transform(changed, std::back_inserter(names),
                         [](const auto& stage) { return printable(stage.first); });
  return fmt::format("the reference no longer gives the pinned {}", fmt::join(names, ", "));
}

}  // namespace

std::string input_digest(const Workload& workload, const Case& item) {
  // A corpus case is pinned as written, so that a field added to the input leaves old pins valid.
  return item.written.is_null() ? digest(workload.to_json(item.input)) : digest(item.written);
}

Pin make_pin(const Workload& workload, const Case& item, const Output& reference) {
  Pin pin{input_digest(workload, item), {}};
  for (const Stage& stage : reference.stages()) {
    pin.stages[stage.name] = sha256(stage.bytes);
  }
  return pin;
}

Pins current_pins(const Workload& workload, const std::vector<Case>& corpus, const Pins& stored,
                  LargeShapes large, Pins known) {
  Pins pins = std::move(known);
  const auto add = [&](const Case& item) {
    if (!pins.contains(item.name)) {
      pins[item.name] = make_pin(workload, item, reference_output(workload, item));
    }
  };
  std::ranges::for_each(corpus, add);
  for (std::size_t index = 0; index < pinned_generated_cases; ++index) {
    add(generated_case(workload, default_seed, index));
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
  return pins;
}

std::vector<std::string> pin_differences(const Pins& stored, const Pins& current) {
  std::vector<std::string> differences;
  for (const auto& [name, pin] : current) {
    const auto found = stored.find(name);
    if (found == stored.end()) {
      differences.push_back(fmt::format("{}: it has no pin", printable(name)));
    } else if (found->second != pin) {
      differences.push_back(
          fmt::format("{}: {}", printable(name), describe_change(found->second, pin)));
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
