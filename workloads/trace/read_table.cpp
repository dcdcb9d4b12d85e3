// A row is a window, a column an entity, and a cell milliseconds.
#include <fmt/core.h>

#include <algorithm>
#include <boost/algorithm/string.hpp>
#include <cmath>

#include <lockstep/error.hpp>

#include "workloads/trace/readers.hpp"

namespace lockstep::trace {
namespace {

// A spreadsheet's #N/A or #DIV/0! is a row's first cell, and no comment.
bool is_comment(std::string_view line) {
  const std::string_view first = line.substr(0, line.find('\t'));
  const bool is_failed_cell =
      first == "#N/A" || (first.ends_with('!') && first.find(' ') == std::string_view::npos);
  return line.starts_with('#') && !is_failed_cell;
}

bool is_padding(char byte) { return byte == ' ' || byte == '"'; }

void add_row(Recording& table, EventList& events, std::string_view line) {
  std::vector<std::string> cells;
  boost::split(cells, line, [](char byte) { return byte == '\t'; });
  if (table.windows > 0 && cells.size() != table.entities) {
    throw InputError(
        fmt::format("it has {} columns, and the first row has {}", cells.size(), table.entities));
  }
  table.entities = cells.size();
  for (std::uint32_t entity = 0; entity < cells.size(); ++entity) {
    const auto milliseconds = number_in<double>(boost::trim_copy_if(cells[entity], is_padding));
    if (!milliseconds) {
      throw InputError(fmt::format("column {} is {}, which is not a number or nan", entity + 1,
                                   excerpt(cells[entity])));
    }
    if (!std::isnan(*milliseconds)) {
      events.add({.ts_ns = table.windows * 1'000'000'000,
                  .entity = entity,
                  .span = 65536 * table.windows + entity,
                  .latency_us = static_cast<std::uint32_t>(
                      std::clamp(*milliseconds * 1000, 0.0, 32'767'000.0)),
                  .status = 200});
    }
  }
  ++table.windows;
}

}  // namespace

Recording read_table(TextFile& text) {
  EventList events(text);
  Recording table;
  for_each_line(text, [&](std::string_view line) {
    line = line.substr(0, line.find_last_not_of(" \t") + 1);
    if (!line.empty() && !is_comment(line)) {
      add_row(table, events, line);
    }
  });
  table.events = std::move(events.all);
  return table;
}

}  // namespace lockstep::trace
