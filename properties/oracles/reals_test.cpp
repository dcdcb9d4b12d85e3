// The rules for floating-point values, in stages and in inputs.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <bit>
#include <cfloat>

#include <lockstep/choices.hpp>

#include "oracles/compare.hpp"
#include "oracles/digest.hpp"
#include "oracles/json_reals.hpp"
#include "oracles/json_text.hpp"
#include "oracles/pins.hpp"

namespace lockstep::tests {
namespace {

using testing::HasSubstr;
using Floats = std::vector<float>;

constexpr float inf = std::numeric_limits<float>::infinity();
constexpr auto x86_nan = std::bit_cast<float>(0xFFC00000U);
constexpr auto card_nan = std::bit_cast<float>(0x7FFFFFFFU);

template <class Real>
Output stage_of(const std::vector<Real>& values, std::optional<Tolerance> tolerance = {}) {
  return tolerance ? Output().add("x", values, *tolerance) : Output().add("x", values);
}

std::string verdict(const Output& reference, const Output& actual) {
  return oracles::first_difference(reference, actual, "cuda").value_or("same");
}

template <class Real>
std::string verdict(Real reference, Real actual, std::optional<Tolerance> tolerance = {}) {
  return verdict(stage_of<Real>({reference}, tolerance), stage_of<Real>({actual}));
}

TEST(Reals, WithoutAToleranceEveryBitCounts) {
  EXPECT_EQ(verdict(card_nan, card_nan), "same");
  EXPECT_EQ(verdict(1.0F, 1 + FLT_EPSILON),
            "x[0]: reference 1, cuda 1.0000001; off by 1 ULP, and the stage has no tolerance");
  EXPECT_EQ(verdict(x86_nan, card_nan),
            "x[0]: reference -nan (0xffc00000), cuda nan (0x7fffffff); only the NaN's bits differ "
            "here, and Tolerance::ulps(0) would pass the stage");
  EXPECT_EQ(
      verdict(stage_of<double>({0.0, 1}), stage_of<double>({-0.0, 2})),
      "x[0]: reference 0 (0x0000000000000000), cuda -0 (0x8000000000000000); only the sign of "
      "zero differs here, but values differ at index 1");
}

TEST(Reals, UlpsCountRepresentableValues) {
  const Tolerance four = Tolerance::ulps(4);
  EXPECT_EQ(verdict(1.0F, 1 + 4 * FLT_EPSILON, four), "same");
  EXPECT_EQ(verdict(1.0F, 1 + 5 * FLT_EPSILON, four),
            "x[0]: reference 1, cuda 1.0000006; off by 5 ULPs, and the tolerance is 4 ULPs");
  EXPECT_EQ(verdict(1.0F, 1 - 2 * FLT_EPSILON, four), "same");
  EXPECT_THAT(verdict(1 + FLT_EPSILON, 1 - 2 * FLT_EPSILON, four), HasSubstr("off by 5 ULPs"));
  EXPECT_THAT(verdict(DBL_MAX, 0x1.ffffffffffffap1023, four), HasSubstr("off by 5 ULPs"));
  EXPECT_THAT(verdict(DBL_MAX, -DBL_MAX, four), HasSubstr("off by 1.8437736874454"));
}

TEST(Reals, DenormalsAreStepsAndTheTwoZerosAreOne) {
  const Tolerance four = Tolerance::ulps(4);
  EXPECT_EQ(verdict(0.0F, -0.0F, Tolerance::ulps(0)), "same");
  EXPECT_EQ(verdict(2 * FLT_TRUE_MIN, -2 * FLT_TRUE_MIN, four), "same");
  EXPECT_THAT(verdict(2 * DBL_TRUE_MIN, -3 * DBL_TRUE_MIN, four), HasSubstr("off by 5 ULPs"));
  EXPECT_THAT(verdict(FLT_MIN, 0.0F, four), HasSubstr("off by 8388608 ULPs"));
}

TEST(Reals, NaNsAndInfinitiesMatchOnlyTheirLike) {
  for (const Tolerance& vast : {Tolerance::ulps(DBL_MAX), Tolerance::within(DBL_MAX, DBL_MAX)}) {
    EXPECT_EQ(verdict(x86_nan, card_nan, vast), "same");
    EXPECT_EQ(verdict(-inf, -inf, vast), "same");
    EXPECT_THAT(verdict(1.0F, card_nan, vast), HasSubstr("cuda nan; a NaN matches only its like"));
    EXPECT_THAT(verdict(card_nan, inf, vast), HasSubstr("a NaN matches only its like"));
    EXPECT_THAT(verdict(FLT_MAX, inf, vast), HasSubstr("an infinity matches only its like"));
    EXPECT_THAT(verdict(inf, FLT_MAX, vast), HasSubstr("an infinity matches only its like"));
    EXPECT_THAT(verdict(inf, -inf, vast), HasSubstr("an infinity matches only its like"));
  }
}

TEST(Reals, TheRelativePartIsOfTheReference) {
  const Tolerance bound = Tolerance::within(0.25, 0.5);
  EXPECT_EQ(verdict(-2.0, -3.25, bound), "same");
  EXPECT_EQ(verdict(4.0, 2.0, bound), "same");
  EXPECT_EQ(verdict(2.0, 4.0, bound),
            "x[0]: reference 2, cuda 4; off by 2, and the tolerance is absolute 0.25 + relative "
            "0.5, which is 1.25 here");
}

TEST(Reals, UlpsMayBeThoseOfANarrowerType) {
  const Tolerance half = Tolerance::ulps(1, Precision::half);
  EXPECT_EQ(verdict(2048.0F, 2050.0F, half), "same");
  EXPECT_THAT(verdict(2048.0F, 2051.0F, half),
              HasSubstr("off by 1.5 ULPs of half, and the tolerance is 1 ULP of half"));
  EXPECT_THAT(verdict(0.0F, 0x1p-23F, half), HasSubstr("off by 2 ULPs of half"));
  EXPECT_THAT(verdict(256.0F, 260.0F, Tolerance::ulps(1, Precision::bfloat16)),
              HasSubstr("off by 2 ULPs of bfloat16"));
  EXPECT_THAT(verdict(1.0, 1 + 0x1p-22, Tolerance::ulps(1, Precision::single)),
              HasSubstr("off by 2 ULPs of single"));
}

TEST(Reals, AToleranceExcusesNeitherARouteNorAShape) {
  const Tolerance loose = Tolerance::within(9, 0);
  EXPECT_THAT(verdict(stage_of<float>({1}), stage_of<float>({2}, loose)),
              HasSubstr("the stage has no tolerance"));
  const Output reference = stage_of<float>({1, 2}, loose);
  EXPECT_EQ(verdict(reference, stage_of<float>({3})), "x[1]: reference 2, cuda has ended");
  EXPECT_EQ(verdict(reference, Output().add("x", std::array{1, 2})),
            "x: reference has floating-point elements, cuda has not");
}

TEST(Reals, BoundsMustBeFiniteAndNotNegative) {
  for (const double bound : {-1.0F, inf, card_nan}) {
    EXPECT_THROW(Tolerance::ulps(bound), InputError);
    EXPECT_THROW(Tolerance::within(bound, 0), InputError);
    EXPECT_THROW(Tolerance::within(0, bound), InputError);
  }
}

TEST(Reals, AFieldOfRecordsMayHaveATolerance) {
  const std::vector<std::pair<int, float>> records{{1, 2}};
  const Output reference =
      Output().add("x", records, &std::pair<int, float>::second, Tolerance::within(1, 0));
  EXPECT_EQ(verdict(reference, stage_of<float>({3})), "same");
}

TEST(Reals, ACorpusExpectsValuesAsTheStagesTypeHoldsThem) {
  const auto unmet = [](const Output& output, const char* expected) {
    return oracles::first_difference(output.stages().front(), Json::parse(expected))
        .value_or("met");
  };
  EXPECT_EQ(unmet(stage_of<float>({0.1F, -0.0F, x86_nan, -inf}), R"([0.1,-0.0,"nan","-inf"])"),
            "met");
  EXPECT_EQ(unmet(stage_of<float>({-0.0F}), "0"),
            "x[0]: expected 0, reference -0; only the sign of zero differs");
  const Output close = stage_of<float>({1.5}, Tolerance::within(0.5, 0));
  EXPECT_EQ(unmet(close, "1"), "met");
  EXPECT_THAT(unmet(close, "0.75"), HasSubstr("expected 0.75, reference 1.5; off by 0.75"));
  EXPECT_EQ(unmet(close, "null"), "x[0]: expected null, reference 1.5");
}

TEST(Reals, APinSamplesALongStageFromItsFirstValueToItsLast) {
  const auto pin_with = [](std::size_t size, std::size_t index, float value) {
    Floats values(size, FLT_TRUE_MIN);
    values.at(index) = value;
    return oracles::make_pin("", stage_of(values, Tolerance::ulps(1)));
  };
  const auto stored = Json(pin_with(127, 0, FLT_TRUE_MIN)).get<oracles::Pin>();
  const auto change = [&](std::size_t size, std::size_t index, float value) {
    return oracles::pin_change(stored, pin_with(size, index, value)).value_or("holds");
  };
  EXPECT_EQ(change(127, 0, 0), "holds");
  EXPECT_THAT(change(127, 0, 1), HasSubstr("x[0]: pinned 1e-45, reference 1;"));
  EXPECT_THAT(change(127, 2, x86_nan), HasSubstr("x[2]: pinned 1e-45, reference -nan;"));
  EXPECT_THAT(change(127, 126, inf), HasSubstr("x[126]"));
  EXPECT_EQ(change(127, 1, 1), "holds") << "the manual says that this is missed";
  EXPECT_THAT(change(128, 0, 0), HasSubstr("pinned with 127 values of 4 bytes, now 128 values"));
}

TEST(Reals, InputsComeBackFromTextBitForBit) {
  const Floats floats{card_nan, x86_nan, inf, -inf, -0.0F, FLT_TRUE_MIN, 0.1F};
  const std::vector<double> doubles{std::bit_cast<double>(0x7FF0000000000001), -DBL_TRUE_MIN,
                                    DBL_MAX};
  const Json back =
      oracles::untagged(Json::parse(oracles::json_text({{"f", floats}, {"d", doubles}})));
  EXPECT_EQ(verdict(stage_of(floats), stage_of(back["f"].get<Floats>())), "same");
  EXPECT_EQ(verdict(stage_of(doubles), stage_of(back["d"].get<std::vector<double>>())), "same");
  EXPECT_EQ(oracles::json_text(Floats{-inf, NAN, card_nan}),
            R"([{"$float":"-inf"},{"$float":"nan"},{"$float":"nan:7fffffffe0000000"}])");
  EXPECT_NE(oracles::digest(card_nan), oracles::digest(x86_nan));
  for (const Json& name : {Json("NaN"), Json("nan:0000000000000001"), Json(1)}) {
    EXPECT_THROW(oracles::untagged({{"$float", name}}), InputError);
  }
}

TEST(Reals, AreDrawnAlikeOnEveryMachine) {
  // SplitMix64 from 0 begins e220a8397b1dcdaf, 6e789e6aa1b965f4.
  Random random(0);
  EXPECT_EQ(random.real(0.0, 1.0), 0x0.e220a8397b1dc8p0);
  EXPECT_EQ(random.real(-1.0F, 1.0F), static_cast<float>(2 * 0x0.6e789e6aa1b960p0 - 1));
  EXPECT_TRUE(std::isfinite(random.real(-DBL_MAX, DBL_MAX)));
  EXPECT_EQ(random.real(0.1, 0.1), 0.1);
  Choices choices(std::vector<std::uint64_t>{0, std::uint64_t{1} << 52});
  EXPECT_EQ(choices.real(2.0F, 4.0F), 2);
  EXPECT_EQ(choices.real(2.0F, 4.0F), 3);
}

}  // namespace
}  // namespace lockstep::tests
