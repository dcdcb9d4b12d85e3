#include <lockstep/similarity_reference.hpp>

#include <algorithm>
#include <bit>
#include <limits>

namespace lockstep::similarity::reference {
namespace {

std::vector<char32_t> symbols_of(ByteView bytes, bool utf8) {
  std::vector<char32_t> symbols;
  for (const std::uint8_t byte : bytes) {
    const int leading_ones = utf8 ? std::countl_one(byte) : 0;
    if (leading_ones == 1) {
      symbols.back() = symbols.back() * 64 + byte % 64;
    } else {
      symbols.push_back(byte % (256 >> leading_ones));
    }
  }
  return symbols;
}

std::int64_t substitution(const Costs& costs, char32_t a, char32_t b) {
  if (const auto& matrix = costs.matrix) {
    return matrix->scores[matrix->class_of[a]][matrix->class_of[b]];
  }
  const std::array by_equality{-costs.mismatch, costs.match};
  return by_equality[a == b ? 1 : 0];
}

std::int64_t border(const Costs& costs, std::size_t length) {
  if (costs.measure == Measure::local || length == 0) {
    return 0;
  }
  return -(costs.gap_open + static_cast<std::int64_t>(length - 1) * costs.gap_extend);
}

}  // namespace

std::int64_t score(const Costs& costs, ByteView query, ByteView candidate) {
  constexpr std::int64_t minus_infinity = std::numeric_limits<std::int64_t>::min() / 2;
  const std::vector<char32_t> a = symbols_of(query, costs.utf8);
  const std::vector<char32_t> b = symbols_of(candidate, costs.utf8);
  const std::int64_t least = costs.measure == Measure::local ? 0 : minus_infinity;

  // One row each of H and F.
  std::vector<std::int64_t> h(b.size() + 1);
  std::vector<std::int64_t> f(b.size() + 1, minus_infinity);
  for (std::size_t j = 0; j <= b.size(); ++j) {
    h[j] = border(costs, j);
  }
  std::int64_t largest = 0;
  for (std::size_t i = 1; i <= a.size(); ++i) {
    std::int64_t diagonal = h[0];
    std::int64_t e = minus_infinity;
    std::int64_t left = h[0] = border(costs, i);
    for (std::size_t j = 1; j <= b.size(); ++j) {
      e = std::max(e - costs.gap_extend, left - costs.gap_open);
      f[j] = std::max(f[j] - costs.gap_extend, h[j] - costs.gap_open);
      const std::int64_t paired = diagonal + substitution(costs, a[i - 1], b[j - 1]);
      diagonal = h[j];
      left = h[j] = std::max({paired, f[j], least, e});
      largest = std::max(largest, h[j]);
    }
  }
  if (costs.measure == Measure::local) {
    return largest;
  }
  return costs.measure == Measure::global ? h.back() : -h.back();
}

std::vector<Hit> best(Measure measure, std::vector<Hit> hits, std::size_t count) {
  std::ranges::sort(hits, [measure](Hit a, Hit b) {
    if (a.score == b.score) {
      return a.candidate < b.candidate;
    }
    return measure == Measure::levenshtein ? a.score < b.score : a.score > b.score;
  });
  hits.resize(std::min(count, hits.size()));
  return hits;
}

}  // namespace lockstep::similarity::reference
