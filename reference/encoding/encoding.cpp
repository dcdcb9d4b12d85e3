#include <lockstep/encoding_reference.hpp>

#include <algorithm>
#include <vector>

namespace lockstep::encoding::reference {
namespace {

using Wide = __uint128_t;

Wide sum(const Histogram& histogram, unsigned first, unsigned last) {
  Wide total = 0;
  for (unsigned value = first; value <= last; ++value) {
    total += histogram[value];
  }
  return total;
}

bool within(std::uint64_t value, std::uint64_t first, std::uint64_t last) {
  return first <= value && value <= last;
}

bool is_control(std::uint64_t value) {
  return within(value, 0x01, 0x06) || within(value, 0x0E, 0x19) || within(value, 0x1C, 0x1F) ||
         value == 0x7F;
}

// Table 3-7 of the Unicode standard. Bytes after the second are 80 to BF.
struct SequenceForm {
  unsigned first_lead, last_lead, first_second, last_second, length;
};

constexpr std::array<SequenceForm, 8> sequence_forms{{
    {0xC2, 0xDF, 0x80, 0xBF, 2},
    {0xE0, 0xE0, 0xA0, 0xBF, 3},
    {0xE1, 0xEC, 0x80, 0xBF, 3},
    {0xED, 0xED, 0x80, 0x9F, 3},
    {0xEE, 0xEF, 0x80, 0xBF, 3},
    {0xF0, 0xF0, 0x90, 0xBF, 4},
    {0xF1, 0xF3, 0x80, 0xBF, 4},
    {0xF4, 0xF4, 0x80, 0x8F, 4},
}};

// The length of the multi-byte sequence at the start of `rest`, or 0.
unsigned sequence_length(ByteView rest) {
  for (const SequenceForm& form : sequence_forms) {
    if (within(rest[0], form.first_lead, form.last_lead) && rest.size() >= form.length) {
      bool matches = within(rest[1], form.first_second, form.last_second);
      for (unsigned index = 2; index < form.length; ++index) {
        matches = matches && within(rest[index], 0x80, 0xBF);
      }
      return matches ? form.length : 0;
    }
  }
  return 0;
}

struct Utf8 {
  Wide good = 0;
  std::uint64_t valid_up_to = 0;
};

Utf8 read_utf8(ByteView file) {
  Utf8 utf8{0, file.size()};
  for (std::uint64_t offset = 0; offset < file.size();) {
    if (file[offset] < 0x80) {
      ++offset;
    } else if (const unsigned length = sequence_length(file.subspan(offset)); length > 0) {
      utf8.good += length;
      offset += length;
    } else {
      utf8.valid_up_to = std::min(utf8.valid_up_to, offset);
      ++offset;
    }
  }
  return utf8;
}

enum class Order : std::uint8_t { little, big };

struct View {
  bool well_formed = false;
  bool clean = false;
  Wide units = 0;
  Wide plain = 0;
  Wide gaps = 0;
};

View read_view(ByteView file, unsigned width, Order order) {
  View view{file.size() % width == 0, true, file.size() / width};
  bool awaits_low = false;
  for (std::uint64_t offset = 0; offset + width <= file.size(); offset += width) {
    std::uint64_t unit = 0;
    for (unsigned index = 0; index < width; ++index) {
      unit = unit * 256 + file[offset + (order == Order::big ? index : width - 1 - index)];
    }
    const bool is_high = within(unit, 0xD800, 0xDBFF);
    const bool is_low = within(unit, 0xDC00, 0xDFFF);
    if (width == 2 ? is_low != awaits_low : is_high || is_low || unit > 0x10FFFF) {
      view.well_formed = false;
    }
    awaits_low = is_high;
    if (unit == 0 || is_control(unit) || within(unit, 0xFFFE, 0xFFFF) ||
        within(unit, 0x40000, 0xDFFFF)) {
      view.clean = false;
    }
    if (unit == 0x09 || unit == 0x0A || unit == 0x0D || within(unit, 0x20, 0x7E)) {
      ++view.plain;
    }
    if (unit == 0x0A || unit == 0x0D || unit == 0x20) {
      ++view.gaps;
    }
  }
  view.well_formed = view.well_formed && !awaits_low;
  view.clean = view.clean && view.well_formed && view.units >= 2;
  return view;
}

struct Bom {
  std::vector<std::uint8_t> bytes;
  Encoding encoding;
  bool rest_agrees;
};

struct Answer {
  Encoding encoding;
  std::size_t bom_length = 0;
};

Answer answer(ByteView file, const Histogram& histogram, const Utf8& utf8) {
  const Wide high = sum(histogram, 0x80, 0xFF);
  const bool valid_utf8 = utf8.good == high;
  Wide controls = 0;
  for (unsigned value = 0; value < 256; ++value) {
    controls += is_control(value) ? histogram[value] : 0;
  }
  const View le16 = read_view(file, 2, Order::little);
  const View be16 = read_view(file, 2, Order::big);
  const View le32 = read_view(file, 4, Order::little);
  const View be32 = read_view(file, 4, Order::big);

  bool starts_with_bom = false;
  for (const Bom& bom : {Bom{{0xFF, 0xFE, 0x00, 0x00}, Encoding::utf32le, le32.well_formed},
                         Bom{{0x00, 0x00, 0xFE, 0xFF}, Encoding::utf32be, be32.well_formed},
                         Bom{{0xEF, 0xBB, 0xBF}, Encoding::utf8, valid_utf8},
                         Bom{{0xFF, 0xFE}, Encoding::utf16le, le16.well_formed},
                         Bom{{0xFE, 0xFF}, Encoding::utf16be, be16.well_formed}}) {
    if (std::ranges::equal(bom.bytes, file.first(std::min(file.size(), bom.bytes.size())))) {
      if (bom.rest_agrees) {
        return {bom.encoding, bom.bytes.size()};
      }
      starts_with_bom = true;
    }
  }

  if (le32.clean && !be32.well_formed) {
    return {Encoding::utf32le};
  }
  if (be32.clean && !le32.well_formed) {
    return {Encoding::utf32be};
  }

  const auto reads_as_text = [&](const View& view, const View& opposite) {
    return view.clean && (2 * view.plain > view.units ||
                          (view.gaps > 4 * opposite.gaps && 128 * view.gaps >= view.units &&
                           (!valid_utf8 || controls > 0)));
  };
  if (reads_as_text(le16, be16)) {
    return {Encoding::utf16le};
  }
  if (reads_as_text(be16, le16)) {
    return {Encoding::utf16be};
  }

  if (histogram[0] > 0 || 32 * controls > file.size()) {
    return {Encoding::binary};
  }
  if (high == 0) {
    return {Encoding::ascii};
  }
  if (valid_utf8) {
    return {Encoding::utf8};
  }
  const bool has_unassigned = histogram[0x81] > 0 || histogram[0x8D] > 0 || histogram[0x8F] > 0 ||
                              histogram[0x90] > 0 || histogram[0x9D] > 0;
  if (starts_with_bom || 2 * utf8.good > high || has_unassigned) {
    return {Encoding::unknown8bit};
  }
  return {sum(histogram, 0x80, 0x9F) > 0 ? Encoding::windows1252 : Encoding::iso8859_1};
}

}  // namespace

Histogram count_bytes(ByteView file) {
  Histogram histogram{};
  for (const std::uint8_t byte : file) {
    ++histogram[byte];
  }
  return histogram;
}

Encoding classify_histogram(const Histogram& histogram) {
  const Wide size = sum(histogram, 0x00, 0xFF);
  if (histogram[0] > size / 8) {
    return Encoding::utf16le;
  }
  if (sum(histogram, 0x80, 0xFF) == 0) {
    return Encoding::ascii;
  }
  const Wide tails = sum(histogram, 0x80, 0xBF);
  const Wide wanted =
      sum(histogram, 0xC2, 0xDF) + 2 * sum(histogram, 0xE0, 0xEF) + 3 * sum(histogram, 0xF0, 0xF4);
  if (std::max(tails, wanted) - std::min(tails, wanted) < (size + 19) / 20) {
    return Encoding::utf8;
  }
  return Encoding::iso8859_1;
}

Report classify(ByteView file) {
  const Histogram histogram = count_bytes(file);
  const Utf8 utf8 = read_utf8(file);
  const auto [encoding, bom_length] = answer(file, histogram, utf8);
  return {utf8.valid_up_to, encoding, static_cast<std::uint8_t>(bom_length),
          classify_histogram(histogram)};
}

}  // namespace lockstep::encoding::reference
