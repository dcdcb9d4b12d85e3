#include "oracles/cases.hpp"

#include <fmt/core.h>

#include <map>
#include <set>
#include <sstream>

#include <lockstep/input_file.hpp>

#include "gpu/runtime/json_file.hpp"
#include "oracles/compare.hpp"
#include "oracles/json_reals.hpp"

namespace lockstep::oracles {
namespace {

namespace fs = std::filesystem;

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

Case parse_case(const Workload& workload, Json fields) {
  if (!fields.is_object() || !fields["name"].is_string()) {
    throw InputError("a case is a JSON object with a \"name\"");
  }
  fields = untagged(std::move(fields));
  Case item{"corpus/" + fields["name"].get<std::string>(), workload.from_json(fields)};
  if (const Json how = fields.value("failure", Json()); !how.is_null()) {
    failure_format.check(how);
    item.schedule_seed = whole_number(how.at("schedule_seed"), UINT64_MAX, "schedule_seed");
    item.previous = how.contains("previous") ? workload.from_json(how["previous"]) : item.input;
  }
  fields.erase("name");
  fields.erase("failure");
  item.written = Json::object();
  const Json input_fields = workload.to_json(item.input);
  for (const auto& field : fields.items()) {
    (input_fields.contains(field.key()) ? item.written : item.expected)[field.key()] =
        field.value();
  }
  return item;
}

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
        if (!names.insert(cases.emplace_back(parse_case(workload, parse_json(line))).name).second) {
          throw InputError("an earlier case has the same name");
        }
      } catch (const Json::parse_error& error) {
        const bool has_lone_cr = line.find('\r') < line.find_last_not_of('\r');
        throw InputError(fmt::format(
            "{}:{}: the JSON is broken at byte {} of the line{}", printable(path.string()), number,
            error.byte, has_lone_cr ? "; end lines with LF or CRLF, not CR alone" : ""));
      } catch (const std::exception& error) {
        throw InputError(fmt::format("{}:{}: {}", printable(path.string()), number, error.what()));
      }
    }
  }
  const Workload::Input previous = fixed_previous(workload);
  for (Case& item : cases) {
    item.previous = item.previous.has_value() ? item.previous : previous;
  }
  return cases;
}

Case case_from(const Workload& workload, Choices choices, std::string name) {
  Case item{std::move(name), workload.generate(choices)};
  Choices sibling = choices.sibling();
  item.previous = workload.generate(sibling);
  item.choices = choices.made();
  return item;
}

// Small, but not the simplest, which is often empty.
Workload::Input fixed_previous(const Workload& workload) {
  std::multimap<std::uint64_t, Workload::Input> by_cost;
  for (std::uint64_t index = 0; index < 8; ++index) {
    Choices choices(Random(0, index));
    const Workload::Input input = workload.generate(choices);
    by_cost.emplace(workload.emulator_cost(input), input);
  }
  return std::next(by_cost.begin(), 3)->second;
}

Case generated_case(const Workload& workload, std::uint64_t seed, std::uint64_t index) {
  return case_from(workload, Choices(Random(seed, index)),
                   fmt::format("generated/{}/{}", seed, index));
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
