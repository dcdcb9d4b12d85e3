// What `check` does not cover: bad arguments, kinds of memory, and sizes past 32 bits.
#include <sys/mman.h>

#include <algorithm>

#include <lockstep/encoding.hpp>
#include <lockstep/placed.hpp>

#include "properties/support/on_backend.hpp"
#include "properties/support/small_device.hpp"
#include "properties/support/text_bytes.hpp"

namespace lockstep::tests {
namespace {

using encoding::ByteView;
using encoding::Encoding;
using encoding::Histogram;
using encoding::Report;
using gpu::Memory;
using Offsets = std::vector<std::uint64_t>;

class EncodingCall : public OnBackend {};

TEST_P(EncodingCall, SaysWhichBackEndRan) {
  EXPECT_EQ(encoding::classify(context(), bytes_of("caf\xC3\xA9")),
            (Report{5, Encoding::utf8, 0, Encoding::utf8}));
  EXPECT_EQ(context().ran(), GetParam() == Backend::automatic ? Backend::host : GetParam());
}

TEST_P(EncodingCall, ABatchMayBeASliceOrEmpty) {
  const ByteView bytes = bytes_of("\xE2\x82\xAC\xE2\x82\xAC");
  const Offsets offsets{1, 3, 3, 5};
  std::vector<Report> reports(3);
  encoding::classify(context(), {bytes, offsets}, reports);
  EXPECT_EQ(reports[0].encoding, Encoding::windows1252)
      << "the lead byte before the slice is no part of it";
  EXPECT_EQ(reports[1].encoding, Encoding::ascii);
  EXPECT_EQ(reports[2].utf8_valid_up_to, 0) << "nor is the tail after it";
  EXPECT_NO_THROW(encoding::classify(context(), {bytes, std::span(offsets).first(1)}, {}));
  EXPECT_NO_THROW(encoding::classify(context(), {bytes, std::span(offsets).first(0)}, {}));
}

TEST_P(EncodingCall, StringsOfOneTextAreEachJudgedAlone) {
  const ByteView bytes =
      bytes_of("plain text, \xEF\xBB\xBFmarked, a long caf\xC3\xA9 \xE2\x82\xAC.");
  const Offsets offsets{0, 12, 12, 23, 35, 37, 37, 40};
  std::vector<Report> reports(7);
  encoding::classify(context(), {bytes, offsets}, reports);
  const Report empty{0, Encoding::ascii, 0, Encoding::ascii};
  EXPECT_THAT(reports,
              testing::ElementsAre(Report{12, Encoding::ascii, 0, Encoding::ascii}, empty,
                                   Report{11, Encoding::utf8, 3, Encoding::utf8},
                                   Report{12, Encoding::utf8, 0, Encoding::utf8},
                                   Report{1, Encoding::iso8859_1, 0, Encoding::iso8859_1}, empty,
                                   Report{0, Encoding::windows1252, 0, Encoding::iso8859_1}));
}

TEST_P(EncodingCall, BadOffsetsAreNamed) {
  std::vector<Memory> kinds{Memory::pageable};
  if (runs_kernels(GetParam())) {
    kinds.push_back(Memory::device);
  }
  for (const Memory memory : kinds) {
    Placed<std::uint8_t> bytes(context(), memory, bytes_of("abcdef"));
    for (const auto& bad :
         {std::pair(Offsets{0, 4, 2}, "offsets[2] is 2, less than the one before"),
          std::pair(Offsets{0, 7, 7}, "offsets[1] is 7, past the end of 6 bytes"),
          std::pair(Offsets{0, 1, UINT64_MAX}, "offsets[2] is 18446744073709551615")}) {
      Placed<std::uint64_t> offsets(context(), memory, bad.first);
      const encoding::Files files{bytes.span(), offsets.span()};
      std::vector<Report> reports(2);
      std::vector<Histogram> histograms(2);
      EXPECT_THAT([&] { encoding::classify(context(), files, reports); },
                  throws<InputError>(bad.second));
      EXPECT_THAT([&] { encoding::count_bytes(context(), files, histograms); },
                  throws<InputError>(bad.second));
      EXPECT_THAT(reports, testing::Each(Report{})) << "a refused call writes nothing";
      EXPECT_THAT(histograms, testing::Each(Histogram{}));
    }
  }
}

TEST_P(EncodingCall, ResultsMustFit) {
  std::vector<Report> reports(2);
  EXPECT_THAT([&] { encoding::classify(context(), {bytes_of("a")}, reports); },
              throws<InputError>("room for 2 results, but there are 1 inputs"));
  EXPECT_THAT(
      [&] { encoding::classify(context(), ByteView(static_cast<std::uint8_t*>(nullptr), 3)); },
      throws<InputError>("null pointer"));
}

TEST_P(EncodingCall, AHistogramMayAddUpToMoreThan64Bits) {
  std::vector<Histogram> histograms(2);
  histograms[0][0xF0] = UINT64_MAX / 3;
  histograms[0][0x80] = UINT64_MAX;
  histograms[1][0x00] = std::uint64_t{1} << 60;
  histograms[1][0x61] = histograms[1][0x62] = std::uint64_t{1} << 63;
  std::vector<Encoding> classes(2);
  encoding::classify_histograms(context(), histograms, classes);
  EXPECT_THAT(classes, testing::ElementsAre(Encoding::utf8, Encoding::ascii));
}

TEST_P(EncodingCall, ADetectorAgreesWhereverTheFileIsCut) {
  using namespace std::string_view_literals;
  for (const std::string_view text : {"a\xF0\x9F\x9A\x80z\xE2\x82\xAC\xF0\x9F\x9A"sv,
                                      "\xFF\xFE\x3D\xD8\x80\xDE\x61\0\x3D\xD8\x80\xDE"sv}) {
    const ByteView file = bytes_of(text);
    for (std::size_t first = 0; first <= file.size(); ++first) {
      for (std::size_t second = first; second <= file.size(); ++second) {
        encoding::Detector detector(context());
        detector.feed(file.first(first));
        ASSERT_EQ(detector.report(), encoding::classify(context(), file.first(first)));
        detector.feed(file.first(second).subspan(first));
        detector.feed(file.subspan(second));
        ASSERT_EQ(detector.report(), encoding::classify(context(), file))
            << first << ", " << second;
      }
    }
  }
}

LOCKSTEP_ON_BACKENDS(EncodingCall, Backend::reference, Backend::host, Backend::automatic,
                     Backend::emulator, Backend::cuda);

class EncodingOnDevice : public OnBackend {};

TEST_P(EncodingOnDevice, DeviceMemoryIsRefusedByBackEndsThatCannotReadIt) {
  Placed<std::uint8_t> bytes(context(), Memory::device, bytes_of("abc"));
  for (const Backend backend : {Backend::reference, Backend::host, Backend::emulator}) {
    if (backend != GetParam()) {
      Context other({.backend = backend});
      EXPECT_THAT([&] { encoding::classify(other, bytes.span()); },
                  throws<InputError>("cannot use device memory"));
    }
  }
  encoding::Detector detector(context());
  EXPECT_THAT([&] { detector.feed(bytes.span()); }, throws<InputError>("not device memory"));
}

TEST_P(EncodingOnDevice, AutoFollowsDataToACardButNeverToTheEmulator) {
  Placed<std::uint8_t> bytes(context(), Memory::device, bytes_of("abc"));
  Context automatic;
  if (GetParam() == Backend::emulator) {
    EXPECT_THROW(encoding::classify(automatic, bytes.span()), InputError);
    return;
  }
  EXPECT_EQ(encoding::count_bytes(automatic, bytes.span())['b'], 1);
  EXPECT_EQ(automatic.ran(), Backend::cuda);
}

TEST_P(EncodingOnDevice, AFileOrABatchMayExceedIt) {
  constexpr std::size_t free_bytes = 128 << 10;
  const std::string text = std::string(3 * free_bytes, 'a') + "\xE9";
  Offsets offsets;
  for (std::uint64_t offset = 0; offset < 3 * free_bytes / 2; offset += 1000) {
    offsets.push_back(offset);
  }
  offsets.push_back(text.size());
  const auto results_on = [&](Backend backend) {
    SmallDevice small(free_bytes);
    Context own(small.settings(backend, GetParam(), free_bytes / 8));
    std::vector<Report> reports(offsets.size() - 1);
    std::vector<Histogram> histograms(offsets.size() - 1);
    encoding::classify(own, {bytes_of(text), offsets}, reports);
    encoding::count_bytes(own, {bytes_of(text), offsets}, histograms);
    return std::tuple(reports, histograms, encoding::classify(own, bytes_of(text)),
                      encoding::count_bytes(own, bytes_of(text)));
  };
  const auto right = results_on(Backend::reference);
  EXPECT_TRUE(results_on(GetParam()) == right);
  EXPECT_TRUE(results_on(Backend::split) == right);
}

LOCKSTEP_ON_DEVICES(EncodingOnDevice);

// 5 GiB of zeros that take no memory, with a little text past 4 GiB.
class PastFourGibibytes : public OnBackend {
 protected:
  static constexpr std::uint64_t size = std::uint64_t{5} << 30;
  static constexpr std::uint64_t text_offset = (std::uint64_t{1} << 32) + 1001;

