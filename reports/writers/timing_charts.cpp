#include "reports/writers/timing_charts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include <lockstep/placement.hpp>

#include "benches/figures.hpp"

namespace lockstep::reports {
namespace {

using benches::Row;
using benches::State;

constexpr std::size_t share_curves = 4;

using Curve = std::map<double, double>;

std::vector<Point> points_of(const Curve& curve) {
  std::vector<Point> points(curve.size());
  std::ranges::transform(curve, points.begin(),
                         [](const auto& point) { return Point{point.first, point.second}; });
  return points;
}

bool is_plotted(const Row& row) {
  return row.state == State::timed && row.work > 0 && row.workload != benches::ceilings_name;
}

std::string share_text(double share) { return fmt::format("{:.0f}%", 100 * share / whole_share); }

// So that sizes can share an axis.
Series over_the_best(Series series) {
  const double best = std::ranges::min(series.points, {}, &Point::y).y;
  for (Point& point : series.points) {
    point.y /= best;
  }
  if (series.mark) {
    series.mark->y /= best;
  }
  return series;
}

std::string series_of(const Row& row) {
  if (is_rung(row)) {
    return row.backend == name(Backend::split) ? "the best fixed split" : row.backend;
  }
  return fmt::format("{}/{}{}", row.backend, row.route, row.is_peer ? " (peer)" : "");
}

// Where a series has several rows of one size, it shows the fastest.
Chart size_chart(const std::string& title, const std::vector<const Row*>& rows) {
  std::map<std::string, Curve> curves;
  Curve ceiling;
  for (const Row* row : rows) {
    const auto size = static_cast<double>(row->work);
    double& rate = curves[series_of(*row)][size];
    rate = std::max(rate, row->rate());
    if (row->ceiling_share > 0) {
      ceiling[size] = std::max(ceiling[size], row->rate() / row->ceiling_share);
    }
  }
  const std::string& unit = rows.front()->unit;
  Chart chart{title, {unit, benches::amount, true}, {unit + "/s", benches::amount, true}};
  for (const auto& [name, curve] : curves) {
    chart.series.push_back({name, points_of(curve)});
  }
  if (!ceiling.empty()) {
    chart.series.push_back({"the card's ceiling", points_of(ceiling), true});
  }
  return chart;
}

}  // namespace

std::vector<Chart> size_charts(const std::vector<const Row*>& rows) {
  std::map<std::string, std::vector<const Row*>> groups;
  for (const Row* row : rows) {
    if (is_plotted(*row)) {
      groups[is_rung(*row)
                 ? row->ladder + ", from host memory"
                 : fmt::format("{}: {}", row->shape.substr(0, row->shape.find('-')), row->stages)]
          .push_back(row);
    }
  }
  std::vector<Chart> charts;
  for (const auto& [title, group] : groups) {
    if (const auto [least, most] = std::ranges::minmax(group, {}, &Row::work);
        least->work < most->work) {
      charts.push_back(size_chart(title, group));
    }
  }
  return charts;
}

std::vector<Chart> share_charts(const std::vector<const Row*>& rows) {
  struct Rung {
    Curve fixed;
    std::optional<Point> learned;
    std::string name;
  };
  std::map<std::string, std::map<std::uint64_t, Rung, std::greater<>>> ladders;
  for (const Row* row : rows) {
    if (is_plotted(*row) && is_rung(*row)) {
      Rung& rung = ladders[row->ladder][row->work];
      rung.name = benches::amount(static_cast<double>(row->work)) + row->unit;
      if (row->backend == name(Backend::automatic)) {
        rung.learned = {static_cast<double>(row->host_share), row->seconds()};
      } else {
        rung.fixed[row->host_share] = row->seconds();
      }
    }
  }
  std::vector<Chart> charts;
  for (const auto& [ladder, rungs] : ladders) {
    Chart chart{ladder + ", by share",
                {"the host's share", share_text, false},
                {"time over the best share's", benches::ratio_text, false},
                {},
                "auto"};
    for (const auto& [work, rung] : rungs) {
      if (rung.fixed.size() > 1 && chart.series.size() < share_curves) {
        chart.series.push_back(
            over_the_best({rung.name, points_of(rung.fixed), false, rung.learned}));
      }
    }
    if (!chart.series.empty()) {
      charts.push_back(std::move(chart));
    }
  }
  return charts;
}

}  // namespace lockstep::reports
