#include <lockstep/gtest.hpp>

#include "sum_adapter.hpp"

TEST(Sum, TakesAPartlyFilledWarp) { EXPECT_PARITY(Sum, {std::vector<float>(33, 0.5F)}); }
