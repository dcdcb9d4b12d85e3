#include "benches/verified_input.hpp"

#include <algorithm>

#include "oracles/compare.hpp"
#include "oracles/digest.hpp"

namespace lockstep::benches {
namespace {

bool matches(const oracles::Pin& pin, const Output& output,
             const std::vector<std::string>& declared) {
  std::vector<std::string> pinned;
  std::ranges::transform(pin.stages, std::back_inserter(pinned),
                         [](const auto& stage) { return stage.first; });
  return std::ranges::all_of(oracles::stages_due(pinned, declared), [&](const std::string& name) {
    const Stage* stage = output.find(name);
    return stage != nullptr && oracles::sha256(stage->bytes) == pin.stages.at(name);
  });
}

}  // namespace

VerifiedInput::VerifiedInput(const Workload& workload, const Shape<Workload::Input>& shape,
                             const oracles::Pins& pins)
    : workload_(&workload), case_(oracles::shape_case(shape)) {
  if (const auto found = pins.find(case_.name); found != pins.end()) {
    pin_ = found->second;
    input_is_pinned_ = oracles::input_digest(workload, case_) == pin_->input;
  }
}

std::optional<std::string> VerifiedInput::verify(const Output& output,
                                                 const Route<Workload::Input>& route,
                                                 Backend backend) {
  if (pin_ && !input_is_pinned_) {
    return "the input is not the one that was pinned";
  }
  if (pin_ && matches(*pin_, output, route.stages)) {
    return std::nullopt;
  }
  // A digest cannot say where the difference is.
  auto difference = oracles::first_difference(oracles::reference_output(*workload_, case_), output,
                                              name(backend), route.stages);
  if (!difference && pin_) {
    return "the output agrees with the reference, but not with the pin";
  }
  return difference;
}

}  // namespace lockstep::benches
