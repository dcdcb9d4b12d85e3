// A parity check as a GoogleTest assertion.
#pragma once

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cstdlib>

#include <lockstep/adapter.hpp>
#include <lockstep/parity.hpp>

namespace lockstep::detail {

template <class A>
Parity parity_in_test(const typename A::Input& input) {
  const bool needs_card = std::getenv("LOCKSTEP_REQUIRE_CUDA") != nullptr;
  Parity parity = check_parity(workload_of<A>(), input,
                               needs_card ? std::vector{Backend::cuda} : std::vector<Backend>());
  testing::Test::RecordProperty("lockstep_passed", fmt::to_string(fmt::join(parity.passed, "; ")));
  return parity;
}

}  // namespace lockstep::detail

// Fails unless every route gives the reference's result for this input, on every back end present.
// It skips the test if none can run. With LOCKSTEP_REQUIRE_CUDA set, a missing card is a failure.
#define EXPECT_PARITY(A, ...)                                                                    \
  if (const lockstep::Parity lockstep_parity = lockstep::detail::parity_in_test<A>(__VA_ARGS__); \
      lockstep_parity.passed.empty() && lockstep_parity.failed.empty())                          \
    GTEST_SKIP() << fmt::to_string(fmt::join(lockstep_parity.not_run, "\n"));                    \
  else                                                                                           \
    EXPECT_TRUE(lockstep_parity.failed.empty())                                                  \
        << fmt::to_string(fmt::join(lockstep_parity.failed, "\n"))
