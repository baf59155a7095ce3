// Roots, angles and rounded steps, against Boost.Multiprecision.
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <boost/multiprecision/cpp_bin_float.hpp>

#include "carom/trig.hpp"
#include "law/generators.hpp"

namespace carom {
namespace {

using Precise = boost::multiprecision::cpp_bin_float_50;

Precise precise(Fixed value) { return Precise{value.raw} / Fixed::scale; }
Fixed draw_any() { return {draw::either_way(INT64_MAX)}; }

// Half a unit in the last place is the best possible.
bool is_nearest(Fixed value, const Precise& truth) { return abs(precise(value) - truth) <= 0.501e-9; }

RC_GTEST_PROP(Trig, SineAndCosineAreNearestForAnyAngle, ()) {
  const Fixed angle = draw_any();
  const Precise sine = sin(precise(angle));
  const Precise cosine = cos(precise(angle));
  RC_ASSERT(is_nearest(sin(angle), sine) && is_nearest(cos(angle), cosine));
  const grid::Raw unit = grid::direction(angle);
  RC_ASSERT(abs(unit.x - ldexp(cosine, 60)) < 4 && abs(unit.y - ldexp(sine, 60)) < 4);
  RC_ASSERT(sin(-angle) == -sin(angle) && cos(-angle) == cos(angle));
}

RC_GTEST_PROP(Trig, Atan2IsNearestInEveryOctant, ()) {
  const Fixed x = draw_any();
  for (const Fixed y : {draw_any(), x * Fixed{draw::uniform(-Fixed::scale, Fixed::scale)}}) {
    RC_ASSERT(is_nearest(atan2(y, x), atan2(precise(y), precise(x))));
  }
}

RC_GTEST_PROP(Trig, RootsAreNearest, ()) {
  const Vec vector{draw_any(), draw_any()};
  RC_ASSERT(is_nearest(sqrt(abs(vector.x)), sqrt(precise(abs(vector.x)))));
  const Precise size = sqrt(precise(vector.x) * precise(vector.x) + precise(vector.y) * precise(vector.y));
  RC_ASSERT(is_nearest(length(vector), std::min(size, precise(Fixed::max()))));
}

TEST(Trig, HasDefinedAnswersAtTheEdges) {
  const Fixed lowest{INT64_MIN};
  EXPECT_EQ(sqrt(-1_fx), 0_fx);
  EXPECT_EQ(atan2(0_fx, 0_fx), 0_fx);
  EXPECT_EQ(atan2(0_fx, -1_fx), pi);
  EXPECT_EQ(atan2(lowest, lowest), -2.356194490_fx);
  EXPECT_EQ(length({lowest, lowest}), Fixed::max());
  EXPECT_TRUE(is_nearest(sin(lowest), sin(precise(lowest))));
  EXPECT_EQ(polar(5_fx, 0_fx), (Vec{5_fx, 0_fx}));
}

// The proofs take these steps to be what their comments say.
RC_GTEST_PROP(Wide, StepsRoundAsStated, ()) {
  const std::int64_t divisor = draw::between(1, INT64_MAX);
  const std::int64_t quotient = draw::between(0, INT64_MAX - 2);
  const std::int64_t rest = draw::uniform(0, 3) == 0 ? divisor / 2 : draw::between(0, divisor - 1);
  const Wide numerator = wide_product(quotient, divisor) + rest;
  const std::int64_t nearest = quotient + (rest >= divisor - rest ? 1 : 0);
  RC_ASSERT(divide_down(numerator, divisor) == quotient);
  RC_ASSERT(divide_rounded(numerator, divisor) == nearest && divide_rounded(-numerator, divisor) == -nearest);

  const std::int64_t value = draw::either_way(INT64_MAX / 2);
  const auto bits = static_cast<int>(draw::between(1, 62));
  const std::int64_t shifted = divide_rounded(value, std::int64_t{1} << bits);
  RC_ASSERT(shift_rounded(value, bits) == shifted && shift_rounded(Wide{value} << 40, bits + 40) == shifted);

  const Wide square = wide_product(quotient, quotient);
  RC_ASSERT(square_root(square) == quotient && square_root(square + quotient + quotient) == quotient);
}

}  // namespace
}  // namespace carom
