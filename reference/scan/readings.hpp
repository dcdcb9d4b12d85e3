// Magnitudes and spectral readings. docs/scan-readings.md has the arithmetic.
#pragma once

#include <map>
#include <set>
#include <span>

#include <lockstep/scan_syntax.hpp>

#include "reference/scan/text.hpp"

namespace lockstep::scan::reference {

__extension__ using Wide = __int128;

// About log2(value) * 2^32.
std::int64_t lg(std::uint64_t value);
Wide isqrt(Wide value);
bool meets(syntax::Threshold threshold, Wide value, Wide one);

std::int64_t magnitude(Kind kind, std::string_view token);
bool passes(const syntax::Magnitude& test, std::int64_t own, std::span<const std::int64_t> window);

// Z of the window that ends at this byte.
std::int64_t window_bits(const Text& text, Offset at);

class Spectrum {
 public:
  explicit Spectrum(Text text) : text_(text) {}

  bool passes(const syntax::Spectral& test, Offset start, Offset end);

 private:
  struct Period {
    std::int64_t lag = 0, strength = 0;
  };

  Period period_at(Offset at);
  bool is_onset(Offset at);

  Text text_;
  std::map<Offset, Period> periods_;
  std::map<Offset, std::set<Offset>> onsets_;  // by block
};

}  // namespace lockstep::scan::reference
