#pragma once

#include <optional>
#include <string>

#include "benches/run_file.hpp"
#include "oracles/pins.hpp"

namespace lockstep::benches {

// Of the names and bytes of its stages.
std::string output_digest(const Output& output);
std::string stage_names(const Output& output);

// The first difference from the reference. Gives the row the tolerance of the route's stages.
std::optional<std::string> compare_row(const Output& reference, const Output& output,
                                       const Route<Workload::Input>& route, Row& row);

// A shape's input with its right answer: its pin if it has one, or else the reference's output.
// Stages with a tolerance need both: the output is held to the reference, and that to the pin.
class VerifiedInput {
 public:
  VerifiedInput(const Workload& workload, const Shape<Workload::Input>& shape,
                const oracles::Pins& pins);

  [[nodiscard]] const Workload::Input& input() const { return case_.input; }

  // What is wrong with a route's output, if anything. Gives the row its digests. The same
  // bytes as it last verified pass at once.
  std::optional<std::string> verify(const Output& output, const Route<Workload::Input>& route,
                                    Row& row) const;

 private:
  const Workload* workload_;
  oracles::Case case_;
  std::string input_digest_;
  std::optional<oracles::Pin> pin_;
};

}  // namespace lockstep::benches
