#pragma once

#include <optional>
#include <string>
#include <vector>

#include "oracles/pins.hpp"

namespace lockstep::benches {

// A shape's input with its right answer: its pin if it has one, or else the reference's output.
class VerifiedInput {
 public:
  VerifiedInput(const Workload& workload, const Shape<Workload::Input>& shape,
                const oracles::Pins& pins);

  [[nodiscard]] const Workload::Input& input() const { return case_.input; }

  // What is wrong with a route's output, if anything.
  std::optional<std::string> verify(const Output& output, const Route<Workload::Input>& route,
                                    Backend backend);

 private:
  const Workload* workload_;
  oracles::Case case_;
  std::optional<oracles::Pin> pin_;
  bool input_is_pinned_ = false;
};

}  // namespace lockstep::benches
