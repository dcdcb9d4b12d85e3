// A row is a window, a column an entity, and a cell milliseconds.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include <lockstep/error.hpp>

#include "workloads/trace/line_reader.hpp"

namespace lockstep::trace {
namespace {

// A spreadsheet's #N/A or #DIV/0! is a row's first cell, and no comment.
bool is_comment(std::string_view line) {
  const std::string_view first = line.substr(0, line.find('\t'));
  const bool is_failed_cell =
      first == "#N/A" || (first.ends_with('!') && first.find(' ') == std::string_view::npos);
  return line.starts_with('#') && !is_failed_cell;
}

constexpr std::uint64_t row_ns = 1'000'000'000, row_spans = 65536;

class TableReader final : public LineReader {
 public:
  explicit TableReader(std::uint64_t file_bytes, std::uint64_t columns = 0)
      : events(file_bytes), columns_(columns) {}

  [[nodiscard]] std::unique_ptr<TableReader> blank() const {
    return std::make_unique<TableReader>(0, columns_);
  }

  bool absorb(const TableReader& part) {
    if (!events.has_room_for(part.events)) {
      return false;
    }
    events.add_all(part.events.all, [rows = rows_](FullEvent& event) {
      event.ts_ns += rows * row_ns;
      event.span += rows * row_spans;
    });
    rows_ += part.rows_;
    lines += part.lines;
    return true;
  }

  Recording finish() { return {std::move(events.all), {}, columns_, rows_}; }

  EventList events;

 private:
  [[nodiscard]] bool has_head() const override { return columns_ > 0; }

  void take(std::string_view line) override {
    line = line.substr(0, line.find_last_not_of(" \t") + 1);
    if (line.empty() || is_comment(line)) {
      return;
    }
    const std::uint64_t columns = std::ranges::count(line, '\t') + 1;
    if (!has_head()) {
      columns_ = columns;
    } else if (columns != columns_) {
      throw InputError(
          fmt::format("it has {} columns, and the first row has {}", columns, columns_));
    }
    std::uint32_t entity = 0;
    for_each_piece(line, '\t', [&](std::string_view cell) { take_cell(cell, entity++); });
    ++rows_;
  }

  void take_cell(std::string_view cell, std::uint32_t entity) {
    const auto milliseconds = number_in<double>(trimmed(cell, ' ', '"'));
    if (!milliseconds) {
      throw InputError(
          fmt::format("column {} is {}, which is not a number or nan", entity + 1, excerpt(cell)));
    }
    if (!std::isnan(*milliseconds)) {
      events.add({.ts_ns = rows_ * row_ns,
                  .entity = entity,
                  .span = rows_ * row_spans + entity,
                  .latency_us = static_cast<std::uint32_t>(
                      std::clamp(*milliseconds * 1000, 0.0, 32'767'000.0)),
                  .status = 200});
    }
  }

  std::uint64_t columns_, rows_ = 0;
};

}  // namespace

Recording read_table(TextFile& text, std::uint64_t file_bytes) {
  TableReader reader(file_bytes);
  reader.read_head(text);
  read_blocks(text, LineReader::cutter(false), reader);
  return reader.finish();
}

}  // namespace lockstep::trace