  void expect_right(ByteView bytes) {
    EXPECT_EQ(encoding::classify(context(), bytes),
              (Report{text_offset + 2, Encoding::binary, 0, Encoding::utf16le}));
    Histogram expected{size - 3};
    expected[0xC3] = expected[0xA9] = expected[0xFF] = 1;
    EXPECT_EQ(encoding::count_bytes(context(), bytes), expected);

    const Offsets offsets{1, text_offset + 3, text_offset + 3, size};
    std::vector<Report> reports(3);
    encoding::classify(context(), {bytes, offsets}, reports);
    EXPECT_EQ(reports[0].utf8_valid_up_to, text_offset + 1);
    EXPECT_EQ(reports[2].utf8_valid_up_to, size - text_offset - 3);
    std::vector<Histogram> histograms(3);
    encoding::count_bytes(context(), {bytes, offsets}, histograms);
    EXPECT_EQ(histograms[0][0], text_offset - 1);
    EXPECT_EQ(histograms[0][0xFF], 1);
  }
};

TEST_P(PastFourGibibytes, CountsAndOffsetsAreRight) {
  void* pages = mmap(nullptr, size, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  ASSERT_NE(pages, MAP_FAILED);
  const std::shared_ptr<void> unmap(pages, [](void* mapped) { munmap(mapped, size); });
  madvise(pages, size, MADV_HUGEPAGE);
  const std::span bytes(static_cast<std::uint8_t*>(pages), size);
  std::ranges::copy(bytes_of("\xC3\xA9\xFF"), &bytes[text_offset]);

  expect_right(bytes);
  if (GetParam() == Backend::cuda) {
    expect_right(Placed<std::uint8_t>(context(), Memory::device, bytes).span());
  }
}

LOCKSTEP_ON_BACKENDS(PastFourGibibytes, Backend::host, Backend::cuda);

}  // namespace
}  // namespace lockstep::tests
