// What the machine can do at best. These are rows of every run: the card's bound the others, and
// all of them show the gate how far the machine itself has drifted.
#pragma once

#include <functional>
#include <vector>

#include <lockstep/route.hpp>

#include "benches/run_file.hpp"

namespace lockstep::benches {

struct Ceiling {
  Row row;
  Backend backend;
  // Also sets the row's work, which may depend on the card.
  std::function<Trial(Context&, Row&)> prepare;
};

std::vector<Ceiling> host_ceilings();
std::vector<Ceiling> device_ceilings();

// What one call moved between the host and the card.
struct Traffic {
  double uploaded_bytes = 0, downloaded_bytes = 0;
};

// Of the ceilings among these rows, gives a timed row the one that would take the longest at its
// best.
void set_ceiling(Row& row, const Demand& demand, const Traffic& traffic,
                 std::span<const Row> ceilings);

}  // namespace lockstep::benches
