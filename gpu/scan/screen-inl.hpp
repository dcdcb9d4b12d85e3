// Most tokens are plain: a run of word bytes, a run of blanks, or one mark. This screens 32 bytes
// at once for the places where a token might be anything else, and only those get the full rules.
// Each test is a condition that its rule needs; a test that passes too often costs only time.
//
// There is no include guard: see bit_planes-inl.hpp, which must come first, after sieve.hpp. A Word
// has 64 bits, for the window that starts `screen_context_bytes` before a block.

template <class Word>
struct Screen {
  [[nodiscard]] LOCKSTEP_INLINE Word all_suspects() const {
    Word all = suspects[0];
    for (unsigned sort = 1; sort < suspect_sorts; ++sort) {
      all = all | suspects[sort];
    }
    return all;
  }

  Word starts;
  // By the rule that is likely to apply, so that a warp can take places that go one way.
  std::array<Word, suspect_sorts> suspects;
  // These probably lie inside the token of an earlier suspect.
  Word inner;
  Word blank, leads;  // of wide characters
  // For reaches_contact, which has to look further than a window.
  Word word, mailbox, contact;
};

template <char... Values, class Word>
LOCKSTEP_INLINE Word is_one_of(const Planes<Word>& planes) {
  return is<byte_values(Values...)>(planes);
}

// Where `Length` of the set start.
template <int Length, class Word>
LOCKSTEP_INLINE Word run_of(Word set) {
  if constexpr (Length == 1) {
    return set;
  } else {
    const Word half = run_of<(Length + 1) / 2>(set);
    return half & half >> Length / 2;
  }
}

// Where a mark follows within `Reach` bytes, in whole steps over the set.
template <int Reach, int Step = 1, class Word>
LOCKSTEP_INLINE Word leading_to(Word steps, Word marks) {
  if constexpr (Step >= Reach) {
    return marks;
  } else {
    return leading_to<Reach, 2 * Step>(steps & steps >> Step, marks | (steps & marks >> Step));
  }
}

template <class Word>
class Screener {
 public:
  LOCKSTEP_INLINE explicit Screener(const Planes<Word>& planes)
      : planes_(planes),
        digit_(is<bytes_of(set::digit)>(planes)),
        letter_(is<bytes_of(set::letter)>(planes)),
        hex_(is<bytes_of(set::hex)>(planes)),
        word_(digit_ | letter_ | is_one_of<'_'>(planes)),
        space_(is_one_of<' '>(planes)),
        plus_(is_one_of<'+'>(planes)),
        dash_(is_one_of<'-'>(planes)),
        dot_(is_one_of<'.'>(planes)),
        slash_(is_one_of<'/'>(planes)),
        colon_(is_one_of<':'>(planes)),
        percent_(is_one_of<'%'>(planes)) {}

  [[nodiscard]] LOCKSTEP_INLINE Screen<Word> screen() const {
    const Word high = planes_[7];
    const Word blank = is<bytes_of(set::blank)>(planes_);
    const Word clock = run_of<2>(digit_) & colon_ >> 2 & run_of<2>(digit_) >> 3;
    const Word fraction = dot_ & digit_ >> 1;
    const Word dotted = digits_before(fraction);
    const Word attached = digits_before((word_ & ~digit_) | high | percent_);
    const Word spaced = digits_before(space_ & is<free_unit_starts>(planes_) >> 1);
    const Word long_number = run_of<13>(digit_);
    const Word version = is_one_of<'v', 'V'>(planes_) & (dotted | long_number) >> 1;
    const Word sign = (plus_ & digit_ >> 1) |
                      (dash_ & (dotted | long_number | (~(word_ << 2) & (attached | spaced))) >> 1);
    return {~(word_ & word_ << 1) & ~(blank & blank << 1),
            {quotes(), high, clock | dates(), dotted | version, long_number | identifiers(clock),
             attached, spaced, base64(), paths() | sign | marks()},
            inner(clock),
            blank,
            high & planes_[6],
            word_,
            word_ | dot_ | dash_ | plus_ | percent_,
            high | is_one_of<'@'>(planes_) | (colon_ & run_of<2>(slash_) >> 1)};
  }

