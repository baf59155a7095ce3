// Worked examples of the public law, and what it refuses.
#include <gtest/gtest.h>

#include "carom/exact.hpp"
#include "carom/trig.hpp"

namespace carom {
namespace {

TEST(Collide, GivesTheHeadOnTableExactly) {
  struct Row {
    Fixed mass_a, mass_b, restitution, after_a, after_b;
  };
  for (const Row& row : {Row{1_fx, 1_fx, 1_fx, 0_fx, 300_fx}, Row{4_fx, 1_fx, 1_fx, 180_fx, 480_fx},
                         Row{1_fx, 4_fx, 1_fx, -180_fx, 120_fx}, Row{1_fx, 1_fx, 0_fx, 150_fx, 150_fx},
                         Row{1_fx, 1_fx, 0.5_fx, 75_fx, 225_fx}}) {
    const Both<Fixed> after =
        collide_on_line({300_fx, row.mass_a, 0_fx, row.mass_b, row.restitution}).value();
    EXPECT_EQ(after.a, row.after_a);
    EXPECT_EQ(after.b, row.after_b);
  }
}

TEST(Collide, GivesFractionsOnRationals) {
  const auto after = exact::collide_on_line({.velocity_a = 1, .mass_b = 2}).value();
  EXPECT_EQ(after.a.str(), "-1/3");
  EXPECT_EQ(after.b.str(), "2/3");
}

TEST(Collide, ReportsImpulseMomentumAndEnergy) {
  const Aftermath aftermath = collide({{{5_fx, 0_fx}, 3_fx}, {{}, 7_fx}, {4_fx, -3_fx}, 0.5_fx}).value();
  EXPECT_EQ(aftermath.velocity_a, (Vec{1.64_fx, 2.52_fx}));
  EXPECT_EQ(aftermath.velocity_b, (Vec{1.44_fx, -1.08_fx}));
  EXPECT_EQ(aftermath.impulse, (TotalVec{-10.08_fx, 7.56_fx}));
  EXPECT_EQ(aftermath.before.energy, Total{37.5_fx});
  EXPECT_EQ(aftermath.after.energy, Total{24.9_fx});
}

TEST(Collide, EvenTheSlowestHitBounces) {
  EXPECT_EQ(collide_on_line({.velocity_a = Fixed{1}}).value().b, Fixed{1});
  EXPECT_EQ(reflect({.velocity = {0_fx, Fixed{-1}}}).value().y, Fixed{1});
}

TEST(Collide, FlipYMirrorsTheAnswer) {
  const Aftermath flipped = collide({.a = {{2_fx, 0_fx}}, .normal = {1_fx, 1_fx}, .flip_y = true}).value();
  EXPECT_EQ(flipped.velocity_a, (Vec{1_fx, 1_fx}));
  EXPECT_EQ(flipped.velocity_b, (Vec{1_fx, -1_fx}));
  EXPECT_EQ(flipped.impulse, (TotalVec{-1_fx, 1_fx}));
  EXPECT_EQ(exact::collide({.a = {{2, 0}}, .normal = {1, 1}, .flip_y = true}).value().velocity_a.y, 1);
  EXPECT_EQ(reflect({{3_fx, -5_fx}, {0_fx, 1_fx}, 0.8_fx, true}).value(), (Vec{3_fx, -4_fx}));
  EXPECT_EQ(exact::reflect({.velocity = {3, -5}, .flip_y = true}).value().y, -5);
}

TEST(Collide, TheAngleFormPartsEqualDisksAtARightAngle) {
  for (const bool flip_y : {false, true}) {
    const Both<Course> after =
        collide_at_angle({.a = {20_fx, 1_fx}, .contact_angle = 1.5_fx, .flip_y = flip_y}).value();
    const double side = flip_y ? -1 : 1;
    EXPECT_NEAR(after.a.speed.to_double(), 20 * std::sin(0.5), 3e-9);
    EXPECT_NEAR(after.b.speed.to_double(), 20 * std::cos(0.5), 3e-9);
    EXPECT_NEAR(after.a.heading.to_double(), side * (1.5 - std::acos(0.0)), 2e-9);
    EXPECT_NEAR(after.b.heading.to_double(), side * 1.5, 2e-9);
  }
}

TEST(Collide, RefusesBadInputByName) {
  EXPECT_EQ(collide({.a = {.mass = 0_fx}}).error().place, "a.mass");
  EXPECT_EQ(collide({.b = {.velocity = {Fixed::max(), 0_fx}}}).error().place, "b.velocity");
  EXPECT_EQ(collide({.normal = {}}).error().place, "normal");
  EXPECT_EQ(collide({.normal = {Fixed{INT64_MIN}, 0_fx}}).error().place, "normal");
  EXPECT_EQ(collide({.restitution = 1.5_fx}).error().text(), "restitution: must be from 0 to 1, not 1.5");
  EXPECT_EQ(reflect({.restitution = -1_fx}).error().place, "restitution");
  EXPECT_EQ(collide_at_angle({.b = {.speed = -1_fx}}).error().place, "b.speed");
  EXPECT_EQ(exact::collide({.b = {.mass = 0}}).error().place, "b.mass");
  EXPECT_EQ(exact::collide({.restitution = 2}).error().place, "restitution");
  EXPECT_EQ(exact::reflect({.normal = {}}).error().place, "normal");
}

}  // namespace
}  // namespace carom
