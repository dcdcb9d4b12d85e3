#pragma once

#include <lockstep/backend.hpp>
#include <lockstep/similarity_files.hpp>

#include "cli/run_commands.hpp"

namespace lockstep::cli {

// Of the queries from `first_query` to `end_query`.
struct SimilarityResult {
  enum class Kind : std::uint8_t { matrix, pairs, top };

  Kind kind;
  const similarity::Records* queries;
  const similarity::Records* candidates;
  std::size_t per_query;
  std::size_t first_query = 0, end_query = 0;
  std::vector<similarity::Score> scores{};
  std::vector<similarity::Hit> hits{};  // in place of the scores, for `top`
};

// Formats on every core. A table's heading comes with its first query.
void print_similarity(const SimilarityResult& result, Format format, Backend ran);

}  // namespace lockstep::cli
