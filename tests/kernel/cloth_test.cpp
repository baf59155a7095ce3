// Billiard balls: sliding, rolling, the cue, throw and cushions.
#include <cmath>

#include "kernel/trial.hpp"

namespace carom::testing {
namespace {

constexpr double pool_radius = 0.028575;
constexpr ClothDef endless_roll{.rolling = 0_fx};

DiskDef pool_ball(Point position, Point velocity = {}, Point roll = {}, double spin = 0) {
  DiskDef def = ball(position, velocity, pool_radius, 0.170097);
  def.roll = vec(roll.x, roll.y);
  def.spin = fixed(spin);
  return def;
}

TEST_P(InAnyFrame, ASlidingBallRollsAtFiveSevenths) {
  const Trial run = trial({.cloth = endless_roll, .disks = {pool_ball({0, 0}, {1, 0})}}).run(1);
  EXPECT_THAT(run.velocity(0), IsAbout({5.0 / 7, 0}, 1e-5));
  EXPECT_NEAR(norm(point(run.disk(0).roll)), 5.0 / 7 / pool_radius, 1e-3);
  EXPECT_NEAR(run.energy(), 0.170097 * 0.7 * 25 / 49, 1e-5);
}

TEST_P(InAnyFrame, ARollingHalfBallHitDeflectsByTheNaturalAngle) {
  WorldDef scene{.cloth = endless_roll,
                 .disks = {ball({0, 0}, {1, 0}, 0.025), ball({0.3, -0.025}, {}, 0.025)}};
  scene.disks[0].roll = vec(0, 40);
  const Point after = trial(scene).run(2).velocity(0);
  EXPECT_NEAR(std::atan2(after.y, after.x) * 180 / half_turn, 33.67, 0.01);
}

// The places of rest were computed with pooltool 0.6.0 (Evan Kiefl and contributors, Apache-2.0), for balls
// without friction between them.
TEST_P(InAnyFrame, ShotsEndWherePooltoolEndsThem) {
  struct Shot {
    const char* name;
    std::vector<DiskDef> balls;
    std::vector<Point> rest;
    Fixed restitution = 1_fx;
  };
  const DiskDef rolling = pool_ball({0, 0}, {1, 0}, {0, 1 / pool_radius});
  const DiskDef half_ball = pool_ball({0.3, pool_radius});
  const Shot shots[] = {
      {"slide", {pool_ball({0, 0}, {1, 0})}, {{2.725249, 0}}},
      {"swerve", {pool_ball({0, 0}, {1, 0}, {40, -10}, 20)}, {{2.500206, -1.22595}}},
      {"stop",
       {pool_ball({0, 0}, {1.5, 0}, {0, -40.615871383}), pool_ball({0.35715, 0})},
       {{0.299999, 0}, {3.280797, 0}}},
      {"follow", {rolling, pool_ball({0.3, 0})}, {{0.658905, 0}, {2.895399, 0}}},
      {"draw",
       {pool_ball({0, 0}, {1.5, 0}, {0, -80}), pool_ball({0.3, pool_radius / 4})},
       {{-0.563009, -0.227762}, {3.747601, 0.441493}}},
      {"half ball", {rolling, half_ball}, {{1.548564, -0.880711}, {1.983131, 1.000309}}},
      {"half ball with loss", {rolling, half_ball}, {{1.601855, -0.867881}, {1.900027, 0.952329}}, 0.95_fx},
  };
  for (const Shot& shot : shots) {
    const Trial run =
        trial({.restitution = shot.restitution, .cloth = ClothDef{}, .disks = shot.balls}).run(10);
    for (DiskId i = 0; i < shot.rest.size(); ++i)
      EXPECT_THAT(run.position(i), IsNear(shot.rest[i], 0.001)) << shot.name;
    EXPECT_THAT(run.world(), IsAtRest()) << shot.name;
  }
}

TEST_P(InAnyFrame, SideSpinDecaysSteadilyToZero) {
  Trial run = trial({.cloth = ClothDef{}, .disks = {pool_ball({0, 0}, {}, {}, -20)}});
  EXPECT_NEAR(run.run(1).spin(0), -9.1, 1e-3);
  EXPECT_EQ(run.run(1).spin(0), 0);
}

TEST_P(InAnyFrame, ABallThatSpinsOnTheSpotSetsOff) {
  const Trial run = trial({.cloth = endless_roll, .disks = {pool_ball({0, 0}, {}, {0, 70})}}).run(1);
  EXPECT_THAT(run.velocity(0), IsAbout({20 * pool_radius, 0}, 1e-5));
}

TEST(Cloth, AStrikeSetsSpeedAndSpinByWhereTheTipLands) {
  Trial run{{.cloth = ClothDef{}, .disks = {pool_ball({0, 0}, {1, 1}, {5, 5}, 5)}}};
  run.apply(Strike{.direction = vec(0, 7), .speed = 2_fx, .tip = vec(0.2, 0.4)});
  EXPECT_THAT(run.velocity(0), IsNear({0, 2}));
  // Two fifths of a radius above the centre gives natural roll. Right side turns it anticlockwise.
  EXPECT_THAT(point(run.disk(0).roll), IsNear({-2 / pool_radius, 0}, 1e-4));
  EXPECT_NEAR(run.spin(0), 1 / pool_radius, 1e-4);
}

TEST(Cloth, TopAndBottomGiveFollowAndDraw) {
  const auto cue_ball_after = [](double tip_height) {
    Trial run{{.cloth = ClothDef{}, .disks = {pool_ball({0, 0}), pool_ball({0.2, 0})}}};
    return run.apply(Strike{.direction = vec(1, 0), .speed = 2_fx, .tip = vec(0, tip_height)})
        .run(2)
        .position(0)
        .x;
  };
  EXPECT_GT(cue_ball_after(0.5), 0.5);
  EXPECT_LT(cue_ball_after(-0.5), -0.2);
}

TEST_P(InAnyFrame, FrictionBetweenBallsThrowsTheObjectBall) {
  const auto object_ball = [](double spin, double roll) {
    const WorldDef scene{.friction = 0.06_fx,
                         .cloth = ClothDef{.sliding = 0_fx, .rolling = 0_fx, .spin_decay = 0_fx},
                         .disks = {pool_ball({0, 0}, {1, 0}, {0, roll}, spin), pool_ball({0.1, 0})}};
    return trial(scene).run(0.1);
  };
  const Trial stunned = object_ball(40, 0);
  EXPECT_THAT(stunned.velocity(1), IsNear({1, 0.06}, 1e-4));
  EXPECT_NEAR(stunned.spin(1), -2.5 * 0.06 / pool_radius, 0.01);
  // Roll adds vertical slip, which takes its share of the friction.
  EXPECT_THAT(object_ball(40, 30).velocity(1), IsNear({1, 0.06 * 0.8}, 1e-4));
}

// A ball just after it met the cushion ahead of it.
Trial off_the_cushion(const Frame& frame, double roll, double spin) {
  WorldDef scene{.cloth = ClothDef{.sliding = 0_fx, .rolling = 0_fx, .spin_decay = 0_fx},
                 .disks = {pool_ball({0, 0}, {1, 0}, {0, roll}, spin)},
                 .walls = {line({0.1, -1}, {0.1, 1})}};
  scene.walls[0].restitution = 0.85_fx;
  scene.walls[0].friction = 0.2_fx;
  return Trial{scene, frame}.run(0.1);
}

TEST_P(InAnyFrame, SideSpinBendsAReboundToThatSide) {
  const Trial right = off_the_cushion(GetParam(), 0, 40);
  const Trial left = off_the_cushion(GetParam(), 0, -40);
  EXPECT_LT(right.velocity(0).y, -0.1);
  EXPECT_LT(right.spin(0), 35);
  EXPECT_THAT(left.velocity(0), IsAbout({right.velocity(0).x, -right.velocity(0).y}));
  EXPECT_NEAR(off_the_cushion(GetParam(), 0, 0).velocity(0).y, 0, 1e-5);
}

TEST_P(InAnyFrame, ACushionTouchesAboveTheCentreSoRollChangesTheRebound) {
  const Trial rolling = off_the_cushion(GetParam(), 1 / pool_radius, 0);
  const Trial stunned = off_the_cushion(GetParam(), 0, 0);
  EXPECT_LT(rolling.velocity(0).x, stunned.velocity(0).x - 0.01);
  EXPECT_LT(stunned.velocity(0).x, -0.6);
  EXPECT_LT(norm(point(rolling.disk(0).roll)), 0.7 / pool_radius);
}

TEST_P(InAnyFrame, ABallWithTopSpinEndsAtRestAgainstACushion) {
  WorldDef scene{.restitution = 0.5_fx,
                 .cloth = ClothDef{},
                 .disks = {pool_ball({0, 0}, {}, {0, 100})},
                 .walls = {line({pool_radius, -1}, {pool_radius, 1})}};
  const Trial run = trial(scene).run(6);
  EXPECT_THAT(run.world(), IsAtRest());
  EXPECT_LT(run.position(0).x, 0.02 * pool_radius);
}

}  // namespace
}  // namespace carom::testing
