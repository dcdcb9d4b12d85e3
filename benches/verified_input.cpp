#include "benches/verified_input.hpp"

#include <algorithm>

#include "oracles/compare.hpp"
#include "oracles/digest.hpp"

namespace lockstep::benches {
namespace {

// What output_digest should give for a route that declares these stages.
std::string pinned_digest(const oracles::Pin& pin, const std::vector<std::string>& declared) {
  std::vector<std::string> pinned;
  std::ranges::transform(pin.stages, std::back_inserter(pinned),
                         [](const auto& stage) { return stage.first; });
  Json stages = Json::object();
  for (const std::string& name : oracles::stages_due(pinned, declared)) {
    stages[name] = pin.stages.at(name);
  }
  return oracles::digest(stages);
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

VerifiedInput::VerifiedInput(const Workload& workload, const Shape<Workload::Input>& shape,
                             const oracles::Pins& pins)
    : workload_(&workload),
      case_(oracles::shape_case(shape)),
      input_digest_(oracles::input_digest(workload, case_)) {
  if (const auto found = pins.find(case_.name); found != pins.end()) {
    pin_ = found->second;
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
  if (pin_) {
    row.pin = pinned_digest(*pin_, route.stages);
  }
  if (digest == row.pin) {
    return std::nullopt;
  }
  // A digest cannot say where the difference is.
  auto difference = oracles::first_difference(oracles::reference_output(*workload_, case_), output,
                                              row.backend, route.stages);
  if (!difference && pin_) {
    return "the output agrees with the reference, but not with the pin";
  }
  return difference;
}

}  // namespace lockstep::benches
