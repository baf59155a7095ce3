// Changing a world, and what it reports: ids, events and accounts.
#include <algorithm>

#include "bench_scenes.hpp"
#include "kernel/trial.hpp"

namespace carom::testing {
namespace {

TEST(Commands, AnEmptyWorldSteps) {
  World world;
  world.step();
  EXPECT_EQ(world.tick(), 1U);
  EXPECT_EQ(world.tick_rate(), 120U);
  EXPECT_EQ(world.energy(), Total{});
  EXPECT_THAT(world, IsAtRest());
}

TEST(Commands, ADiskReadsBackAsItWasDefined) {
  const DiskDef def{vec(1, 2),  vec(3, 4), 0.25_fx, 6_fx,      0.7_fx, {}, 8_fx,
                    vec(9, 10), 1.5_fx,    2_fx,    vec(3, 1), 5,      6,  77};
  const DiskState disk = Trial{{.friction = 0.3_fx, .cloth = ClothDef{}, .disks = {def}}}.disk(0);
  const DiskState expected{0,    true,       false,  vec(1, 2), vec(3, 4), 0.25_fx, 6_fx, 0.7_fx, 0.3_fx,
                           8_fx, vec(9, 10), 1.5_fx, 2_fx,      vec(3, 1), 5,       6,    77};
  EXPECT_TRUE(disk == expected);
}

TEST(Commands, IdsAreStableAndNeverReused) {
  World world = World::create({.disks = {ball({0, 0}), ball({2, 0}), ball({4, 0})}}).value();
  world.remove_disk(2).value();
  world.remove_disk(0).value();
  EXPECT_EQ(world.add_disk(ball({6, 0})).value(), 3U);
  world.step();
  EXPECT_FALSE(world.disk(0));
  EXPECT_FALSE(world.disk(4));
  EXPECT_FALSE(world.remove_disk(0));
  EXPECT_EQ(world.disk(1)->position, vec(2, 0));
  EXPECT_EQ(world.next_disk_id(), 4U);

  std::vector<DiskState> disks(9);
  world.read_disks(disks);
  ASSERT_THAT(disks, SizeIs(2));
  EXPECT_EQ(disks[0].id, 1U);
  EXPECT_EQ(disks[1].id, 3U);
}

TEST(Commands, AShotAtASleepingDiskOnFeltEndsWhereItShould) {
  Trial run{{.deceleration = 90_fx, .disks = {ball({0, 0}, {}, 14)}}};
  run.run(1).apply(ChangeDisk{.velocity = vec(540, 720)}).run(11);
  EXPECT_THAT(run.position(0), IsNear({2'700, 3'600}, 0.05));
  EXPECT_EQ(run.energy(), 0);
}

TEST(Commands, AnImpulseAddsExactlyThatMomentum) {
  Trial run{{.disks = {ball({0, 0}, {1, 0}, 0.5, 3)}}};
  run.apply(ChangeDisk{.impulse = vec(1, -2)});
  EXPECT_EQ(run.world().momentum(), (TotalVec{4_fx, -2_fx}));
  EXPECT_THAT(run.velocity(0), IsNear({4.0 / 3, -2.0 / 3}, 1e-9));
}

TEST(Commands, FieldsApplyInTheirListedOrder) {
  Trial run{{.disks = {{.velocity = vec(9, 9), .radius = 1_fx, .spin = 9_fx}}}};
  run.apply(ChangeDisk{
      .position = vec(5, 5), .mass = 2_fx, .velocity = vec(1, 0), .impulse = vec(0, 4), .tag = 12});
  EXPECT_EQ(run.disk(0).position, vec(5, 5));
  EXPECT_EQ(run.disk(0).velocity, vec(1, 2));
  EXPECT_EQ(run.disk(0).spin, 0_fx);
  EXPECT_EQ(run.disk(0).tag, 12U);
}

TEST(Commands, ANewRadiusAndMassKeepTheMotionAndCountInTheNextImpact) {
  Trial run{{.disks = {{.velocity = vec(5, 0), .radius = 0.5_fx, .spin = 3_fx}, ball({12, 0})}}};
  run.step().apply(ChangeDisk{.radius = 6.5_fx, .mass = 4_fx});
  EXPECT_EQ(run.disk(0).velocity, vec(5, 0));
  EXPECT_NEAR(run.spin(0), 3, 1e-8);
  EXPECT_EQ(run.run(2).disk(1).velocity, vec(8, 0));
  EXPECT_NEAR(run.events(EventKind::impact).at(0).seconds, 1, 1e-6);
}

TEST(Commands, ANewMaterialCountsInTheNextImpact) {
  Trial run{{.disks = {ball({0, 2}, {3, -5})}, .walls = {floor_wall()}}};
  run.apply(ChangeDisk{.restitution = 0.5_fx, .friction = 1_fx}).run(1);
  EXPECT_THAT(run.velocity(0), IsNear({2, 2.5}));
}

TEST(Commands, AForceActsUntilItIsChanged) {
  Trial run{{.disks = {ball({0, 0})}}};
  run.apply(ChangeDisk{.force = vec(3, 0)}).run(1).apply(ChangeDisk{.force = vec(0, 0)}).run(1);
  EXPECT_THAT(run.position(0), IsNear({4.5, 0}));
}

TEST(Commands, AStrikeWithoutClothGivesSpeedAndSideSpin) {
  Trial run{{.disks = {ball({0, 0})}}};
  run.apply(Strike{.direction = vec(3, 4), .speed = 10_fx, .tip = vec(0.5, 0.5)});
  EXPECT_THAT(run.velocity(0), IsNear({6, 8}));
  EXPECT_NEAR(run.spin(0), 20, 1e-5);
  EXPECT_EQ(run.disk(0).roll, Vec{});
}

TEST(Commands, APocketedDiskIgnoresShotsUntilItIsPlacedAgainUnderItsOldId) {
  Trial run{{.disks = {ball({0, 0}, {10, 0})}, .pockets = {{vec(5, 0), 1_fx}}}};
  run.run(1).apply(ChangeDisk{.velocity = vec(1, 1)}).apply(Strike{.direction = vec(1, 0), .speed = 1_fx});
  EXPECT_THAT(run.world().disks(), IsEmpty());
  EXPECT_EQ(run.energy(), 0);

  run.apply(ChangeDisk{.position = vec(-2, 3)}).run(1);
  ASSERT_THAT(run.world().disks(), SizeIs(1));
  EXPECT_EQ(run.world().disks()[0].id, 0U);
  EXPECT_EQ(run.disk(0).position, vec(-2, 3));
  EXPECT_EQ(run.disk(0).velocity, Vec{});
}

TEST(Commands, TheExactPositionShowsStepsBelowTheResolution) {
  Trial run{{.tick_rate = 1'000, .disks = {{.velocity = {Fixed{1}, Fixed{-7}}, .radius = 1_fx}}}};
  EXPECT_EQ(run.step(3).world().exact_position(0),
            (TotalVec{Total::decimal(3, 12), Total::decimal(-21, 12)}));
  EXPECT_EQ(run.disk(0).position, Vec{});
}

TEST(Events, AnImpactHasItsInstantPlaceNormalAndImpulse) {
  Trial run{{.tick_rate = 10, .disks = {ball({0, 0}), ball({-2, 0}, {8, 0}, 0.5, 3)}}};
  ASSERT_THAT(run.step(2).world().events(), SizeIs(1));
  const Event event = run.world().events()[0];
  EXPECT_EQ(event.kind, EventKind::impact);
  EXPECT_EQ(event.disk, 0U);
  EXPECT_EQ(event.other, (Part{PartKind::disk, 1}));
  EXPECT_NEAR(event.instant.to_double(), 0.25, 1e-6);
  EXPECT_THAT(point(event.position), IsNear({0, 0}));
  EXPECT_THAT(point(event.normal), IsNear({1, 0}));
  EXPECT_EQ(event.impulse, (TotalVec{12_fx, 0_fx}));
  EXPECT_THAT(run.step().world().events(), IsEmpty());
}

TEST(Events, NameThePartThatWasHitAndAreCounted) {
  Trial run{
      {.disks = {ball({0, 0}, {0, -4}), ball({5, 0}, {0, 4}), ball({10, 0}, {0, 2}), ball({20, 0}, {0, 1})},
       .walls = {line({40, 0}, {41, 0}), {.points = {vec(-3, 5), vec(-3, -1), vec(1, -1)}}},
       .arcs = {{vec(5, 0), 2_fx}},
       .bumpers = {{vec(10, 3), 1_fx}},
       .paddles = {{vec(20, 2.4), 1_fx}}}};
  std::vector<Part> parts;
  for (const Event& event : run.run(1).events(EventKind::impact)) parts.push_back(event.other);
  using enum PartKind;
  EXPECT_THAT(parts, ElementsAre(Part{wall, 1}, Part{arc, 0}, Part{bumper, 0}, Part{paddle, 0}));
  EXPECT_TRUE(run.world().impacts() == (ImpactCounts{.wall = 4}));
  EXPECT_EQ(run.events(EventKind::impact).at(0).impulse, (TotalVec{0_fx, 8_fx}));
}

TEST(Events, APocketTakesAllOfADisksMomentumAtItsRim) {
  Trial run{{.disks = {ball({0, 0}, {7, 0}, 0.5, 2)}, .pockets = {{vec(5, 0), 1_fx}}}};
  ASSERT_THAT(run.run(1).events(EventKind::pocket), SizeIs(1));
  const Trial::Logged event = run.events(EventKind::pocket)[0];
  EXPECT_NEAR(event.seconds, 4.0 / 7, 1e-6);
  EXPECT_THAT(point(event.position), IsNear({4, 0}));
  EXPECT_EQ(event.impulse, (TotalVec{-14_fx, 0_fx}));
  EXPECT_EQ(run.world().accounts()[Source::pockets].impulse, event.impulse);
}

TEST(Events, ComeInOrderOfTimeAndExplainEveryChangeOfVelocity) {
  World world = World::create(scenes::dense(100)).value();
  for (int tick = 0; tick < 20; ++tick) {
    std::vector<DiskState> disks = world.disks();
    world.step();
    EXPECT_TRUE(std::ranges::is_sorted(world.events(), {}, &Event::instant));
    for (const Event& event : world.events()) {
      const Vec change{event.impulse.x.to_fixed(), event.impulse.y.to_fixed()};
      disks[event.disk].velocity += change;
      if (event.other.kind == PartKind::disk) disks[event.other.index].velocity -= change;
    }
    for (const DiskState& disk : disks) ASSERT_EQ(world.disk(disk.id)->velocity, disk.velocity);
  }
  EXPECT_GT(world.impacts().disk, 100U);
}

TEST(Events, ALandingIsReportedButRestingIsNot) {
  Trial run{{.gravity = vec(0, -10),
             .restitution = 0_fx,
             .disks = {ball({0, 5.5}, {1, 0})},
             .walls = {floor_wall()}}};
  ASSERT_THAT(run.run(5).events(EventKind::impact), SizeIs(1));
  EXPECT_NEAR(run.events(EventKind::impact)[0].seconds, 1, 1e-5);
}

TEST(Events, ADiskThatLeavesTheRangeIsTakenOutOfPlay) {
  const WorldDef too_far{.disks = {ball({1'999'000, 0}, {500'000, 0})}};
  const WorldDef too_fast{.gravity = vec(0, -1e6), .disks = {ball({0, 1'900'000})}};
  const WorldDef hit_too_hard{.disks = {ball({0, 0}), ball({-10, 0}, {400'000, 0}, 0.5, 1e6)}};
  for (const WorldDef& scene : {too_far, too_fast, hit_too_hard}) {
    Trial run{scene};
    ASSERT_THAT(run.run(1).events(EventKind::out_of_range), SizeIs(1)) << scene;
    EXPECT_EQ(run.events(EventKind::out_of_range)[0].disk, 0U);
    EXPECT_FALSE(run.disk(0).in_play);
    EXPECT_TRUE(run.apply(ChangeDisk{.position = vec(0, 9)}).disk(0).in_play);
  }
}

TEST(Accounts, BookEachSourceUnderItsOwnName) {
  const auto booked = [](const WorldDef& scene, Source source) {
    return Trial{scene}.run(1).world().accounts()[source];
  };
  const std::vector moving{ball({0, 0}, {3, 0}, 0.5, 2)};

  const Account start = booked({.disks = moving}, Source::commands);
  EXPECT_EQ(start.impulse, (TotalVec{6_fx, 0_fx}));
  EXPECT_EQ(start.work, Total{9_fx});

  const Account fall = booked({.gravity = vec(0, -6), .disks = moving}, Source::fields);
  EXPECT_THAT(point(fall.impulse), IsNear({0, -12}));
  EXPECT_NEAR(fall.work.to_double(), 36, 1e-5);

  const Account kick = booked({.disks = moving, .bumpers = {{vec(3, 0), 1_fx, 5_fx}}}, Source::bumpers);
  EXPECT_THAT(point(kick.impulse), IsNear({-16, 0}));
  EXPECT_NEAR(kick.work.to_double(), 16, 1e-5);

  const Account push =
      booked({.disks = moving, .paddles = {{.position = vec(3, 0), .radius = 1_fx, .velocity = vec(-1, 0)}}},
             Source::paddles);
  EXPECT_THAT(point(push.impulse), IsNear({-16, 0}));
  EXPECT_NEAR(push.work.to_double(), 16, 1e-5);

  EXPECT_THAT(point(booked({.deceleration = 9_fx, .disks = moving}, Source::felt).impulse), IsNear({-6, 0}));
  EXPECT_THAT(point(booked({.disks = moving, .walls = {line({2, -1}, {2, 1})}}, Source::walls).impulse),
              IsNear({-12, 0}));
  EXPECT_THAT(point(booked({.disks = moving, .links = {{.anchor = vec(-2, 0)}}}, Source::links).impulse),
              IsNear({-6, 0}, 1e-3));
}

TEST(Accounts, TheEnergyToleranceIsATinyShareOfTheEnergy) {
  const World world = Trial{scenes::gas(100)}.run(1).world();
  EXPECT_LT(world.energy_tolerance().to_double(), 1e-5 * world.energy().to_double());
}

}  // namespace
}  // namespace carom::testing
