#include <array>
#include <numeric>
#include <vector>

#include "reference/scan/readings.hpp"

namespace lockstep::scan::reference {
namespace {

using Value = std::int64_t;
using Mix = std::array<Value, 5>;

constexpr Value one = 1 << 30;
constexpr Offset onset_block = 4096;

Value mul(Value a, Value b) { return a * b >> 30; }

Value entropy(const Text& text, Offset at) {
  return window_bits(text, at) / (24 * std::min<Offset>(at + 1, 64));
}

std::optional<std::size_t> byte_class(const Text& text, Offset at) {
  constexpr std::array<unicode::Pair, 5> combining{
      {{0x300, 0x36F}, {0x1AB0, 0x1AFF}, {0x1DC0, 0x1DFF}, {0x20D0, 0x20FF}, {0xFE20, 0xFE2F}}};
  const int byte = text[at];
  if (const auto start = byte >= 0x80 ? text.wide_start(at) : std::nullopt) {
    if (text.wide(*start, unicode::alphabetic) > 0 || text.wide(*start, combining) > 0) {
      return 1;
    }
    if (*start != at) {
      return std::nullopt;
    }
    if (text.wide(at, unicode::numeric) > 0) {
      return 0;
    }
    return text.wide(at, unicode::white_space) > 0 ? 2 : 3;
  }
  if (is_word(byte)) {
    return is_digit(byte) ? 0 : 1;
  }
  if (is_blank(byte)) {
    return 2;
  }
  return byte >= 0x21 && byte <= 0x7E ? 3 : 4;
}

syntax::Texture texture(const Text& text, const std::vector<Offset>& samples, Value entropy_sum) {
  constexpr Value first_weight = 33035563;
  Mix totals{};
  Value wide = 0;
  for (const Offset sample : samples) {
    Value weight = first_weight;
    for (Offset at = sample; at >= 0 && at > sample - 512; --at) {
      if (const auto found = byte_class(text, at)) {
        totals.at(*found) += weight;
      }
      wide += text[at] >= 0x80 && text.wide_start(at) ? weight : 0;
      weight -= mul(first_weight, weight);
    }
  }
  const auto [digits, letters, blanks, marks, others] = totals;
  const Value all = digits + letters + blanks + marks + others;
  const Value full = static_cast<Value>(samples.size()) * one;
  if (100 * entropy_sum > 85 * full + 15 * wide || 10 * others > 3 * full) {
    return syntax::Texture::data;
  }
  if (100 * letters > 55 * all && 100 * marks < 12 * all) {
    return syntax::Texture::prose;
  }
  if (100 * marks > 20 * all && 100 * letters > 12 * all) {
    return syntax::Texture::code;
  }
  return 100 * marks > 12 * all && 100 * digits > 10 * all ? syntax::Texture::math
                                                           : syntax::Texture::mixed;
}

class Average {
 public:
  explicit Average(Value rate) : rate_(rate) {}

  Value take(Value sample) {
    weight_ += mul(rate_, one - weight_);
    return value_ += mul(rate_ * one / weight_, sample - value_);
  }

 private:
  Value rate_, weight_ = 0, value_ = 0;
};

Value distance(const Mix& a, const Mix& b) {
  Wide sum = 0;
  for (std::size_t index = 0; index < a.size(); ++index) {
    sum += Wide{a.at(index) - b.at(index)} * (a.at(index) - b.at(index));
  }
  return static_cast<Value>(isqrt(sum));
}

class ChangeDetector {
 public:
  // The steps that it marks.
  std::set<Offset> run(const Text& text, Offset start, Offset end) {
    for (Offset step = 0; step < end - start; ++step) {
      const Value change = take(text, start + step);
      if (step == 0) {
        mean_ = change;
        deviation_ = change / 2 + one / 100;
        continue;
      }
      const Value limit = 3 * std::max({deviation_, mean_ / 80, Value{1074}});
      const Value gap = step >= 32 ? std::clamp(change - mean_, -limit, limit) : change - mean_;
      mean_ += gap / 50;
      deviation_ += (std::abs(gap) - deviation_) / 50;
      if (step >= 32) {
        decide(step, change);
      }
    }
    return marks_;
  }

 private:
  Value take(const Text& text, Offset at) {
    if (const auto found = byte_class(text, at)) {
      for (std::size_t index = 0; index < fast_.size(); ++index) {
        fast_.at(index) = fast_averages_[index].take(index == *found ? one : 0);
        slow_.at(index) = slow_averages_[index].take(index == *found ? one : 0);
      }
    }
    const Value own = entropy(text, at);
    return distance(fast_, slow_) + 2 * std::abs(own - base_.take(own));
  }

