// The kernels' own rules, compiled for each instruction set.
#include "workloads/scan/host_readings.hpp"

#include <optional>

#include "gpu/runtime/host_vectors.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "workloads/scan/host_readings.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace lockstep::scan::on_host::HWY_NAMESPACE {
namespace {

#if HWY_TARGET != HWY_SCALAR
#include "workloads/scan/host_onsets-inl.hpp"
#endif

// Every token is first measured by its length, so that only numbers need a branch.
void read_magnitudes(const TokenView& all, Ranks* ranks, std::int64_t* HWY_RESTRICT magnitudes) {
  const TokenView tokens = all;
  Offset rank = 0;
  for (Offset first = 0; first < tokens.count; first += Ranks::tokens) {
    Ranks own{rank, 0};
    std::uint32_t numbers = 0;
    for (unsigned index = 0; index < std::min<Offset>(Ranks::tokens, tokens.count - first);
         ++index) {
      const Offset token = first + index;
      const unsigned is_significant = tokens.is_whitespace(token) ? 0 : 1;
      magnitudes[rank] =
          length_magnitude(tokens.text, tokens.starts[token + 1] - tokens.starts[token]);
      rank += is_significant;
      own.significant |= is_significant << index;
      numbers |= (tokens.kinds[token] == Kind::number ? 1U : 0U) << index;
    }
    ranks[first / Ranks::tokens] = own;
    for (; numbers != 0; numbers &= numbers - 1) {
      const int index = lowest_bit(numbers);
      magnitudes[own.before + bit_count(own.significant & ((1U << index) - 1))] =
          tokens.magnitude(first + index);
    }
  }
}

struct ReadEach {
  template <class Reading>
  HWY_NOINLINE void operator()(Offset count, Reading read) const {
    for (Offset item = 0; item < count; ++item) {
      read(item);
    }
  }

#if HWY_TARGET != HWY_SCALAR
  void operator()(Offset count, const Read<Pass::onsets>& read) const {
    for (Offset block = 0; block < count; block += lanes) {
      read_onsets(read.spectrum, block, std::min<Offset>(lanes, count - block));
    }
  }
#endif
};

void read_spectrum(const Spectrum& spectrum) { for_each_reading(spectrum, ReadEach()); }

}  // namespace
}  // namespace lockstep::scan::on_host::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lockstep::scan::on_host {

HWY_EXPORT(read_magnitudes);
HWY_EXPORT(read_spectrum);

Readers readers_for(std::string_view vectors) {
  const std::size_t index = vector_dispatch_index(vectors);
  return {HWY_DISPATCH_TABLE(read_magnitudes)[index], HWY_DISPATCH_TABLE(read_spectrum)[index]};
}

}  // namespace lockstep::scan::on_host
#endif
