// Spectral readings of a stretch of text. Each `read_` function does one independent item.
#pragma once

#include <lockstep/scan_syntax.hpp>

#include "gpu/scan/change_detector.hpp"

namespace lockstep::scan {

// Which readings a pattern's tests use.
struct Wanted {
  [[nodiscard]] bool is_spectral() const { return entropy || texture || period || onset; }

  bool entropy = false, texture = false, period = false, onset = false;
  bool magnitudes = false;  // for relative tests
};

struct Spectrum {
  static constexpr unsigned frame_bytes = 16;
  static constexpr unsigned period_bytes = 512;
  static constexpr unsigned onset_bytes = 4096;
  static constexpr unsigned onset_lead = 2048;
  // Bytes after a token that its readings depend on.
  static constexpr unsigned reach = 32;

  static constexpr unsigned texture_planes = std::tuple_size_v<TextureWeights>;

  using Mix = std::array<std::uint32_t, 6>;  // the five classes, and wide characters
  struct Period {
    std::uint32_t lag, strength;
  };

  // The bytes that one block's detector reads, and where its change points go.
  struct OnsetRun {
    LOCKSTEP_INLINE void mark(std::int64_t step) const {
      if (const auto index = static_cast<unsigned>(step - lead); index < onset_bytes) {
        bits[index / 32] |= 1U << index % 32;
      }
    }

    Offset start;
    unsigned lead, steps;
    const std::uint8_t* classes;
    std::uint32_t* bits;
  };

  static constexpr Offset hop_for(Offset input_bytes) {
    return std::max<Offset>(64, input_bytes / 15258);
  }

  [[nodiscard]] LOCKSTEP_INLINE Offset first_class() const {
    return first - (first < onset_lead ? first : onset_lead);
  }
  [[nodiscard]] LOCKSTEP_INLINE Offset class_count() const {
    return std::min<Offset>(text.size, end + reach) - first_class();
  }
  [[nodiscard]] LOCKSTEP_INLINE Offset plane_count() const {
    return 2 * (frame_count() + texture_planes);
  }
  [[nodiscard]] LOCKSTEP_INLINE Offset frame_count() const {
    return divide_up<Offset>(end - first, frame_bytes);
  }
  [[nodiscard]] Offset period_count() const { return period_of(end + frame_bytes) + 1; }
  [[nodiscard]] Offset onset_block_count() const {
    return divide_up<Offset>(end - first, onset_bytes);
  }

  // Gives each wanted array the memory that room(a value of its type, the count) returns.
  template <class Room>
  void allocate(const Wanted& wanted, const Room& room) {
    classes = wanted.texture || wanted.onset ? room(std::uint8_t(), class_count()) : nullptr;
    entropies = wanted.entropy || wanted.texture ? room(std::uint32_t(), frame_count()) : nullptr;
    planes = wanted.texture ? room(std::uint64_t(), plane_count()) : nullptr;
    mixes = wanted.texture ? room(Mix(), frame_count()) : nullptr;
    periods = wanted.period ? room(Period(), period_count()) : nullptr;
    onsets = wanted.onset ? room(std::uint32_t(), onset_block_count() * onset_bytes / 32) : nullptr;
  }

  LOCKSTEP_INLINE void read_class(Offset index) const {
    classes[index] = byte_class(text, first_class() + index);
  }

  LOCKSTEP_INLINE void read_entropy(Offset frame) const {
    entropies[frame] = EntropyWindow(text, sample_of(frame) + 1).entropy();
  }

  // Byte b of a plane says which of eight bytes have bit b of their class. Planes end where frames
  // do, so a short last frame has `texture_planes` of its own, after the others.
  LOCKSTEP_INLINE void read_plane(Offset plane) const {
    const Offset shared = plane_count() - texture_planes;
    const Offset start = plane < shared ? first + 8 * plane : text.size + 8 * (plane - shared);
    std::uint64_t bits = 0;
    for (unsigned index = 0; index < 8; ++index) {
      const Offset at = start + index - 8 * texture_planes;
      const unsigned own = at - first_class() < class_count() ? classes[at - first_class()] : 0;
      bits |= (own * std::uint64_t{0x810204081} & 0x010101010101) << index;
    }
    planes[plane] = bits;
  }

