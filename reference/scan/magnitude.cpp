#include <bit>
#include <string>

#include "reference/scan/readings.hpp"

namespace lockstep::scan::reference {
namespace {

constexpr std::int64_t unit = 1 << 24;

// A Number with its underscores gone.
Wide decimal_magnitude(const std::string& number) {
  const std::size_t mark = std::min(number.find_first_of("eE"), number.size());
  Wide exponent = 0;
  for (const char byte : number.substr(mark)) {
    exponent = is_digit(byte) ? std::min<Wide>(exponent * 10 + (byte - '0'), INT64_MAX) : exponent;
  }
  exponent *= number.find('-', mark) == std::string::npos ? 1 : -1;

  std::string digits;
  bool is_whole = true;
  for (const char byte : number.substr(0, mark)) {
    is_whole = is_whole && byte != '.';
    if (is_digit(byte)) {
      digits += byte;
      exponent += is_whole ? 1 : 0;
    }
  }
  const std::size_t zeros = digits.find_first_not_of('0');
  if (zeros == std::string::npos) {
    return 0;
  }
  digits.erase(0, zeros);
  digits.resize(18, '0');
  return (exponent - 1 - zeros) * unit +
         (lg(std::stoull(digits)) - lg(100'000'000'000'000'000)) * unit / lg(10);
}

Wide radix_magnitude(const std::string& digits, int digit_bits) {
  std::string bits;
  for (const char byte : digits) {
    const int value = is_hex(byte) ? std::stoi(std::string(1, byte), nullptr, 16) : 0;
    for (int bit = digit_bits - 1; bit >= 0 && is_hex(byte); --bit) {
      bits += (value >> bit & 1) != 0 ? '1' : '0';
    }
  }
  bits.erase(0, bits.find('1'));
  const std::string top = bits.substr(0, 64);
  return decimal_magnitude(std::to_string(std::stoull("0" + top, nullptr, 2))) +
         Wide{5050445} * (bits.size() - top.size());
}

}  // namespace

std::int64_t lg(std::uint64_t value) {
  const int top = static_cast<int>(std::bit_width(value)) - 1;
  std::uint64_t scaled = top > 31 ? value >> (top - 31) : value << (31 - top);
  std::int64_t result = top;
  for (int step = 0; step < 32; ++step) {
    scaled = scaled * scaled >> 31;
    result *= 2;
    if (scaled >= std::uint64_t{1} << 32) {
      scaled /= 2;
      ++result;
    }
  }
  return result;
}

Wide isqrt(Wide value) {
  Wide root = 0;
  for (Wide bit = Wide{1} << 48; bit > 0; bit /= 2) {
    root += (root + bit) * (root + bit) <= value ? bit : 0;
  }
  return root;
}

bool meets(syntax::Threshold threshold, Wide value, Wide one) {
  return threshold.is_at_least ? 100 * value >= threshold.hundredths * one
                               : 100 * value <= threshold.hundredths * one;
}

std::int64_t magnitude(Kind kind, std::string_view token) {
  if (kind != Kind::number) {
    return lg(token.size()) >> 8;
  }
  std::string number(token);
  std::erase(number, '_');
  Wide value = decimal_magnitude(number);
  for (const auto& [letters, bits] : {std::pair("xX", 4), std::pair("oO", 3), std::pair("bB", 1)}) {
    if (token.size() > 2 && token[0] == '0' && is_in(token[1], letters)) {
      value = radix_magnitude(number.substr(2), bits);
    }
  }
  return static_cast<std::int64_t>(std::clamp<Wide>(value, -1000 * unit, 1000 * unit));
}

bool passes(const syntax::Magnitude& test, std::int64_t own, std::span<const std::int64_t> window) {
  const Wide count = window.size();
  Wide sum = 0;
  Wide squares = 0;
  for (const Wide earlier : window) {
    sum += earlier;
    squares += earlier * earlier;
  }
  switch (test.scale) {
    case syntax::Magnitude::Scale::absolute:
      return meets(test.threshold, own, unit);
    case syntax::Magnitude::Scale::from_mean:
      return count > 0 && meets(test.threshold, count * own - sum, count * unit);
    default:
      return count * squares != sum * sum &&
             meets(test.threshold, count * own - sum, isqrt(count * squares - sum * sum));
  }
}

}  // namespace lockstep::scan::reference
