#include <algorithm>

#include "reference/trace/grid.hpp"
#include "reference/trace/tables.hpp"

namespace lockstep::trace::reference {
namespace {

Candidate candidate_of(const Grid& grid, const Result& result, std::uint32_t entity,
                       std::uint32_t start, std::uint32_t end) {
  Candidate found{entity, start, end, end - start, 0, 0, 0, 0, 0, 0, 0, 0};
  const auto raise = [](Fixed& most, Wide value) {
    most = std::max(most, static_cast<Fixed>(value));
  };
  Wide shares = 0;
  Wide columns = 0;
  for (std::uint32_t w = start; w < end; ++w) {
    const Cell& cell = grid[entity][w];
    found.motifs |= cell.mask;
    raise(found.norm, cell.n);
    raise(found.drift, cell.d);
    raise(found.slew, std::abs(cell.s));
    raise(found.recent, cell.recent);
    raise(found.share, cell.share);
    shares += cell.share;
    columns += result.columns[w];
  }
  found.entity_average = static_cast<Fixed>(shares / found.length);
  found.grid_average = static_cast<Fixed>(columns / (found.length * std::ssize(grid)));
  return found;
}

bool satisfies(const Contract& contract, const Candidate& found, std::size_t id) {
  const tables::RuleRow& rule = tables::rules.at(id);
  const auto reaches = [](Wide value, Wide sixteenths) { return 16 * value >= sixteenths * 65536; };
  const bool is_transient = (found.motifs >> 15 & 1) != 0;
  const bool is_unlimited = contract.relabel && id == 2 && found.norm >= 3 * Wide{found.drift};
  return (found.motifs & rule.motifs) == rule.motifs && found.length >= rule.least_length &&
         (found.length <= rule.most_length || is_unlimited) &&
         reaches(found.norm, is_transient ? rule.norm_if_transient : rule.norm) &&
         reaches(found.drift, rule.drift) && reaches(found.slew, rule.slew) &&
         reaches(found.recent, rule.recent) && reaches(found.share, rule.share) &&
         (!contract.need_locality || id == 7 || found.entity_average > found.grid_average);
}

std::optional<Rule> rule_of(const Contract& contract, const Candidate& found) {
  for (int priority = 7; priority > 0; --priority) {
    for (std::size_t id = 0; id < tables::rules.size(); ++id) {
      const int own = contract.relabel && id == 1 ? 7 : tables::rules.at(id).priority;
      if (own == priority && satisfies(contract, found, id)) {
        return static_cast<Rule>(id);
      }
    }
  }
  return std::nullopt;
}

}  // namespace

void find_episodes(const Grid& grid, Result& result) {
  const Contract& contract = result.contract;
  for (std::uint32_t entity = 0; entity < grid.size(); ++entity) {
    const Row& row = grid[entity];
    std::uint32_t kept = 0;
    for (std::uint32_t start = 0, end = 0; start < row.size(); start = std::max(end, start + 1)) {
      for (end = start; end < row.size() &&
                        (row[end].hits >= contract.min_count || row[end].n >= contract.min_norm);) {
        ++end;
      }
      if (end - start < contract.min_length) {
        continue;
      }
      if (contract.cap > 0 && kept == contract.cap) {
        ++result.cut_candidates;
      } else {
        ++kept;
        result.candidates.push_back(candidate_of(grid, result, entity, start, end));
      }
    }
  }
  for (const Candidate& found : result.candidates) {
    if (const auto rule = rule_of(contract, found)) {
      result.episodes.push_back({found, *rule});
    }
  }
}

}  // namespace lockstep::trace::reference
