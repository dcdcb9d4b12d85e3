#include "oracles/cases.hpp"

#include <fmt/core.h>

#include <set>
#include <sstream>

#include <lockstep/input_file.hpp>

#include "oracles/compare.hpp"
#include "oracles/json_text.hpp"

namespace lockstep::oracles {
namespace {

namespace fs = std::filesystem;

Case parse_case(const Workload& workload, const std::string& line) {
  Json fields = parse_json(line);
  if (!fields.is_object() || !fields["name"].is_string()) {
    throw InputError("a case is a JSON object with a \"name\"");
  }
  Case item{"corpus/" + fields["name"].get<std::string>(), workload.from_json(fields),
            Json::object()};
  fields.erase("name");
  const Json input_fields = workload.to_json(item.input);
  for (const auto& field : fields.items()) {
    (input_fields.contains(field.key()) ? item.written : item.expected)[field.key()] =
        field.value();
  }
  return item;
}

std::set<fs::path> case_files(const fs::path& corpus, const std::string& workload) {
  std::set<fs::path> files;
  if (fs::exists(corpus / workload)) {
    for (const auto& entry : fs::directory_iterator(corpus / workload)) {
      if (entry.path().extension() == ".jsonl") {
        files.insert(entry.path());
      }
    }
  }
  return files;
}

}  // namespace

std::vector<Case> corpus_cases(const Workload& workload, const fs::path& corpus) {
  std::vector<Case> cases;
  std::set<std::string> names;
  for (const fs::path& path : case_files(corpus, workload.name)) {
    const std::vector<std::uint8_t> bytes = read_file(path);
    std::istringstream lines(std::string(bytes.begin(), bytes.end()));
    std::size_t number = 0;
    for (std::string line; std::getline(lines, line);) {
      ++number;
      if (line.find_first_not_of(" \t\r") == std::string::npos) {
        continue;
      }
      try {
        if (!names.insert(cases.emplace_back(parse_case(workload, line)).name).second) {
          throw InputError("an earlier case has the same name");
        }
      } catch (const Json::parse_error& error) {
        throw InputError(fmt::format("{}:{}: the JSON is broken at byte {} of the line",
                                     printable(path.string()), number, error.byte));
      } catch (const std::exception& error) {
        throw InputError(fmt::format("{}:{}: {}", printable(path.string()), number, error.what()));
      }
    }
  }
  return cases;
}

Case generated_case(const Workload& workload, std::uint64_t seed, std::uint64_t index) {
  Choices choices(Random(seed, index));
  return {fmt::format("generated/{}/{}", seed, index), workload.generate(choices)};
}

std::string case_name(const Shape<Workload::Input>& shape) { return "bench/" + shape.name; }

Case shape_case(const Shape<Workload::Input>& shape) { return {case_name(shape), shape.make()}; }

const Output& reference_output(const Workload& workload, const Case& item) {
  if (!item.reference) {
    item.reference = output_or_refusal([&] { return workload.reference(item.input); });
  }
  return *item.reference;
}

std::vector<std::string> unmet_expectations(const Case& item, const Output& reference) {
  std::vector<std::string> differences;
  const Stage* refusal = reference.find(refusal_stage);
  for (const auto& field : item.expected.items()) {
    const Stage* stage = refusal != nullptr ? refusal : reference.find(field.key());
    if (stage == nullptr && field.key() != refusal_stage) {
      throw InputError(fmt::format("{}: {:?} is neither a field of the input nor a stage",
                                   printable(item.name), field.key()));
    }
    const auto difference = stage == nullptr ? "expected a refusal, reference accepts the input"
                                             : first_difference(*stage, field.value());
    if (difference) {
      differences.push_back(*difference);
    }
  }
  return differences;
}

}  // namespace lockstep::oracles
