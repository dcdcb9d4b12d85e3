// Most files are sound chains with a few flaws: in noise, one open comment hides everything.
#include <fmt/core.h>

#include "oracles/workloads/directives.hpp"
#include "oracles/workloads/directives_grammar.hpp"

namespace lockstep::adapters {
namespace {

using directives::Macro;

// Chains that nest and close as they should.
std::string draw_lines(std::size_t bytes, Random& random) {
  std::string text;
  const auto add = [&](std::string_view pattern) {
    hostile_source().append(text, pattern, random);
  };
  const std::uint64_t other_lines = 1 + random.below(24);
  std::size_t depth = 0;
  while (text.size() < bytes) {
    const std::uint64_t lot = random.below(7 + other_lines);
    if (lot < 3) {
      add("@I");
      ++depth;
    } else if (lot >= 7 || depth == 0) {
      add("@l");
    } else if (lot == 3) {
      add("@B");
    } else {
      add(lot == 4 ? "@helse@z@l@hendif@z" : "@hendif@z");
      --depth;
    }
  }
  return text + repeated("#endif\n", depth);
}

// A condition whose depth or length is at an engine's or the rules' limit.
std::string draw_large_condition(Choices& choices, std::size_t most_bytes) {
  const auto limit = choices.pick<std::size_t>({48, 96, 300, 4096});
  const std::size_t tokens = std::min(most_bytes, limit) + choices.below(7) - 3;
  switch (choices.below(6)) {
    case 0:
      return repeated("(", tokens / 2) + "@t" + repeated(")", tokens / 2);
    case 1:
      return repeated("!", tokens - 1) + "@t";
    case 2:
      return repeated("1+(", tokens / 4) + "@t" + repeated(")", tokens / 4);
    case 3:
      return repeated("0?1:", tokens / 4) + "@t";
    case 4:
      return "__has_x(" + repeated(",", tokens - 5) + ")||1";
    default:
      return repeated("(", tokens) + "@j";
  }
}

// A pattern for one thing that crosses many of the pieces that engines cut a file into.
std::string draw_long_pattern(Choices& choices, std::size_t most_bytes) {
  const std::size_t bytes = most_bytes - choices.size(most_bytes);
  const auto fill = [&](std::initializer_list<std::string_view> options) {
    const std::string_view unit = choices.pick(options);
    return repeated(unit, bytes / unit.size());
  };
  switch (choices.below(9)) {
    case 0:
      return "/*" + fill({"x", "*", "\n#if 1\n", "\"'//R\"(", "*\\\n"}) + "*/ #else\n";
    case 1:
      return "@P\"ab(" + fill({"x", ")ab", "\n#if 1\n", ")\"R\"(", "*/\n#@y"}) + ")ab\"@z";
    case 2:
      return "#define L \"" + fill({"x", "\\\\", "\\\"", "/*", "\\\n#"}) + "\" /*\n#else */\n";
    case 3:
      return "//" + fill({"x", "\\\n#", "/*\""}) + "\n";
    case 4:
      return "@f\\" + fill({" ", "\t\f", "\n\\", " \r\n\\"}) + "@f@I";
    case 5:
      return fill({" ", "/**/", "\r\n", "x", "1", "1'1", "1e+", "#\n", "R\"()\""}) + "@f@I";
    case 6:
      return repeated("#if @t\n", bytes / 48) + repeated("#elif @t\n#endif\n", bytes / 48);
    case 7:
      return "#if 0\n" + fill({"#elif 0\n", "#if 1\n", "#endif\n", "#else\n", "#undef K@i\n"}) +
             "@B";
    default:
      return "#if " + draw_large_condition(choices, 48 + most_bytes) + "\n#endif\n";
  }
}

std::string with_newlines(std::string_view text, std::string_view newline) {
  std::string changed;
  for (const char& byte : text) {
    changed += byte == '\n' ? newline : std::string_view(&byte, 1);
  }
  return changed;
}

std::string with_splices(std::string_view text, std::uint64_t one_in, Random& random) {
  std::string spliced;
  for (const char byte : text) {
    if (random.below(one_in) == 0) {
      hostile_source().append(spliced, "@S", random);
    }
    spliced += byte;
  }
  return spliced;
}

std::string draw_file(Choices& choices, std::size_t most_bytes) {
  const std::size_t bytes = choices.size(most_bytes);
  Random random = choices.bulk();
  std::string text = draw_lines(bytes, random);
  const auto insert = [&](std::size_t place, std::string_view pattern) {
    text.insert(place, hostile_source().draw(pattern, random));
  };
  const auto line_start = [&] { return text.rfind('\n', random.below(text.size())) + 1; };
  for (auto patterns = choices.pick<int>({0, 0, 1, 1, 2}); patterns > 0; --patterns) {
    const std::string pattern = draw_long_pattern(choices, most_bytes / 2);
    insert(line_start(), pattern);
  }
  for (auto flaws = choices.pick<int>({0, 0, 0, 1, 2, 8}); flaws > 0; --flaws) {
    if (choices.one_in(3)) {
      insert(line_start(), choices.pick({"#endif\n", "#else\n", "@B", "@I"}));
    } else {
      insert(random.below(text.size() + 1), "@f");
    }
  }
  if (choices.one_in(4)) {
    text = with_newlines(text, choices.pick({"\r\n", "\r"}));
  }
  if (choices.one_in(4)) {
    const auto spacing = choices.pick<std::uint64_t>({100, 10, 2});
    text = with_splices(text, spacing + text.size() / 4096, random);
  }
  if (choices.one_in(4)) {
    text.resize(text.size() - choices.size(text.size()));
  }
  return choices.one_in(8) ? "\xEF\xBB\xBF" + text : text;
}

// Each is the next, up to the last, which is 1.
void add_macro_chain(std::vector<Macro>& macros, char letter, std::size_t length,
                     std::string_view body_format) {
  for (std::size_t link = 0; link < length; ++link) {
    macros.push_back({fmt::format("{}{}", letter, link),
                      link + 1 == length ? "1" : fmt::format(fmt::runtime(body_format), link + 1)});
  }
}

std::vector<Macro> draw_macros(Choices& choices) {
  Random random = choices.bulk();
  std::vector<Macro> macros;
  for (auto left = choices.pick<int>({0, 3, 10, 30}); left > 0; --left) {
    Macro macro{hostile_source().draw(random.below(30) == 0 ? "@w" : "@n", random)};
    macro.name += random.below(10) == 0 ? "(a,b)" : "";
    macro.body =
        random.below(8) == 0 ? std::nullopt : std::optional(hostile_source().draw("@b", random));
    macros.push_back(std::move(macro));
  }
  // At the limit of open bodies, at that of tokens, and enough names for a hash table to collide.
  add_macro_chain(macros, 'M', choices.pick<std::size_t>({0, 0, 9, 64, 65, 66}), "M{}");
  add_macro_chain(macros, 'T', choices.pick<std::size_t>({0, 0, 0, 4, 11, 12}), "T{0}+T{0}");
  add_macro_chain(macros, 'K', choices.one_in(8) ? 300 : 0, "{}");
  return macros;
}

void draw_tokens(Choices& choices, DirectivesInput& input) {
  input.directive_type = choices.pick<std::uint32_t>({1, 0, 77, UINT32_MAX});
  add_line_tokens(input, choices.pick<std::size_t>({0, 10, 100, 1000}));
  Random random = choices.bulk();
  for (std::uint32_t& length : input.lengths) {
    if (random.below(4) == 0) {
      length = static_cast<std::uint32_t>(random.below(2 * length + 2));
    }
  }
  // Spans that end about where the source does, or do so only modulo 2^32.
  for (std::uint64_t rows = choices.below(4); rows > 0; --rows) {
    const auto start = choices.pick<std::uint64_t>(
        {0, input.text().rfind('#'), input.bytes.size(), input.bytes.size() + 1, UINT32_MAX});
    const auto end = choices.pick<std::uint64_t>(
        {input.bytes.size(), input.bytes.size() + 1, start, start - 1, 0});
    input.add_token(input.directive_type, start, end - start);
  }
}

}  // namespace

DirectivesInput DirectivesAdapter::generate(Choices& choices) {
  struct Mix {
    std::size_t files, file_bytes;
  };
  const auto mix = choices.pick<Mix>({{1, 256},
                                      {1, 2048},
                                      {1, 1 << 13},
                                      {1, 1 << 15},
                                      {1, 1 << 17},
                                      {5, 1024},
                                      {5, 1 << 15},
                                      {40, 256},
                                      {300, 4}});
  Input input;
  for (std::size_t files = mix.files == 1 ? 1 : choices.below(mix.files + 1); files > 0; --files) {
    input.add_file(draw_file(choices, mix.file_bytes));
  }
  input.skew = choices.size(1024);
  input.macros = draw_macros(choices);
  input.mode = choices.one_in(3) ? directives::Mode::open : directives::Mode::closed;
  draw_tokens(choices, input);
  return input;
}

}  // namespace lockstep::adapters
