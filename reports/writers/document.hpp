// A report, before it is HTML or Markdown. Every string is plain text.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace lockstep::reports {

enum class Tone : std::uint8_t { plain, good, bad, doubtful };

struct Heading {
  int level;  // 1 is the title
  std::string text;
};

struct Paragraph {
  std::string text;
  Tone tone = Tone::plain;
};

struct Segment {
  std::string name, amount;
  double size;
};

// Markdown has the text alone. In HTML a bar stands in for it, and a sparkline goes with it.
struct Cell {
  std::string text;
  Tone tone = Tone::plain;
  std::vector<Segment> stacked_bar{};
  std::vector<double> sparkline{};
};

struct Column {
  std::string name;
  bool is_numeric = false;
};

struct Table {
  std::vector<Column> columns;
  std::vector<std::vector<Cell>> rows{};
};

struct Point {
  double x, y;
};

struct Series {
  std::string name;
  std::vector<Point> points;  // by x
  bool is_limit = false;
  std::optional<Point> mark{};
};

struct Axis {
  std::string name;
  std::string (*text)(double);
  bool is_logarithmic;  // or else it starts at zero
};

struct Chart {
  std::string title;
  Axis x, y;
  std::vector<Series> series{};
  std::string mark_name{};
};

// How many times as fast as its peer each row is.
struct Ratios {
  struct Bar {
    std::string row, peer;
    double ratio;
  };

  std::string title;
  std::vector<Bar> bars{};
};

using Block = std::variant<Heading, Paragraph, Table, Chart, Ratios>;
using Document = std::vector<Block>;  // it starts with its title

// One file that needs no other, and no script.
std::string html(const Document& document);
// As GitHub and GitLab read it. A chart is a table of its points.
std::string markdown(const Document& document);
// A picture that needs no page round it.
std::string svg(const Ratios& ratios);

}  // namespace lockstep::reports
