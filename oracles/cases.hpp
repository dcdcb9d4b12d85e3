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
  Workload::Input previous{};  // to go through the workspace first; by default the input itself
  std::vector<std::uint64_t> choices{};          // of a generated case
  std::optional<std::uint64_t> schedule_seed{};  // of a saved failure
  Json written{};                                // a corpus case's input, as its file has it
  Json expected = Json::object();  // and its other fields: values for stages of those names
  mutable std::optional<Output> reference{};
};

// Every line of CORPUS/WORKLOAD/*.jsonl. Throws InputError, naming the file and line.
std::vector<Case> corpus_cases(const Workload& workload, const std::filesystem::path& corpus);

// One line of a corpus. Throws if it is not a case.
Case parse_case(const Workload& workload, Json fields);

Case case_from(const Workload& workload, Choices choices, std::string name);
// The previous input of cases that have no choices to make a sibling from.
Workload::Input fixed_previous(const Workload& workload);
Case generated_case(const Workload& workload, std::uint64_t seed, std::uint64_t index);

std::string case_name(const Shape<Workload::Input>& shape);
Case shape_case(const Shape<Workload::Input>& shape);

// Computed once, and kept with the case.
const Output& reference_output(const Workload& workload, const Case& item);

// How the reference differs from what a corpus case expects. Throws InputError for an unknown
// stage.
std::vector<std::string> unmet_expectations(const Case& item, const Output& reference);

}  // namespace lockstep::oracles
