#include "reports/writers/timings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <span>

#include "benches/figures.hpp"
#include "reports/writers/peer_ratios.hpp"
#include "reports/writers/timing_charts.hpp"

namespace lockstep::reports {
namespace {

using benches::Row;
using benches::Run;
using benches::State;

using History = std::vector<const Row*>;  // of one row, oldest first

std::string label_of(const Row& row) {
  return fmt::format("{}/{}/{}{}", row.shape, row.backend, row.route, row.is_peer ? " (peer)" : "");
}

Cell phases_of(const Row& row) {
  Cell cell{phases_text(row)};
  for (const auto& [phase, seconds] : phases_in_order(row)) {
    cell.stacked_bar.push_back({phase, benches::duration(seconds), seconds});
  }
  return cell;
}

void add_unless_empty(Document& document, Table table) {
  for (std::size_t column = table.columns.size(); column-- > 0;) {
    if (std::ranges::all_of(table.rows,
                            [&](const auto& row) { return row[column].text.empty(); })) {
      table.columns.erase(table.columns.begin() + static_cast<std::ptrdiff_t>(column));
      for (auto& row : table.rows) {
        row.erase(row.begin() + static_cast<std::ptrdiff_t>(column));
      }
    }
  }
  if (!table.rows.empty()) {
    document.emplace_back(std::move(table));
  }
}

using Origins = std::map<const Row*, std::string>;  // of rows that the newest run does not have

void add_tables(Document& document, const std::vector<const Row*>& rows, Origins& origins) {
  Table troubles{{{"Row"}, {"Outcome"}, {"Why"}, {"From"}}};
  Table times{{{"Row"},
               {"Time", true},
               {"Spread", true},
               {"Rate", true},
               {"Ceiling"},
               {"Phases"},
               {"Overlap", true},
               {"Remarks"},
               {"From"}}};
  Table counts{{{"On the emulator"}, {"Counts"}, {"From"}}};
  for (const Row* row : rows) {
    if (row->state == State::timed) {
      const double overlap = row->overlap_seconds();
      times.rows.push_back({{label_of(*row)},
                            {benches::duration(row->seconds())},
                            {benches::percent(row->spread())},
                            {rate_text(*row)},
                            {ceiling_text(*row)},
                            phases_of(*row),
                            {overlap > row->seconds() / 100 ? benches::duration(overlap) : ""},
                            {remarks_text(*row)},
                            {origins[row], Tone::doubtful}});
    } else if (row->state == State::counted) {
      counts.rows.push_back(
          {{label_of(*row)}, {counts_text(*row)}, {origins[row], Tone::doubtful}});
    } else {
      troubles.rows.push_back({{label_of(*row)},
                               row->state == State::failed ? Cell{"failed", Tone::bad}
                                                           : Cell{"not run", Tone::doubtful},
                               {row->reason},
                               {origins[row], Tone::doubtful}});
    }
  }
  add_unless_empty(document, std::move(troubles));
  add_unless_empty(document, std::move(times));
  add_unless_empty(document, std::move(counts));
}

// Only runs on the newest input are comparable.
Table trend_of(const std::vector<History>& histories) {
  Table table{{{"Row"},
               {"Runs", true},
               {"First", true},
               {"Last", true},
               {"Change", true},
               {"Time in each run"}}};
  for (const History& history : histories) {
    Cell each;
    std::vector<std::string> texts;
    for (const Row* row : history) {
      if (row->state == State::timed && row->input == history.back()->input && !is_rung(*row)) {
        each.sparkline.push_back(row->seconds());
        texts.push_back(benches::duration(row->seconds()));
      }
    }
    if (texts.size() > 1) {
      each.text = fmt::to_string(fmt::join(texts, ", "));
      table.rows.push_back(
          {{history.back()->name()},
           {std::to_string(texts.size())},
           {texts.front()},
           {texts.back()},
           {fmt::format("{:+.1f}%", 100 * (each.sparkline.back() / each.sparkline.front() - 1))},
           each});
    }
  }
  return table;
}

std::vector<History> histories_of(const std::vector<const Run*>& runs) {
  std::vector<History> histories;
  std::map<std::string, std::size_t> places;
  for (const Run* run : runs) {
    for (const Row& row : run->rows) {
      histories.resize(std::max(
          histories.size(), places.try_emplace(row.name(), histories.size()).first->second + 1));
      histories[places[row.name()]].push_back(&row);
    }
  }
  return histories;
}

void add_machine(Document& document, const std::vector<const Run*>& runs) {
  const Run& newest = *runs.back();
  const Machine& machine = newest.machine;
  document.emplace_back(Heading{2, machine.card.empty() ? machine.cpu : machine.card});
  document.emplace_back(
      Paragraph{fmt::format("Measured on {} at {}, with build {}, unless a row says otherwise. A "
                            "time is the median of its processes, and the spread "
                            "their standard deviation. Inputs stay in the caches between calls.",
                            machine.cpu, newest.date, machine.build)});
  for (const auto& [backend, reason] : newest.missing) {
    document.emplace_back(
        Paragraph{fmt::format("The back end {} did not run: {}", backend, reason), Tone::doubtful});
  }
  // A later run of `tune` has no peers.
  for (const Run* run : std::views::reverse(runs)) {
    if (Ratios ratios = peer_ratios(*run); !ratios.bars.empty()) {
      document.emplace_back(Heading{3, "Beside the peers, at " + run->date});
      document.emplace_back(std::move(ratios));
      break;
    }
  }
  Origins origins;
  for (const Run* run : std::span(runs).first(runs.size() - 1)) {
    for (const Row& row : run->rows) {
      origins[&row] = fmt::format("{}, build {}", run->date, run->machine.build);
    }
  }
  const std::vector<History> histories = histories_of(runs);
  std::map<std::string, std::vector<const Row*>> workloads;
  for (const History& history : histories) {
    workloads[history.back()->workload].push_back(history.back());
  }
  for (auto& [name, rows] : workloads) {
    document.emplace_back(Heading{3, name});
    for (const auto& charts : {size_charts(rows), share_charts(rows)}) {
      document.insert(document.end(), charts.begin(), charts.end());
    }
    std::erase_if(rows, [](const Row* row) { return is_rung(*row) && row->state == State::timed; });
    add_tables(document, rows, origins);
  }
  if (Table trend = trend_of(histories); !trend.rows.empty()) {
    document.emplace_back(Heading{3, "Trend"});
    document.emplace_back(
        Paragraph{fmt::format("From {} to {}.", runs.front()->date, newest.date)});
    document.emplace_back(std::move(trend));
  }
}

}  // namespace

void add_timings(Document& document, const std::vector<Run>& runs) {
  std::vector<const Run*> by_date(runs.size());
  std::ranges::transform(runs, by_date.begin(), [](const Run& run) { return &run; });
  std::ranges::sort(by_date, {}, [](const Run* run) { return std::pair(run->date, run); });
  std::map<std::pair<std::string, std::string>, std::vector<const Run*>, std::greater<>> machines;
  for (const Run* run : by_date) {
    machines[{run->machine.card, run->machine.cpu}].push_back(run);
  }
  for (const auto& [machine, its_runs] : machines) {
    add_machine(document, its_runs);
  }
}

}  // namespace lockstep::reports
