// Bumpers, arcs, pockets, paddles, sensors and layers.
#include <cmath>

#include "carom/trig.hpp"
#include "kernel/trial.hpp"

namespace carom::testing {
namespace {

TEST_P(InAnyFrame, ABumperKicksAtItsOwnSpeed) {
  const WorldDef scene{.disks = {ball({-60, -80}, {30, 40}, 10)}, .bumpers = {{vec(0, 0), 20_fx, 700_fx}}};
  EXPECT_THAT(trial(scene).run(2).velocity(0), IsAbout({-420, -560}, GetParam().turn == 0 ? 1e-4 : 1e-3));
}

TEST_P(InAnyFrame, ABumperKicksAFasterDiskAtTheSameSpeed) {
  const WorldDef scene{.disks = {ball({-5, 0}, {50, 0})}, .bumpers = {{vec(0, 0), 1_fx, 3_fx}}};
  EXPECT_THAT(trial(scene).run(1).velocity(0), IsAbout({-3, 0}));
}

TEST_P(InAnyFrame, APlainBumperIsARoundWall) {
  const WorldDef scene{.disks = {ball({-5, 1.2}, {5, 0})},
                       .bumpers = {{.radius = 1.5_fx, .restitution = 0.5_fx}}};
  EXPECT_THAT(trial(scene).run(1).velocity(0), IsAbout({0.2, 3.6}));
}

TEST_P(InAnyFrame, ADiskNeverSettlesOnAKicker) {
  const WorldDef scene{.gravity = vec(0, -10),
                       .restitution = 0_fx,
                       .disks = {ball({0, 1.5})},
                       .bumpers = {{vec(0, 0), 1_fx, 5_fx}}};
  EXPECT_GT(trial(scene).run(0.5).position(0).y, 2.5);
}

TEST_P(InAnyFrame, AnArcActsFromBothSidesAndOnlyWhereItIs) {
  const auto after = [](Point from, Point velocity) {
    return trial({.disks = {ball(from, velocity)}, .arcs = {{vec(0, 0), 3_fx, 0_fx, pi}}}).run(1).velocity(0);
  };
  EXPECT_THAT(after({0, 0}, {3, 4}), IsAbout({-3, -4}));
  EXPECT_THAT(after({0, 6}, {0, -5}), IsAbout({0, 5}));
  EXPECT_THAT(after({0, 0}, {3, -4}), IsAbout({3, -4}));
  // Its end is a point, set back very slightly so that a disk does not trip on it when it comes from a wall.
  EXPECT_THAT(after({3.3, -2}, {0, 5}), IsNear({4.8, -1.4}, 1e-3));
}

TEST_P(InAnyFrame, ARingKeepsAFastDiskAndItsAngularMomentum) {
  const Trial run = trial({.disks = {ball({0, 2}, {500, 0})}, .arcs = {{vec(0, 0), 3_fx}}}).run(0.5);
  EXPECT_LE(norm(run.position(0)), 2.5 + 1e-5);
  EXPECT_NEAR(cross(run.position(0), run.velocity(0)), -1'000, 0.01);
}

TEST_P(InAnyFrame, ADiskFollowsAnArcThatItEntersAlongTheTangent) {
  for (const Fixed restitution : {1_fx, 0.5_fx, 0_fx}) {
    const WorldDef scene{.restitution = restitution,
                         .disks = {ball({2.5, -1}, {0, 10})},
                         .walls = {line({3, -5}, {3, 0})},
                         .arcs = {{vec(0, 0), 3_fx, 0_fx, pi}}};
    const Trial run = trial(scene).run(1.2);
    EXPECT_THAT(run.velocity(0), IsNear({0, -10}, 0.5)) << restitution;
    EXPECT_NEAR(run.position(0).x, -2.5, 0.2) << restitution;
  }
}

TEST_P(InAnyFrame, ASmoothDiskSwingsInABowlToItsStartingHeight) {
  const WorldDef scene{.gravity = vec(0, -10),
                       .restitution = 0_fx,
                       .disks = {ball({-3, -4})},
                       .arcs = {{vec(0, 0), 5.5_fx, pi, 0_fx}}};
  // Half the period of a pendulum of length 5 and this amplitude.
  EXPECT_THAT(trial(scene).run(2.3).position(0), IsNear({3, -4}, 0.15));
}

TEST_P(InAnyFrame, APocketCatchesAFastDiskButNotOneThatPassesWide) {
  const Trial run = trial({.disks = {ball({0, 0}, {1'000, 0}, 0.05), ball({0, 0.2}, {1'000, 0}, 0.05)},
                           .pockets = {{vec(5, 0), 0.1_fx}}})
                        .run(1);
  EXPECT_FALSE(run.disk(0).in_play);
  EXPECT_TRUE(run.disk(1).in_play);
  EXPECT_EQ(run.world().disk_count(), 1U);
}

TEST_P(InAnyFrame, APocketedDiskHitsNothingBeyondThePocket) {
  const Trial run =
      trial({.disks = {ball({0, 0}, {3'000, 0}), ball({7, 0})}, .pockets = {{vec(4, 0), 1_fx}}}).run(0.1);
  EXPECT_EQ(run.energy(), 0);
}

TEST(Pockets, ADiskPlacedInOneDropsAtOnce) {
  EXPECT_FALSE((Trial{{.disks = {ball({0, 0})}, .pockets = {{vec(0, 0), 1_fx}}}}.step().disk(0).in_play));
}

TEST_P(InAnyFrame, AMalletPushesAndIsNotPushed) {
  const WorldDef scene{.disks = {ball({3, 0}, {}, 0.5, 1'000)},
                       .paddles = {{.radius = 0.5_fx, .velocity = vec(4, 0)}}};
  Trial run = trial(scene);
  const Vec paddle_velocity = run.world().layout().paddles[0].velocity;
  EXPECT_THAT(run.run(1).velocity(0), IsAbout({8, 0}));
  EXPECT_THAT(run.position(0), IsAbout({7, 0}));
  EXPECT_EQ(run.world().layout().paddles[0].velocity, paddle_velocity);
}

TEST_P(InAnyFrame, AFastMalletDoesNotPassThroughASleepingDisk) {
  const WorldDef scene{.disks = {ball({4'001, 0})},
                       .paddles = {{.radius = 0.5_fx, .velocity = vec(2'000, 0)}}};
  EXPECT_NEAR(trial(scene).run(2.1).velocity(0).x, 4'000, 1);
}

TEST_P(InAnyFrame, AFlipperHitsWithTheSpeedOfThePointThatTouches) {
  const WorldDef scene{
      .disks = {ball({3, 0.6})},
      .paddles = {{.radius = 0.1_fx, .to = vec(4, 0), .angle = -1_fx, .spin = 30_fx, .angle_max = 0.1_fx}}};
  const Trial run = trial(scene).run(0.2);
  EXPECT_THAT(run.velocity(0), IsNear({0, 180}, 1));
  EXPECT_EQ(run.world().layout().paddles[0].angle, 0.1_fx);
}

TEST_P(InAnyFrame, AFlipperAtItsStopIsAStillWall) {
  const WorldDef scene{.disks = {ball({3, 3}, {0, -5})},
                       .paddles = {{.radius = 0.1_fx, .to = vec(4, 0), .spin = 30_fx, .angle_max = 0_fx}}};
  EXPECT_THAT(trial(scene).run(1).velocity(0), IsAbout({0, 5}, 1e-5));
}

TEST_P(InAnyFrame, ARisingPaddleCarriesADisk) {
  const WorldDef scene{
      .gravity = vec(0, -10),
      .restitution = 0_fx,
      .disks = {ball({0, 0.6})},
      .paddles = {{.radius = 0.1_fx, .from = vec(-2, 0), .to = vec(2, 0), .velocity = vec(0, 1)}}};
  const Trial run = trial(scene).run(3);
  EXPECT_THAT(run.position(0), IsNear({0, 3.6}, 0.02));
  EXPECT_THAT(run.velocity(0), IsNear({0, 1}, 0.02));
}

TEST_P(InAnyFrame, APaddleCannotCrushADiskThroughAWall) {
  for (const Fixed restitution : {0_fx, 1_fx}) {
    const WorldDef scene{.restitution = restitution,
                         .disks = {ball({5, 0.5}), ball({5, 1.5})},
                         .walls = {pen(10, 10)},
                         .paddles = {{vec(5, 3), 0.5_fx, vec(-9, 0), vec(9, 0), 0_fx, vec(0, -5)}}};
    Trial run = trial(scene);
    const std::vector<Vec> fence = run.world().layout().walls[0].points;
    EXPECT_THAT(run.run(1).world(), StaysInside(fence)) << restitution;
    EXPECT_EQ(run.world().disk_count(), 2U) << restitution;
  }
}

TEST(Paddles, CommandsSteerThemAndAJumpGivesNoSpeed) {
  Trial run{{.disks = {ball({5, 0})}, .paddles = {{.radius = 1_fx}}}};
  run.run(2).apply(MovePaddle{.position = vec(4, 0)}).run(2);
  EXPECT_THAT(run.position(0), IsNear({5.5, 0}, 0.01));
  EXPECT_EQ(run.energy(), 0);
  run.apply(MovePaddle{.angle = 1_fx, .velocity = vec(0, -3), .spin = 0.5_fx}).run(1);
  EXPECT_THAT(point(run.world().layout().paddles[0].position), IsNear({4, -3}));
  EXPECT_NEAR(run.world().layout().paddles[0].angle.to_double(), 1.5, 1e-6);
  EXPECT_THAT(run.world(), Not(IsAtRest()));
}

TEST(Paddles, ADiskAsleepOnOneFallsWhenItLeaves) {
  Trial run{{.gravity = vec(0, -10),
             .restitution = 0_fx,
             .disks = {ball({0, 0.6})},
             .paddles = {{.radius = 0.1_fx, .from = vec(-2, 0), .to = vec(2, 0)}}}};
  EXPECT_TRUE(run.run(3).disk(0).asleep);
  EXPECT_NEAR(run.apply(MovePaddle{.position = vec(9, 0)}).run(1).position(0).y, -4.4, 0.02);
}

TEST_P(InAnyFrame, NoSpeedSkipsASensorOfAnyShape) {
  const std::vector<SensorDef> shapes{{{vec(10, 0)}, 1_fx},
                                      {{vec(10, -3), vec(10, 3)}, 1_fx},
                                      {{vec(9, -3), vec(11, -3), vec(11, 3), vec(9, 3)}},
                                      {{vec(9.5, 3), vec(10.5, 3), vec(10.5, -3), vec(9.5, -3)}, 0.5_fx}};
  for (const SensorDef& sensor : shapes) {
    for (const double speed : {13.0, 10'000.0}) {
      const Trial run = trial({.disks = {ball({0, 0}, {speed, 0})}, .sensors = {sensor}}).run(1);
      ASSERT_THAT(run.events(EventKind::sensor_enter), SizeIs(1));
      ASSERT_THAT(run.events(EventKind::sensor_exit), SizeIs(1));
      EXPECT_NEAR(run.events(EventKind::sensor_enter)[0].seconds * speed, 8.5, 1e-3);
      EXPECT_NEAR(run.events(EventKind::sensor_exit)[0].seconds * speed, 11.5, 1e-3);
      EXPECT_THAT(run.velocity(0), IsAbout({speed, 0}));
    }
  }
}

TEST_P(InAnyFrame, ASensorSeesADiskThatBouncesInAndOutWithinATick) {
  const WorldDef scene{.disks = {ball({0, 3}, {0, -3'000})},
                       .walls = {floor_wall()},
                       .sensors = {{{vec(-1, 1), vec(1, 1)}, 0.2_fx}}};
  const Trial run = trial(scene).step();
  EXPECT_THAT(run.events(EventKind::sensor_enter), SizeIs(1));
  EXPECT_THAT(run.events(EventKind::sensor_exit), SizeIs(1));
}

TEST(Sensors, ADiskThatStartsOrIsPlacedInsideEntersOnceAndExitsWhenMoved) {
  Trial run{{.disks = {ball({0, 0})}, .sensors = {{{vec(-9, -9), vec(9, -9), vec(0, 9)}}}}};
  ASSERT_THAT(run.run(2).events(EventKind::sensor_enter), SizeIs(1));
  EXPECT_EQ(run.events(EventKind::sensor_enter)[0].other, (Part{PartKind::sensor, 0}));
  EXPECT_THAT(run.apply(ChangeDisk{.position = vec(50, 0)}).step().events(EventKind::sensor_exit), SizeIs(1));
  EXPECT_THAT(run.apply(ChangeDisk{.position = vec(0, 0)}).step().events(EventKind::sensor_enter), SizeIs(2));
}

TEST(Sensors, OneThatIsSwitchedOnOrOffNoticesASleeper) {
  Trial run{{.disks = {ball({0, 0})}, .sensors = {{.points = {vec(0, 0)}, .mask = 0}}}};
  const Part sensor{PartKind::sensor, 0};
  EXPECT_THAT(run.run(1).apply(SetMask{sensor}).run(1).events(EventKind::sensor_enter), SizeIs(1));
  EXPECT_THAT(run.apply(SetMask{sensor, 0}).step().events(EventKind::sensor_exit), SizeIs(1));
}

TEST(Sensors, APocketedDiskExits) {
  Trial run{
      {.disks = {ball({-9, 0}, {10, 0})}, .pockets = {{vec(0, 0), 1_fx}}, .sensors = {{{vec(0, 0)}, 3_fx}}}};
  EXPECT_THAT(run.run(2).events(EventKind::sensor_exit), SizeIs(1));
}

TEST(Layers, DisksMeetOnlyWhenEachMaskHasTheOther) {
  const auto meet = [](Layers first_mask, Layers second_mask) {
    WorldDef scene{.disks = {ball({0, 0}, {5, 0}), ball({2, 0})}};
    scene.disks[0].mask = first_mask;
    scene.disks[1].mask = second_mask;
    scene.disks[1].layers = 0b110;
    return Trial{scene}.run(1).position(1).x != 2;
  };
  EXPECT_TRUE(meet(0b010, 0b001));
  EXPECT_FALSE(meet(0b001, 0b001));
  EXPECT_FALSE(meet(0b010, 0b110));
}

TEST(Layers, EachKindOfPartActsByItsMaskWhichACommandCanChange) {
  using enum PartKind;
  const Vec ahead = vec(3, 0);
  const std::pair<PartKind, WorldDef> parts[] = {
      {wall, {.walls = {{.points = {vec(3, -1), vec(3, 1)}, .mask = 2}}}},
      {arc, {.arcs = {{.position = ahead, .radius = 1_fx, .mask = 2}}}},
      {bumper, {.bumpers = {{.position = ahead, .radius = 1_fx, .mask = 2}}}},
      {pocket, {.pockets = {{.position = ahead, .radius = 1_fx, .mask = 2}}}},
      {paddle, {.paddles = {{.position = ahead, .radius = 1_fx, .mask = 2}}}},
      {sensor, {.sensors = {{.points = {ahead}, .mask = 2}}}},
  };
  const auto is_noticed = [](Trial run) {
    return run.run(1).position(0).x != 6 || !run.events(EventKind::sensor_enter).empty();
  };
  for (auto [kind, scene] : parts) {
    scene.disks = {ball({0, 0}, {6, 0})};
    EXPECT_FALSE(is_noticed(Trial{scene})) << to_string(kind);
    EXPECT_TRUE(is_noticed(Trial{scene}.apply(SetMask{{kind, 0}, 1}))) << to_string(kind);
    EXPECT_TRUE(is_noticed(Trial{scene}.apply(ChangeDisk{.layers = 3}))) << to_string(kind);
  }
}

}  // namespace
}  // namespace carom::testing
