// Where a workload's inputs come from.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include <lockstep/workload.hpp>

namespace lockstep::oracles {

inline constexpr std::uint64_t default_seed = 1;

struct Case {
  std::string name;  // "corpus/empty", "generated/1/17" (seed and index), "bench/zeros", or a path
  Workload::Input input;
  Json written{};                  // a corpus case's input, as its file has it
  Json expected = Json::object();  // and its other fields: values for stages of those names
  mutable std::optional<Output> reference{};
};

// Every line of CORPUS/WORKLOAD/*.jsonl. Throws InputError, naming the file and line.
std::vector<Case> corpus_cases(const Workload& workload, const std::filesystem::path& corpus);

Case generated_case(const Workload& workload, std::uint64_t seed, std::uint64_t index);

std::string case_name(const Shape<Workload::Input>& shape);
Case shape_case(const Shape<Workload::Input>& shape);

// Computed once, and kept with the case.
const Output& reference_output(const Workload& workload, const Case& item);

// How the reference differs from what a corpus case expects. Throws InputError for an unknown
// stage.
std::vector<std::string> unmet_expectations(const Case& item, const Output& reference);

}  // namespace lockstep::oracles
