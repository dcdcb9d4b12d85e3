#include "benches/figures.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <vector>

#include <lockstep/placement.hpp>

namespace lockstep::benches {
namespace {

// The first unit stands for `smallest`, and each later one for a thousand times more.
std::string scaled(double value, double smallest, std::initializer_list<const char*> units) {
  const auto* unit = units.begin();
  for (value /= smallest; value >= 999.5 && unit + 1 != units.end(); value /= 1000) {
    ++unit;
  }
  const int decimals = (value < 99.95 ? 1 : 0) + (value < 9.995 ? 1 : 0);
  return fmt::format("{:.{}f} {}", value, decimals, *unit);
}

std::string listed(const std::vector<std::string>& parts) {
  return fmt::to_string(fmt::join(parts, ", "));
}

}  // namespace

std::string duration(double seconds) { return scaled(seconds, 1e-9, {"ns", "us", "ms", "s"}); }
std::string amount(double value) { return scaled(value, 1, {"", "k", "M", "G"}); }
std::string rate_text(const Row& row) { return amount(row.rate()) + row.unit + "/s"; }
std::string ratio_text(double ratio) { return fmt::format("{:.3g}x", ratio); }

std::string percent(double fraction) { return fmt::format("{:.1f}%", 100 * fraction); }

std::string ceiling_text(const Row& row) {
  return row.ceiling.empty() ? ""
                             : fmt::format("{:.0f}% of {}", 100 * row.ceiling_share, row.ceiling);
}

std::vector<std::pair<std::string, double>> phases_in_order(const Row& row) {
  // Kernels and the host's work, whose names are a workload's own, go in the empty place.
  constexpr std::array<std::string_view, 8> order{"read", "check",    "prepare", "upload",
                                                  "",     "download", "merge",   "(between)"};
  const Phases phases = row.phases();
  std::vector<std::pair<std::string, double>> sorted(phases.begin(), phases.end());
  std::ranges::sort(sorted, {}, [&](const auto& phase) {
    const bool is_common = std::ranges::count(order, phase.first) > 0;
    return std::pair(std::ranges::find(order, is_common ? phase.first : ""), phase.first);
  });
  return sorted;
}

std::string phases_text(const Row& row) {
  std::vector<std::string> parts;
  for (const auto& [phase, seconds] : phases_in_order(row)) {
    parts.push_back(fmt::format("{} {}", phase, duration(seconds)));
  }
  if (row.overlap_seconds() > row.seconds() / 100) {
    parts.push_back(fmt::format("of which {} at once", duration(row.overlap_seconds())));
  }
  return listed(parts);
}

std::string counts_text(const Row& row) {
  std::vector<std::string> parts(row.counts.size());
  std::ranges::transform(row.counts, parts.begin(), [](const auto& count) {
    return fmt::format("{} {}", count.first, count.second);
  });
  if (!row.tolerance.empty()) {
    parts.push_back(row.tolerance);
  }
  return listed(parts);
}

std::string remarks_text(const Row& row) {
  std::vector<std::string> parts;
  if (row.backend == name(Backend::split) || row.backend == name(Backend::automatic)) {
    parts.push_back("host share " + percent(static_cast<double>(row.host_share) / whole_share));
  }
  if (!row.throttling.empty()) {
    parts.push_back(fmt::format("throttling: {}", fmt::join(row.throttling, " and ")));
  }
  if (row.is_sampled) {
    parts.emplace_back("verified by sample");
  }
  if (!row.tolerance.empty()) {
    parts.push_back(row.tolerance);
  }
  return listed(parts);
}

}  // namespace lockstep::benches
