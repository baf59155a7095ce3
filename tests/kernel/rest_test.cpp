// Gravity: flight, bouncing, settling, stacks and sleep.
#include <algorithm>
#include <cmath>

#include "bench_scenes.hpp"
#include "kernel/trial.hpp"

namespace carom::testing {
namespace {

WorldDef above_floor(std::vector<DiskDef> disks, double restitution) {
  return {.gravity = vec(0, -10),
          .restitution = fixed(restitution),
          .disks = std::move(disks),
          .walls = {floor_wall()}};
}

// How high the first disk's underside could rise.
double apex(const Trial& run) { return run.position(0).y - 0.5 + std::pow(norm(run.velocity(0)), 2) / 20; }

bool all_asleep(const Trial& run) { return std::ranges::all_of(run.world().disks(), &DiskState::asleep); }

TEST_P(InAnyFrame, FlightIsATrueParabola) {
  const Trial run = trial({.gravity = vec(0, -10), .disks = {ball({0, 0}, {3, 12})}}).run(2);
  EXPECT_THAT(run.position(0), IsAbout({6, 4}));
  EXPECT_THAT(run.velocity(0), IsAbout({3, -8}));
}

TEST_P(InAnyFrame, AnElasticBallKeepsItsHeight) {
  EXPECT_NEAR(apex(trial(above_floor({ball({0, 1.5})}, 1)).run(20)), 1, 1e-4);
}

TEST_P(InAnyFrame, ATinyElasticBounceGoesOn) {
  EXPECT_NEAR(apex(trial(above_floor({ball({0, 0.51})}, 1)).run(5)), 0.01, 1e-4);
}

TEST_P(InUprightFrames, AnElasticBallKeepsItsHeightOnARoundPost) {
  const WorldDef scene{.gravity = vec(0, -10), .disks = {ball({0, 1.5})}, .bumpers = {{vec(0, -2), 2_fx}}};
  const Trial run = trial(scene).run(20);
  EXPECT_NEAR(apex(run), 1, 1e-4);
  EXPECT_EQ(run.position(0).x, 0);
}

TEST_P(InAnyFrame, AnElasticBallKeepsItsEnergyAmongPostsAndInABowl) {
  const WorldDef scene{.gravity = vec(0, -10),
                       .disks = {ball({0.3, 3})},
                       .arcs = {{vec(0, 0), 5_fx}},
                       .bumpers = {{vec(0, 0), 1_fx}, {vec(2, -2), 0.3_fx}, {vec(-2, -2), 0.3_fx}}};
  const Trial run = trial(scene).run(20);
  EXPECT_GT(run.world().impacts().wall, 15U);
  EXPECT_NEAR(apex(run), 2.5, 1e-4);
}

TEST_P(InAnyFrame, AReboundFollowsTheRestitutionAndEnds) {
  for (const double restitution : {0.3, 0.5, 0.8}) {
    Trial run = trial(above_floor({ball({0, 2.5})}, restitution));
    EXPECT_NEAR(apex(run.run(0.75)), 2 * restitution * restitution, 1e-4);
    EXPECT_EQ(run.run(9.25).energy(), 0) << restitution;
    EXPECT_THAT(run.position(0), IsNear({0, 0.5}, 0.005));
  }
}

TEST_P(InAnyFrame, ASlidingDiskDoesNotHopAtASeam) {
  for (const double restitution : {0.5, 1.0}) {
    WorldDef scene = above_floor({ball({-2, 0.5}, {2, 0})}, restitution);
    scene.walls = {line({-5, 0}, {0, 0}), line({0, 0}, {5, 0})};
    const Trial run = trial(scene).run(2);
    EXPECT_THAT(run.position(0), IsNear({2, 0.5}, 0.005));
    EXPECT_THAT(run.velocity(0), IsNear({2, 0}, 0.005));
  }
}

TEST_P(InAnyFrame, ADiskOnAGentleSlopeDoesNotFallAsleep) {
  WorldDef scene = above_floor({ball({0, 0.5})}, 0);
  scene.gravity = vec(0.02, -10);
  EXPECT_THAT(trial(scene).run(10).position(0), IsNear({1, 0.5}, 0.01));
}

TEST_P(InAnyFrame, ADiskSlidesOffTheEndOfALedge) {
  WorldDef scene = above_floor({ball({-1, 0.5}, {4, 0})}, 0);
  scene.walls = {line({-5, 0}, {0, 0})};
  // Resting contacts are solved once a tick, so the fall may start that much late.
  const Trial run = trial(scene).run(1.25);
  EXPECT_THAT(run.position(0), IsNear({4, -4.5}, 10.0 / run.world().tick_rate()));
}

TEST_P(InUprightFrames, AHeavyDiskRestsOnALightOne) {
  const Trial run = trial(above_floor({ball({0, 0.5}), ball({0, 1.5}, {}, 0.5, 1'000)}, 0)).run(5);
  EXPECT_THAT(run.position(0), IsNear({0, 0.5}, 0.02));
  EXPECT_THAT(run.position(1), IsNear({0, 1.5}, 0.02));
  EXPECT_TRUE(all_asleep(run));
}

TEST_P(InAnyFrame, AHeavyDiskLandsOnAColumnOfLightOnes) {
  for (const int height : {1, 4, 11}) {
    WorldDef scene = above_floor({ball({0.5, height + 1.0}, {}, 0.5, 1'000)}, 0.2);
    scene.walls = {pen(1, 20)};
    for (int i = 0; i < height; ++i) scene.disks.push_back(ball({0.5, i + 0.5}));
    const Trial run = trial(scene).run(5);
    EXPECT_THAT(run.position(0), IsNear({0.5, height + 0.5}, 0.01 * (height + 1))) << height;
    EXPECT_LT(run.overlap(), 0.01) << height;
    EXPECT_EQ(run.energy(), 0) << height;
  }
}

TEST_P(InAnyFrame, AWedgedPyramidComesToRest) {
  for (const double top_mass : {1, 1'000}) {
    WorldDef scene = above_floor({ball({0.5, 0.5}), ball({1.5, 0.5}), ball({1, 3}, {}, 0.5, top_mass)}, 0.8);
    scene.walls = {pen(2, 10)};
    const Trial run = trial(scene).run(20);
    EXPECT_THAT(run.position(0), IsNear({0.5, 0.5}, 0.01)) << top_mass;
    EXPECT_THAT(run.position(1), IsNear({1.5, 0.5}, 0.01)) << top_mass;
    EXPECT_THAT(run.position(2), IsNear({1, 0.5 + root3 / 2}, 0.01)) << top_mass;
    EXPECT_EQ(run.energy(), 0) << top_mass;
  }
}

TEST_P(InAnyFrame, AHeapSettlesAndSleeps) {
  const Trial run = trial(scenes::pile(30, 1, 6)).run(12);
  EXPECT_TRUE(all_asleep(run));
  EXPECT_THAT(run.world(), IsAtRest());
  EXPECT_LT(run.overlap(), 0.02 * 0.4);
}

TEST_P(InAnyFrame, AnImpactPassesAlongARowThatRestsOnTheFloor) {
  WorldDef scene = above_floor({ball({-3, 0.5}, {2, 0})}, 1);
  for (int i = 0; i < 12; ++i) scene.disks.push_back(ball({1.0 * i, 0.5}));
  const Trial run = trial(scene).run(2);
  EXPECT_THAT(run.velocity(0), IsNear({0, 0}, 0.01));
  EXPECT_THAT(run.velocity(12), IsNear({2, 0}, 0.01));
}

TEST_P(InUprightFrames, AnElasticBallBouncesOffOneThatRests) {
  const Trial run = trial(above_floor({ball({0, 4.5}), ball({0, 0.5})}, 1)).run(5);
  EXPECT_NEAR(apex(run), 4, 0.01);
}

// Two disks asleep, one on the other.
Trial sleeping_stack() {
  Trial run{above_floor({ball({0, 0.5}), ball({0, 1.5})}, 0)};
  EXPECT_TRUE(all_asleep(run.run(3)));
  return run;
}

TEST(Sleep, AWorldAtRestStaysPut) {
  Trial run = sleeping_stack();
  const std::vector<DiskState> before = run.world().disks();
  EXPECT_THAT(run.world(), IsAtRest());
  EXPECT_TRUE(run.run(2).world().disks() == before);
}

TEST(Sleep, ADiskAtTheTopOfItsFlightIsNotAtRest) {
  EXPECT_THAT(Trial{above_floor({ball({0, 5})}, 0)}.world(), Not(IsAtRest()));
}

TEST(Sleep, ADiskWakesWhenItsSupportIsRemoved) {
  EXPECT_THAT(sleeping_stack().apply(RemoveDisk{0}).run(2).position(1), IsNear({0, 0.5}, 0.01));
}

TEST(Sleep, ADiskWakesWhenItsSupportIsMovedOrShrunk) {
  EXPECT_NEAR(sleeping_stack().apply(ChangeDisk{.position = vec(9, 0.5)}).run(2).position(1).y, 0.5, 0.01);
  EXPECT_NEAR(sleeping_stack().apply(ChangeDisk{.radius = 0.25_fx}).run(2).position(1).y, 1, 0.01);
  EXPECT_NEAR(sleeping_stack().apply(ChangeDisk{.disk = 1, .mask = 0}).run(2).position(1).y, 0.5, 0.01);
}

TEST(Sleep, ADiskWakesWhenItsSupportIsKnockedAway) {
  Trial run = sleeping_stack();
  run.apply(AddDisk{ball({-3, 0.5}, {10, 0}, 0.4, 5)}).run(2);
  EXPECT_GT(run.position(0).x, 5);
  EXPECT_NEAR(run.position(1).y, 0.5, 0.01);
}

TEST(Sleep, DisksWakeWhenTheFloorGoesOrGravityTurns) {
  EXPECT_NEAR(sleeping_stack().apply(SetMask{{PartKind::wall, 0}, 0}).run(1).position(1).y, -3.5, 0.02);
  EXPECT_NEAR(sleeping_stack().apply(SetGravity{vec(0, 10)}).run(1).position(1).y, 6.5, 0.02);
}

TEST(Sleep, ADiskWakesWhenPushedByAForceOrANewNeighbour) {
  EXPECT_GT(sleeping_stack().apply(ChangeDisk{.disk = 1, .force = vec(0, 12)}).run(1).position(1).y, 2.4);
  EXPECT_LT(sleeping_stack().apply(AddDisk{ball({0.5, 0.5})}).run(2).overlap(), 0.01);
}

TEST(Sleep, AHeapThatIsNudgedSleepsAgainAtOnce) {
  World world = World::create(scenes::pile(100)).value();
  for (int tick = 0; tick < 600; ++tick) world.step();
  ASSERT_TRUE(world.at_rest());
  world.apply(ChangeDisk{.disk = 50, .velocity = vec(0, -0.01)}).value();
  world.step();
  ASSERT_FALSE(world.at_rest());
  for (std::uint32_t tick = 0; tick <= world.tick_rate() / 4; ++tick) world.step();
  EXPECT_TRUE(world.at_rest());
}

TEST(Sleep, SleepersAreFoundWhetherTheyAreFewOrMany) {
  for (const std::size_t still : {60, 270}) {
    WorldDef scene = scenes::lattice(300, 0.2_fx, 2_fx);
    for (std::size_t disk = 0; disk < still; ++disk) scene.disks[disk].velocity = {};
    World searching = World::create(scene).value();
    World trying_all = searching;
    trying_all.set_execution({.all_pairs = true});
    for (int tick = 0; tick < 600; ++tick) {
      searching.step(), trying_all.step();
      ASSERT_EQ(searching.hash(), trying_all.hash()) << still << " still, at tick " << tick;
    }
    EXPECT_LT(std::ranges::count(searching.disks(), true, &DiskState::asleep), still);
  }
}

TEST(Sleep, ASleeperTakesAHitAsAnAwakeDiskWould) {
  Trial run{{.disks = {ball({0, 0}), ball({-31, 0}, {10, 0})}}};
  EXPECT_TRUE(run.run(2.9).disk(0).asleep);
  EXPECT_EQ(run.run(1.1).disk(0).velocity, vec(10, 0));
  EXPECT_THAT(run.position(0), IsNear({10, 0}));
}

}  // namespace
}  // namespace carom::testing