 private:
  // Longer numbers are suspects anyway.
  [[nodiscard]] LOCKSTEP_INLINE Word digits_before(Word marks) const {
    return leading_to<16>(digit_, digit_ & marks >> 1);
  }

  // The later parts of decimals, clocks and wide words, and hidden quotes.
  [[nodiscard]] LOCKSTEP_INLINE Word inner(Word clock) const {
    const Word after_part = (dot_ & digit_ << 1) << 1 | clock << 3;
    return (digit_ & after_part) | (planes_[7] & planes_[7] << 1) |
           (is_one_of<'"'>(planes_) & is_one_of<'\\'>(planes_) << 1);
  }

  [[nodiscard]] LOCKSTEP_INLINE Word quotes() const {
    const Word single = is_one_of<'\''>(planes_);
    return is_one_of<'"'>(planes_) | (single & (~(word_ << 1) | single >> 2 | single >> 3));
  }

  [[nodiscard]] LOCKSTEP_INLINE Word dates() const {
    const Word four = run_of<4>(digit_);
    const Word between = dash_ | slash_;
    const Word year = slash_ & four >> 1;
    const Word month = slash_ & (year >> 2 | year >> 3 | year >> 4);
    return (four & between >> 4 & between >> 7) | (digit_ & (month >> 1 | month >> 2));
  }

  // Phones, cards, UUIDs, MACs, IPv6, JWTs and syslog's times.
  [[nodiscard]] LOCKSTEP_INLINE Word identifiers(Word clock) const {
    const Word phone = run_of<3>(digit_) & dash_ >> 3 & dash_ >> 7 & digit_ >> 11;
    const Word group = (space_ | dash_) & run_of<4>(digit_) >> 1;
    const Word card = group >> 4 & (group >> 9 | group >> 11);
    const Word uuid = dash_ >> 8 & dash_ >> 13 & dash_ >> 18;
    const Word pair = (colon_ | dash_) & run_of<2>(hex_) >> 1;
    const Word mac = pair >> 2 & pair >> 5 & pair >> 8;
    const Word gap = run_of<2>(colon_);
    const Word address = leading_to<16>(hex_ | colon_, gap) | run_of<15>(hex_ | colon_);
    const Word jwt = is_one_of<'y'>(planes_) >> 1 & is_one_of<'J'>(planes_) >> 2;
    const Word syslog = space_ >> 3 & (clock >> 6 | clock >> 7 | clock >> 8);
    return phone | (digit_ & (card | (dash_ >> 1 & phone >> 2))) | (hex_ & (uuid | mac | address)) |
           (gap & hex_ >> 2) | jwt | (run_of<3>(letter_) & syslog);
  }

  // Hashes too. Base64 comes in fours, and a run that the window does not see the end of may be it.
  [[nodiscard]] LOCKSTEP_INLINE Word base64() const {
    const Word body = digit_ | letter_ | plus_ | slash_;
    const Word four = run_of<4>(body);
    const Word padded = run_of<2>(body) & is_one_of<'='>(planes_) >> 3;
    const Word is_whole = leading_to<32, 4>(four, ~body | padded);
    return run_of<14>(body) & (is_whole | run_of<29>(body));
  }

  [[nodiscard]] LOCKSTEP_INLINE Word paths() const {
    const Word here = dot_ & slash_ >> 1;
    const Word drive = letter_ & colon_ >> 1 & (slash_ | is_one_of<'\\'>(planes_)) >> 2;
    const Word root = slash_ & ~(word_ << 1) & (word_ | dot_ | dash_) >> 1;
    return here | (dot_ & here >> 1) | drive | root;
  }

  // Money and colours.
  [[nodiscard]] LOCKSTEP_INLINE Word marks() const {
    const Word three = run_of<3>(hex_);
    return (is_one_of<'$'>(planes_) & digit_ >> 1) |
           (is_one_of<'#'>(planes_) & three >> 1 & (~word_ | three) >> 4);
  }

  Planes<Word> planes_;
  Word digit_, letter_, hex_, word_, space_, plus_, dash_, dot_, slash_, colon_, percent_;
};
