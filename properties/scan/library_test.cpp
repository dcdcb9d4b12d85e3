#include <lockstep/phases.hpp>
#include <lockstep/placed.hpp>
#include <lockstep/scan.hpp>

#include "properties/scan/texts.hpp"
#include "properties/support/on_backend.hpp"

namespace lockstep::tests {
namespace {

using scan::ByteView;
using scan::Kind;
using scan::Pattern;
using scan::Span;
using scan::Tokens;
using Spans = std::vector<Span>;

using ScanLibrary = OnBackend;
LOCKSTEP_ON_BACKENDS(ScanLibrary, Backend::reference, Backend::host, Backend::emulator,
                     Backend::cuda);

TEST_P(ScanLibrary, TooLittleRoomGetsTheFirstSpansAndTheCount) {
  std::array<Span, 3> spans{{{}, {}, {7, 7}}};
  EXPECT_EQ(find(context(), Pattern("\\N"), bytes_of("1 a 22 3"), std::span(spans).first(2)), 3);
  EXPECT_THAT(spans, testing::ElementsAre(Span{0, 1}, Span{4, 6}, Span{7, 7}));
}

TEST_P(ScanLibrary, TheCallersOwnTokensAreMatchedAsGiven) {
  const ByteView text = bytes_of("a.b==12 x");
  const std::vector<std::uint64_t> starts{0, 3, 5, 9};
  const Tokens tokens(context(), text, starts, std::array{Kind::word, Kind::punct, Kind::number});
  EXPECT_EQ(find(context(), Pattern(R"("a.b" "==" \N{mag>1})"), tokens), (Spans{{0, 9}}));
}

TEST_P(ScanLibrary, TokensThatDoNotTileTheTextAreRefused) {
  const auto refuses = [&](std::vector<std::uint64_t> starts, std::vector<Kind> kinds,
                           const char* cause) {
    EXPECT_THAT([&] { const Tokens refused(context(), bytes_of("ab("), starts, kinds); },
                throws<InputError>(cause));
  };
  refuses({}, {}, "one more start");
  refuses({0, 2}, {Kind::word}, "size of the text");
  refuses({0, 9, 3}, {Kind::word, Kind::word}, "token 0");
  refuses({0, 0, 3}, {Kind::word, Kind::word}, "token 0 is empty");
  refuses({0, 3}, {std::bit_cast<Kind>(std::uint8_t{99})}, "no kind");
  refuses({0, 2, 3}, {Kind::word, Kind::close}, "token 1 is not one of");
}

TEST_P(ScanLibrary, HeldTokensServeAnotherBackEnd) {
  const Tokens tokens(context(), bytes_of("a 1\n b"));
  Context host({.backend = Backend::host});
  EXPECT_EQ(tokens.size(), 5);
  EXPECT_EQ(find(host, Pattern(R"(\N \W)"), tokens), (Spans{{2, 6}}));
}

using ScanOnDevice = OnBackend;
LOCKSTEP_ON_DEVICES(ScanOnDevice);

TEST_P(ScanOnDevice, AForcedDeviceRefusesWhatAutoGivesToTheHost) {
  const Pattern pattern(R"(\W \B)");
  Placed<std::uint8_t> text(context(), gpu::Memory::device, bytes_of("f(x) g"));
  EXPECT_THAT([&] { find(context(), pattern, text.span()); }, throws<InputError>("which has \\B"));
  Context automatic({.device = GetParam()});
  EXPECT_EQ(find(automatic, pattern, text.span()), (Spans{{0, 4}}));
  EXPECT_EQ(automatic.ran(), Backend::host);
}

// The chunk size stands in for the card's memory, which no window may outgrow.
TEST_P(ScanOnDevice, AMatchMayBeLongerThanTheCardCanHold) {
  const std::string text = "a\n" + filled("1 2\n", 1 << 17) + "z 3 a 4";
  Context small({.backend = GetParam(), .chunk_bytes = 1 << 10});
  PhaseLog log;
  small.set_phase_log(&log);
  EXPECT_EQ(find(small, Pattern(R"(a \N* z | a \N)"), bytes_of(text)),
            (Spans{{0, text.size() - 6}, {text.size() - 3, text.size()}}));
  EXPECT_TRUE(log.take().seconds.contains("scan")) << "the host's phase";
}

// Each makes rules or matches read to the far end from many starts.
const std::vector<std::pair<const char*, const char*>>& hard_cases() {
  static const std::vector<std::pair<const char*, const char*>> cases{
      {"1 ", R"(\N+ \W)"},    {"1\n", R"(\N+ \W | \N)"},
      {"\\\"", "\\Q"},        {"\\' ", "\\Q"},
      {"a.", "\\E"},          {"ab+", "\\U"},
      {"a://", "\\U"},        {"eyJ-", "\\{jwt}"},
      {"1.5s", "\\R"},        {"1.1.1-", "\\V"},
      {"0", "\\N"},           {"é", "\\W"},
      {"\"a\",", R"(\Q \P)"}, {"\u00A0", R"(^ .)"},
      {"a ", ". ."},          {"./", "\\L"}};
  return cases;
}

TEST(ScanWork, GrowsInStepWithTheTextOnADevice) {
  Context context({.backend = Backend::emulator});
  Context host({.backend = Backend::host});
  for (const auto& [piece, pattern] : hard_cases()) {
    std::vector<std::uint64_t> loads;
    for (const std::size_t size : {8192, 32768}) {
      const std::string text = filled(piece, size) + "_";
      gpu::emulator().restart(1);
      EXPECT_EQ(find(context, Pattern(pattern), bytes_of(text)),
                find(host, Pattern(pattern), bytes_of(text)));
      loads.push_back(gpu::emulator().counts().loads);
    }
    EXPECT_LT(loads[1], 6 * loads[0]) << piece;
  }
}

// In quadratic time these would take hours.
TEST(ScanWork, LongRunsFinishOnTheHost) {
  Context host({.backend = Backend::host});
  for (const auto& [piece, pattern] : hard_cases()) {
    const std::string text = filled(piece, std::size_t{4} << 20) + "_";
    const Tokens tokens(host, bytes_of(text));
    EXPECT_EQ(find(host, Pattern(pattern), bytes_of(text)), find(host, Pattern(pattern), tokens))
        << piece;
  }
  const std::string numbers = filled("1\n", std::size_t{1} << 20);
  for (const char* pattern :
       {R"(\N++ \W)", R"(\N \K \N+ \W)", R"((\N || .)+ \W)", R"(((\W?|\P?){30})* \z \W)"}) {
    EXPECT_THAT(find(host, Pattern(pattern), bytes_of(numbers)), testing::IsEmpty()) << pattern;
  }
}

TEST(ScanWork, BlankLinesAndNestedCommitsFinish) {
  Context host({.backend = Backend::host, .chunk_bytes = 256});
  for (const char* blank : {"\n", "\u00A0\n"}) {
    const std::string text = "1" + filled(blank, std::size_t{8} << 20) + "100";
    const Spans last{{text.size() - 3, text.size()}};
    EXPECT_EQ(find(host, Pattern(R"(\N{>+1})"), bytes_of(text)), last);
    EXPECT_EQ(find(host, Pattern(R"(\N{>+1})"), Tokens(host, bytes_of(text))), last);
  }
  EXPECT_EQ(find(host, Pattern(filled("(", 200) + "a" + filled("|>b)", 800)), bytes_of("a c b")),
            (Spans{{0, 1}, {4, 5}}));
}

TEST(Scanner, AnswersAsSoonAsALineSettlesAMatchAndKeepsLittle) {
  Context host({.backend = Backend::host});
  scan::Scanner scanner(host, Pattern(R"(\W \N)"));
  EXPECT_EQ(scanner.feed(bytes_of("a 1\nb")), (Spans{{0, 3}}));
  EXPECT_EQ(scanner.feed(bytes_of("\n2")), Spans());
  EXPECT_EQ(scanner.feed(bytes_of("3\n")), (Spans{{4, 8}}));
  const std::string part = filled("x y\n", 1000);
  for (int count = 0; count < 1000; ++count) {
    scanner.feed(bytes_of(part));
    ASSERT_LT(scanner.kept().size(), 8192);
  }
  scanner.feed(bytes_of("5"));
  EXPECT_EQ(scanner.finish(), (Spans{{1'000'007, 1'000'010}}));
  EXPECT_THAT([&] { scanner.feed({}); }, throws<InputError>("finished"));
  EXPECT_THAT([&] { const scan::Scanner refused(host, Pattern(R"(. ~"x")")); },
              throws<InputError>("whole input"));
}

}  // namespace
}  // namespace lockstep::tests
