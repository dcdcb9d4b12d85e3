// What the fast paths pass over must never change a token or a match.
#include <lockstep/scan.hpp>
#include <lockstep/scan_reference.hpp>

#include "properties/scan/texts.hpp"
#include "properties/support/on_backend.hpp"

namespace lockstep::tests {
namespace {

using scan::Kind;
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

// Each is a token of its kind only by what comes after its run, at the `*`.
constexpr std::array<std::pair<const char*, Kind>, 15> far_signs{{{"a*://x", Kind::url},
                                                                  {"g*@b.co", Kind::email},
                                                                  {"g*é", Kind::word},
                                                                  {"v1*.2.3", Kind::version},
                                                                  {"-1* kg", Kind::quantity},
                                                                  {"1*ms", Kind::duration},
                                                                  {"$1*,5", Kind::money},
                                                                  {"0x1*_f", Kind::number},
                                                                  {"10:00:00.1*Z", Kind::timestamp},
                                                                  {R"("a*\"")", Kind::quoted},
                                                                  {"'a*'", Kind::quoted},
                                                                  {"./a*/b", Kind::path},
                                                                  {"eyJa*.b.c", Kind::jwt},
                                                                  {"gB1*==", Kind::base64},
                                                                  {"0*.1234,5.6789", Kind::geo}}};

std::string stretched(std::string form, std::size_t length) {
  const std::size_t star = form.find('*');
  return form.replace(star, 1, length, form[star - 1]);
}

TEST_P(ScanShortcuts, ASignIsSeenAtAnyDistanceAndAlignment) {
  for (const auto& [form, kind] : far_signs) {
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

// A device's tile is a few KiB and sees a few hundred bytes more. Wherever its edges are, each
// falls in one of these tokens.
TEST_P(ScanShortcuts, ALongTokenMayLeaveItsTile) {
  for (const auto& [form, kind] : far_signs) {
    std::string text;
    scan::TokenList expected;
    for (std::size_t length = 379; text.size() < 40'000; length += length < 520 ? 4 : 1500) {
      expected.starts.push_back(text.size());
      text += stretched(form, length);
      expected.starts.push_back(text.size());
      text += ' ';
      expected.kinds.insert(expected.kinds.end(), {kind, Kind::whitespace});
    }
    expected.starts.push_back(text.size());
    EXPECT_TRUE(Tokens(context(), bytes_of(text)).list() == expected) << form;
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

TEST(ScanShortcutsOnADevice, ALongRunThatLeadsToNoContactHasNoSuspects) {
  Context context({.backend = Backend::emulator});
  const auto loads_for = [&](const char* piece) {
    gpu::emulator().restart(1);
    EXPECT_EQ(Tokens(context, bytes_of(filled(piece, 1 << 15))).size(), 1 << 15);
    return gpu::emulator().counts().loads;
  };
  EXPECT_LT(loads_for("g."), 2 * loads_for("g;"));
}

}  // namespace
}  // namespace lockstep::tests
