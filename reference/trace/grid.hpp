#pragma once

#include <span>
#include <vector>

#include <lockstep/trace_types.hpp>

namespace lockstep::trace::reference {

using Wide = std::int64_t;

// Everything that any stage says of a cell.
struct Cell {
  Wide count = 0, errors = 0;
  std::uint64_t sum = 0;
  Wide lat = 0, err = 0;
  Wide n = 0, d = 0, s = 0;
  std::array<bool, 208> wide{};
  Wide mask = 0;
  Wide hits = 0, recent = 0, share = 0;
};

using Row = std::vector<Cell>;  // of one entity
using Grid = std::vector<Row>;

void find_episodes(const Grid& grid, Result& result);
// Fills `records` and the digests from the window's on.
void digest_stages(const Grid& grid, Result& result);
void chain(std::span<const FullEvent> events, Result& result);

}  // namespace lockstep::trace::reference
