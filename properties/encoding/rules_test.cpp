// The reference against iconv, and the host's shortcuts against the reference.
#include <gtest/gtest.h>
#include <iconv.h>

#include <set>

#include <lockstep/encoding.hpp>
#include <lockstep/encoding_reference.hpp>

#include "oracles/workloads/encoding.hpp"

namespace lockstep::tests {
namespace {

using encoding::ByteView;
using encoding::Encoding;

// UTF-16 as the target makes iconv refuse what lies past 10FFFF.
std::size_t bytes_that_decode(ByteView file, Encoding encoding) {
  iconv_t converter = iconv_open("UTF-16LE", std::string(name(encoding)).c_str());
  std::vector<char> input(file.begin(), file.end());
  std::vector<char> output(2 * file.size());
  char* from = input.data();
  char* to = output.data();
  std::size_t left = input.size();
  std::size_t room = output.size();
  iconv(converter, &from, &left, &to, &room);
  iconv_close(converter);
  return file.size() - left;
}

TEST(EncodingRules, IconvDecodesWhatIsNamedAndStopsWhereUtf8Does) {
  std::set<Encoding> seen;
  for (std::uint64_t seed = 0; seed < 150; ++seed) {
    Choices choices{Random(seed)};
    const adapters::EncodingInput input = adapters::EncodingAdapter::generate(choices);
    for (std::size_t index = 0; index < input.count(); ++index) {
      const ByteView file =
          ByteView(input.bytes).first(input.offsets[index + 1]).subspan(input.offsets[index]);
      const encoding::Report report = encoding::reference::classify(file);
      seen.insert(report.encoding);
      ASSERT_EQ(report.utf8_valid_up_to, bytes_that_decode(file, Encoding::utf8))
          << "seed " << seed;
      if (report.encoding != Encoding::binary && report.encoding != Encoding::unknown8bit) {
        ASSERT_EQ(bytes_that_decode(file, report.encoding), file.size()) << "seed " << seed;
      }
    }
  }
  EXPECT_EQ(seen.size(), 10) << "the generator must reach every answer";
}

// Ten controls leave the text one short of binary, so that a single missed byte shows.
TEST(EncodingRules, NoByteHidesInARunOfPlainText) {
  std::vector<std::uint8_t> text(340, 'a');
  std::fill_n(text.begin(), 10, 1);
  for (const HostVectors& vectors : host_vectors()) {
    if (!vectors.supported) {
      continue;
    }
    Context context({.backend = Backend::host, .vectors = vectors.name});
    for (std::size_t place = 10; place < text.size(); ++place) {
      for (int value = 0; value < 256; ++value) {
        text[place] = static_cast<std::uint8_t>(value);
        ASSERT_EQ(encoding::classify(context, text), encoding::reference::classify(text))
            << vectors.name << ": " << value << " at " << place;
      }
      text[place] = 'a';
    }
  }
}

}  // namespace
}  // namespace lockstep::tests
