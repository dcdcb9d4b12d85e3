// Most files are sound text with a few flaws, because noise is only ever `binary`.
#include <algorithm>

#include "oracles/workloads/encoding.hpp"
#include "oracles/workloads/sample_text.hpp"

namespace lockstep::adapters {
namespace {

using Bytes = std::vector<std::uint8_t>;

// Either side of every limit in the rules.
char32_t edge_character(Choices& choices) {
  const auto limit = choices.pick<char32_t>(
      {0x01,    0x07,    0x09,    0x0B,    0x0D,     0x0E,     0x1A,      0x1C,   0x20,
       0x21,    0x7F,    0x80,    0x82,    0x8E,     0x90,     0x9E,      0xA0,   0x100,
       0x800,   0x1000,  0xD000,  0xD800,  0xDC00,   0xE000,   0xFFFE,    0xFFFF, 0x10000,
       0x10001, 0x1D800, 0x40000, 0xE0000, 0x100000, 0x110000, 0x1000000, 0x2000, 0xD9});
  return limit - static_cast<char32_t>(choices.below(2));
}

// A lead byte and its tails, at the edges of what UTF-8 allows.
Bytes edge_sequence(Choices& choices) {
  Bytes bytes{
      choices.pick<std::uint8_t>({0xC2, 0xC1, 0xC0, 0xDF, 0xE0, 0xE1, 0xEC, 0xED, 0xEE, 0xEF, 0xF0,
                                  0xF1, 0xF3, 0xF4, 0xF5, 0xF8, 0xFE, 0xFF, 0x80})};
  for (std::uint64_t tails = choices.below(4); tails > 0; --tails) {
    bytes.push_back(
        choices.pick<std::uint8_t>({0x80, 0x8F, 0x90, 0x9F, 0xA0, 0xBF, 0xBF, 0x7F, 0xC0}));
  }
  return bytes;
}

void add_flaw(Choices& choices, Bytes& file, TextForm form) {
  Bytes flaw;
  // From either end, and on a unit's boundary.
  std::size_t place = choices.size(file.size());
  place = (choices.one_in(2) ? file.size() - place : place) / 4 * 4;
  switch (choices.below(5)) {
    case 0:
    case 1:
      append_character(flaw, edge_character(choices), form);
      break;
    case 2:
      flaw = edge_sequence(choices);
      place = std::min<std::size_t>(place + choices.below(4), file.size());
      break;
    case 3:
      flaw.resize(1 + choices.size(file.size() / 8));
      std::ranges::fill(flaw, choices.pick<std::uint8_t>({0x01, 0x00, 0x7F, 0xC3, 0x80, 0x20}));
      break;
    default:
      file.resize(file.size() - choices.below(std::min<std::size_t>(file.size(), 4) + 1));
      return;
  }
  file.insert(file.begin() + static_cast<std::ptrdiff_t>(place), flaw.begin(), flaw.end());
}

Bytes generate_file(Choices& choices, std::size_t most) {
  const std::size_t size = choices.size(most);
  Random random = choices.bulk();
  Bytes file;
  if (choices.one_in(10)) {
    const std::uint64_t first = choices.below(256);
    const auto spread = choices.pick<std::uint64_t>({1, 2, 64, 256});
    std::generate_n(std::back_inserter(file), size,
                    [&] { return static_cast<std::uint8_t>(first + random.below(spread)); });
    return file;
  }
  const auto form = static_cast<TextForm>(choices.one_in(4) ? 0 : choices.below(text_form_count));
  if (choices.one_in(4)) {
    append_character(
        file, 0xFEFF,
        choices.one_in(4) ? static_cast<TextForm>(choices.below(text_form_count)) : form);
  }
  const std::uint64_t scripts = choices.between(1, 2);
  for (std::uint64_t left = scripts; left > 0; --left) {
    const auto script = static_cast<Script>(choices.below(script_count));
    Vocabulary(script, form, random, 16).append(file, size / scripts, random);
  }
  for (auto flaws = choices.pick<int>({0, 0, 1, 1, 1, 2, 4}); flaws > 0; --flaws) {
    add_flaw(choices, file, form);
  }
  return file;
}

encoding::Histogram generate_histogram(Choices& choices) {
  encoding::Histogram histogram{};
  const auto scale = choices.pick<std::uint64_t>({1, std::uint64_t{1} << 30, UINT64_MAX / 40});
  for (std::uint64_t bins = choices.below(7); bins > 0; --bins) {
    const auto bin = choices.pick<std::size_t>(
        {0x61, 0x00, 0x7F, 0x80, 0xBF, 0xC1, 0xC2, 0xDF, 0xE0, 0xEF, 0xF0, 0xF4, 0xF5});
    histogram.at(bin) = scale * choices.size(40);
  }
  return histogram;
}

}  // namespace

EncodingInput EncodingAdapter::generate(Choices& choices) {
  struct Mix {
    std::size_t files, file_bytes;
  };
  const auto mix = choices.pick<Mix>({{1, 256},
                                      {1, 1 << 15},
                                      {1, 1 << 22},
                                      {6, 2048},
                                      {6, 1 << 15},
                                      {6, 1 << 20},
                                      {100, 1024},
                                      {100, 1 << 13},
                                      {400, 16}});
  Input input;
  for (std::size_t files = mix.files == 1 ? 1 : choices.below(mix.files + 1); files > 0; --files) {
    input.add_file(generate_file(choices, mix.file_bytes));
  }
  input.skew = choices.below(32);
  for (std::uint64_t histograms = choices.size(70); histograms > 0; --histograms) {
    input.histograms.push_back(generate_histogram(choices));
  }
  return input;
}

}  // namespace lockstep::adapters
