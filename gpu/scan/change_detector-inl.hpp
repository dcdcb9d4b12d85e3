// Finds the bytes at which a text's make-up changes. Each lane is a detector of its own.
//
// There is no include guard: this is included once for each width, in a namespace that gives Lane,
// of signed 64-bit values, and Flag, what comparing them yields, with their operators. It also
// gives any, select, min, max, abs and isqrt; product, of values that fit in 32 bits; quotient<D>,
// of one below 2^32; and ratio, whose result is below 2^31.

class ChangeDetector {
 public:
  LOCKSTEP_INLINE ChangeDetector() {
    for (unsigned index = 0; index < byte_classes; ++index) {
      fast_[index] = slow_[index] = before_[index] = 0;
    }
  }

  // Takes the next byte, and says whether last() has just been found.
  LOCKSTEP_INLINE Flag step(Lane classes, Lane entropy) {
    const Flag has_class = (classes & 31) > 0;
    const Lane fast_gain = fast_rate_.next(has_class);
    const Lane slow_gain = slow_rate_.next(has_class);
    for (unsigned index = 0; index < byte_classes; ++index) {
      const Lane sample = (classes << (30 - index)) & spectral_one;
      fast_[index] = fast_[index] + mul(fast_gain, sample - fast_[index]);
      slow_[index] = slow_[index] + mul(slow_gain, sample - slow_[index]);
    }
    base_ = base_ + mul(base_rate_.next(yes()), entropy - base_);
    const Lane change = distance(fast_, slow_) + (abs(entropy - base_) << 1);
    if (++step_ == 0) {
      mean_ = change;
      deviation_ = (change >> 1) + spectral_one / 100;
      return !yes();
    }
    Lane gap = change - mean_;
    if (step_ >= 32) {
      const Lane spread = max(deviation_, quotient<20>(mean_) >> 2);
      const Lane third = max(spread, Lane(1074));
      const Lane limit = third + (third << 1);
      gap = max(min(gap, limit), Lane(0) - limit);
    }
    mean_ = mean_ + fiftieth(gap);
    deviation_ = deviation_ + fiftieth(abs(gap) - deviation_);
    return step_ < 32 ? !yes() : decide(change);
  }

  // The step of the latest change point.
  [[nodiscard]] LOCKSTEP_INLINE Lane last() const { return last_; }

 private:
  using Averages = std::array<Lane, byte_classes>;

  static LOCKSTEP_INLINE Flag yes() { return Lane(1) > 0; }
  static LOCKSTEP_INLINE Lane mul(Lane a, Lane b) { return product(a, b) >> 30; }
  static LOCKSTEP_INLINE Lane fiftieth(Lane value) {
    const Lane size = quotient<50>(abs(value));
    return select(value < 0, Lane(0) - size, size);
  }

  // The bias-corrected gain of a moving average, which settles after a while.
  class Rate {
   public:
    LOCKSTEP_INLINE explicit Rate(std::int32_t rate) : rate_(rate) {}

    // It is 0 where there is no sample.
    LOCKSTEP_INLINE Lane next(Flag has_sample) {
      if (const Lane growth = select(has_sample, mul(rate_, Lane(spectral_one) - weight_), 0);
          any(growth > 0)) {
        weight_ = weight_ + growth;
        gain_ = ratio(rate_ * spectral_one, weight_);
      }
      return select(has_sample, gain_, 0);
    }

   private:
    std::int32_t rate_;
    Lane weight_ = 0, gain_ = 0;
  };

  static LOCKSTEP_INLINE Lane distance(const Averages& a, const Averages& b) {
    Lane sum = 0;
    for (unsigned index = 0; index < byte_classes; ++index) {
      sum = sum + product(a[index] - b[index], a[index] - b[index]);
    }
    return isqrt(sum);
  }

  // The mix leaves what it was, and later comes back.
  LOCKSTEP_INLINE Flag decide(Lane change) {
    const Lane bar = mean_ + max(deviation_ << 2, quotient<20>(mean_));
    const Flag is_spaced = last_ < step_ - 3;
    const Flag leaves = is_armed_ && is_spaced && change > bar;
    if (any(is_away_)) {
      const Lane away = distance(fast_, before_);
      sum_ = sum_ + away;
      count_ = count_ + 1;
      run_ = select((product(away, count_) << 1) < sum_, run_ + 1, 0);
    }
    const Flag returns = is_away_ && is_spaced && run_ > 11 && !leaves;
    is_armed_ = (is_armed_ || (change << 1) < bar || returns) && !leaves;
    if (any(leaves || returns)) {
      for (unsigned index = 0; index < byte_classes; ++index) {
        before_[index] = select(leaves, slow_[index], before_[index]);
      }
      sum_ = select(leaves, 0, sum_);
      count_ = select(leaves, 0, count_);
      run_ = select(leaves, 0, run_);
      is_away_ = (is_away_ || leaves) && !returns;
      last_ = select(leaves, step_, select(returns, max(Lane(step_ - 11), last_ + 4), last_));
    }
    return leaves || returns;
  }

  Rate fast_rate_{126167990}, slow_rate_{8355925}, base_rate_{8589935};
  Averages fast_, slow_, before_;
  Lane base_ = 0, mean_ = 0, deviation_ = 0, sum_ = 0, last_ = -4, count_ = 0, run_ = 0;
  Flag is_armed_ = yes(), is_away_ = !yes();
  int step_ = -1;
};
