// A row is a window, a column an entity, and a cell milliseconds.
#include <fmt/core.h>

#include <algorithm>
#include <boost/algorithm/string.hpp>
#include <cmath>

#include <lockstep/error.hpp>

#include "workloads/trace/readers.hpp"

namespace lockstep::trace {

Recording read_table(std::istream& text) {
  Recording table;
  std::vector<std::string> cells;
  std::uint64_t number = 0;
  for (std::string line; std::getline(text, line);) {
    ++number;
    boost::trim_if(line, boost::is_any_of(" \r"));
    if (line.empty() || line.front() == '#') {
      continue;
    }
    boost::split(cells, line, [](char byte) { return byte == '\t'; });
    if (table.windows > 0 && cells.size() != table.entities) {
      throw InputError(fmt::format("line {} has {} columns, and the first row has {}", number,
                                   cells.size(), table.entities));
    }
    table.entities = cells.size();
    for (std::uint32_t entity = 0; entity < cells.size(); ++entity) {
      const auto milliseconds = number_in<double>(boost::trim_copy(cells[entity]));
      if (!milliseconds) {
        throw InputError(fmt::format("line {}, column {}: {} is not a number or nan", number,
                                     entity + 1, excerpt(cells[entity])));
      }
      if (!std::isnan(*milliseconds)) {
        table.events.push_back({.ts_ns = table.windows * 1'000'000'000,
                                .entity = entity,
                                .span = 65536 * table.windows + entity,
                                .latency_us = static_cast<std::uint32_t>(
                                    std::clamp(*milliseconds * 1000, 0.0, 32'767'000.0)),
                                .status = 200});
      }
    }
    ++table.windows;
  }
  return table;
}

}  // namespace lockstep::trace
