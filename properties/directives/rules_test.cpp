// The rules that the corpus's examples leave out, with answers derived from the manual.
#include <fmt/format.h>

#include <lockstep/directives.hpp>

#include "oracles/workloads/directives_grammar.hpp"
#include "properties/support/on_backend.hpp"
#include "properties/support/text_bytes.hpp"

namespace lockstep::tests {
namespace {

using adapters::repeated;
using directives::Found;
using directives::Macro;
using directives::MacroTable;
using directives::Mode;
using directives::Record;
using testing::ElementsAre;
using testing::Pair;
using Words = std::vector<std::uint32_t>;

constexpr std::uint32_t none = directives::no_record;

MacroTable closed(std::vector<Macro> macros = {}) {
  return MacroTable(std::move(macros), Mode::closed);
}

// M1 is M2, and so on; the last has this body.
std::vector<Macro> macro_chain(int length, const std::string& last_body) {
  std::vector<Macro> macros;
  for (int link = 1; link <= length; ++link) {
    macros.push_back(
        {fmt::format("M{}", link), link == length ? last_body : fmt::format("M{}", link + 1)});
  }
  return macros;
}

class DirectiveRules : public OnBackend {
 protected:
  Found find_in(std::string_view source, const MacroTable& macros = closed()) {
    return find(context(), macros, {bytes_of(source)});
  }

  // Each of the lines must have the value, after the file has begun with `start`.
  void expect(std::string_view value, const std::vector<std::string>& lines,
              const MacroTable& macros = closed(), const std::string& start = "") {
    const Found found = find_in(fmt::format("{}{}", start, fmt::join(lines, "\n")), macros);
    const auto skipped = static_cast<std::size_t>(std::ranges::count(start, '\n'));
    ASSERT_EQ(found.records.size(), skipped + lines.size());
    for (std::size_t line = 0; line < lines.size(); ++line) {
      EXPECT_EQ(name(found.records[skipped + line].value), value) << lines[line].substr(0, 80);
    }
  }

  Words field_of(std::string_view source, std::uint32_t Record::* field) {
    Words values;
    std::ranges::transform(find_in(source).records, std::back_inserter(values), field);
    return values;
  }

  std::string states_of(std::string_view source) {
    std::vector<std::string_view> states;
    for (const Record& record : find_in(source, MacroTable()).records) {
      states.push_back(name(record.state));
    }
    return fmt::format("{}", fmt::join(states, " "));
  }

  std::uint32_t faults_of(std::string_view source) { return find_in(source).files.at(0).faults; }

  struct Row {
    std::uint32_t start, length, type = 9;
  };

