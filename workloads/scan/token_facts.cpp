#include "workloads/scan/token_facts.hpp"

#include "workloads/scan/brackets.hpp"

namespace lockstep::scan {

using syntax::Node;

TokenFacts::TokenFacts(const Job& job)
    : first_start(job.first_token()), job_(&job), tokens_(&job.tokens) {
  if (job.pattern->has_brackets) {
    // An Open's partner depends only on the tokens after it.
    partners_.resize(tokens_->count);
    Pairing().add(*tokens_, first_start,
                  [&](Offset open, Offset close) { partners_[open] = close; });
  }
  if (job.pattern->has_fields) {
    commas_.assign(first_start + 1, job.from.commas);
    for (Offset token = first_start; token < tokens_->count; ++token) {
      commas_.push_back(commas_.back() + (is_comma(token) ? 1 : 0));
    }
  }
}

bool TokenFacts::is_comma(Offset token) const {
  return first_byte(token) == ',' && tokens_->bytes_of(token, token + 1).size == 1 &&
         !tokens_->is_whitespace(token);
}

std::optional<Offset> TokenFacts::partner_of(Offset token) {
  if (partners_[token] != 0) {
    return partners_[token];
  }
  if (job_->is_open && tokens_->kinds[token] == Kind::open) {
    const Input& input = *job_->input;
    const bool is_unclosed =
        input.unclosed_opens &&
        std::ranges::binary_search(*input.unclosed_opens, job_->origin + tokens_->starts[token]);
    has_run_out |= !is_unclosed || !input.is_last;
    is_waiting |= is_unclosed && !input.is_last;
  }
  return std::nullopt;
}

bool TokenFacts::holds(const Node& condition, std::uint32_t operand, Offset next, Offset limit) {
  if (!is_before(next, limit)) {
    return condition.type == Node::Type::guard && condition.text.empty() != condition.is_negated;
  }
  switch (condition.type) {
    case Node::Type::guard:
      return (job_->origin + tokens_->starts[next] < job_->input->guard_ends[operand]) !=
             condition.is_negated;
    case Node::Type::field: {
      const Offset gap = tokens_->gap_before(next);
      return commas_[next] == condition.commas && (gap == 0 || is_comma(gap - 1));
    }
    case Node::Type::line_start:
      return tokens_->starts_line(next);
    case Node::Type::line_end:
      return tokens_->ends_line(next);
    case Node::Type::input_start:
      return tokens_->gap_before(next) == 0;
    default:
      return !is_before(next_significant(next + 1, tokens_->count), tokens_->count);
  }
}

}  // namespace lockstep::scan
