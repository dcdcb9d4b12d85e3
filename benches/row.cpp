// What a row's repetitions come to.
#include <fmt/core.h>
#include <boost/math/statistics/univariate_statistics.hpp>

#include <algorithm>
#include <cmath>

#include "benches/run_file.hpp"

namespace lockstep::benches {
namespace {

namespace statistics = boost::math::statistics;

double median(std::vector<double> values) { return statistics::median(values); }

// As blind to outliers as a median, and steadier where times flip between two levels.
double middle_mean(std::vector<double> values) {
  std::ranges::sort(values);
  const std::ptrdiff_t quarter = std::ssize(values) / 4;
  return statistics::mean(values.begin() + quarter, values.end() - quarter);
}

template <class Value>
std::vector<double> each_of(const std::vector<Repetition>& repetitions, Value value) {
  std::vector<double> values(repetitions.size());
  std::ranges::transform(repetitions, values.begin(), value);
  return values;
}

}  // namespace

std::string Row::name() const {
  return fmt::format("{}/{}/{}/{}", workload, shape, backend, route);
}

std::vector<double> Row::process_seconds() const {
  std::map<unsigned, std::vector<double>> of_process;
  for (const Repetition& repetition : repetitions) {
    of_process[repetition.process].push_back(repetition.seconds);
  }
  std::vector<double> figures(of_process.size());
  std::ranges::transform(of_process, figures.begin(),
                         [](const auto& process) { return middle_mean(process.second); });
  return figures;
}

double Row::seconds() const { return median(process_seconds()); }

double Row::cpu_seconds() const { return median(each_of(repetitions, &Repetition::cpu_seconds)); }

double Row::spread() const {
  std::vector<double> values = process_seconds();
  if (values.size() < 2) {
    values = each_of(repetitions, &Repetition::seconds);
  }
  return values.size() < 2 ? 0 : std::sqrt(statistics::sample_variance(values)) / seconds();
}

Phases Row::phases(double least_rest) const {
  std::map<std::string, std::vector<double>> samples;
  for (const Repetition& repetition : repetitions) {
    for (const auto& [phase, time] : repetition.phases) {
      samples[phase].push_back(time);
    }
  }
  Phases medians;
  double rest = seconds() + overlap_seconds();
  for (const auto& [phase, times] : samples) {
    rest -= medians[phase] = median(times);
  }
  if (!medians.empty() && rest > least_rest * seconds()) {
    medians["(between)"] = rest;
  }
  return medians;
}

double Row::overlap_seconds() const {
  std::vector<double> samples;
  for (const Repetition& repetition : repetitions) {
    if (!repetition.phases.empty()) {
      samples.push_back(repetition.overlap_seconds);
    }
  }
  return samples.empty() ? 0 : median(samples);
}

const Row* Run::find(const std::string& name) const {
  const auto found = std::ranges::find_if(rows, [&](const Row& row) {
    return name.ends_with(row.route) && name.starts_with(row.workload) && row.name() == name;
  });
  return found == rows.end() ? nullptr : &*found;
}

}  // namespace lockstep::benches