  void decide(Offset step, Value change) {
    const Value bar = mean_ + std::max(4 * deviation_, mean_ / 20);
    const bool is_spaced = step - last_ >= 4;
    if (is_armed_ && is_spaced && change > bar) {
      marks_.insert(last_ = step);
      is_armed_ = false;
      before_ = slow_;
      sum_ = count_ = run_ = 0;
      return;
    }
    is_armed_ = is_armed_ || 2 * change < bar;
    if (before_) {
      const Value away = distance(fast_, *before_);
      sum_ += away;
      ++count_;
      run_ = 2 * away * count_ < sum_ ? run_ + 1 : 0;
      if (run_ >= 12 && is_spaced) {
        marks_.insert(last_ = std::max(step - 11, last_ + 4));
        is_armed_ = true;
        before_.reset();
      }
    }
  }

  std::vector<Average> fast_averages_{5, Average(126167990)}, slow_averages_{5, Average(8355925)};
  Average base_{8589935};
  Mix fast_{}, slow_{};
  std::optional<Mix> before_;
  Value mean_ = 0, deviation_ = 0, sum_ = 0, count_ = 0, run_ = 0;
  Offset last_ = -4;
  bool is_armed_ = true;
  std::set<Offset> marks_;
};

}  // namespace

std::int64_t window_bits(const Text& text, Offset at) {
  static const std::array<Value, 65> weighted = [] {
    std::array<Value, 65> table{};
    for (Value count = 1; count <= 64; ++count) {
      table.at(count) = count * lg(count);
    }
    return table;
  }();
  const std::string_view window = text.slice(std::max<Offset>(at - 63, 0), at + 1);
  std::array<std::uint8_t, 256> counts{};
  for (const char byte : window) {
    ++counts.at(static_cast<std::uint8_t>(byte));
  }
  Value bits = weighted.at(window.size());
  for (const std::uint8_t count : counts) {
    bits -= weighted.at(count);
  }
  return bits;
}

Spectrum::Period Spectrum::period_at(Offset at) {
  constexpr Offset window = 512;
  const Offset hop = std::max<Offset>(64, text_.size() / 15258);
  const Offset last = at / hop * hop;
  if (last < window - 1 || periods_.contains(last)) {
    return periods_[last];
  }
  std::vector<Value> centred;
  for (Offset index = last + 1 - window; index <= last; ++index) {
    centred.push_back(text_[index]);
  }
  const Value sum = std::accumulate(centred.begin(), centred.end(), Value{0});
  for (Value& value : centred) {
    value = window * value - sum;
  }
  const auto correlation = [&](Offset lag) {
    return std::inner_product(centred.begin() + lag, centred.end(), centred.begin(), Value{0});
  };
  Period period;
  Value best = 0;
  for (Offset lag = 2; lag <= 128; ++lag) {
    if (const Value found = correlation(lag); found > best) {
      best = found;
      period = {5 * best >= correlation(0) ? lag : 0,
                static_cast<Value>((Wide{best} << 20) / correlation(0))};
    }
  }
  return periods_[last] = period;
}

bool Spectrum::is_onset(Offset at) {
  const Offset block = at / onset_block * onset_block;
  const Offset start = std::max<Offset>(block - 2048, 0);
  if (!onsets_.contains(block)) {
    onsets_[block] =
        ChangeDetector().run(text_, start, std::min(block + onset_block + 11, text_.size()));
  }
  return onsets_[block].contains(at - start);
}

bool Spectrum::passes(const syntax::Spectral& test, Offset start, Offset end) {
  using Reading = syntax::Spectral::Reading;
  std::vector<Offset> samples;
  for (Offset frame = start / 16; frame <= (end - 1) / 16; ++frame) {
    samples.push_back(std::min(16 * frame + 15, text_.size() - 1));
  }
  if (test.reading == Reading::onset) {
    while (start < end && !is_onset(start)) {
      ++start;
    }
    return start < end;
  }
  if (test.reading == Reading::period || test.reading == Reading::any_period) {
    Period strongest;
    for (const Offset sample : samples) {
      strongest = period_at(sample).strength > strongest.strength ? period_at(sample) : strongest;
    }
    return test.reading == Reading::period ? strongest.lag == test.period : strongest.lag != 0;
  }
  Value sum = 0;
  for (const Offset sample : samples) {
    sum += entropy(text_, sample);
  }
  return test.reading == Reading::entropy ? meets(test.entropy, sum, Wide{one} * samples.size())
                                          : texture(text_, samples, sum) == test.texture;
}

}  // namespace lockstep::scan::reference
