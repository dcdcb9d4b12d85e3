// The pattern language's refusals, and readings that can be worked out by hand.
#include <lockstep/scan.hpp>

#include "properties/support/on_backend.hpp"
#include "reference/scan/readings.hpp"

namespace lockstep::tests {
namespace {

using scan::Pattern;

std::string times(std::size_t count, const std::string& piece) {
  std::string text;
  while (count-- > 0) {
    text += piece;
  }
  return text;
}

std::vector<scan::Span> reference_spans(const char* pattern, const std::string& text) {
  Context context({.backend = Backend::reference});
  return find(context, Pattern(pattern),
              {reinterpret_cast<const std::uint8_t*>(text.data()), text.size()});
}

TEST(ScanSyntax, ABadPatternGetsItsColumnAndCause) {
  const std::vector<std::pair<std::string, std::string>> refusals{
      {R"(é (\W)", "column 6 of the pattern: expected )"},
      {R"(\W ))", "column 4 of the pattern: this bracket closes nothing"},
      {R"(a | b || c)", "column 7 of the pattern: |, || and |> cannot be mixed"},
      {R"(\W "open)", "column 4 of the pattern: this quote is never closed"},
      {R"(\W{3,2})", "less than the first"},
      {R"(\W{1001})", "at most 1000"},
      {R"(\W{99999999999999999999999})", "at most 1000"},
      {R"([-- a])", "needs a member"},
      {R"([\W ^])", "only tests of one token"},
      {R"(\W =)", "register's name"},
      {R"(\W !)", "expected ~"},
      {R"(\M{>1000.01})", "between -1000 and 1000"},
      {R"((\K \W))", "cannot stand in a group"},
      {R"(\W \K \N?)", "has to follow"},
      {R"(\W \G)", "can only start"},
      {R"((?orbit:case (?orbit:shape a)))", "cannot nest"},
      {R"(`\b`)", "no such escape"},
      {R"(`[\d]`)", "backslash"},
      {R"(`\p{Greek}`)", "unknown property"},
      {R"("a"~1)", "edit distance"},
      {R"(\I{in:10.0.0.0/8})", "value predicates"},
      {R"(\{iban})", "custom shapes"},
      {R"(\I:x =subnet x)", "\"subnet\" is not supported"},
      {R"(\W ~(\N))", "sub-pattern assertions"},
      {R"(\N{>+1:phase})", "baselines"},
      {R"(@call)", "lenses"},
      {R"(\F{textureonset})", "expected : and a texture"},
      {"(.:a):" + times(300, "n"), "longer than 256"},
      {R"--(#"W(N)")--", "silhouettes"},
      {R"((?empty:perl))", "directives"},
      {times(251, "(") + times(251, ")"), "more than 250 deep"},
      {times(9000, "["), "more than 250 deep"},
      {"`" + times(9000, "("), "more than 250 deep"},
      {times(9000, "@1"), "more than 250 deep"},
      {R"(((\W{1000}){1000}){1000})", "too large"},
      {R"(`(a{1000}){1000}`)", "too large"},
      {times(70'000, "a"), "longer than"},
  };
  for (const auto& [pattern, cause] : refusals) {
    EXPECT_THAT([&] { const Pattern refused(pattern); }, throws<InputError>(cause)) << pattern;
  }
  EXPECT_EQ(reference_spans((times(250, "(") + "a" + times(250, ")")).c_str(), "a").size(), 1);
}

TEST(ScanSyntax, APatternSaysWhatKeepsItOnTheHost) {
  for (const char* pattern :
       {R"(^ \W+? $ [\N{>+1s} -- \F{onset}])", R"(\W:x \S . =case x)", R"(\W .{1000} \N{1,1000})",
        R"((\W | \N):x (\P | "a") [^=x])", R"((\W:x =x)+ \M{>6:window})"}) {
    EXPECT_EQ(Pattern(pattern).why_not_on_device(), std::nullopt) << pattern;
  }
  const std::vector<std::pair<const char*, const char*>> reasons{
      {R"(\W:x .* =x)", "=x"},      {R"((\W \W):y =y)", "=y"}, {R"(\W++)", "possessive"},
      {R"(a || b)", "||"},          {R"(\B)", "\\B"},          {R"([`a`])", "byte pattern"},
      {R"((.{1000}){3})", "atoms"}, {R"(\G a)", "\\G"},        {R"(a ~"b")", "guard"}};
  for (const auto& [pattern, construct] : reasons) {
    EXPECT_THAT(Pattern(pattern).why_not_on_device(),
                testing::Optional(testing::HasSubstr(construct)));
  }
}

TEST(ScanReadings, LogarithmsAndMagnitudesHaveTheirStatedValues) {
  using scan::reference::lg;
  using scan::reference::magnitude;
  EXPECT_EQ(lg(3), 6807362105);
  EXPECT_EQ(lg(10), 14267572527);
  EXPECT_EQ(lg(100'000'000'000'000'000), 242548732960);
  constexpr std::int64_t unit = 1 << 24;
  EXPECT_EQ(magnitude(scan::Kind::number, "0.001"), -3 * unit);
  EXPECT_EQ(magnitude(scan::Kind::number, "0x3E8"), 3 * unit);
  EXPECT_EQ(magnitude(scan::Kind::number, "1e99999999999999999999"), 1000 * unit);
  EXPECT_EQ(magnitude(scan::Kind::word, "four"), 2 * unit);
}

TEST(ScanReadings, PlainTextsReadAsTheyShould) {
  const std::string prose = times(40, "the quick fox ");
  const std::string sums = times(60, "12+34*56=");
  EXPECT_EQ(reference_spans(R"(\F{texture:prose})", prose).size(), 120);
  EXPECT_EQ(reference_spans(R"(\F{texture:prose})", sums).size(), 0);
  EXPECT_EQ(reference_spans(R"(\F{texture:math})", sums).size(), 360);
  EXPECT_EQ(reference_spans(R"(\F{period=9})", sums).front().start, 512);
  EXPECT_EQ(reference_spans(R"(\F{entropy<0})", times(99, "a")).size(), 1);
  const auto onsets = reference_spans(R"(\F{onset})", prose + sums);
  ASSERT_FALSE(onsets.empty());
  EXPECT_NEAR(onsets.front().start, prose.size(), 8);
}

}  // namespace
}  // namespace lockstep::tests
