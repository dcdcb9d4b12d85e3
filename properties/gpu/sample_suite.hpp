#pragma once

#include <numeric>

#include "properties/support/on_backend.hpp"
#include "properties/support/run_sample.hpp"

namespace lockstep::tests {

inline Words counting(std::size_t size, unsigned first = 0) {
  Words words(size);
  std::iota(words.begin(), words.end(), first);
  return words;
}

// Tests of a table of correct kernels.
template <class Table>
class SampleSuite : public OnBackend {
 protected:
  // The result, which must be the same under every schedule.
  Words run(std::string_view name, const gpu::LaunchShape& shape, const Words& words,
            unsigned schedules = 20) {
    Words result;
    for (unsigned seed = 0; seed < schedules; ++seed) {
      gpu::emulator().restart(seed);
      const Words again = run_sample<Table>(stream(), name, shape, words);
      EXPECT_TRUE(seed == 0 || again == result) << "seed " << seed;
      result = again;
    }
    return result;
  }
};

}  // namespace lockstep::tests
