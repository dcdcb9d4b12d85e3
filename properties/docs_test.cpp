#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <lockstep/input_file.hpp>

namespace lockstep::tests {
namespace {

std::string text_of(const std::filesystem::path& path) {
  const std::vector<std::uint8_t> bytes = read_file(path);
  return {bytes.begin(), bytes.end()};
}

// A quotation is a code block after a comment that names its file.
TEST(Docs, QuoteTheExamplesAsTheyAre) {
  for (const char* page : {"README.md", "docs/install.md", "docs/your-kernel.md"}) {
    const std::string text = text_of(page);
    const std::string mark = "<!-- ";
    ASSERT_THAT(text, testing::HasSubstr(mark)) << page;
    for (auto at = text.find(mark); at != std::string::npos; at = text.find(mark, at)) {
      at += mark.size();
      const std::string file = text.substr(at, text.find(' ', at) - at);
      const std::size_t first = text.find('\n', text.find("```", at)) + 1;
      EXPECT_THAT(text_of(file),
                  testing::HasSubstr(text.substr(first, text.find("```", first) - first)))
          << page;
    }
  }
}

}  // namespace
}  // namespace lockstep::tests
