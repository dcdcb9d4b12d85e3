#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <sstream>

#include "benches/figures.hpp"
#include "reports/writers/element.hpp"
#include "reports/writers/svg.hpp"

namespace lockstep::reports {
namespace {

constexpr int full_width = 900, axis_start = 420, axis_end = 750, first_row = 52, row_height = 17;
constexpr int most_ticks = 8;

}  // namespace

// It has its own colours, since a README has no style sheet. Bars start at a ratio of one.
void add_ratios(pugi::xml_node parent, const Ratios& ratios) {
  const int rows_end = first_row + row_height * static_cast<int>(ratios.bars.size());
  const auto [least, most] = std::ranges::minmax(ratios.bars, {}, &Ratios::Bar::ratio);
  const int first_power = std::min(0, static_cast<int>(std::floor(std::log2(least.ratio))));
  const int last_power = std::max(1, static_cast<int>(std::ceil(std::log2(most.ratio))));
  const auto place = [&](double power) {
    return static_cast<int>(axis_start + (axis_end - axis_start) * (power - first_power) /
                                             (last_power - first_power));
  };
  const pugi::xml_node picture =
      add(parent, "svg",
          {{"xmlns", "http://www.w3.org/2000/svg"},
           {"viewBox", fmt::format("0 0 {} {}", full_width, rows_end + 10)},
           {"role", "img"},
           {"font-family", "system-ui, sans-serif"},
           {"font-size", "12"}});
  const auto box = [&](int x, int y, int across, int down, const char* fill) {
    add(picture, "path",
        {{"d", fmt::format("M{} {}h{}v{}h{}z", x, y, across, down, -across)}, {"fill", fill}});
  };
  const auto label = [&](int x, int y, const char* anchor, const std::string& text) {
    add(picture, "text",
        {{"x", std::to_string(x)},
         {"y", std::to_string(y)},
         {"text-anchor", anchor},
         {"style", "fill: #1c2128"}},
        text);
  };
  add(picture, "title", {}, ratios.title);
  box(0, 0, full_width, rows_end + 10, "#fff");
  label((axis_start + axis_end) / 2, 20, "middle", ratios.title);
  for (int power = first_power; power <= last_power; ++power) {
    if (power % ((last_power - first_power) / most_ticks + 1) == 0) {
      box(place(power), first_row - 6, 1, rows_end - first_row + 6, "#d8dee4");
      label(place(power), first_row - 10, "middle", benches::ratio_text(std::exp2(power)));
    }
  }
  for (int y = first_row; const auto& [row, peer, ratio] : ratios.bars) {
    label(axis_start - 10, y + 11, "end", row);
    box(place(0), y + 2, place(std::log2(ratio)) - place(0), row_height - 5,
        ratio < 1 ? "#f07b16" : "#3b82f6");
    label(place(std::max(0.0, std::log2(ratio))) + 6, y + 11, "start",
          fmt::format("{} {}", benches::ratio_text(ratio), peer));
    y += row_height;
  }
}

std::string svg(const Ratios& ratios) {
  const pugi::xml_document file;
  add_ratios(file.root(), ratios);
  std::ostringstream out;
  file.save(out, "", pugi::format_indent | pugi::format_no_declaration);
  return out.str();
}

}  // namespace lockstep::reports
