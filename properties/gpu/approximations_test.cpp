// What a card only approximates is, on the card and on the emulator, near the exact value.
#include <cmath>
#include <numbers>

#include <lockstep/random.hpp>

#include "properties/kernels/approximations.hpp"
#include "properties/support/on_backend.hpp"

namespace lockstep::tests {
namespace {

using Exact = long double;

constexpr Exact pi = std::numbers::pi_v<Exact>;

Exact normal_share(Exact x) { return std::erfc(-x / std::numbers::sqrt2_v<Exact>) / 2; }

// By bisection, for a function that rises.
Exact solve(Exact (*function)(Exact), Exact value) {
  Exact low = -10;
  Exact high = 10;
  for (int step = 0; step < 90; ++step) {
    const Exact middle = (low + high) / 2;
    (function(middle) < value ? low : high) = middle;
  }
  return low;
}

struct Row {
  [[nodiscard]] Exact ulp(Exact x) const { return std::ldexp(1.0L, std::ilogb(x) + 1 - bits); }
  [[nodiscard]] Exact rounded(Exact x) const { return x == 0 ? x : std::rint(x / ulp(x)) * ulp(x); }

  const char* name;
  int bits;
  double low, high, ulps, absolute;
  Exact (*exact)(Exact x, Exact y);
};

#define LOCKSTEP_ROW(name, bits, low, high, ulps, absolute, call, ...)                         \
  Row{#name, bits, low, high, ulps, absolute, [](Exact x, [[maybe_unused]] Exact y) -> Exact { \
        return __VA_ARGS__;                                                                    \
      }},
const std::array rows{LOCKSTEP_APPROXIMATIONS(LOCKSTEP_ROW)};

std::vector<double> operands_for(const Row& row) {
  Random random(3);
  std::vector<double> operands(2 * approximation_points);
  for (double& operand : operands) {
    const Exact share = std::ldexp(static_cast<Exact>(random.below(1ULL << 60)), -60);
    operand = static_cast<double>(row.rounded(row.low + share * (row.high - row.low)));
  }
  return operands;
}

using Approximation = OnBackend;

TEST_P(Approximation, IsWithinItsError) {
  for (unsigned index = 0; const Row& row : rows) {
    const std::vector<double> operands = operands_for(row);
    const gpu::Buffer<double> input(stream(), operands);
    const gpu::Buffer<double> output(device(), approximation_points);
    gpu::kernels<ApproximationKernels>(device()).run(stream(), index++, input.data(),
                                                     output.data());
    for (unsigned point = 0; const double result : output.download(stream())) {
      const double x = operands[point++];
      const Exact wanted = row.rounded(row.exact(x, operands[point++]));
      if (!(std::abs(result - wanted) <= row.ulps * row.ulp(wanted) + row.absolute)) {
        ADD_FAILURE() << row.name << " of " << x << " is " << result << ", off by "
                      << (result - wanted) / row.ulp(wanted) << " ULPs";
        break;
      }
    }
  }
}

LOCKSTEP_ON_DEVICES(Approximation);

}  // namespace
}  // namespace lockstep::tests
