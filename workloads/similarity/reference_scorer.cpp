// The four shapes, from the reference's one pair at a time.
#include <algorithm>

#include <lockstep/similarity_reference.hpp>

#include "workloads/similarity/engines.hpp"

namespace lockstep::similarity {
namespace {

class ReferenceScorer final : public Scorer {
 public:
  ReferenceScorer(Context& context, const Rules& rules) : context_(&context), rules_(&rules) {}

  void matrix(const Job& job, std::span<Score> scores, std::size_t row_stride) override {
    check_strings(*context_, *rules_, job);
    for (std::size_t query = 0; query < job.queries.count(); ++query) {
      for (std::size_t candidate = 0; candidate < job.candidates.count(); ++candidate) {
        scores[query * row_stride + candidate] = score(job, query, candidate);
      }
    }
  }

  void pairs(const Job& job, std::span<Score> scores) override {
    check_strings(*context_, *rules_, job);
    for (std::size_t pair = 0; pair < scores.size(); ++pair) {
      scores[pair] = score(job, pair, pair);
    }
  }

  void top(const Job& job, std::size_t count, std::span<Hit> hits) override {
    check_strings(*context_, *rules_, job);
    for (std::size_t query = 0; query < job.queries.count(); ++query) {
      std::vector<Hit> all;
      for (std::uint32_t candidate = 0; candidate < job.candidates.count(); ++candidate) {
        if (!job.is_within || candidate != query) {
          all.push_back({candidate, score(job, query, candidate)});
        }
      }
      std::ranges::copy(reference::best(rules_->costs.measure, all, count), &hits[query * count]);
    }
  }

 private:
  [[nodiscard]] Score score(const Job& job, std::size_t query, std::size_t candidate) const {
    return static_cast<Score>(
        reference::score(rules_->costs, job.queries[query], job.candidates[candidate]));
  }

  Context* context_;
  const Rules* rules_;
};

}  // namespace

std::unique_ptr<Scorer> reference_scorer(Context& context, const Rules& rules) {
  return std::make_unique<ReferenceScorer>(context, rules);
}

}  // namespace lockstep::similarity
