// The integer law over the whole range that the world may hand it, remainders and carries included.
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <random>

#include "law/generators.hpp"
#include "numbers/first_root.hpp"

namespace carom::grid {
namespace {

using exact::Integer;
using exact::Rational;

constexpr std::int64_t velocity_max = std::int64_t{1} << 51;

Integer big(Wide value) {
  return Integer{narrow(value >> 64)} * (Integer{1} << 64) + static_cast<std::uint64_t>(value & UINT64_MAX);
}
Vector<Integer> big(Raw vector) { return {vector.x, vector.y}; }
exact::Vec rational(Raw vector) { return {vector.x, vector.y}; }

Vector<Integer> momentum(const Mover& mover) {
  return big(mover.velocity) * mover.mass + big(mover.remainder);
}
Integer twice_energy(const Mover& mover) {
  return dot(big(mover.velocity), momentum(mover) + big(mover.remainder));
}
Integer on_the_books(const Mover& mover) { return twice_energy(mover) - big(mover.carry); }
bool remainder_is_small(const Mover& mover) {
  return 2 * std::max(magnitude(mover.remainder.x), magnitude(mover.remainder.y)) <= mover.mass;
}

Mover draw_mover(std::int64_t mass) {
  return {draw::raw(draw::between(1, velocity_max)), mass, draw::raw(mass / 2),
          wide_product(draw::either_way(std::int64_t{1} << 58), draw::between(0, mass))};
}

struct DrawnImpact {
  Mover a = draw_mover(draw::mass().raw);
  Mover b = draw_mover(draw::uniform(0, 2) == 0 ? a.mass : draw::mass().raw);
  Raw d = facing(draw::non_zero((std::int64_t{1} << 62) - 1));
  std::int64_t restitution = draw::uniform(0, 1) == 0 ? elastic : draw::restitution().raw;

