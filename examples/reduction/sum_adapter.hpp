#pragma once

#include <algorithm>

#include <lockstep/adapter.hpp>

struct Sum {
  static constexpr const char* name = "sum";
  static constexpr const char* unit = "values";

  struct Input {
    std::vector<float> values;
    LOCKSTEP_FIELDS(Input, values)
  };

  static Input drawn(std::size_t count, lockstep::Random random) {
    Input input{std::vector<float>(count)};
    std::ranges::generate(input.values, [&] { return random.real(-1.0F, 1.0F); });
    return input;
  }
  static Input generate(lockstep::Choices& choices) {
    const std::size_t count = choices.size(20'000);
    return drawn(count, choices.bulk());
  }
  static bool is_valid(const Input& input) {
    return std::ranges::all_of(input.values, [](float x) { return x >= -1 && x <= 1; });
  }

  static lockstep::Output reference(const Input& input) {
    double sum = 0;
    for (const double value : input.values) {
      sum += value * value;
    }
    // The kernel adds in an order that changes from run to run.
    return lockstep::Output().add("sum", std::array{static_cast<float>(sum)},
                                  lockstep::Tolerance::within(1e-30, 1e-5));
  }

  static std::uint64_t work(const Input& input) { return input.values.size(); }
  static std::vector<lockstep::Shape<Input>> shapes() {
    return {{"1M", [] { return drawn(1 << 20, lockstep::Random(1)); }}};
  }

  static lockstep::Output run(lockstep::gpu::Job& job, const Input& input);
};

#ifdef LOCKSTEP_KERNELS
inline lockstep::Output Sum::run(lockstep::gpu::Job& job, const Input& input) {
  const auto values = job.upload(input.values);
  const auto total = job.zeros<float>(1);
  job.launch<sum_kernel>({values.size() / 4096 + 1, 256}, values.data(), values.size(),
                         total.data());
  return lockstep::Output().add("sum", job.download(total));
}
#endif

LOCKSTEP_WORKLOAD(Sum)
