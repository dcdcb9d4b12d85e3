// Values and liveness against g++ and clang.
#include <fmt/core.h>

#include <lockstep/directives.hpp>
#include <lockstep/input_file.hpp>

#include "oracles/workloads/directives.hpp"
#include "oracles/workloads/directives_grammar.hpp"
#include "properties/directives/compiler.hpp"
#include "properties/support/on_backend.hpp"

namespace lockstep::tests {
namespace {

namespace fs = std::filesystem;
using adapters::DirectivesInput;
using directives::Found;
using directives::Kind;
using directives::Macro;
using directives::MacroTable;
using directives::Mode;
using directives::Record;
using directives::State;
using directives::Value;

class DirectivesAgainstCompilers : public OnBackend {
 protected:
  void SetUp() override {
    for (const Compiler& compiler : compilers()) {
      if (!compiler.is_installed()) {
        GTEST_SKIP() << compiler.program() << " is not installed";
      }
    }
    OnBackend::SetUp();
  }

  // Each back end meets other inputs, so together they cover more.
  static std::size_t turn() { return static_cast<std::size_t>(GetParam()); }
};

// File n has the markers 2n if its condition is true and 2n + 1 if it is false.
DirectivesInput generated_conditions(std::size_t count, Random random) {
  DirectivesInput input;
  input.macros = {{"A", "3"},    {"B", "A - 4"},     {"AB", "-1u"},      {"E", ""},
                  {"F(x)", "x"}, {"M0", "M1 + 1"},   {"M1", "(M0 * 2)"}, {"T0", "!"},
                  {"é", "'a'"},  {"K7", "defined A"}};
  while (input.count() < count) {
    const std::string condition = adapters::hostile_source().draw("@e", random);
    // Only C has the suffix wb. A line comment could let the next line out of a block comment.
    const auto has = [&](const char* part) { return condition.find(part) != std::string::npos; };
    if (!has("wb") && !has("WB") && !has("//")) {
      input.add_file(fmt::format("#if {}{}#else{}#endif\n", condition, marker(2 * input.count()),
                                 marker(2 * input.count() + 1)));
    }
  }
  return input;
}

// What the compiler made of a file of generated_conditions(), or undecided if it lost its way.
Value value_in(const Preprocessed& result, std::size_t file) {
  if (result.scopes_with_errors.contains(file)) {
    return Value::error;
  }
  if (result.reached_markers.contains(2 * file)) {
    return Value::true_;
  }
  return result.reached_markers.contains(2 * file + 1) ? Value::false_ : Value::undecided;
}

TEST_P(DirectivesAgainstCompilers, EveryDecidedConditionHasTheirValue) {
  const DirectivesInput input = generated_conditions(8000, Random(1, turn()));
  const Found found = find(context(), MacroTable(input.macros, Mode::closed), input.files());
  std::string source = "#define __has_x(...) 0\n";
  for (const Macro& macro : input.macros) {
    source += fmt::format("#define {} {}\n", macro.name, macro.body.value_or(""));
  }
  std::map<Value, std::vector<std::size_t>> files_by_value;
  for (std::size_t file = 0; file < input.count(); ++file) {
    if (const Value value = found.records_of(file).front().value; value != Value::undecided) {
      files_by_value[value].push_back(file);
      source += error_scope(file).append(input.file(file));
    }
  }
  EXPECT_GT(files_by_value[Value::true_].size(), 3000);
  EXPECT_GT(files_by_value[Value::false_].size(), 1500);
  EXPECT_GT(files_by_value[Value::error].size(), 400);

  for (const Compiler& compiler : compilers()) {
    const Preprocessed result = compiler.run(TemporaryFolder(), source, "-undef");
    for (const auto& [value, files] : files_by_value) {
      for (const std::size_t file : files) {
        EXPECT_EQ(name(value), name(value_in(result, file)))
            << compiler.program() << " on " << input.file(file);
      }
    }
  }
}

// All of them if LOCKSTEP_ALL_HEADERS is set.
std::vector<fs::path> system_headers(Random random) {
  std::vector<fs::path> paths;
  for (const auto& entry : fs::recursive_directory_iterator("/usr/include")) {
    if (entry.is_regular_file() && !entry.is_symlink()) {
      paths.push_back(entry.path());
    }
  }
  std::ranges::sort(paths);
  if (std::getenv("LOCKSTEP_ALL_HEADERS") == nullptr) {
    std::erase_if(paths,
                  [&, all = paths.size()](const fs::path&) { return random.below(all) >= 600; });
  }
  return paths;
}

bool starts_group(Kind kind) { return opens_chain(kind) || is_branch(kind); }

std::string_view text_of(const Record& record, std::string_view file) {
  return file.substr(record.offset, record.end - record.offset);
}

// The file with a marker in each group, numbered as its record, and nothing that reads other files.
std::string with_markers(std::string_view file, std::span<const Record> records,
                         std::size_t first_number) {
  std::string marked;
  std::size_t copied = 0;
  for (std::size_t number = first_number; const Record& record : records) {
    marked += file.substr(copied, record.offset - copied);
    if (starts_group(record.kind)) {
      marked.append(text_of(record, file)).append(marker(number));
    } else if (record.kind == Kind::define || record.kind == Kind::undef ||
               record.kind == Kind::endif) {
      marked += text_of(record, file);
    }
    copied = record.end;
    ++number;
  }
  return marked.append(file.substr(copied));
}

// A pragma for each name that the file defines or undefines.
std::string for_own_names(std::string_view pragma, std::string_view file,
                          std::span<const Record> records) {
  std::string lines;
  for (const Record& record : records) {
    if (record.kind == Kind::define || record.kind == Kind::undef) {
      std::string_view text = text_of(record, file);
      text.remove_prefix(text.find(name(record.kind)) + name(record.kind).size());
      text.remove_prefix(std::min(text.size(), text.find_first_not_of(" \t\\\r\n")));
      lines += fmt::format("#pragma {}(\"{}\")\n", pragma,
                           text.substr(0, text.find_first_of(" \t\\\r\n(/\"")));
    }
  }
  return lines;
}

// One run for all the files, each of which starts with the predefined macros alone.
Preprocessed preprocess_each(const Compiler& compiler, const DirectivesInput& input,
                             const Found& found) {
  const TemporaryFolder folder;
  // The rules take any __has_ name for a query, which g++ 12 does not. And clang has two macros
  // that it leaves out of its list.
  std::string source =
      "#ifndef __has_feature\n#define __has_feature(name) 0\n#endif\n"
      "#undef __is_identifier\n"
      "#ifdef __clang__\n#undef __FLT_EVAL_METHOD__\n#endif\n";
  for (std::size_t file = 0; file < input.count(); ++file) {
    const std::span<const Record> records = found.records_of(file);
    folder.write(fmt::format("{}.h", file),
                 with_markers(input.file(file), records, found.files[file].first));
    source += fmt::format("{}#include \"{}.h\"\n{}",
                          for_own_names("push_macro", input.file(file), records), file,
                          for_own_names("pop_macro", input.file(file), records));
  }
  return compiler.run(folder, source);
}

// Counts the groups of each state, too.
void expect_same_groups(Context& context, const Compiler& compiler, const MacroTable& predefined,
                        std::span<const fs::path> paths, std::map<State, std::size_t>& groups) {
  DirectivesInput input;
  for (const fs::path& path : paths) {
    const std::vector<std::uint8_t> bytes = read_file(path);
    input.add_file(std::string(bytes.begin(), bytes.end()));
  }
  const Found found = find(context, predefined, input.files());
  const Preprocessed result = preprocess_each(compiler, input, found);
  for (std::size_t file = 0; file < input.count(); ++file) {
    for (std::size_t number = found.files[file].first;
         const Record& record : found.records_of(file)) {
      const State theirs = result.reached_markers.contains(number++) ? State::live : State::dead;
      if (starts_group(record.kind)) {
        ++groups[record.state];
        EXPECT_TRUE(record.state == theirs || record.state == State::undecided)
            << paths[file].string() << ":" << record.line << " is " << name(theirs) << " for "
            << compiler.program();
      }
    }
  }
}

TEST_P(DirectivesAgainstCompilers, EveryDecidedGroupOfTheSystemHeadersHasTheirState) {
  constexpr std::size_t files_at_once = 500;
  const std::vector<fs::path> paths = system_headers(Random(2, turn()));
  for (const Compiler& compiler : compilers()) {
    const MacroTable predefined(compiler.run(TemporaryFolder(), "").macros, Mode::closed);
    std::map<State, std::size_t> groups;
    for (std::size_t first = 0; first < paths.size(); first += files_at_once) {
      const std::size_t count = std::min(files_at_once, paths.size() - first);
      expect_same_groups(context(), compiler, predefined, std::span(paths).subspan(first, count),
                         groups);
    }
    fmt::print("{}: {} files have {} live, {} dead and {} undecided groups\n", compiler.program(),
               paths.size(), groups[State::live], groups[State::dead], groups[State::undecided]);
    EXPECT_GT(groups[State::live], groups[State::undecided]);
    EXPECT_GT(groups[State::dead], groups[State::undecided]);
  }
}

LOCKSTEP_ON_BACKENDS(DirectivesAgainstCompilers, Backend::reference, Backend::host,
                     Backend::emulator, Backend::cuda);

}  // namespace
}  // namespace lockstep::tests
