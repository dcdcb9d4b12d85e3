#include "workloads/trace/episodes.hpp"

#include <fmt/compile.h>

#include "gpu/trace/rules.hpp"
#include "reference/trace/tables.hpp"
#include "workloads/trace/hasher.hpp"

namespace lockstep::trace {
namespace {

// 0 if the candidate does not satisfy the rule.
int priority_of(const Contract& contract, const Candidate& found, Rule rule) {
  constexpr Fixed sixteenth = fixed_one / 16;
  const tables::RuleRow& row = tables::rules.at(static_cast<std::size_t>(rule));
  const bool is_shock =
      contract.relabel && rule == Rule::slew_shock_recovery && found.norm / 3 >= found.drift;
  const bool is_local = !contract.need_locality || rule == Rule::confuser_transient ||
                        found.entity_average > found.grid_average;
  const int least_norm = (found.motifs & transient_motif) != 0 ? row.norm_if_transient : row.norm;
  if ((row.motifs & ~found.motifs) != 0 || !is_local || found.length < row.least_length ||
      (found.length > row.most_length && !is_shock) || found.norm < least_norm * sixteenth ||
      found.drift < row.drift * sixteenth || found.slew < row.slew * sixteenth ||
      found.recent < row.recent * sixteenth || found.share < row.share * sixteenth) {
    return 0;
  }
  return contract.relabel && rule == Rule::error_burst ? 7 : row.priority;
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

void find_episodes(Result& result) {
  result.episodes.clear();
  fmt::memory_buffer text;
  for (const Candidate& found : result.candidates) {
    Rule best{};
    int highest = 0;
    for (std::size_t id = 0; id < tables::rules.size(); ++id) {
      if (const int priority = priority_of(result.contract, found, static_cast<Rule>(id));
          priority > highest) {
        highest = priority;
        best = static_cast<Rule>(id);
      }
    }
    if (highest > 0) {
      result.episodes.push_back({found, best});
      fmt::format_to(fmt::appender(text), FMT_COMPILE("{}:{}:{}:{}:{};"), found.entity, found.start,
                     found.end, name(best), reason(best));
    }
  }
  result.digests[Stage::candidate] = digest_of_candidates(result);
  result.digests[Stage::episode] =
      own_hasher().add(std::string_view(text.data(), text.size())).take();
}

}  // namespace lockstep::trace
