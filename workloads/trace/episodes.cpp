#include "workloads/trace/episodes.hpp"

#include <fmt/compile.h>

#include <utility>

#include "gpu/trace/rules.hpp"
#include "reference/trace/tables.hpp"
#include "workloads/trace/hasher.hpp"

namespace lockstep::trace {
namespace {

// 0 if the candidate, which has the rule's motifs, does not satisfy it.
int priority_of(const Contract& contract, const Candidate& found, Rule rule) {
  constexpr Fixed sixteenth = fixed_one / 16;
  const tables::RuleRow& row = tables::rules.at(static_cast<std::size_t>(rule));
  const bool is_shock =
      contract.relabel && rule == Rule::slew_shock_recovery && found.norm / 3 >= found.drift;
  const bool is_local = !contract.need_locality || rule == Rule::confuser_transient ||
                        found.entity_average > found.grid_average;
  const int least_norm = (found.motifs & transient_motif) != 0 ? row.norm_if_transient : row.norm;
  if (!is_local || found.length < row.least_length ||
      (found.length > row.most_length && !is_shock) || found.norm < least_norm * sixteenth ||
      found.drift < row.drift * sixteenth || found.slew < row.slew * sixteenth ||
      found.recent < row.recent * sixteenth || found.share < row.share * sixteenth) {
    return 0;
  }
  return contract.relabel && rule == Rule::error_burst ? 7 : row.priority;
}

std::optional<Rule> rule_of(const Contract& contract, const Candidate& found) {
  std::optional<Rule> best;
  int highest = 0;
  for (std::size_t id = 0; id < tables::rules.size(); ++id) {
    const bool has_motifs = (tables::rules[id].motifs & ~found.motifs) == 0;
    if (const int priority = has_motifs ? priority_of(contract, found, static_cast<Rule>(id)) : 0;
        priority > highest) {
      highest = priority;
      best = static_cast<Rule>(id);
    }
  }
  return best;
}

Digest digest_of_candidates(const Result& result) {
  static_assert(sizeof(Candidate) == 48);
  if (result.form == Form::binary) {
    return own_hasher().add(std::as_bytes(std::span(result.candidates))).take();
  }
  std::string text;
  for (const Candidate& own : result.candidates) {
    text += fmt::format("{}:{}:{}:{}:{}:{}:{}:{}:{}:{}:{};", own.entity, own.start, own.end,
                        own.motifs, own.norm, own.drift, own.slew, own.recent, own.share,
                        own.entity_average, own.grid_average);
  }
  return own_hasher().add(text).take();
}

}  // namespace

void digest_candidates(Result& result) {
  result.digests[Stage::candidate] = digest_of_candidates(result);
}

void find_episodes(Result& result) {
  result.episodes.clear();
  result.episodes.reserve(result.candidates.size());
  Hasher& hasher = own_hasher();
  constexpr std::size_t longest_line = 128;
  std::array<char, 32 * longest_line> text;
  char* end = text.data();
  const auto flush = [&] {
    hasher.add(std::string_view(text.data(), std::exchange(end, text.data())));
  };
  for (const Candidate& found : result.candidates) {
    if (const auto rule = rule_of(result.contract, found)) {
      result.episodes.push_back({found, *rule});
      end = fmt::format_to(end, FMT_COMPILE("{}:{}:{}:{}:{};"), found.entity, found.start,
                           found.end, name(*rule), reason(*rule));
      if (end + longest_line > text.end()) {
        flush();
      }
    }
  }
  flush();
  result.digests[Stage::episode] = hasher.take();
}

}  // namespace lockstep::trace
