#include "oracles/workloads/directives.hpp"

#include <lockstep/directives_reference.hpp>
#include <lockstep/input_file.hpp>

namespace lockstep::adapters {

using directives::FileSummary;
using directives::Record;

void add_line_tokens(DirectivesInput& input, std::size_t most) {
  const std::string_view text = input.text();
  for (std::size_t start = 0; start < text.size() && input.types.size() < most;) {
    const std::string_view line = text.substr(start, text.find('\n', start) - start);
    const bool is_marked = line.find_first_of("#%") != std::string_view::npos;
    input.add_token(input.directive_type + (is_marked ? 0 : 1), start, line.size());
    start += line.size() + 1;
  }
}

Output& add_stages(Output& output, const directives::Found& found) {
  return output.add("offset", found.records, &Record::offset)
      .add("end", found.records, &Record::end)
      .add("line", found.records, &Record::line)
      .add("kind", found.records, &Record::kind)
      .add("value", found.records, &Record::value)
      .add("state", found.records, &Record::state)
      .add("depth", found.records, &Record::depth)
      .add("parent", found.records, &Record::parent)
      .add("next", found.records, &Record::next)
      .add("zero", found.records, &Record::zero)
      .add("first", found.files, &FileSummary::first)
      .add("count", found.files, &FileSummary::count)
      .add("faults", found.files, &FileSummary::faults);
}

DirectivesInput DirectivesAdapter::from_file(const std::filesystem::path& path) {
  Input input;
  input.bytes = read_file(path);
  input.offsets.push_back(input.bytes.size());
  input.macros = {{"__cplusplus", "202002L"},
                  {"__STDC__"},
                  {"__GNUC__", "12"},
                  {"__GNUC_MINOR__", "2"},
                  {"__GNUC_PREREQ(major,minor)"},
                  {"__linux__"},
                  {"__x86_64__"},
                  {"__WORDSIZE", "64"},
                  {"__BYTE_ORDER__", "__ORDER_LITTLE_ENDIAN__"},
                  {"__ORDER_LITTLE_ENDIAN__", "1234"},
                  {"_GNU_SOURCE", ""},
                  {"_WIN32", std::nullopt}};
  input.mode = directives::Mode::closed;
  add_line_tokens(input, 128);
  return input;
}

std::uint64_t DirectivesAdapter::emulator_cost(const Input& input) {
  return 16384 + 8 * input.bytes.size() + 64 * input.count();
}

Output DirectivesAdapter::reference(const Input& input) {
  std::vector<std::uint32_t> kinds(input.types.size());
  std::vector<std::uint32_t> values(input.types.size());
  directives::reference::classify(input.macros, input.mode, input.tokens(), kinds, values);
  Output output;
  add_stages(output, directives::reference::find(input.macros, input.mode, input.files()));
  output.add("token_kind", kinds).add("token_value", values);
  return output;
}

// A shape with tokens times only those: a type is read and two results are written for each.
Demand DirectivesAdapter::demand(const Input& input) {
  return {static_cast<double>(
      input.types.empty() ? input.bytes.size() : 3 * sizeof(std::uint32_t) * input.types.size())};
}

}  // namespace lockstep::adapters
