#pragma once

#include <lockstep/similarity_types.hpp>
#include <lockstep/workload.hpp>

namespace lockstep::adapters {

// The library's calls. `within` and `top_within` take the queries; `pairs` as many as both sets
// have.
enum class SimilarityCall : std::uint8_t { cross, within, pairs, top, top_within };

struct SimilarityInput {
  [[nodiscard]] std::size_t pairs() const { return std::min(queries.count(), candidates.count()); }

  // Long queries against each other would double the reference's time and show nothing new.
  [[nodiscard]] bool has(SimilarityCall call) const {
    return only ? only == call
                : queries.bytes.size() <= 8192 ||
                      (call != SimilarityCall::within && call != SimilarityCall::top_within);
  }

  similarity::Scoring scoring;
  similarity::StringList queries, candidates;
  std::size_t top = 3;
  // For inputs too large for the reference: only this call, and only this many of its scores (or,
  // for hits, queries), picked by a seed.
  std::optional<SimilarityCall> only{};
  std::size_t sample = 0;
};

void to_json(Json& json, const SimilarityInput& input);
void from_json(const Json& json, SimilarityInput& input);

struct SimilarityAdapter {
  using Input = SimilarityInput;
  static constexpr const char* name = "similarity";
  static constexpr const char* unit = "cells";

  static Input generate(Choices& choices);
  static Input from_file(const std::filesystem::path& path);
  static std::uint64_t work(const Input& input);
  static std::uint64_t emulator_cost(const Input& input);
  static Output reference(const Input& input);
  static std::vector<Route<Input>> routes();
  static std::vector<Shape<Input>> shapes();
  static Demand demand(const Input& input);
  static std::vector<Ladder<Input>> ladders();
};

bool has_bad_string(const SimilarityInput& input);
std::vector<std::string> stage_names(SimilarityCall call);

// The rows and columns of a call's result.
struct ResultSize {
  ResultSize(const SimilarityInput& input, SimilarityCall call);

  std::size_t rows, columns;
};

// A call's stages, from score_at(row, column) or hits_of(row). Only the sample is asked for.
void add_score_stage(Output& output, const SimilarityInput& input, SimilarityCall call,
                     const std::function<similarity::Score(std::size_t, std::size_t)>& score_at);
void add_hit_stages(Output& output, const SimilarityInput& input, SimilarityCall call,
                    const std::function<std::vector<similarity::Hit>(std::size_t)>& hits_of);

}  // namespace lockstep::adapters
