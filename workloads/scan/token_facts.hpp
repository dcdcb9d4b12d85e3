#pragma once

#include <optional>
#include <vector>

#include "workloads/scan/window.hpp"

namespace lockstep::scan {

// What the backtracker asks about a job's tokens, besides the tests of atoms. If an answer depends
// on tokens that are still to come, `has_run_out` is set.
class TokenFacts {
 public:
  explicit TokenFacts(const Job& job);

  // The first token from this one that is not whitespace, or `limit`.
  Offset next_significant(Offset token, Offset limit) {
    while (token < limit && tokens_->is_whitespace(token)) {
      ++token;
    }
    return token;
  }
  bool is_before(Offset token, Offset limit) {
    has_run_out |= token == tokens_->count && job_->is_open;
    return token < limit;
  }
  std::optional<Offset> partner_of(Offset token);
  bool holds(const syntax::Node& condition, std::uint32_t operand, Offset next, Offset limit);
  [[nodiscard]] std::uint64_t commas_before(Offset token) const {
    return commas_.empty() ? 0 : commas_[token];
  }

  Offset first_start;
  bool has_run_out = false;
  bool is_waiting = false;  // on tokens that are not even in the input at hand

 private:
  [[nodiscard]] unsigned first_byte(Offset token) const {
    return tokens_->text.bytes[tokens_->starts[token]];
  }
  [[nodiscard]] bool is_comma(Offset token) const;

  const Job* job_;
  const TokenView* tokens_;
  std::vector<Offset> partners_;  // of each Open; 0 if it has none here
  std::vector<std::uint64_t> commas_;
};

}  // namespace lockstep::scan
