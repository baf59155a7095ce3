#include <rapidcheck/gtest.h>

#include <cmath>
#include <limits>

#include "carom/testing/generators.hpp"
#include "kernel/trial.hpp"

namespace carom::testing {
namespace {

Fixed parsed(std::string_view text) { return Fixed::parse(text).value(); }

TEST(Numbers, EverySpellingOfADecimalReadsTheSame) {
  for (const char* text :
       {"1500", "+1500", "1500.", "1500.000", "001500", "1.5e3", "15E+2", ".15e4", "150000e-2"}) {
    EXPECT_EQ(parsed(text), 1'500_fx) << text;
  }
  EXPECT_EQ(parsed("-0.1"), -0.1_fx);
  EXPECT_EQ(parsed("-0"), 0_fx);
}

TEST(Numbers, ReadingRoundsHalvesAwayFromZero) {
  EXPECT_EQ(parsed("0.0000000005").raw, 1);
  EXPECT_EQ(parsed("-0.0000000005").raw, -1);
  EXPECT_EQ(parsed("0.00000000049999999999999999999999").raw, 0);
  EXPECT_EQ(parsed("5e-10").raw, 1);
  EXPECT_EQ(parsed("9e-11").raw, 0);
  EXPECT_EQ(parsed("0.9999999995"), 1_fx);
}

TEST(Numbers, WhatIsNotADecimalIsRefused) {
  for (const char* text :
       {"", "-", ".", "e3", "1e", "1e+", "1.2.3", "1,5", " 1", "1 ", "0x10", "nan", "--1", "+-1"}) {
    EXPECT_THAT(refusal(Fixed::parse(text)), HasSubstr("must be a decimal number")) << text;
  }
}

TEST(Numbers, TheEndOfTheRangeIsExact) {
  EXPECT_EQ(parsed("9223372036.854775807"), Fixed::max());
  EXPECT_EQ(parsed("-9223372036.8547758074"), -Fixed::max());
  for (const char* text :
       {"9223372036.854775808", "9223372036.8547758075", "-9223372036.854775808", "2e10"}) {
    EXPECT_THAT(refusal(Fixed::parse(text)), HasSubstr("too large")) << text;
  }
}

TEST(Numbers, HugeExponentsAndLongTextsAreAnswered) {
  const std::string zeros(100'000, '0');
  EXPECT_THAT(refusal(Fixed::parse("1e999999999")), HasSubstr("too large"));
  EXPECT_THAT(refusal(Fixed::parse("1e1" + zeros)), HasSubstr("too large"));
  EXPECT_EQ(parsed("0e99999999999999999999"), 0_fx);
  EXPECT_EQ(parsed("1e-99999999999999999999"), 0_fx);
  EXPECT_EQ(parsed("1" + zeros + "e-100000"), 1_fx);
  EXPECT_EQ(parsed("0." + zeros + "25e100001"), 2.5_fx);
}

TEST(Numbers, PrintingIsExactAndShort) {
  EXPECT_EQ(to_string(0_fx), "0");
  EXPECT_EQ(to_string(1'200_fx), "1200");
  EXPECT_EQ(to_string(-0.05_fx), "-0.05");
  EXPECT_EQ(to_string(Fixed{1}), "0.000000001");
  EXPECT_EQ(to_string(Fixed{INT64_MIN}), "-9223372036.854775808");
}

RC_GTEST_PROP(Numbers, TextGivesTheValueBack, ()) {
  const Fixed value = *any_fixed(-4'000'000'000_fx, 4'000'000'000_fx);
  RC_ASSERT(parsed(to_string(value)) == value);
  RC_ASSERT(to_string(Total{value}) == to_string(value));
  RC_ASSERT(Total{value}.to_fixed() == value);
}

RC_GTEST_PROP(Numbers, ADoubleGivesTheValueBackWithinTheCoordinateRange, ()) {
  const Fixed value = *any_fixed(-limits::coordinate_max, limits::coordinate_max);
  RC_ASSERT(fixed(value.to_double()) == value);
}

TEST(Numbers, DoublesRoundByTheirExactValue) {
  constexpr double tie = 1.0 / 1024;  // 0.0009765625
  EXPECT_EQ(fixed(tie).raw, 976'563);
  EXPECT_EQ(fixed(-tie).raw, -976'563);
  EXPECT_EQ(fixed(std::nextafter(tie, 0.0)).raw, 976'562);
  EXPECT_EQ(fixed(std::numeric_limits<double>::denorm_min()), 0_fx);
  EXPECT_THAT(refusal(Fixed::from_double(std::nan(""))), HasSubstr("finite"));
  EXPECT_THAT(refusal(Fixed::from_double(-HUGE_VAL)), HasSubstr("finite"));
  EXPECT_THAT(refusal(Fixed::from_double(1e10)), HasSubstr("too large"));
  EXPECT_THAT(refusal(Fixed::from_double(-1e300)), HasSubstr("too large"));
}

TEST(Numbers, ArithmeticRoundsSymmetricallyAndNeverWraps) {
  EXPECT_EQ(2_fx / 3_fx, 0.666666667_fx);
  EXPECT_EQ(-2_fx / 3, -0.666666667_fx);
  EXPECT_EQ(Fixed{-1} * 0.5_fx, Fixed{-1});
  EXPECT_EQ(Fixed::max() + 1_fx, Fixed::max());
  EXPECT_EQ(1'000'000_fx * -1'000'000_fx, -Fixed::max());
  EXPECT_EQ(-1_fx / 0_fx, -Fixed::max());
}

TEST(Numbers, TotalsAreExactFarBeyondAFixed) {
  const Total large = Total::product(Wide{1} << 100, -1'000, 0);
  const Total tiny = Total::decimal(1, 30);
  EXPECT_EQ(to_string(large + tiny), "-1267650600228229401496703205375999.999999999999999999999999999999");
  EXPECT_EQ(large + tiny - large, tiny);
  EXPECT_EQ(large * -2, abs(large) + abs(large));
  EXPECT_DOUBLE_EQ(large.to_double(), -0x1p100 * 1'000);
  EXPECT_EQ(large.to_fixed(), -Fixed::max());
  EXPECT_EQ(Total::decimal(-15, 10).to_fixed(), Fixed{-2});
  EXPECT_EQ(Total::decimal(149, 11).to_fixed(), Fixed{1});
}

RC_GTEST_PROP(Numbers, TotalsAddAndCompareAsFixedsDo, ()) {
  const auto [a, b] = *any_vec(4'000'000'000_fx);
  RC_ASSERT(Total{a} + Total{b} == Total{a + b});
  RC_ASSERT(Total{a} - Total{b} == Total{a - b});
  RC_ASSERT((Total{a} < Total{b}) == (a < b));
  RC_ASSERT(Total::product(a.raw, b.raw, 18).to_fixed() == a * b);
}

TEST(Numbers, EnumeratorsHaveTheirOwnNames) {
  EXPECT_STREQ(to_string(PartKind::sensor), "sensor");
  EXPECT_STREQ(to_string(EventKind::jam), "jam");
  EXPECT_STREQ(to_string(Source::pockets), "pockets");
}

}  // namespace
}  // namespace carom::testing
