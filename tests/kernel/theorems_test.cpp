// The theorems of the impact law, seen through a World, over the whole supported range.
#include <rapidcheck/gtest.h>

#include <cmath>

#include "carom/testing/generators.hpp"
#include "kernel/trial.hpp"

namespace carom::testing {
namespace {

// Two disks that touch exactly and close, so that the normal is known without rounding.
struct Meeting {
  WorldDef scene;
  Vector<std::int64_t> direction;  // From the first to the second, with a whole length.

  [[nodiscard]] Point normal() const {
    const Point along{static_cast<double>(direction.x), static_cast<double>(direction.y)};
    return along / norm(along);
  }
  [[nodiscard]] double mass(DiskId id) const { return scene.disks[id].mass.to_double(); }
  [[nodiscard]] Point velocity(DiskId id) const { return point(scene.disks[id].velocity); }
  [[nodiscard]] double closing_speed() const { return dot(velocity(0) - velocity(1), normal()); }
  // The most by which the law may miss a velocity: its own rounding, and that of the doubles used here.
  [[nodiscard]] double error() const { return 2e-8 + 1e-14 * (norm(velocity(0)) + norm(velocity(1))); }

  [[nodiscard]] World before() const { return World::create(scene).value(); }
  [[nodiscard]] World after() const {
    World world = before();
    world.step();
    return world;
  }
};

Point velocity_in(const World& world, DiskId id) { return point(world.disk(id)->velocity); }

enum Premise : std::uint8_t { anything = 0, elastic = 1, equal_masses = 2, target_at_rest = 4 };

Meeting any_meeting(int premises) {
  using Sides = std::array<std::int64_t, 3>;
  const auto [x, y, length] = *rc::gen::element(Sides{1, 0, 1}, Sides{0, -1, 1}, Sides{3, 4, 5},
                                                Sides{-12, 5, 13}, Sides{-119, -120, 169});
  const auto any_share = [length] {
    return *any_fixed(limits::radius_min, limits::radius_max / length - Fixed{1});
  };
  const auto any_mass = [] { return *any_fixed(limits::mass_min, limits::mass_max); };
  const Fixed share_a = any_share();
  const Fixed share_b = any_share();

  DiskDef a{*any_vec(1'000'000_fx), *any_vec(100'000_fx), share_a * length, any_mass()};
  DiskDef b{a.position + Vec{(share_a + share_b) * x, (share_a + share_b) * y}, {}, share_b * length, a.mass};
  if ((premises & target_at_rest) == 0) b.velocity = *any_vec(100'000_fx);
  if ((premises & equal_masses) == 0) b.mass = any_mass();
  if (dot(a.velocity - b.velocity, Vec{1_fx * x, 1_fx * y}) < 0_fx) {
    a.velocity = -a.velocity;
    b.velocity = -b.velocity;
  }

  Meeting meeting{{.tick_rate = *rc::gen::element(10U, 120U, 1'000U), .disks = {a, b}}, {x, y}};
  if ((premises & elastic) == 0) meeting.scene.restitution = *any_fixed(0_fx, 1_fx);
  RC_PRE(meeting.closing_speed() > 1e-6);
  RC_LOG() << meeting.scene;
  return meeting;
}

RC_GTEST_PROP(Theorems, MomentumIsExactForAnyRestitutionAndFriction, ()) {
  Meeting meeting = any_meeting(anything);
  meeting.scene.friction = *any_fixed(0_fx, limits::friction_max);
  const World after = meeting.after();
  RC_ASSERT(after.impacts().disk >= 1U);
  CAROM_RC_ASSERT_THAT(after, ConservesMomentumOf(meeting.before()));
  CAROM_RC_ASSERT_THAT(after, CreatesNoEnergySince(meeting.before()));
}

RC_GTEST_PROP(Theorems, TheEnergyLostFollowsTheRestitutionAndIsNoneAtOne, ()) {
  const Meeting meeting = any_meeting(anything);
  const double restitution = meeting.scene.restitution.to_double();
  const double reduced_mass = 1 / (1 / meeting.mass(0) + 1 / meeting.mass(1));
  const double expected =
      (1 - restitution * restitution) * reduced_mass * std::pow(meeting.closing_speed(), 2) / 2;
  const double lost = (meeting.before().energy() - meeting.after().energy()).to_double();
  const double allowed = 4 * reduced_mass * meeting.closing_speed() * meeting.error() +
                         meeting.before().energy_tolerance().to_double();
  RC_ASSERT(std::abs(lost - expected) <= allowed);
}

RC_GTEST_PROP(Theorems, DisksPartAtTheRestitutionTimesTheirClosingSpeed, ()) {
  const Meeting meeting = any_meeting(anything);
  const World after = meeting.after();
  const Point parting = velocity_in(after, 1) - velocity_in(after, 0);
  const double expected = meeting.scene.restitution.to_double() * meeting.closing_speed();
  RC_ASSERT(std::abs(dot(parting, meeting.normal()) - expected) <= 2 * meeting.error());
  RC_ASSERT(std::abs(cross(velocity_in(after, 0) - meeting.velocity(0), meeting.normal())) <=
            meeting.error());
}

RC_GTEST_PROP(Theorems, EqualMassesSwapVelocitiesExactlyHeadOn, ()) {
  Meeting meeting = any_meeting(elastic | equal_masses);
  DiskDef& a = meeting.scene.disks[0];
  const DiskDef& b = meeting.scene.disks[1];
  const Fixed pace = *any_fixed(0.000001_fx, 800_fx);
  a.velocity = b.velocity + Vec{pace * meeting.direction.x, pace * meeting.direction.y};
  const World after = meeting.after();
  RC_ASSERT(after.disk(0)->velocity == b.velocity);
  RC_ASSERT(after.disk(1)->velocity == a.velocity);
}

// With the target at rest, this is the right angle of a glancing hit.
RC_GTEST_PROP(Theorems, EqualMassesKeepTheProductOfTheirVelocities, ()) {
  const Meeting meeting = any_meeting(elastic | equal_masses | *rc::gen::element(anything, target_at_rest));
  const World after = meeting.after();
  const double change =
      dot(velocity_in(after, 0), velocity_in(after, 1)) - dot(meeting.velocity(0), meeting.velocity(1));
  const double speeds = norm(meeting.velocity(0)) + norm(meeting.velocity(1));
  RC_ASSERT(std::abs(change) <= 2 * speeds * meeting.error());
}

RC_GTEST_PROP(Theorems, DeflectionsFollowFromTheAngleSeenFromTheCentreOfMass, ()) {
  const Meeting meeting = any_meeting(elastic | target_at_rest);
  const double m1 = meeting.mass(0);
  const double m2 = meeting.mass(1);
  const double speed = norm(meeting.velocity(0));
  const Point forward = meeting.velocity(0) / speed;
  // The target leaves along the normal, at (pi - theta) / 2 on one side. The striker goes to the other.
  const double recoil = std::atan2(cross(forward, meeting.normal()), dot(forward, meeting.normal()));
  const double theta = half_turn - 2 * std::abs(recoil);
  const Point aside = perpendicular(forward) * (recoil > 0 ? -1.0 : 1.0);

  const World after = meeting.after();
  const Point striker =
      (forward * (m1 + m2 * std::cos(theta)) + aside * (m2 * std::sin(theta))) * (speed / (m1 + m2));
  const Point target = meeting.normal() * (2 * m1 * speed * std::sin(theta / 2) / (m1 + m2));
  RC_ASSERT(norm(velocity_in(after, 0) - striker) <= meeting.error());
  RC_ASSERT(norm(velocity_in(after, 1) - target) <= meeting.error());
}

RC_GTEST_PROP(Theorems, AMirroredImpactGivesTheMirroredResultExactly, ()) {
  const Meeting meeting = any_meeting(anything);
  Meeting mirrored = meeting;
  const auto flipped = [](Vec v) { return Vec{v.x, -v.y}; };
  for (DiskDef& disk : mirrored.scene.disks) {
    disk.position = flipped(disk.position);
    disk.velocity = flipped(disk.velocity);
  }
  for (const DiskId id : {0U, 1U}) {
    RC_ASSERT(mirrored.after().disk(id)->velocity == flipped(meeting.after().disk(id)->velocity));
    RC_ASSERT(mirrored.after().disk(id)->position == flipped(meeting.after().disk(id)->position));
  }
}

RC_GTEST_PROP(Theorems, AMovingObserverSeesTheSameImpact, ()) {
  const Meeting meeting = any_meeting(anything);
  const Vec drift = *any_vec(100'000_fx);
  Meeting moving = meeting;
  for (DiskDef& disk : moving.scene.disks) disk.velocity += drift;
  const World seen = moving.after();
  RC_PRE(seen.disk_count() == 2U);
  for (const DiskId id : {0U, 1U}) {
    RC_ASSERT(norm(point(seen.disk(id)->velocity - drift - meeting.after().disk(id)->velocity)) <=
              meeting.error());
  }
}

}  // namespace
}  // namespace carom::testing
