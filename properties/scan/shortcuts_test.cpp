// What the fast paths pass over must never change a token or a match.
#include <lockstep/scan.hpp>
#include <lockstep/scan_reference.hpp>

#include "properties/scan/texts.hpp"
#include "properties/support/on_backend.hpp"

namespace lockstep::tests {
namespace {

using scan::Pattern;
using scan::Tokens;

class ScanShortcuts : public OnBackend {
 protected:
  void expect_tokens_of(const std::string& text) {
    EXPECT_TRUE(Tokens(context(), bytes_of(text)).list() == scan::reference::lex(bytes_of(text)));
  }

  void expect_matches_of(const char* pattern, const std::string& text) {
    Context reference({.backend = Backend::reference});
    const auto expected = find(reference, Pattern(pattern), bytes_of(text));
    EXPECT_FALSE(expected.empty()) << pattern;
    EXPECT_TRUE(find(context(), Pattern(pattern), bytes_of(text)) == expected) << pattern;
  }
};
LOCKSTEP_ON_BACKENDS(ScanShortcuts, Backend::host, Backend::emulator, Backend::cuda);

// Each is a token only by what comes after its run, at the `*`.
constexpr std::array far_signs{"a*://x", "a*@b.co", "a*é",       "v1*.2.3",      "-1* kg",
                               "1*ms",   "$1*,5",   "0x1*_f",    "10:00:00.1*Z", R"("a*\"")",
                               "'a*'",   "./a*/b",  "eyJa*.b.c", "aB1*==",       "0*.1234,5.6789"};

std::string stretched(std::string form, std::size_t length) {
  const std::size_t star = form.find('*');
  return form.replace(star, 1, length, form[star - 1]);
}

TEST_P(ScanShortcuts, ASignIsSeenAtAnyDistanceAndAlignment) {
  for (const char* form : far_signs) {
    SCOPED_TRACE(form);
    std::string text;
    for (std::size_t length = 0; length < 70; ++length) {
      for (int copy = 0; copy < 4; ++copy) {
        text += stretched(form, length) + " ";
      }
    }
    expect_tokens_of(text);
  }
}

// On a device a tile has 7680 bytes of its own, and sees about 400 more.
TEST_P(ScanShortcuts, ALongTokenMayLeaveItsTile) {
  for (const char* form : far_signs) {
    SCOPED_TRACE(form);
    std::string text;
    for (const std::size_t length : {380, 410, 470, 505, 2100}) {
      text.resize((text.size() / 7680 + 1) * 7680 - 5, ' ');
      text += stretched(form, length) + " ";
    }
    expect_tokens_of(text);
  }
}

TEST_P(ScanShortcuts, AMatchMayStartLinesBeforeItsLiteralAndEndLinesAfter) {
  std::string text;
  for (std::size_t gap = 0; gap < 700; gap += 99) {
    text += filled("x y\n", gap) + "a 1\n\n2" + filled("\n", gap) + "key\n3\n" +
            filled("4\n", gap) + "b keys lock me@host.org\n";
  }
  for (const char* pattern :
       {R"("key" \N+ \W)", R"(\W \N{2} "key" .)", R"(.{0,9} ("lock" | "key"))", R"(. ["lock" \E])",
        R"(\N "key"? \N)", R"(\N{>+0} "key")"}) {
    expect_matches_of(pattern, text);
  }
}

TEST_P(ScanShortcuts, SetsOfAnyWidthCrossTilesOfTokens) {
  const std::string text = filled(filled("a 1 ", 500) + "; " + filled("b ", 90), 14'000);
  for (const char* pattern :
       {R"(\W .{9} ";")", R"(\N .{40} ";")", R"(\N .{70} ";")", R"(";" [^";"]+ \N .{40} ";")"}) {
    expect_matches_of(pattern, text);
  }
}

}  // namespace
}  // namespace lockstep::tests
