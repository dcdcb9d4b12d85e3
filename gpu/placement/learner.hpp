// Learns where work is done fastest. It reads no clock: callers say how long things took.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

namespace lockstep::placement {

enum class Way : std::uint8_t { host, device, split };
inline constexpr std::array ways{Way::host, Way::device, Way::split};

// One value for each way.
template <class T>
struct ByWay : std::array<T, ways.size()> {
  T& operator[](Way way) { return this->at(static_cast<std::size_t>(way)); }
  const T& operator[](Way way) const { return this->at(static_cast<std::size_t>(way)); }
};

struct Question {
  std::string kind;
  double units;
  double host_guess_seconds;
  bool can_split = true;
  bool is_cold = false;  // the device has no context yet
};

struct Plan {
  Way way;
  unsigned host_share;
  // It may have to allocate and load, so its time counts only for want of another.
  bool is_warm_up = false;
  bool is_sure = false;  // the best that is known, with nothing left to find out first
};

struct Timing {
  double seconds;
  double host_seconds = 0, device_seconds = 0;  // of a split's two sides
};

// What is known of one kind of work from 2^size units to twice that.
struct Finding {
  bool operator==(const Finding&) const = default;

  std::string kind;
  int size;
  ByWay<std::optional<double>> seconds_per_unit;
  unsigned host_share;
};

struct Knowledge {
  double opening_seconds = 0.5;  // to create the device's context
  std::vector<Finding> findings;
};

// Safe to use from many threads.
class Learner {
 public:
  // An eager learner tries every way at once, whatever that costs, and opens the device for it.
  enum class Manner : std::uint8_t { frugal, eager };

  explicit Learner(Manner manner = Manner::frugal) : manner_(manner) {}

  // A plan other than the host's, for a cold question, means that opening the device will pay.
  Plan choose(const Question& question);
  // The split at which the two sides should end together.
  Plan balance(const Question& question);
  void record(const Question& question, const Plan& plan, const Timing& timing);
  void record_opening(double seconds);
  // Of its last plan.
  [[nodiscard]] bool is_sure() const;

  [[nodiscard]] Knowledge knowledge() const;
  // Forgets everything else.
  void know(const Knowledge& knowledge);

 private:
  struct Record {
    [[nodiscard]] double typical() const;

    std::vector<double> recent;  // seconds per unit, oldest first
    bool is_warm_up = false;
    // Spent on the other ways since this one last ran.
    double idle_seconds = 0;
    unsigned idle_calls = 0;
  };

  struct Entry {
    ByWay<Record> records;
    std::optional<double> host_odds;  // its share over the device's
    std::vector<double> recent_odds;  // that would have balanced its last splits
    Way on_trial = Way::host;
    unsigned trial_calls_left = 0;
  };

  enum class Need : std::uint8_t { none, trial_soon, trial };

  using Sizes = std::map<int, Entry>;

  static std::optional<double> predict(const Sizes& sizes, Way way, double units);
  static ByWay<double> predict(const Sizes& sizes, const Question& question);
  static Plan plan_for(Entry& entry, Way way, const ByWay<double>& seconds);
  bool is_worth_opening(const ByWay<double>& seconds);
  [[nodiscard]] Need need_of(const Record& record, Way way, double units,
                             const ByWay<double>& seconds) const;

  Manner manner_;
  mutable std::mutex mutex_;
  std::map<std::string, Sizes> kinds_;
  double opening_seconds_ = Knowledge().opening_seconds;
  bool is_sure_ = true;
  double forgone_seconds_ = 0;  // what an open device would have saved so far
};

}  // namespace lockstep::placement