  LOCKSTEP_INLINE void read_mix(Offset frame) const {
    const bool is_short = first + (frame + 1) * frame_bytes > text.size;
    const std::uint64_t* own = planes + (is_short ? plane_count() - texture_planes : 2 * frame + 2);
    Mix mix{};
    for (unsigned plane = 0; plane < texture_planes; ++plane) {
      for (unsigned bit = 0; bit < mix.size(); ++bit) {
        mix[bit] += (*weights)[plane][own[plane] >> 8 * bit & 0xFF];
      }
    }
    mixes[frame] = mix;
  }

  // With the mean taken out of the sums afterwards, the inner loop multiplies plain bytes.
  LOCKSTEP_INLINE void read_period(Offset index) const {
    const Offset last = ((origin + first) / hop + index) * hop;
    periods[index] = {};
    if (last < origin + period_bytes - 1 || last - origin >= text.size) {
      return;
    }
    const std::uint8_t* window = text.bytes + (last - origin + 1 - period_bytes);
    std::int64_t sum = 0;
    for (unsigned at = 0; at < period_bytes; ++at) {
      sum += window[at];
    }
    std::int64_t overlapped = 2 * sum;  // the sums of both shifted copies
    std::int64_t whole = 0;
    std::int64_t best = 0;
    std::uint32_t best_lag = 0;
    for (unsigned lag = 0; lag <= 128; ++lag) {
      std::int32_t products = 0;
      for (unsigned at = lag; at < period_bytes; ++at) {
        products += window[at] * window[at - lag];
      }
      const std::int64_t found =
          (std::int64_t{products} * period_bytes - sum * overlapped) * period_bytes +
          (period_bytes - lag) * sum * sum;
      overlapped -= window[lag] + window[period_bytes - 1 - lag];
      whole = lag == 0 ? found : whole;
      if (lag >= 2 && found > best) {
        best = found;
        best_lag = lag;
      }
    }
    if (best > 0) {
      periods[index] = {5 * best >= whole ? best_lag : 0,
                        static_cast<std::uint32_t>((best << 20) / whole)};
    }
  }

  // With no marks as yet.
  [[nodiscard]] LOCKSTEP_INLINE OnsetRun start_onsets(Offset block) const {
    const Offset own = first + block * onset_bytes;
    const auto lead = static_cast<unsigned>(own < onset_lead ? own : onset_lead);
    const Offset stop = std::min({own + onset_bytes + 11, end + 11, text.size});
    std::uint32_t* bits = onsets + block * (onset_bytes / 32);
    for (unsigned word = 0; word < onset_bytes / 32; ++word) {
      bits[word] = 0;
    }
    return {own - lead, lead, static_cast<unsigned>(stop - own + lead),
            classes + (own - lead - first_class()), bits};
  }

  LOCKSTEP_INLINE void read_onsets(Offset block) const {
    const OnsetRun run = start_onsets(block);
    EntropyWindow window(text, run.start);
    one_lane::ChangeDetector detector;
    for (unsigned step = 0; step < run.steps; ++step) {
      window.advance();
      if (detector.step(run.classes[step], window.entropy())) {
        run.mark(detector.last());
      }
    }
  }

  [[nodiscard]] LOCKSTEP_RARE bool passes(syntax::Spectral test, Offset start, Offset stop) const {
    using Reading = syntax::Spectral::Reading;
    const Offset frame = (start - first) / frame_bytes;
    const Offset frames = (stop - 1 - first) / frame_bytes + 1 - frame;
    switch (test.reading) {
      case Reading::entropy:
        return meets(test.entropy, entropy_sum(frame, frames), full(frames));
      case Reading::texture:
        return texture(frame, frames) == test.texture;
      case Reading::any_period:
        return period(frame, frames) != 0;
      case Reading::period:
        return period(frame, frames) == test.period;
      default:
        for (Offset index = start - first; index < stop - first; ++index) {
          if ((onsets[index / 32] >> index % 32 & 1) != 0) {
            return true;
          }
        }
        return false;
    }
  }

