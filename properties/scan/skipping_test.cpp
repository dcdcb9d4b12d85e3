// How much the host lexes, and that what it passes over changes no match.
#include <lockstep/scan.hpp>

#include <cstring>

#include "gpu/emulator/pages.hpp"
#include "properties/scan/texts.hpp"
#include "properties/support/on_backend.hpp"
#include "workloads/scan/text_source.hpp"

namespace lockstep::tests {
namespace {

using scan::Offset;
using scan::Pattern;
using scan::Span;
using Spans = std::vector<Span>;

class WatchedSource : public scan::TextSource {
 public:
  using TextSource::TextSource;

  scan::Job job_on_host(scan::on_host::Engine& engine, const scan::Cursor& from,
                        Offset to) const override {
    lexed += to - from.offset;
    largest = std::max(largest, to - from.offset);
    return TextSource::job_on_host(engine, from, to);
  }

  mutable Offset lexed = 0, largest = 0;
};

struct Watched {
  scan::Found found;
  Offset lexed, largest;
};

Watched watch(const std::string& pattern, const std::string& text, Settings settings = {},
              bool is_last = true) {
  settings.backend = Backend::host;
  settings.threads = 1;
  Context context(settings);
  const Pattern compiled(pattern);
  scan::Input input{bytes_of(text), 0, is_last};
  const WatchedSource source(compiled.compiled(), input);
  scan::Found found = advance(context, context.begin_call({}), source, {}, text.size());
  return {std::move(found), source.lexed, source.largest};
}

const std::vector<std::pair<const char*, std::vector<std::string>>>& rare_tokens() {
  static const std::vector<std::pair<const char*, std::vector<std::string>>> tokens{
      {R"(\I)", {"1.2.3.4", "255.255.255.255", "::1", "::abcd", "f::", "a:bb:ccc:dddd:1:2:3:4"}},
      {R"(\C)", {"1.2.3.255/8"}},
      {R"(\T)", {"10:00", "2024-01-02", "2024/01/02", "1/2/2024", "Jan 2 03:04:05"}},
      {R"(\V)", {"1.2.3", "v1.23456.7"}},
      {R"(\Z)", {"7B", "1.5GiB", "2kb"}},
      {R"(\R)", {"1ns", "2us", "3ms", "4y"}},
      {R"(\L)", {"./a", R"(C:\a)"}},
      {R"(\Q)", {"'a'", R"("b")"}},
      {R"(\D)", {filled("a1", 32)}},
      {R"([\U \E \$ \% \H \{jwt}])", {"a://b", "a@b.co", "$1", "1%", "#fff", "eyJ.a.b"}},
      {R"(\{phone})", {"+1 555 010 9999", "212-555-0100"}},
      {R"(\{uuid})", {"123e4567-e89b-12d3-a456-426614174000"}},
      {R"(\{mac})", {"00:1a:2B:3c:4d:5e", "00-11-22-33-44-55"}},
      {R"(\{card})", {"4111111111111111", "3782 822463 10005"}},
      {R"(\{geo})", {"1.0000,2.0000", "1.0000, -2.0000"}},
      {R"(\{base64})", {"ab+d/fghijklmn=="}},
      {R"(\{quantity})", {"5 kg"}},
      {R"(\N{mag>5})", {"100000", "1e5", "1.0E+9", "100_000", "0x186A0", "0o303240"}},
      {R"(\N{mag>12})", {"1000000000000", "0xE8D4A51000"}},
      {R"((?orbit:case "kiln_door"))", {"KILN_Door", "\u212A\u0130ln_door"}},
      {R"(`Q[a-c]{0,2}(xy)?\d+é|ZZ`)", {"Q1é", "Qabxy22é", "ZZ"}},
      {R"(\B)", {"()", "[a]", "{\n}"}}};
  return tokens;
}

TEST(ScanSkipping, OnlyTheLinesOfRareTokensAreLexed) {
  for (const auto& [pattern, tokens] : rare_tokens()) {
    for (const std::string& token : tokens) {
      std::string text;
      Spans expected;
      for (std::size_t shift = 0; shift < 65; ++shift) {
        text += filled("so on\n", 1500) + std::string(shift, ' ');
        expected.push_back({text.size(), text.size() + token.size()});
        text += token + (shift < 64 ? "\n" : "");
      }
      for (const HostVectors& vectors : host_vectors()) {
        if (vectors.supported) {
          const Watched run = watch(pattern, text, {.vectors = vectors.name});
          EXPECT_EQ(run.found.spans, expected) << token << " with " << vectors.name;
          EXPECT_LT(run.lexed, text.size() / 4) << token;
        }
      }
    }
  }
}

// If each stretch did, blank lines would take quadratic time. Doing so here is a crash.
TEST(ScanSkipping, AStretchOfBlankLinesDoesNotReadThoseBeforeIt) {
  constexpr Offset size = 1 << 20;
  constexpr Offset from = 3 * size / 4;
  const emulator::Pages pages(size);
  pages.open(size / 2, size / 2);
  std::memset(pages.data() + size / 2, '\n', size / 2);
  scan::Input input{{reinterpret_cast<const std::uint8_t*>(pages.data()), size}, 0, false};
  scan::on_host::Engine engine("");
  for (const char* written : {R"(\W "error")", R"(\W \B(.*))", R"(\N{>+3} "kg")"}) {
    const Pattern pattern(written);
    const scan::Found found =
        scan::TextSource(pattern.compiled(), input).scan_on_host(engine, {from}, size);
    EXPECT_EQ(found.spans, Spans()) << written;
    EXPECT_EQ(found.next.offset, size) << written;
  }
}

TEST(ScanSkipping, AMatchMayStartManyBlankLinesBeforeItsClue) {
  const std::string text = "1\nsome\n" + std::string(20'000, '\n') + "error\n";
  for (const std::size_t chunk_bytes : {256, 1 << 20}) {
    EXPECT_EQ(watch(R"(\W "error")", text, {.chunk_bytes = chunk_bytes}).found.spans,
              (Spans{{2, text.size() - 1}}));
  }
}

// The first and last never close, the second does so far away, and the third is wrongly closed.
std::string with_loose_brackets() {
  const std::string calls = filled("f(x) g[\n1]\n", 20'000);
  return "a(\n" + calls + "b(\n" + filled("[]\n", 1500) + ")\n" + calls + "c( ]\n" + calls + "d(\n";
}

TEST(ScanSkipping, ABracketThatNeverClosesHoldsUpNothing) {
  const std::string text = with_loose_brackets();
  Context reference({.backend = Backend::reference});
  for (const char* pattern : {R"(\W \B(.*))", R"(\W \B)", R"(\W \K \B(.*?))", R"(\B(\B[]*))"}) {
    const Watched run = watch(pattern, text, {.chunk_bytes = 512});
    EXPECT_TRUE(run.found.spans == find(reference, Pattern(pattern), bytes_of(text))) << pattern;
    EXPECT_LT(run.largest, text.size() / 8) << pattern;
  }
}

TEST(ScanSkipping, ABracketThatMayYetCloseIsWaitedFor) {
  const std::string text = "f(x)\n" + with_loose_brackets();
  const Watched run = watch(R"(\W \B)", text, {.chunk_bytes = 512}, false);
  EXPECT_EQ(run.found.spans, (Spans{{0, 4}}));
  EXPECT_EQ(run.found.next.offset, 5);
  EXPECT_LT(run.largest, text.size() / 8);
}

TEST(ScanSkipping, AnUndecidedAttemptIsNotReadAgainUntilItEnds) {
  Context host({.backend = Backend::host, .threads = 1, .chunk_bytes = 4096});
  const std::string part = filled("some words 12\n", 10'000);
  for (const char* written : {"a .* z", "a .*? z", R"(a (\W{2} \N)+ z)", "a .{40} .*? z"}) {
    const Pattern pattern(written);
    std::string text = "1 a\n";
    scan::Cursor cursor;
    Offset lexed = 0;
    for (int round = 0; round < 40; ++round) {
      text += part;
      scan::Input input{bytes_of(text), 0, false};
      const WatchedSource source(pattern.compiled(), input);
      cursor = advance(host, host.begin_call({}), source, cursor, text.size()).next;
      lexed += source.lexed;
    }
    EXPECT_LT(lexed, 2 * text.size()) << written;
    text += "z\n";
    scan::Input input{bytes_of(text)};
    const WatchedSource source(pattern.compiled(), input);
    EXPECT_EQ(advance(host, host.begin_call({}), source, cursor, text.size()).spans,
              (Spans{{2, text.size() - 1}}));
  }
}

TEST(ScanSkipping, AnAttemptThatEndsOrFailsIsToldAtOnce) {
  Context host({.backend = Backend::host, .chunk_bytes = 512});
  const std::string part = filled("1 2\n", 5000);
  for (const char* last : {"z\n", "; 7 ;\n"}) {
    scan::Scanner scanner(host, Pattern(R"(a \N* z | ";" \N)"));
    for (const std::string& piece : {std::string("a\n"), part, part, part}) {
      EXPECT_EQ(scanner.feed(bytes_of(piece)), Spans());
    }
    const Offset end = 2 + 3 * part.size();
    EXPECT_EQ(scanner.feed(bytes_of(last)),
              (Spans{*last == 'z' ? Span{0, end + 1} : Span{end, end + 3}}));
  }
}

TEST(ScanSkipping, OnsetsAreTheSameWithAnyVectors) {
  const std::string text =
      filled(filled("plain words ", 700) + filled("10.5,", 333) + filled("é→", 90) + "\n", 41'000);
  Context reference({.backend = Backend::reference});
  const Spans expected = find(reference, Pattern(R"(\F{onset})"), bytes_of(text));
  EXPECT_GT(expected.size(), 50);
  for (const HostVectors& vectors : host_vectors()) {
    if (vectors.supported) {
      EXPECT_EQ(watch(R"(\F{onset})", text, {.vectors = vectors.name}).found.spans, expected)
          << vectors.name;
    }
  }
}

}  // namespace
}  // namespace lockstep::tests
