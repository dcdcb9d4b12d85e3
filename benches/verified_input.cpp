#include "benches/verified_input.hpp"

#include <algorithm>

#include "oracles/compare.hpp"
#include "oracles/digest.hpp"
#include "oracles/tolerances.hpp"

namespace lockstep::benches {
namespace {

// The part of a pin that concerns a route that declares these stages.
oracles::Pin part_due(const oracles::Pin& pin, const std::vector<std::string>& declared) {
  std::vector<std::string> pinned;
  std::ranges::transform(pin.stages, std::back_inserter(pinned),
                         [](const auto& stage) { return stage.first; });
  oracles::Pin part{pin.input, {}};
  for (const std::string& name : oracles::stages_due(pinned, declared)) {
    part.stages[name] = pin.stages.at(name);
    if (pin.samples.contains(name)) {
      part.samples[name] = pin.samples.at(name);
    }
  }
  return part;
}

}  // namespace

std::string output_digest(const Output& output) {
  Json stages = Json::object();
  for (const Stage& stage : output.stages()) {
    stages[stage.name] = oracles::sha256(stage.bytes);
  }
  return oracles::digest(stages);
}

std::string stage_names(const Output& output) {
  std::string names;
  for (const Stage& stage : output.stages()) {
    names += (names.empty() ? "" : ", ") + stage.name;
  }
  return names;
}

std::optional<std::string> compare_row(const Output& reference, const Output& output,
                                       const Route<Workload::Input>& route, Row& row) {
  oracles::Tolerances tolerances;
  for (const Stage& stage : reference.stages()) {
    if (stage.tolerance && output.find(stage.name) != nullptr) {
      tolerances.add(stage.name, *stage.tolerance);
    }
  }
  row.tolerance = tolerances.text();
  if (!row.tolerance.empty() && row.reference.empty()) {
    row.reference = output_digest(reference);
  }
  return oracles::first_difference(reference, output, row.backend, route.stages);
}

VerifiedInput::VerifiedInput(const Workload& workload, const Shape<Workload::Input>& shape,
                             const oracles::Pins& pins)
    : workload_(&workload),
      case_(oracles::shape_case(shape)),
      input_digest_(oracles::input_digest(workload, case_)) {
  if (const auto found = pins.find(case_.name); found != pins.end()) {
    pin_ = found->second;
    if (!found->second.samples.empty()) {
      // Once, for all the processes that will inherit it.
      oracles::reference_output(workload, case_);
    }
  }
}

std::optional<std::string> VerifiedInput::verify(const Output& output,
                                                 const Route<Workload::Input>& route,
                                                 Row& row) const {
  const std::string digest = output_digest(output);
  if (digest == row.digest) {
    return std::nullopt;
  }
  row.input = input_digest_;
  row.digest = digest;
  row.stages = stage_names(output);
  if (pin_ && pin_->input != input_digest_) {
    return "the input is not the one that was pinned";
  }
  if (!pin_) {
    return compare_row(oracles::reference_output(*workload_, case_), output, route, row);
  }
  const oracles::Pin due = part_due(*pin_, route.stages);
  row.pin = oracles::digest(due.stages);
  if (digest == row.pin && due.samples.empty()) {
    return std::nullopt;
  }
  // A digest cannot say where the difference is, or how large.
  const Output& reference = oracles::reference_output(*workload_, case_);
  if (auto difference = compare_row(reference, output, route, row)) {
    return difference;
  }
  if (const auto change = oracles::pin_change(
          due, part_due(oracles::make_pin(input_digest_, reference), route.stages))) {
    return "the output agrees with the reference, but not with the pin: " + *change;
  }
  return std::nullopt;
}

}  // namespace lockstep::benches
