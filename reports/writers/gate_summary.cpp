#include "reports/writers/gate_summary.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace lockstep::reports {
namespace {

using benches::Judgement;
using benches::Verdict;

// GitHub takes 65,536 characters, and escaping makes a byte at most four.
constexpr std::size_t max_table_bytes = 12'000;
constexpr std::size_t max_text = 300;
constexpr std::size_t max_tolerances = 8;

constexpr std::array verdict_names{"in error",
                                   "changed digest",
                                   "changed tolerance",
                                   "gone",
                                   "more work",
                                   "slower",
                                   "too noisy to tell",
                                   "times not compared",
                                   "unpinned input",
                                   "accepted",
                                   "repinned",
                                   "improved",
                                   "new",
                                   "unchanged"};

std::string name_of(Verdict verdict) { return verdict_names.at(static_cast<std::size_t>(verdict)); }

std::string hardware_of(const Machine& machine) {
  return fmt::format("{:.{}} with {:.{}}", machine.cpu, max_text,
                     machine.card.empty() ? "no card" : machine.card, max_text);
}

void add_rows(Document& document, std::vector<Judgement> judgements) {
  std::erase_if(judgements, [](const Judgement& judgement) {
    return judgement.verdict == Verdict::unchanged ||
           (judgement.verdict == Verdict::other_hardware && judgement.detail.empty());
  });
  std::ranges::sort(judgements, {}, [](const Judgement& judgement) {
    return std::tie(judgement.verdict, judgement.row);
  });
  Table table{{{"Verdict"}, {"Row"}, {"Detail"}}};
  std::size_t bytes = 0;
  for (const auto& [row, verdict, detail, tolerance] : judgements) {
    const std::vector<Cell> cells{{name_of(verdict), fails(verdict) ? Tone::bad : Tone::plain},
                                  {fmt::format("{:.{}}", row, max_text)},
                                  {fmt::format("{:.{}}", detail, max_text)}};
    bytes += cells[0].text.size() + cells[1].text.size() + cells[2].text.size();
    if (bytes > max_table_bytes) {
      break;
    }
    table.rows.push_back(cells);
  }
  const std::size_t left_out = judgements.size() - table.rows.size();
  if (!table.rows.empty()) {
    document.emplace_back(std::move(table));
  }
  if (left_out > 0) {
    document.emplace_back(Paragraph{fmt::format("And {} more.", left_out)});
  }
}

void add_tolerances(Document& document, const std::vector<Judgement>& judgements) {
  std::map<std::string, std::size_t> rows;
  for (const Judgement& judgement : judgements) {
    if (!judgement.tolerance.empty()) {
      ++rows[judgement.tolerance];
    }
  }
  Table table{{{"Rows", true}, {"Verified within a tolerance"}}};
  for (const auto& [tolerance, count] : rows) {
    if (table.rows.size() == max_tolerances) {
      table.rows.push_back({{}, {fmt::format("and {} more", rows.size() - max_tolerances)}});
      break;
    }
    table.rows.push_back({{std::to_string(count)}, {fmt::format("{:.{}}", tolerance, max_text)}});
  }
  if (!rows.empty()) {
    document.emplace_back(std::move(table));
  }
}

}  // namespace

Document gate_summary(const std::vector<Judgement>& judgements, const Machine& baseline,
                      const Machine& run) {
  std::map<Verdict, std::size_t> counts;
  for (const Judgement& judgement : judgements) {
    ++counts[judgement.verdict];
  }
  const bool has_failed = !counts.empty() && fails(counts.begin()->first);
  const bool is_unsure = std::ranges::any_of(judgements, benches::is_doubt, &Judgement::verdict);
  const char* if_passed = is_unsure ? "no regression shown, with doubts" : "passed";
  Document document{
      Heading{2, fmt::format("Lockstep gate: {}", has_failed ? "failed" : if_passed)}};
  if (counts.contains(Verdict::other_hardware)) {
    document.emplace_back(Paragraph{"Different hardware, times not compared.", Tone::bad});
    document.emplace_back(Paragraph{fmt::format("The baseline is from {}, and the run from {}.",
                                                hardware_of(baseline), hardware_of(run))});
  }
  if (counts.contains(Verdict::too_noisy)) {
    document.emplace_back(Paragraph{fmt::format("Too noisy to tell, for {} of {} rows.",
                                                counts[Verdict::too_noisy], judgements.size()),
                                    Tone::bad});
  }
  std::vector<std::string> totals(counts.size());
  std::ranges::transform(counts, totals.begin(), [](const auto& count) {
    return fmt::format("{} {}", count.second, name_of(count.first));
  });
  document.emplace_back(Paragraph{fmt::format("Rows: {}.", fmt::join(totals, ", "))});
  add_rows(document, judgements);
  add_tolerances(document, judgements);
  return document;
}

}  // namespace lockstep::reports
