// Impacts of one disk on another or on a wall, against closed forms.
#include <cmath>

#include "carom/game.hpp"
#include "kernel/trial.hpp"

namespace carom::testing {
namespace {

TEST(Impacts, HeadOnAnswersAreExact) {
  struct Row {
    double mass_a, mass_b, restitution, after_a, after_b;
  };
  for (const Row& row : {Row{1, 1, 1, 0, 300}, Row{4, 1, 1, 180, 480}, Row{1, 4, 1, -180, 120},
                         Row{1, 1, 0, 150, 150}, Row{1, 1, 0.5, 75, 225}}) {
    Trial run{{.restitution = fixed(row.restitution),
               .disks = {ball({150, 200}, {300, 0}, 16, row.mass_a), ball({500, 200}, {}, 16, row.mass_b)}}};
    run.run(2);
    EXPECT_EQ(run.disk(0).velocity, vec(row.after_a, 0));
    EXPECT_EQ(run.disk(1).velocity, vec(row.after_b, 0));
  }
}

TEST(Impacts, ADiagonalSwapIsExact) {
  Trial run{{.disks = {ball({0, 0}, {0.707, 0.707}, 1), ball({3, 3}, {-0.707, -0.707}, 1)}}};
  run.run(3);
  EXPECT_EQ(run.disk(0).velocity, vec(-0.707, -0.707));
  EXPECT_EQ(run.disk(1).velocity, vec(0.707, 0.707));
}

TEST_P(InAnyFrame, AGlancingHitLeavesAtARightAngle) {
  const Trial run = trial({.tick_rate = 60, .disks = {ball({-3.03, 0.5}, {20, 0}), ball({0, 0})}}).run(1);
  EXPECT_THAT(run.velocity(0), IsAbout({5, 5 * root3}));
  EXPECT_THAT(run.velocity(1), IsAbout({15, -5 * root3}));
}

TEST_P(InAnyFrame, UnequalMassesLoseThePredictedEnergy) {
  const Trial run =
      trial({.restitution = 0.5_fx, .disks = {ball({-3, 0.6}, {5, 0}, 0.5, 3), ball({0, 0}, {}, 0.5, 7)}})
          .run(1);
  EXPECT_THAT(run.velocity(0), IsAbout({1.64, 2.52}));
  EXPECT_THAT(run.velocity(1), IsAbout({1.44, -1.08}));
  const double reduced_mass = 2.1;
  EXPECT_NEAR(run.energy(), 37.5 - (1 - 0.5 * 0.5) * reduced_mass * 4 * 4 / 2, 1e-5);
}

TEST_P(InAnyFrame, AThinGrazeHitsAndANearMissDoesNot) {
  const auto pass = [](double offset) {
    return trial({.disks = {ball({0, 0}, {10, 0}), ball({5, offset})}}).run(1);
  };
  EXPECT_THAT(pass(0.999).velocity(1), IsAbout({0.01999, 0.446655}, 1e-5));
  EXPECT_THAT(pass(1.001).velocity(0), IsAbout({10, 0}));
  EXPECT_THAT(pass(1.001).velocity(1), IsNear({0, 0}, 0));
}

TEST_P(InUprightFrames, AFastDiskDoesNotPassThroughAnother) {
  const Trial run = trial({.disks = {ball({-3.03, 0}, {3'000, 0}), ball({0, 0})}}).run(0.1);
  EXPECT_THAT(run.position(0), IsAbout({-1, 0}, 1e-4));
  EXPECT_THAT(run.position(1), IsAbout({297.97, 0}, 1e-4));
}

TEST_P(InAnyFrame, AStruckDiskHitsWhatWasFarFromItWithinTheSameTick) {
  const Trial run =
      trial({.disks = {ball({0, 0}, {12'000, 0}), ball({1.5, 0}), ball({15, 0}), ball({30, 0})}}).step();
  EXPECT_EQ(run.world().impacts().disk, 3U);
  EXPECT_NEAR(run.velocity(3).x, 12'000, 0.01);
}

TEST_P(InAnyFrame, AFastDiskStaysInItsBox) {
  const Trial run =
      trial({.tick_rate = 10, .disks = {ball({50, 50}, {800, 1'000}, 5)}, .walls = {pen(100, 100)}}).run(1);
  EXPECT_THAT(run.position(0), IsAbout({60, 40}, 1e-4));
  EXPECT_THAT(run.velocity(0), IsAbout({-800, -1'000}, 1e-4));
}

TEST_P(InAnyFrame, ASlowDiskStillBounces) {
  const Trial run =
      trial({.disks = {ball({0, 0}, {0.01, 1}, 0.1)}, .walls = {line({0.2, -5}, {0.2, 50})}}).run(20);
  EXPECT_THAT(run.position(0), IsAbout({0, 20}, 1e-5));
  EXPECT_THAT(run.velocity(0), IsAbout({-0.01, 1}, 1e-5));
}

TEST(Impacts, ACreepingDiskIsNeitherPutToSleepNorStoppedDead) {
  Trial run{{.disks = {ball({0, 0}, {1e-5, 0}), ball({1.00005, 0})}}};
  run.run(10);
  EXPECT_EQ(run.disk(0).velocity, vec(0, 0));
  EXPECT_EQ(run.disk(1).velocity, vec(1e-5, 0));
}

TEST_P(InAnyFrame, AWallShrinksOnlyTheNormalPart) {
  WallDef cushion = floor_wall();
  cushion.restitution = 0.8_fx;
  EXPECT_THAT(trial({.disks = {ball({0, 2}, {3, -5})}, .walls = {cushion}}).run(1).velocity(0),
              IsAbout({3, 4}));
  EXPECT_THAT(trial({.disks = {ball({0, -2}, {3, 5})}, .walls = {cushion}}).run(1).velocity(0),
              IsAbout({3, -4}));
}

TEST_P(InAnyFrame, AJointBetweenWallsIsFlat) {
  for (const double x : {0.0, 0.01, -0.01}) {
    const WorldDef scene{.disks = {ball({x, 2}, {0, -3})},
                         .walls = {line({-5, 0}, {0, 0}), line({0, 0}, {5, 0})}};
    EXPECT_THAT(trial(scene).run(1).velocity(0), IsAbout({0, 3})) << x;
  }
}

TEST_P(InAnyFrame, AWallGivenTwiceOrWithARepeatedPointActsOnce) {
  const WallDef stuttering{.points = {vec(-5, 0), vec(0, 0), vec(0, 0), vec(5, 0)}};
  const WorldDef scene{
      .restitution = 0.5_fx, .disks = {ball({0, 2}, {0, -3})}, .walls = {stuttering, floor_wall()}};
  EXPECT_THAT(trial(scene).run(1).velocity(0), IsAbout({0, 1.5}));
}

TEST_P(InAnyFrame, TheEndOfAWallIsAPoint) {
  const Trial run = trial({.disks = {ball({0.3, 2}, {0, -5})}, .walls = {line({-5, 0}, {0, 0})}}).run(1);
  EXPECT_THAT(run.velocity(0), IsAbout({4.8, 1.4}));
}

TEST_P(InAnyFrame, ASquareCornerSendsADiskStraightBack) {
  const Trial run =
      trial({.restitution = 0.5_fx, .disks = {ball({3, 3}, {-4, -4})}, .walls = {pen(9, 9)}}).run(1);
  EXPECT_THAT(run.velocity(0), IsAbout({2, 2}));
}

TEST(Impacts, DisksUseTheSmallerRestitutionAndAWallsOwnWins) {
  WorldDef scene{.disks = {ball({0, 0}, {4, 0}), ball({2, 0})}, .walls = {line({5, -1}, {5, 1})}};
  scene.disks[1].restitution = 0.5_fx;
  scene.walls[0].restitution = 1_fx;
  Trial run{scene};
  EXPECT_EQ(run.run(0.5).disk(1).velocity, vec(3, 0));
  EXPECT_EQ(run.run(0.7).disk(1).velocity, vec(-3, 0));
}

TEST(Impacts, FarFromTheOriginNothingOverflows) {
  Trial run{
      {.disks = {ball({998'000, -999'000}, {1'000, 0}, 1), ball({1'000'000, -999'000}, {-1'000, 0}, 1)}}};
  run.run(1.5);
  EXPECT_THAT(run.position(0), IsNear({998'498, -999'000}, 1e-4));
  EXPECT_THAT(run.position(1), IsNear({999'502, -999'000}, 1e-4));
}

TEST(Impacts, TheSmallestDiskBouncesOffTheLargestAtFullSpeed) {
  Trial run{
      {.tick_rate = 10, .disks = {ball({-15'000, 0}, {1e5, 0}, 1e-3, 1e-3), ball({0, 0}, {}, 1e4, 1e6)}}};
  EXPECT_THAT(run.step().velocity(0), IsNear({-1e5 + 2e-4, 0}));
  EXPECT_THAT(run.velocity(1), IsNear({2e-4, 0}, 1e-8));
}

TEST(Impacts, TheSmallestDisksMeetAtFullSpeed) {
  Trial run{
      {.tick_rate = 10, .disks = {ball({-7'000, 0}, {1e5, 0}, 1e-3), ball({7'000, 0.001}, {-1e5, 0}, 1e-3)}}};
  EXPECT_THAT(run.step().velocity(0), IsNear({-5e4, -5e4 * root3}, 100));
}

TEST_P(InUprightFrames, ImpactsCountTheDigitsOfPi) {
  const WorldDef scene{.disks = {ball({2, 0}), ball({5, 0}, {-1, 0}, 0.5, 10'000)},
                       .walls = {line({0, -5}, {0, 5})}};
  const ImpactCounts counts = trial(scene).run(30).world().impacts();
  EXPECT_EQ(counts.disk + counts.wall, 314U);
}

TEST(Impacts, ThousandsOfImpactsFitInOneTick) {
  Trial run{{.tick_rate = 10,
             .disks = {ball({2, 0}, {}, 0.5, 0.01), ball({5, 0}, {-100, 0}, 0.5, 10'000)},
             .walls = {line({0, -5}, {0, 5})}}};
  const ImpactCounts counts = run.run(10).world().impacts();
  EXPECT_EQ(counts.disk + counts.wall, 3'141U);
  EXPECT_THAT(run.events(EventKind::jam), IsEmpty());
}

TEST_P(InAnyFrame, AnOverlapIsSplitByInverseMass) {
  const Trial run = trial({.disks = {ball({0, 0}, {}, 14), ball({24, 0}, {}, 14, 3)}}).run(2);
  EXPECT_THAT(run.position(0), IsNear({-3, 0}, 0.1));
  EXPECT_THAT(run.position(1), IsNear({25, 0}, 0.1));
  EXPECT_EQ(run.energy(), 0);
}

TEST_P(InAnyFrame, CoincidentCentresComeApart) {
  const Trial two = trial({.disks = {ball({1, 1}), ball({1, 1})}}).run(2);
  EXPECT_NEAR(norm(two.position(0) - two.position(1)), 1, 0.01);
  EXPECT_EQ(two.energy(), 0);

  const Trial many = trial({.disks = std::vector(7, ball({1, 1}))}).run(5);
  EXPECT_LT(many.overlap(), 0.01);
  EXPECT_EQ(many.energy(), 0);
}

TEST_P(InAnyFrame, ADiskPlacedInAWallComesOutOnItsOwnSide) {
  const Trial run = trial({.disks = {ball({0, 0.1}), ball({3, -0.1})}, .walls = {floor_wall()}}).run(2);
  EXPECT_THAT(run.position(0), IsNear({0, 0.5}, 0.01));
  EXPECT_THAT(run.position(1), IsNear({3, -0.5}, 0.01));
  EXPECT_EQ(run.energy(), 0);
}

TEST_P(InAnyFrame, FeltStopsADiskWhereItShould) {
  const Trial run = trial({.deceleration = 90_fx, .disks = {ball({0, 0}, {540, 720}, 14)}}).run(11);
  EXPECT_THAT(run.position(0), IsNear({2'700, 3'600}, 0.05));
  EXPECT_EQ(run.energy(), 0);
  EXPECT_THAT(run.world(), IsAtRest());
}

TEST_P(InAnyFrame, AnImpactOnFeltPassesOnTheSpeedOfThatInstant) {
  // Ten units of sliding are shared between the two, whenever the impact falls in its tick.
  const Trial run = trial({.deceleration = 5_fx, .disks = {ball({0, 0}, {10, 0}), ball({4.37, 0})}}).run(3);
  EXPECT_THAT(run.position(0), IsNear({3.37, 0}, 0.01));
  EXPECT_THAT(run.position(1), IsNear({11, 0}, 0.01));
}

TEST(Impacts, ACrowdKeepsItsMomentumExactlyAndItsEnergyClosely) {
  Random random{7};
  WorldDef scene;
  for (int i = 0; i < 400; ++i) {
    const Vec position{1.3_fx * (i % 20 - 10), 1.3_fx * (i / 20 - 10)};
    const Vec jitter{random.between(-3_fx, 3_fx), random.between(-3_fx, 3_fx)};
    scene.disks.push_back({position, jitter - position, 0.5_fx, random.between(0.1_fx, 9_fx)});
  }
  const World start = World::create(scene).value();
  const World end = Trial{scene}.run(3).world();
  EXPECT_GT(end.impacts().disk, 2'000U);
  EXPECT_THAT(end, ConservesMomentumOf(start));
  EXPECT_THAT(end, ConservesEnergyOf(start));
  EXPECT_THAT(end, ConservesAngularMomentumOf(start));

  Point summed;
  for (const DiskState& disk : end.disks()) summed += point(disk.velocity) * disk.mass.to_double();
  EXPECT_THAT(summed, IsNear(point(end.momentum()), 1e-5));
}

}  // namespace
}  // namespace carom::testing