  // The kind and value of each row. A is 1.
  std::vector<std::pair<int, int>> classified(std::string_view source,
                                              const std::vector<Row>& rows) {
    Words types;
    Words starts;
    Words lengths;
    for (const Row& row : rows) {
      types.push_back(row.type);
      starts.push_back(row.start);
      lengths.push_back(row.length);
    }
    const directives::TokenTable table{bytes_of(source), types, starts, lengths, 9};
    Words kinds(rows.size(), 99);
    Words values = kinds;
    Words kinds_alone = kinds;
    classify(context(), closed({{"A"}}), table, kinds, values);
    classify(context(), table, kinds_alone);
    EXPECT_EQ(kinds_alone, kinds);
    std::vector<std::pair<int, int>> results;
    results.reserve(rows.size());
    for (std::size_t row = 0; row < rows.size(); ++row) {
      results.emplace_back(kinds[row], values[row]);
    }
    return results;
  }
};

TEST_P(DirectiveRules, ARowIsReadNoFurtherThanItsSpan) {
  EXPECT_THAT(classified("#ifdef AB\n", {{0, 10}, {0, 9}, {0, 8}, {0, 6}, {0, 4}, {0, 3}, {0, 1}}),
              ElementsAre(Pair(7, 0), Pair(7, 0), Pair(7, 1), Pair(7, 3), Pair(23, 0), Pair(6, 3),
                          Pair(1, 0)));
  EXPECT_THAT(classified("/* #if 1\\\n-1", {{3, 9}, {3, 7}, {3, 6}}),
              ElementsAre(Pair(6, 0), Pair(6, 1), Pair(6, 3)));
}

TEST_P(DirectiveRules, OnlyTheFirstLogicalLineOfARowCounts) {
  EXPECT_THAT(classified("\n#if 1\n-1", {{0, 9}, {1, 8}, {2, 7}, {1, 0}}),
              ElementsAre(Pair(255, 0), Pair(6, 1), Pair(255, 0), Pair(255, 0)));
  EXPECT_THAT(classified("x\xEF\xBB\xBF/*\n*/%:elif A", {{1, 16}, {2, 15}}),
              ElementsAre(Pair(9, 1), Pair(255, 0)));
}

TEST_P(DirectiveRules, ARowThatLeavesTheSourceIsInvalidUnlessItHasAnotherType) {
  EXPECT_THAT(classified("#if 1", {{0, 5}, {0, 6}, {6, 0}, {UINT32_MAX, 6}, {1, UINT32_MAX}}),
              ElementsAre(Pair(6, 1), Pair(255, 0), Pair(255, 0), Pair(255, 0), Pair(255, 0)));
  EXPECT_THAT(classified("#if 1", {{0, 5, 8}, {UINT32_MAX, UINT32_MAX, 0}}),
              ElementsAre(Pair(0, 0), Pair(0, 0)));
}

TEST_P(DirectiveRules, RowsDoNotSeeEachOthersDefines) {
  EXPECT_THAT(classified("#undef A\n#if A\n", {{0, 9}, {9, 6}}),
              ElementsAre(Pair(3, 0), Pair(6, 1)));
}

TEST_P(DirectiveRules, OpenModeDecidesOnlyWhatNoHeaderCouldChange) {
  const MacroTable open({{"ONE"}, {"NONE", std::nullopt}, {"VIA", "X"}});
  expect("true", {"#if ONE", "#ifndef NONE", "#if defined X || ONE", "#if true and not false"},
         open);
  expect("false", {"#if NONE", "#if defined X && 0", "#if 0 ? defined X : NONE"}, open);
  expect("undecided",
         {"#if X", "#ifdef X", "#elifndef X", "#if 0 && X", "#if 1 || VIA", "#if 0 * defined X",
          "#if defined X ? 1 : 1", "#ifdef true", "#ifdef defined", "#if defined(and)", "#if ) X"},
         open);
}

TEST_P(DirectiveRules, TheLastEntryForANameWins) {
  expect("true", {"#if A == 2", "#ifndef B", "#if defined C && !C", "#ifndef D"},
         closed({{"A", "1"},
                 {"A", "2"},
                 {"B"},
                 {"B", std::nullopt},
                 {"C"},
                 {"C(x)"},
                 {"D"},
                 {"D(x)", std::nullopt}}));
}

TEST_P(DirectiveRules, ABodyEndsAtItsFirstNewline) {
  const MacroTable macros =
      closed({{"A", "1\n2"}, {"B", "1\\\n2 // 3"}, {"C", "1 /*\n*/ + 2"}, {"D", "1 %:%: 2"}});
  expect("true", {"#if A == 1", "#if B == 12", "#if C == 3", "#ifdef D"}, macros);
  expect("undecided", {"#if D"}, macros);
}

TEST_P(DirectiveRules, ACallOrAnOperandMayLieBeyondABody) {
  const MacroTable macros =
      closed({{"F", "G"}, {"D", "defined"}, {"Q", "__has_x((1"}, {"OPEN", "("}, {"E", ""}});
  expect("true", {"#if D(E)", "#if !D G", "#if Q), 2) || 1", "#if E 1 E"}, macros);
  expect("undecided", {"#if F(1)", "#if true (1)"}, macros);
  expect("error", {"#if F OPEN 1)", "#if F E (1)", "#if Q)"}, macros);
}

TEST_P(DirectiveRules, SpecialNamesCanBeListed) {
  expect("true",
         {"#if __LINE__ == 7", "#if and == 2", "#if !true", "#if !or", "#if not 0", "#if !__has_x",
          "#ifndef __FILE__", "#if !xor"},
         closed({{"__LINE__", "7"},
                 {"and", "2"},
                 {"true", "0"},
                 {"or(x)"},
                 {"not", std::nullopt},
                 {"__has_x", std::nullopt},
                 {"__FILE__", std::nullopt},
                 {"xor", "xor"}}));
}

TEST_P(DirectiveRules, TheFilesOwnDefinesMakeEvenSpecialNamesUnknown) {
  const std::string start =
      "#if 0\n#define true\n#undef and\n#define __has_x(x)\n#define defined\n#define 1A\n#endif\n";
  expect("undecided", {"#if true", "#if 1 and 1", "#if 1 || __has_x(1)", "#ifdef defined"},
         closed(), start);
  expect("true", {"#if defined A", "#if 1 || defined true", "#if 1 || __has_y(1)"}, closed({{"A"}}),
         start);
}

TEST_P(DirectiveRules, TheFirstStopOfExpansionWinsOverEvaluation) {
  expect("undecided", {"#if , defined", "#if 1 1 18446744073709551616", "#if 09 + u8'a'",
                       "#if 1 / 0 + __LINE__", "#if __has_x"});
  expect("error", {"#if defined ,", "#if 18446744073709551616x", "#if u8''", "#if 'a"});
  expect("true", {"#if __has_x(, 18446744073709551616 __LINE__ defined) || 1"});
}

TEST_P(DirectiveRules, CharacterConstantsAreCoveredUpToTheirWidth) {
  expect("true", {R"(#if '\377\377\377\377' == -1)", R"(#if '\377\377' == 65535)",
                  R"(#if L'\xffffffff' == -1)", R"(#if u'\xffff' > 0 && u'a' < -1)",
                  R"(#if U'\xffffffff' == 4294967295)", R"(#if '\1011' == 'A1' && '\e' == 27)"});
  expect("undecided", {"#if 'abcde'", R"(#if '\400')", R"(#if u'\x10000')", "#if L'ab'", "#if 'é'",
                       R"(#if U'\x100000000')", R"(#if '\E')", R"(#if '\x')", R"(#if '\u0041')"});
}

TEST_P(DirectiveRules, ADivisionThatMayBeByZeroSpoilsTheWholeCondition) {
  const MacroTable open;
  expect("undecided",
         {"#if 1 / defined X || 1", "#if (defined X && 1 / 0) && 0", "#if defined X ? 1 : 1 % 0",
          "#if 1 / (1 << 64) && 0"},
         open);
  expect("error", {"#if defined X / 0", "#if 1 / defined X + 1 / 0", "#if 1 / 0 && 0"}, open);
  expect("true",
         {"#if 1 || 1 / defined X", "#if (defined X || 1) || 1 / 0", "#if defined X / 1 || 1"},
         open);
}

TEST_P(DirectiveRules, AnUnknownValueStillHasAType) {
  expect("true", {"#if (1 ? -1 : 1u << 64) > 0", "#if (1 ? -1 : 1 << 64u) < 0",
                  "#if (1 ? -1 : __has_x(1)) < 0", "#if (1 ? -1 : 1u / 0) > 0"});
}

TEST_P(DirectiveRules, The4097thTokenStops) {
  const MacroTable macros = closed({{"A", "1"}, {"E", ""}});
  const auto after_nots = [](std::size_t count, const char* rest) {
    return "#if " + repeated("! ", count) + rest;
  };
  expect("false",
         {after_nots(4095, "1"), after_nots(4093, "A E"), after_nots(4092, "defined(B)"),
          after_nots(4090, "__has_x(,) && 0")},
         macros);
  expect("undecided",
         {after_nots(4096, "1"), after_nots(4094, "A E"), after_nots(4093, "defined(B)"),
          after_nots(4091, "__has_x(,) && 0"), after_nots(4095, "defined 1")},
         macros);
  expect("error", {after_nots(4095, "defined"), after_nots(4094, "defined 1 1")});
}

TEST_P(DirectiveRules, OnlyTheTokenLimitBoundsDepth) {
  const std::string parentheses = repeated("(", 2047) + "1" + repeated(")", 2047);
  expect("true", {"#if +" + parentheses, "#if " + repeated("0?0:", 1023) + "1",
                  "#if " + repeated("1+(", 1023) + "1" + repeated(")", 1023) + "==1024"});
  expect("undecided", {"#if (" + parentheses + ")", "#if " + repeated("(", 4097)});
  expect("error", {"#if " + repeated("(", 4096)});
}

TEST_P(DirectiveRules, The65thBodyStopsEvenIfItIsEmpty) {
  for (const char* body : {"1 +", ""}) {
    const MacroTable macros = closed(macro_chain(65, body));
    expect("true", {"#if M2 1", "#if M2 M2 1"}, macros);
    expect("undecided", {"#if M1 1"}, macros);
  }
}

TEST_P(DirectiveRules, RecordsLinkUpByGroup) {
  const std::string source =
      "#if 0\n#pragma\n#elif 1\n#ifdef A\n#line\n#else\n#endif\n#else\n#endif\n#error\n";
  EXPECT_THAT(field_of(source, &Record::depth), ElementsAre(0, 1, 0, 1, 2, 1, 1, 0, 0, 0));
  EXPECT_THAT(field_of(source, &Record::parent),
              ElementsAre(none, 0, none, 2, 3, 2, 2, none, none, none));
  EXPECT_THAT(field_of(source, &Record::next),
              ElementsAre(2, none, 7, 5, none, 6, none, 8, none, none));
  EXPECT_EQ(states_of(source), "dead dead live undecided undecided undecided live dead live live");
}

TEST_P(DirectiveRules, AnErrorCountsAsUndecided) {
  EXPECT_EQ(states_of("#if\n#if 1\n#endif\n#elif 0\n#elif 1\n#elif\n#endif"),
            "undecided undecided undecided dead undecided dead live");
}

TEST_P(DirectiveRules, AStrayStartsAndEndsNothing) {
  const std::string source = "#elif 0\n#line\n#else\n#else\n#endif\n";
  EXPECT_EQ(faults_of(source), 1);
  EXPECT_EQ(states_of(source), "live live live live live");
  EXPECT_EQ(field_of(source, &Record::depth), Words(5, 0));
  EXPECT_EQ(field_of(source, &Record::parent), Words(5, none));
  EXPECT_EQ(field_of(source, &Record::next), Words(5, none));
}

TEST_P(DirectiveRules, EveryBranchAfterElseIsDead) {
  const std::string source = "#if 0\n#else\n#if 1\n#endif\n#elif 1\n#else\n#endif\n";
  EXPECT_EQ(faults_of(source), 2);
  EXPECT_EQ(states_of(source), "dead live live live dead dead live");
  EXPECT_THAT(field_of(source, &Record::next), ElementsAre(1, 4, 3, none, 5, 6, none));
  EXPECT_EQ(faults_of("#if 1\n#if 1\n#else\n#endif\n#else\n#endif\n"), 0);
}

TEST_P(DirectiveRules, AnOpenChainRunsToTheEnd) {
  const std::string source = "#if 1\n#else\n#line\n";
  EXPECT_EQ(faults_of(source), 4);
  EXPECT_EQ(states_of(source), "live dead dead");
  EXPECT_THAT(field_of(source, &Record::next), ElementsAre(1, none, none));
}

TEST_P(DirectiveRules, OnlyCommentsAndRawStringsCanBeLeftOpen) {
  for (const char* source : {"#a /*/\n#b\n", "#a R\"x()\"\n"}) {
    EXPECT_EQ(faults_of(source), 8) << source;
    EXPECT_THAT(field_of(source, &Record::end), ElementsAre(10)) << source;
  }
  for (const char* source : {"\"a", "'a", "// a\\", "R\"x", "/**/", "R\"()\""}) {
    EXPECT_EQ(faults_of(source), 0) << source;
  }
  EXPECT_EQ(faults_of("#endif\n#if 1\n#else\n#else\n/*"), 15);
}

LOCKSTEP_ON_BACKENDS(DirectiveRules, Backend::reference, Backend::host, Backend::emulator,
                     Backend::cuda);

}  // namespace
}  // namespace lockstep::tests
