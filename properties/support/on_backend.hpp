#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdlib>
#include <optional>
#include <ostream>
#include <string>

#include <lockstep/context.hpp>

namespace lockstep {

// NOLINTNEXTLINE(readability-identifier-naming): GoogleTest looks for this name
inline void PrintTo(Backend backend, std::ostream* out) { *out << name(backend); }

namespace tests {

// Reports the test as not run, unless LOCKSTEP_REQUIRE_CUDA says that this machine has a card.
inline void skip_without(const Unavailable& missing) {
  ASSERT_EQ(std::getenv("LOCKSTEP_REQUIRE_CUDA"), nullptr) << missing.what();
  GTEST_SKIP() << "cuda did not run: " << missing.what();
}

// A test that runs once for each back end of its suite.
class OnBackend : public testing::TestWithParam<Backend> {
 protected:
  void SetUp() override {
    try {
      context_ = std::make_unique<Context>(Settings{.backend = GetParam()});
    } catch (const Unavailable& missing) {
      ASSERT_EQ(GetParam(), Backend::cuda) << missing.what();
      skip_without(missing);
    }
  }

  Context& context() { return *context_; }
  gpu::Stream& stream() { return context().stream(); }
  gpu::Device& device() { return context().device(); }

 private:
  std::unique_ptr<Context> context_;
};

template <class Error>
auto throws(const std::string& part) {
  return testing::ThrowsMessage<Error>(testing::HasSubstr(part));
}

}  // namespace tests
}  // namespace lockstep

#define LOCKSTEP_ON_BACKENDS(Suite, ...) \
  INSTANTIATE_TEST_SUITE_P(, Suite, testing::Values(__VA_ARGS__), testing::PrintToStringParamName())
#define LOCKSTEP_ON_DEVICES(Suite) LOCKSTEP_ON_BACKENDS(Suite, Backend::emulator, Backend::cuda)
