// The host lexes a large file in stretches, from guesses at where logical lines start.
#include <lockstep/directives.hpp>

#include <algorithm>

#include "gpu/emulator/pages.hpp"
#include "oracles/workloads/directives_grammar.hpp"
#include "properties/support/on_backend.hpp"
#include "properties/support/text_bytes.hpp"
#include "workloads/directives/host_lexer.hpp"

namespace lockstep::tests {
namespace {

using adapters::repeated;

// If each did, a long comment would take quadratic time. Doing so here is a crash.
TEST(DirectivesStretches, AGuessDoesNotFollowACommentPastItsEnd) {
  using namespace directives::on_host;
  constexpr std::uint32_t size = 1 << 20;
  const emulator::Pages pages(size);
  pages.open(0, size / 2);
  auto* const bytes = reinterpret_cast<std::uint8_t*>(pages.data());
  std::ranges::copy(repeated("#/*\n", size / 8), bytes);
  Records records;
  EXPECT_FALSE(Lexer(find_stops_for(""), {bytes, size}, 0).try_run(size / 4, records));
}

TEST(DirectivesStretches, ANameMayLieInALaterStretch) {
  Context reference({.backend = Backend::reference});
  const directives::MacroTable macros;
  for (const char* unit : {"#/*\n#else */ if 1\n#endif\n", "#\\\n# if 1\n#if 0\n", "#// \\\n#if\n",
                           "#/*\n#*//*\n#*/ define A\n", "#/*\n"}) {
    const std::string text = repeated(unit, 100);
    const directives::Found right = find(reference, macros, {bytes_of(text)});
    for (const std::size_t chunk_bytes : {3, 16, 61}) {
      Context host({.backend = Backend::host, .threads = 2, .chunk_bytes = chunk_bytes});
      const directives::Found found = find(host, macros, {bytes_of(text)});
      EXPECT_EQ(found.records, right.records) << unit;
      EXPECT_EQ(found.files, right.files) << unit;
    }
  }
}

}  // namespace
}  // namespace lockstep::tests