  Text text{};
  Offset origin = 0;          // of the text in the whole input; a multiple of onset_bytes
  Offset hop = 0;             // between evaluations of the period
  Offset first = 0, end = 0;  // the stretch; `first` is a multiple of onset_bytes
  std::uint8_t* classes = nullptr;
  std::uint32_t* entropies = nullptr;
  std::uint64_t* planes = nullptr;
  const TextureWeights* weights = nullptr;
  Mix* mixes = nullptr;
  Period* periods = nullptr;
  std::uint32_t* onsets = nullptr;

 private:
  static LOCKSTEP_INLINE std::int64_t full(Offset frames) {
    return static_cast<std::int64_t>(frames) * spectral_one;
  }
  [[nodiscard]] LOCKSTEP_INLINE Offset sample_of(Offset frame) const {
    return std::min(first + (frame + 1) * frame_bytes, text.size) - 1;
  }
  [[nodiscard]] LOCKSTEP_INLINE Offset period_of(Offset at) const {
    return (origin + at) / hop - (origin + first) / hop;
  }

  [[nodiscard]] LOCKSTEP_INLINE std::int64_t entropy_sum(Offset frame, Offset frames) const {
    std::int64_t sum = 0;
    for (Offset index = frame; index < frame + frames; ++index) {
      sum += entropies[index];
    }
    return sum;
  }

  [[nodiscard]] LOCKSTEP_INLINE syntax::Texture texture(Offset frame, Offset frames) const {
    std::array<std::int64_t, 6> totals{};
    for (Offset index = frame; index < frame + frames; ++index) {
      for (unsigned bit = 0; bit < totals.size(); ++bit) {
        totals[bit] += mixes[index][bit];
      }
    }
    const auto [digits, letters, blanks, marks, others, wide] = totals;
    const std::int64_t all = digits + letters + blanks + marks + others;
    if (100 * entropy_sum(frame, frames) > 85 * full(frames) + 15 * wide ||
        10 * others > 3 * full(frames)) {
      return syntax::Texture::data;
    }
    if (100 * marks < 12 * all) {
      return 100 * letters > 55 * all ? syntax::Texture::prose : syntax::Texture::mixed;
    }
    if (100 * marks > 20 * all && 100 * letters > 12 * all) {
      return syntax::Texture::code;
    }
    return 100 * marks > 12 * all && 100 * digits > 10 * all ? syntax::Texture::math
                                                             : syntax::Texture::mixed;
  }

  [[nodiscard]] LOCKSTEP_INLINE std::uint32_t period(Offset frame, Offset frames) const {
    Period strongest{};
    for (Offset index = frame; index < frame + frames; ++index) {
      const Period found = periods[period_of(sample_of(index))];
      strongest = found.strength > strongest.strength ? found : strongest;
    }
    return strongest.lag;
  }
};

enum class Pass : std::uint8_t { classes, entropies, planes, mixes, periods, onsets };

template <Pass Which>
struct Read {
  LOCKSTEP_INLINE void operator()(Offset item) const {
    if constexpr (Which == Pass::classes) {
      spectrum.read_class(item);
    } else if constexpr (Which == Pass::entropies) {
      spectrum.read_entropy(item);
    } else if constexpr (Which == Pass::planes) {
      spectrum.read_plane(item);
    } else if constexpr (Which == Pass::mixes) {
      spectrum.read_mix(item);
    } else if constexpr (Which == Pass::periods) {
      spectrum.read_period(item);
    } else {
      spectrum.read_onsets(item);
    }
  }
  Spectrum spectrum;
};

// Calls each(the count of items, a function of one) for what was allocated, in an order that works.
template <class Each>
void for_each_reading(const Spectrum& spectrum, const Each& each) {
  const auto count = [](const void* array, Offset items) { return array == nullptr ? 0 : items; };
  each(count(spectrum.classes, spectrum.class_count()), Read<Pass::classes>{spectrum});
  each(count(spectrum.entropies, spectrum.frame_count()), Read<Pass::entropies>{spectrum});
  each(count(spectrum.planes, spectrum.plane_count()), Read<Pass::planes>{spectrum});
  each(count(spectrum.mixes, spectrum.frame_count()), Read<Pass::mixes>{spectrum});
  each(count(spectrum.periods, spectrum.period_count()), Read<Pass::periods>{spectrum});
  each(count(spectrum.onsets, spectrum.onset_block_count()), Read<Pass::onsets>{spectrum});
}

}  // namespace lockstep::scan