  [[nodiscard]] Raw u() const { return a.velocity - b.velocity; }
  [[nodiscard]] Raw facing(Raw normal) const { return dot(big(normal), big(u())) > 0 ? -normal : normal; }
};

void repeat(int times, auto property) {
  for (int i = 0; i < times; ++i) property();
}

RC_GTEST_PROP(GridLaw, ABounceKeepsTheBooksAndEndsTheApproach, ()) {
  repeat(20, [] {
    const DrawnImpact before;
    DrawnImpact after = before;
    const Impulse impulse = bounce(after.a, after.b, before.d, before.restitution);

    RC_ASSERT((momentum(after.a) - momentum(before.a) == Vector<Integer>{big(impulse.x), big(impulse.y)}));
    RC_ASSERT(momentum(after.a) + momentum(after.b) == momentum(before.a) + momentum(before.b));
    RC_ASSERT(remainder_is_small(after.a) && remainder_is_small(after.b));
    RC_ASSERT(!approaching(before.d, after.u()));
    const Integer gain =
        on_the_books(after.a) + on_the_books(after.b) - on_the_books(before.a) - on_the_books(before.b);
    RC_ASSERT(gain == 0 || (gain < 0 && before.restitution < elastic));
    RC_ASSERT(twice_energy(after.a) + twice_energy(after.b) - twice_energy(before.a) -
                  twice_energy(before.b) <=
              big(energy_error_bound(before.a) + energy_error_bound(before.b)));
  });
}

RC_GTEST_PROP(GridLaw, ABriskElasticBounceNeverDeepensALargeCarry, ()) {
  repeat(20, [] {
    DrawnImpact impact;
    if (!closes_faster_than(closing_brisk, impact.d, impact.u())) return;
    const Wide bound = wide_product(std::min(impact.a.mass, impact.b.mass), 64 * taxicab(impact.u()));
    const Wide before = magnitude(impact.a.carry + impact.b.carry);
    bounce(impact.a, impact.b, impact.d, elastic);
    RC_ASSERT(magnitude(impact.a.carry + impact.b.carry) <= std::max(before, bound));
  });
}

RC_GTEST_PROP(GridLaw, ABounceOffAMovingSurfaceIsAReflectionInItsFrame, ()) {
  repeat(10, [] {
    const DrawnImpact impact;
    Mover disk = impact.a;
    disk.carry = sign(disk.carry);
    const Impulse impulse = bounce_off(disk, impact.d, impact.b.velocity, impact.restitution);
    RC_ASSERT(impulse == momentum_of(disk.velocity - impact.a.velocity, disk.mass));
    const Raw after = disk.velocity - impact.b.velocity;
    const exact::Vec error = rational(after) - law::reflect(rational(impact.u()), rational(impact.d),
                                                            Rational{impact.restitution} / elastic);
    RC_ASSERT(abs(error.x) * 10 <= 11 && abs(error.y) * 10 <= 11);
    RC_ASSERT(!approaching(impact.d, after));
  });
}

RC_GTEST_PROP(GridLaw, AStraightBounceGainsNoSidewaysMotion, ()) {
  repeat(10, [] {
    DrawnImpact impact;
    impact.d = impact.facing({0, 1});
    RC_ASSERT(bounce(impact.a, impact.b, impact.d, impact.restitution).x == 0);
  });
}

RC_GTEST_PROP(GridLaw, GiveAddsExactlyItsImpulse, ()) {
  const Mover before = draw_mover(draw::mass().raw);
  const Impulse impulse = momentum_of(draw::raw(velocity_max), draw::between(1, before.mass));
  Mover after = before;
  give(after, impulse);
  RC_ASSERT((momentum(after) - momentum(before) == Vector<Integer>{big(impulse.x), big(impulse.y)}));
  RC_ASSERT(remainder_is_small(after) && after.carry == before.carry);
}

RC_GTEST_PROP(GridLaw, APushIsSplitByInverseMass, ()) {
  const Raw push = draw::raw(std::int64_t{1} << 56);
  const std::int64_t mass_a = draw::mass().raw;
  const std::int64_t mass_b = draw::mass().raw;
  const auto [of_a, of_b] = split_push(push, mass_a, mass_b);
  RC_ASSERT(of_a - of_b == push);
  const Vector<Integer> shift = big(of_a) * mass_a + big(of_b) * mass_b;
  RC_ASSERT(abs(shift.x) < mass_a + mass_b && abs(shift.y) < mass_a + mass_b);
}

// Plain rounding would wander to some hundreds of times one bounce's error in this many.
TEST(GridLaw, EnergyDoesNotDrift) {
  std::mt19937_64 random{1};  // NOLINT(cert-msc51-cpp): the run must repeat.
  const auto within = [&](std::int64_t size) {
    return static_cast<std::int64_t>(random() % (2 * size)) - size;
  };
  Mover a{{3'000'000'000, 1'000'000'000}, 1'234'567'891, {}, 0};
  Mover b{{-2'000'000'000, 500'000'000}, 7'654'321'987, {}, 0};
  const Integer start = twice_energy(a) + twice_energy(b);
  const Wide one_error = wide_product(a.mass, taxicab(a.velocity - b.velocity));
  Wide worst = 0;
  for (int impact = 0; impact < 200'000; ++impact) {
    const Raw d{within(1 << 30), within(1 << 30)};
    if (approaching(d, a.velocity - b.velocity)) bounce(a, b, d, elastic);
    worst = std::max(worst, magnitude(a.carry + b.carry));
  }
  EXPECT_EQ(twice_energy(a) + twice_energy(b) - start, big(a.carry + b.carry));
  EXPECT_TRUE(worst < 20 * one_error);
}

// The curve at an instant, times 2^80.
Integer height(Wide a, Wide b, Wide c, std::int64_t instant) {
  return (big(a) * instant + big(b) * 2 * tick_end) * instant + big(c) * tick_end * tick_end;
}

// The lowest that the curve is at any instant up to `end`.
Integer lowest(Wide a, Wide b, Wide c, std::int64_t end) {
  const Integer vertex = a > 0 && b < 0 ? std::min(-big(b) * tick_end / big(a), Integer{end}) : Integer{0};
  return std::min(height(a, b, c, vertex.convert_to<std::int64_t>()), height(a, b, c, end));
}

RC_GTEST_PROP(FirstRoot, IsNeverLateAndEarlyOnlyByRounding, ()) {
  repeat(30, [] {
    const std::int64_t size = draw::between(1, std::int64_t{1} << 59);
    const auto coefficient = [&] {
      return wide_product(draw::either_way(size), draw::uniform(size / 2, size));
    };
    const Wide a = coefficient();
    const Wide b = coefficient();
    const Wide c = magnitude(coefficient());
    const std::int64_t limit = draw::uniform(0, 1) == 0 ? tick_end : draw::between(0, tick_end);
    const std::int64_t instant = first_root(a, b, c, limit);

    RC_ASSERT(lowest(a, b, c, instant == never ? limit : instant) >= 0);
    if (instant == never) return;
    RC_ASSERT(instant >= 0 && instant <= limit);
    const Integer largest = big(std::max({magnitude(a), magnitude(b), c}));
    RC_ASSERT(lowest(a, b, c, instant + 2) <= largest << (80 - 56));
  });
}

TEST(FirstRoot, StartsFromContactByTheDirectionOfMotion) {
  EXPECT_EQ(first_root(5, -1, 0, tick_end), 0);
  EXPECT_EQ(first_root(-5, 0, 0, tick_end), 0);
  EXPECT_EQ(first_root(5, 0, 0, tick_end), never);
  EXPECT_EQ(first_root(0, 0, 0, tick_end), never);
  EXPECT_EQ(first_root(-8, 1, 0, tick_end), tick_end / 4);
  EXPECT_EQ(first_root(4, -2, 1, tick_end), never);  // It only touches zero.
  EXPECT_EQ(first_root(0, -1, 1, tick_end / 2), tick_end / 2);
  EXPECT_EQ(first_root(0, -1, 1, tick_end / 2 - 1), never);
}

TEST(FirstRoot, TimesASmallFastDiskClosely) {
  constexpr std::int64_t travel = 100'000'000'000'000;  // 1e5 units a second, at 10 ticks a second.
  constexpr std::int64_t reach = 20'000'000;
  constexpr std::int64_t gap = travel / 4 * 3 + reach;
  const std::int64_t instant = first_root(wide_product(travel, travel), -wide_product(travel, gap),
                                          wide_product(gap, gap) - wide_product(reach, reach), tick_end);
  EXPECT_LE(instant, tick_end / 4 * 3);
  EXPECT_GE(instant, tick_end / 4 * 3 - 8);
}

}  // namespace
}  // namespace carom::grid
