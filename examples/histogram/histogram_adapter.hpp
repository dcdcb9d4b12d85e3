#pragma once

#include <lockstep/adapter.hpp>

struct Histogram {
  static constexpr const char* name = "histogram";

  struct Input {
    std::vector<unsigned char> bytes;
    LOCKSTEP_FIELDS(Input, bytes)
  };

  static Input generate(lockstep::Choices& choices) {
    Input input{std::vector<unsigned char>(choices.size(5000))};
    lockstep::Random random = choices.bulk();
    for (unsigned char& byte : input.bytes) {
      byte = random.below(256);
    }
    return input;
  }

  static lockstep::Output reference(const Input& input) {
    std::vector<unsigned> bins(256);
    for (const unsigned char byte : input.bytes) {
      ++bins[byte];
    }
    return lockstep::Output().add("bins", bins);
  }

  static lockstep::Output run(lockstep::gpu::Job& job, const Input& input);
};

#ifdef LOCKSTEP_KERNELS
inline lockstep::Output Histogram::run(lockstep::gpu::Job& job, const Input& input) {
  const auto bytes = job.upload(input.bytes);
  const auto bins = job.zeros<unsigned>(256);
  job.launch<histogram>({4, 256}, bytes.data(), bytes.size(), bins.data());
  return lockstep::Output().add("bins", job.download(bins));
}
#endif

LOCKSTEP_WORKLOAD(Histogram)
