#include "reports/writers/svg.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "reports/writers/element.hpp"

namespace lockstep::reports {
namespace {

constexpr double width = 440, height = 270;
constexpr double left = 58, right = width - 26, top = 22, bottom = height - 38;
constexpr int most_gaps = 5;  // between an axis's ticks

std::string number(double value) { return fmt::format("{:.1f}", value); }

// An axis from one round value to another.
class Scale {
 public:
  Scale(const Axis& axis, const std::vector<double>& values, double start, double end)
      : is_logarithmic_(axis.is_logarithmic), start_(start), end_(end) {
    const auto [least, most] = std::ranges::minmax(values);
    if (is_logarithmic_) {
      first_ = std::floor(std::log10(least));
      step_ = std::max(1.0, std::ceil((std::log10(most) - first_) / most_gaps));
    } else if (most > 0) {
      const double power = std::pow(10, std::floor(std::log10(most / most_gaps)));
      for (const double factor : {10.0, 5.0, 2.0, 1.0}) {
        step_ = factor * power * most_gaps >= most ? factor * power : step_;
      }
    }
    gaps_ = std::clamp(static_cast<int>(std::ceil((along(most) - first_) / step_ - 1e-9)), 1,
                       most_gaps);
  }

  [[nodiscard]] double place(double value) const {
    return start_ + (end_ - start_) * (along(value) - first_) / (gaps_ * step_);
  }

  [[nodiscard]] std::vector<double> ticks() const {
    std::vector<double> values;
    for (int tick = 0; tick <= gaps_; ++tick) {
      const double value = first_ + tick * step_;
      values.push_back(is_logarithmic_ ? std::pow(10, value) : value);
    }
    return values;
  }

 private:
  [[nodiscard]] double along(double value) const {
    return is_logarithmic_ ? std::log10(value) : value;
  }

  bool is_logarithmic_;
  double start_, end_;
  double first_ = 0, step_ = 1;
  int gaps_ = 1;
};

std::vector<double> all_of(const Chart& chart, double Point::* coordinate) {
  std::vector<double> values;
  for (const Series& series : chart.series) {
    for (const Point& point : series.points) {
      values.push_back(point.*coordinate);
    }
    if (const auto mark = series.mark) {
      values.push_back((*mark).*coordinate);
    }
  }
  return values;
}

void add_axes(pugi::xml_node svg, const Chart& chart, const Scale& x, const Scale& y) {
  const auto label = [&](double at_x, double at_y, const char* anchor, const std::string& text) {
    add(svg, "text", {{"x", number(at_x)}, {"y", number(at_y)}, {"text-anchor", anchor}}, text);
  };
  std::string grid;
  for (const double tick : x.ticks()) {
    grid += fmt::format("M{} {}V{}", number(x.place(tick)), top, bottom);
    label(x.place(tick), bottom + 16, "middle", chart.x.text(tick));
  }
  for (const double tick : y.ticks()) {
    grid += fmt::format("M{} {}H{}", left, number(y.place(tick)), right);
    label(left - 6, y.place(tick) + 4, "end", chart.y.text(tick));
  }
  add(svg, "path", {{"class", "grid"}, {"d", grid}});
  label((left + right) / 2, height - 4, "middle", chart.x.name);
  label(left, top - 10, "start", chart.y.name);
}

}  // namespace

void add_chart(pugi::xml_node parent, const Chart& chart) {
  const pugi::xml_node figure = add(parent, "figure");
  add(figure, "figcaption", {}, chart.title);
  const pugi::xml_node svg =
      add(figure, "svg", {{"viewBox", fmt::format("0 0 {} {}", width, height)}, {"role", "img"}});
  add(svg, "title", {}, chart.title);
  const Scale x(chart.x, all_of(chart, &Point::x), left, right);
  const Scale y(chart.y, all_of(chart, &Point::y), bottom, top);
  add_axes(svg, chart, x, y);

  const pugi::xml_node legend = add(figure, "p", {{"class", "legend"}});
  for (std::size_t index = 0; const Series& series : chart.series) {
    const std::string classes = series.is_limit ? "limit" : colour(index++);
    const pugi::xml_node group = add(svg, "g", {{"class", classes}});
    const auto add_dot = [&](Point point, const char* kind, const char* radius,
                             const std::string& name) {
      add(add(group, "circle",
              {{"class", kind},
               {"cx", number(x.place(point.x))},
               {"cy", number(y.place(point.y))},
               {"r", radius}}),
          "title", {},
          fmt::format("{}: {} at {}", name, chart.y.text(point.y), chart.x.text(point.x)));
    };
    std::string line;
    for (const Point& point : series.points) {
      line += fmt::format("{},{} ", number(x.place(point.x)), number(y.place(point.y)));
      add_dot(point, "dot", "2.5", series.name);
    }
    add(group, "polyline", {{"points", line}});
    if (const auto mark = series.mark) {
      add_dot(*mark, "mark", "6", chart.mark_name);
    }
    add(legend, "span", {{"class", "key " + classes}}, series.name);
  }
  if (!chart.mark_name.empty()) {
    add(legend, "span", {{"class", "key ring"}}, chart.mark_name);
  }
}

// Its height is at least 20% of the largest value, so that noise does not look like a change.
void add_sparkline(pugi::xml_node parent, const std::vector<double>& values) {
  const auto [least, most] = std::ranges::minmax(values);
  const double range = std::max(most - least, most / 5);
  std::string line;
  for (double index = 0; const double value : values) {
    line += fmt::format("{},{} ", number(2 + 96 * index++ / static_cast<double>(values.size() - 1)),
                        number(12 - 20 * (value - (least + most) / 2) / range));
  }
  add(add(parent, "svg", {{"class", "spark c0"}, {"viewBox", "0 0 100 24"}}), "polyline",
      {{"points", line}});
}

}  // namespace lockstep::reports
