// Friction, spin, damping and forces on plain disks.
#include <cmath>

#include "kernel/trial.hpp"

namespace carom::testing {
namespace {

WorldDef rough_floor(Point gravity, double friction, const DiskDef& disk) {
  return {.gravity = vec(gravity.x, gravity.y),
          .restitution = 0_fx,
          .friction = fixed(friction),
          .disks = {disk},
          .walls = {floor_wall()}};
}

TEST_P(InAnyFrame, ARoughDiskRollsDownASlope) {
  const Trial run = trial(rough_floor({6, -8}, 0.5, ball({0, 0.5}))).run(2);
  EXPECT_THAT(run.velocity(0), IsNear({8, 0}, 0.02));
  EXPECT_NEAR(run.spin(0), -16, 0.02);
}

TEST_P(InAnyFrame, ASmootherDiskSlipsDownASlope) {
  const Trial run = trial(rough_floor({6, -8}, 0.1, ball({0, 0.5}))).run(2);
  EXPECT_THAT(run.velocity(0), IsNear({10.4, 0}, 0.02));
  EXPECT_NEAR(run.spin(0), -6.4, 0.02);
}

TEST_P(InAnyFrame, ASlidingDiskEndsUpRollingAtTwoThirds) {
  const Trial run = trial(rough_floor({0, -10}, 0.4, ball({0, 0.5}, {6, 0}))).run(3);
  EXPECT_THAT(run.velocity(0), IsNear({4, 0}, 0.005));
  EXPECT_NEAR(run.spin(0), -8, 0.01);
}

TEST_P(InAnyFrame, ABounceGripsOrSlipsByCoulombsLaw) {
  const auto bounce = [](Fixed friction) {
    return trial({.friction = friction, .disks = {ball({0, 2}, {3, -5})}, .walls = {floor_wall()}}).run(1);
  };
  const Trial gripping = bounce(1_fx);
  EXPECT_THAT(gripping.velocity(0), IsAbout({2, 5}));
  EXPECT_NEAR(gripping.spin(0), -4, 1e-5);
  const Trial slipping = bounce(0.05_fx);
  EXPECT_THAT(slipping.velocity(0), IsAbout({2.5, 5}));
  EXPECT_NEAR(slipping.spin(0), -2, 1e-5);
}

TEST_P(InAnyFrame, SpinThrowsAStruckDiskAndTurnsItLikeAGear) {
  WorldDef scene{.friction = 1_fx, .disks = {ball({-2, 0}, {4, 0}), ball({0, 0})}};
  scene.disks[0].spin = 12_fx;
  const Trial run = trial(scene).run(0.5);
  // The rims slip at 6, and an impulse of 1 ends that.
  EXPECT_THAT(run.velocity(0), IsAbout({0, -1}));
  EXPECT_THAT(run.velocity(1), IsAbout({4, 1}));
  EXPECT_NEAR(run.spin(0), 8, 1e-5);
  EXPECT_NEAR(run.spin(1), -4, 1e-5);
}

TEST(Friction, DisksUseTheSmallerFrictionAndAWallsOwnWins) {
  WorldDef scene{.disks = {ball({-2, 0}, {4, 0}), ball({0, 0}), ball({0, 9}, {3, 5})},
                 .walls = {line({-9, 11}, {9, 11})}};
  scene.disks[0].friction = scene.walls[0].friction = 1_fx;
  scene.disks[0].spin = 12_fx;
  const Trial run = Trial{scene}.run(0.5);
  EXPECT_EQ(run.disk(1).velocity, vec(4, 0));
  EXPECT_THAT(run.velocity(2), IsNear({2, -5}));
}

TEST(Friction, SpinTurnsTheOrientationWhichWraps) {
  Trial run{{.disks = {{.radius = 1_fx, .spin = 2_fx, .angle = 1_fx}}}};
  EXPECT_NEAR(run.run(1).disk(0).angle.to_double(), 3, 1e-6);
  EXPECT_NEAR(run.run(1).disk(0).angle.to_double(), 5 - 2 * half_turn, 1e-6);
  EXPECT_EQ(run.energy(), 1);
  EXPECT_THAT(run.world(), Not(IsAtRest()));
}

TEST_P(InAnyFrame, DampingDecaysVelocityAndSpinExponentially) {
  WorldDef scene{.disks = {ball({0, 0}, {8, 0})}};
  scene.disks[0].damping = 2_fx;
  scene.disks[0].spin = 4_fx;
  Trial run = trial(scene).run(1);
  EXPECT_THAT(run.velocity(0), IsAbout({8 * std::exp(-2), 0}, 1e-5));
  EXPECT_NEAR(run.spin(0), 4 * std::exp(-2), 1e-4);
  EXPECT_THAT(run.run(14).position(0), IsNear({4, 0}, 0.01));
  EXPECT_THAT(run.world(), IsAtRest());
}

TEST_P(InAnyFrame, DampingGivesAFallingDiskATerminalSpeed) {
  WorldDef scene{.gravity = vec(0, -10), .disks = {ball({0, 0})}};
  scene.disks[0].damping = 2_fx;
  EXPECT_THAT(trial(scene).run(6).velocity(0), IsNear({0, -5}, 0.02));
}

TEST_P(InAnyFrame, AForceAcceleratesByInverseMassOnTopOfGravity) {
  WorldDef scene{.gravity = vec(0, -1), .disks = {ball({0, 0}, {}, 0.5, 4)}};
  scene.disks[0].force = vec(12, 0);
  const Trial run = trial(scene).run(2);
  EXPECT_THAT(run.velocity(0), IsAbout({6, -2}));
  EXPECT_THAT(run.position(0), IsAbout({6, -2}));
}

TEST_P(InUprightFrames, AForcePushesARowAlong) {
  WorldDef scene{.restitution = 0_fx, .disks = {ball({0, 0}), ball({1, 0}), ball({2, 0}, {}, 0.5, 2)}};
  scene.disks[0].force = vec(8, 0);
  const Trial run = trial(scene).run(2);
  EXPECT_THAT(run.velocity(2), IsNear({4, 0}, 0.01));
  EXPECT_THAT(run.position(2), IsNear({6, 0}, 0.05));
  EXPECT_LT(run.overlap(), 0.01);
}

TEST_P(InAnyFrame, FeltHoldsAgainstAWeakerForceAndYieldsToAStronger) {
  const auto pushed = [](double acceleration) {
    return trial({.gravity = vec(acceleration, 0), .deceleration = 5_fx, .disks = {ball({0, 0})}}).run(2);
  };
  EXPECT_THAT(pushed(4).position(0), IsNear({0, 0}, 1e-4));
  EXPECT_THAT(pushed(7).velocity(0), IsNear({4, 0}, 0.01));
}

}  // namespace
}  // namespace carom::testing
