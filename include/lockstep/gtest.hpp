// A parity check as a GoogleTest assertion.
#pragma once

#include <gtest/gtest.h>

#include <cstdlib>

#include <lockstep/adapter.hpp>
#include <lockstep/parity.hpp>

namespace lockstep::detail {

// Not with fmt, which nvcc cannot compile.
inline std::string as_lines(const std::vector<std::string>& lines) {
  std::string text;
  for (const std::string& line : lines) {
    text += (text.empty() ? "" : "\n") + line;
  }
  return text;
}

template <class A>
Parity parity_in_test(const typename A::Input& input) {
  const bool needs_card = std::getenv("LOCKSTEP_REQUIRE_CUDA") != nullptr;
  Parity parity = check_parity(workload_of<A>(), input,
                               needs_card ? std::vector{Backend::cuda} : std::vector<Backend>());
  testing::Test::RecordProperty("lockstep_passed", as_lines(parity.passed));
  return parity;
}

}  // namespace lockstep::detail

// Fails unless every route gives the reference's result for this input, on every back end present.
// It skips the test if none can run. With LOCKSTEP_REQUIRE_CUDA set, a missing card is a failure.
#define EXPECT_PARITY(A, ...)                                                                    \
  if (const lockstep::Parity lockstep_parity = lockstep::detail::parity_in_test<A>(__VA_ARGS__); \
      lockstep_parity.passed.empty() && lockstep_parity.failed.empty())                          \
    GTEST_SKIP() << lockstep::detail::as_lines(lockstep_parity.not_run);                         \
  else                                                                                           \
    EXPECT_TRUE(lockstep_parity.failed.empty())                                                  \
        << lockstep::detail::as_lines(lockstep_parity.failed)
