#include <fmt/format.h>

#include <algorithm>
#include <map>

#include <lockstep/input_file.hpp>

#include "benches/figures.hpp"
#include "reports/writers/document.hpp"

namespace lockstep::reports {
namespace {

// A backslash would not stop a forge from linking an address or notifying an @name; code does.
std::string literal(const std::string& text) {
  std::string line = printable(text);
  if (line.find_first_of("\\`*_[]<>|#&~!@$") == std::string::npos &&
      line.find("://") == std::string::npos && line.find("www.") == std::string::npos) {
    return line;
  }
  std::string fence = "`";
  while (line.find(fence) != std::string::npos) {
    fence += '`';
  }
  return fmt::format("{0}{1}{2}{1}{0}", fence, fence.size() > 1 ? " " : "", line);
}

std::string toned(const std::string& text, Tone tone) {
  return tone == Tone::bad ? fmt::format("**{}**", literal(text)) : literal(text);
}

std::string table_line(const std::vector<std::string>& cells) {
  std::string line = "|";
  for (const std::string& cell : cells) {
    line += ' ';
    for (const char letter : cell) {
      line.append(letter == '|' ? "\\" : "").push_back(letter);  // even in code
    }
    line += " |";
  }
  return line + '\n';
}

std::string text_of(const Heading& heading) {
  return fmt::format("{} {}\n", std::string(heading.level, '#'), literal(heading.text));
}

std::string text_of(const Paragraph& paragraph) {
  return toned(paragraph.text, paragraph.tone) + '\n';
}

std::string text_of(const Table& table) {
  std::vector<std::string> cells;
  std::string rule = "|";
  for (const Column& column : table.columns) {
    cells.push_back(literal(column.name));
    rule += column.is_numeric ? "--:|" : "---|";
  }
  std::string text = table_line(cells) + rule + '\n';
  for (const auto& row : table.rows) {
    std::ranges::transform(row, cells.begin(),
                           [](const Cell& cell) { return toned(cell.text, cell.tone); });
    text += table_line(cells);
  }
  return text;
}

std::string text_of(const Chart& chart) {
  Table table{{{chart.x.name, true}}};
  std::map<double, std::vector<Cell>> rows;
  std::vector<Cell> marks{{chart.mark_name}};
  for (const Series& series : chart.series) {
    for (const auto [x, y] : series.points) {
      auto& row = rows.try_emplace(x, chart.series.size() + 1).first->second;
      row.front().text = chart.x.text(x);
      row.at(table.columns.size()).text = chart.y.text(y);
    }
    table.columns.push_back({series.name, true});
    const std::optional<Point> mark = series.mark;
    marks.push_back(
        {mark ? fmt::format("{} at {}", chart.y.text(mark->y), chart.x.text(mark->x)) : ""});
  }
  for (auto& [x, row] : rows) {
    table.rows.push_back(std::move(row));
  }
  if (!chart.mark_name.empty()) {
    table.rows.push_back(marks);
  }
  return text_of(Heading{4, fmt::format("{} ({})", chart.title, chart.y.name)}) + '\n' +
         text_of(table);
}

std::string text_of(const Ratios& ratios) {
  Table table{{{"Row"}, {ratios.title, true}, {"Peer"}}};
  for (const auto& [row, peer, ratio] : ratios.bars) {
    table.rows.push_back({{row}, {benches::ratio_text(ratio)}, {peer}});
  }
  return text_of(table);
}

}  // namespace

std::string markdown(const Document& document) {
  std::string text;
  for (const Block& block : document) {
    text += text.empty() ? "" : "\n";
    text += std::visit([](const auto& content) { return text_of(content); }, block);
  }
  return text;
}

}  // namespace lockstep::reports
