#include <fmt/core.h>

#include <map>

#include "oracles/workloads/directives.hpp"
#include "oracles/workloads/directives_grammar.hpp"
#include "oracles/workloads/sizes.hpp"

namespace lockstep::adapters {
namespace {

constexpr std::size_t hundred_megabytes = 100'000'000;

// Each sixteenth of the files in Debian 12's /usr/include lies between two of these sizes. The last
// is set to give their mean, 11.5 KB.
constexpr auto header_size_steps =
    std::to_array<std::size_t>({300, 622, 879, 1114, 1385, 1745, 2155, 2662, 3297, 4040, 5140, 6770,
                                9040, 12972, 20016, 36020, 150000});

// No files yet, and as many macros as a compiler predefines.
DirectivesInput with_closed_table() {
  Random random(1);
  std::map<std::string, std::string> bodies;
  while (bodies.size() < 400) {
    const std::string name = typical_headers().draw("@C", random);
    bodies[name] = typical_headers().draw("@V", random);
  }
  DirectivesInput input;
  for (const auto& [name, body] : bodies) {
    input.macros.push_back({name, body});
  }
  input.mode = directives::Mode::closed;
  return input;
}

std::string draw_header(std::size_t most_bytes, Random& random) {
  const std::size_t step = random.below(header_size_steps.size() - 1);
  const std::size_t least = header_size_steps.at(step);
  const std::size_t bytes = least + random.below(header_size_steps.at(step + 1) - least);
  std::string text = typical_headers().draw("@T", random);
  text += fmt::format("#ifndef {0}\n#define {0}\n", typical_headers().draw("@G", random));
  while (text.size() < std::min(bytes, most_bytes)) {
    typical_headers().append(text, "@l", random);
  }
  return text + "#endif\n";
}

// Past 16 MiB the files come round again, which is far quicker than drawing them all.
DirectivesInput headers(std::uint64_t size) {
  Random random(2);
  DirectivesInput input = with_closed_table();
  input.bytes.reserve(size + 2 * header_size_steps.back());
  while (input.bytes.size() < std::min(size, 16 * mebibyte)) {
    input.add_file(draw_header(size - input.bytes.size(), random));
  }
  for (std::size_t file = 0; input.bytes.size() < size; ++file) {
    input.add_file(std::string(input.file(file)));
  }
  return input;
}

DirectivesInput amalgamation(std::size_t size) {
  DirectivesInput input = headers(size);
  input.offsets = {0, input.bytes.size()};
  return input;
}

DirectivesInput one_file(std::string_view text) {
  DirectivesInput input = with_closed_table();
  input.add_file(text);
  return input;
}

DirectivesInput nested_groups(std::size_t depth) {
  return one_file(repeated("#if 1\n", depth) + repeated("#endif\n", depth));
}

DirectivesInput filled(const std::string& start, std::string_view unit, std::size_t size) {
  return one_file(start + repeated(unit, size / unit.size()));
}

DirectivesInput tiny_files(std::size_t count) {
  Random random(3);
  DirectivesInput input = with_closed_table();
  while (input.count() < count) {
    input.add_file(typical_headers().draw("@l", random));
  }
  return input;
}

// A line that starts with # is one token, and so is each word of any other.
DirectivesInput tokenised_headers(std::uint64_t size) {
  DirectivesInput input = headers(size);
  const std::string_view text = input.text();
  for (std::size_t start = 0; start < text.size();) {
    const bool is_directive = text[start] == '#';
    const std::size_t end = text.find_first_of(is_directive ? "\n" : " \n", start);
    input.add_token(is_directive ? input.directive_type : 0, start, end - start);
    start = text.find_first_not_of(" \n", end);
  }
  return input;
}

}  // namespace

std::vector<Ladder<DirectivesInput>> DirectivesAdapter::ladders() {
  return {{"find", headers, "find-shared", 12, 30},
          {"tokens", tokenised_headers, "tokens-shared", 12, 27}};
}

std::vector<Shape<DirectivesInput>> DirectivesAdapter::shapes() {
  const std::vector<std::string> on_headers{"find-resident", "find",          "find-pinned",
                                            "find-shared",   "find-one-core", "clang"};
  const std::vector<std::string> on_extremes{"find-resident", "find", "find-one-core"};
  return {
      {"headers-64KiB", [] { return headers(64 * kibibyte); }, on_headers},
      {"headers-1MiB", [] { return headers(mebibyte); }, on_headers},
      {"headers-16MiB", [] { return headers(16 * mebibyte); }, on_headers, true},
      {"headers-1GiB",
       [] { return headers(gibibyte); },
       {"find-resident", "find", "find-pinned"},
       true},
      {"one-file-1GiB", [] { return amalgamation(gibibyte); }, {"find-resident", "find"}, true},
      {"nested-1M", [] { return nested_groups(1'000'000); }, on_extremes, true},
      {"line-100MB",
       [] { return filled("#define TABLE ", "0x2A, 'x', \"y\", ", hundred_megabytes); },
       on_extremes, true},
      {"open-comment-100MB",
       [] {
         return filled("#if 1\n/*", " * it's \"all\" one comment\n#endif\n", hundred_megabytes);
       },
       on_extremes, true},
      {"tiny-files-1M", [] { return tiny_files(1'000'000); }, on_extremes, true},
      {"tokens-64MiB",
       [] { return tokenised_headers(64 * mebibyte); },
       {"tokens-resident", "tokens", "tokens-shared", "token-kinds"},
       true},
  };
}

}  // namespace lockstep::adapters
