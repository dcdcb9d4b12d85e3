#pragma once

#include <lockstep/context.hpp>
#include <lockstep/similarity_files.hpp>

#include "cli/run_commands.hpp"

namespace lockstep::cli {

struct SimilarityResult {
  enum class Kind : std::uint8_t { matrix, pairs, top };

  Kind kind;
  const similarity::Records* queries;
  const similarity::Records* candidates;
  std::size_t per_query;
  std::vector<similarity::Score> scores{};
  std::vector<similarity::Hit> hits{};  // in place of the scores, for `top`
};

// Formats on the context's threads.
void print_similarity(Context& context, const SimilarityResult& result, Format format);

}  // namespace lockstep::cli
