// The shipped scenes do what they are for.
#include <algorithm>
#include <cmath>

#include "carom/scene.hpp"
#include "kernel/trial.hpp"

namespace carom::testing {
namespace {

WorldDef shipped(const std::string& name) {
  return load_scene(CAROM_SOURCE_DIR "/scenes/" + name + ".json").value().world;
}

TEST(ShippedScenes, StartWithoutOverlap) {
  for (const auto& file : std::filesystem::directory_iterator{CAROM_SOURCE_DIR "/scenes"}) {
    const World world = World::create(load_scene(file.path()).value().world).value();
    EXPECT_THAT(world, OverlapsAtMost(Fixed{2})) << file.path();
  }
}

TEST(ShippedScenes, ABreakSpreadsTheBallsAndEndsAtRest) {
  for (const char* name : {"pool", "snooker"}) {
    const WorldDef table = shipped(name);
    Trial run{table};
    const Vec aim = table.disks[11].position - table.disks[0].position;
    run.apply(Strike{.direction = aim, .speed = 8_fx, .tip = vec(0.1, 0.1)}).run(20);
    EXPECT_THAT(run.world(), IsAtRest()) << name;
    EXPECT_THAT(run.world(), StaysInside(table.walls[0].points)) << name;
    EXPECT_THAT(run.events(EventKind::jam), IsEmpty()) << name;
    const auto moved = [&](const DiskState& disk) { return disk.position != table.disks[disk.id].position; };
    EXPECT_GE(std::ranges::count_if(run.world().disks(), moved), 10) << name;
  }
}

TEST(ShippedScenes, EveryPocketTakesABallFromTheCentreSpot) {
  for (const char* name : {"pool", "snooker"}) {
    WorldDef table = shipped(name);
    table.disks.resize(1);
    table.disks[0].position = (table.pockets[0].position + table.pockets[3].position) / 2_fx;
    for (std::uint32_t pocket = 0; pocket < 6; ++pocket) {
      // At the mouth, rather than at the hole behind it.
      const Vec hole = table.pockets[pocket].position - table.disks[0].position;
      const Vec aim = hole * 0.5_fx - Vec{hole.x > 0_fx   ? 0.025_fx
                                          : hole.x < 0_fx ? -0.025_fx
                                                          : 0_fx,
                                          hole.y > 0_fx ? 0.025_fx : -0.025_fx};
      const auto drops =
          Trial{table}.apply(Strike{.direction = aim, .speed = 2_fx}).run(2).events(EventKind::pocket);
      ASSERT_THAT(drops, SizeIs(1)) << name << " " << pocket;
      EXPECT_EQ(drops[0].other.index, pocket);
    }
  }
}

TEST(ShippedScenes, TheCradleSwingsOutItsLastBallAndThenItsFirst) {
  Trial run{shipped("cradle")};
  EXPECT_THAT(run.run(0.46).position(4), IsNear({0.2, 0.08}, 0.005));
  EXPECT_THAT(run.position(2), IsNear({0, 0.04}, 0.002));
  EXPECT_THAT(run.run(0.46).position(0), IsNear({-0.2, 0.08}, 0.01));
}

TEST(ShippedScenes, ThePinballOrbitsTheTopAndDrainsInTheEnd) {
  Trial run{shipped("pinball")};
  for (int second = 0; second < 120 && run.disk(0).in_play; ++second) run.run(1);
  EXPECT_EQ(run.events(EventKind::sensor_enter).at(0).other.index, 0U);
  EXPECT_FALSE(run.disk(0).in_play);
}

TEST(ShippedScenes, AFlipperSendsThePinballBackUp) {
  Trial run{shipped("pinball")};
  run.apply(ChangeDisk{.position = vec(0.195, 0.15)}).run(0.1).apply(MovePaddle{.paddle = 0, .spin = 25_fx});
  EXPECT_GT(run.run(0.15).position(0).y, 0.25);
}

TEST(ShippedScenes, ThePuckStaysOnTheRinkUntilItScores) {
  Trial run{shipped("air-hockey")};
  run.apply(ChangeDisk{.velocity = vec(30, 11)}).run(5);
  EXPECT_THAT(run.position(0), IsNear({0, 0}, 1.25));
  run.apply(ChangeDisk{.position = vec(0, 0.12), .velocity = vec(-3, 0)}).run(1);
  EXPECT_FALSE(run.disk(0).in_play);
}

TEST(ShippedScenes, TheGasesKeepTheirEnergyAndThePileSleeps) {
  for (const char* name : {"gas", "arena"}) {
    Trial run{shipped(name)};
    const World start = run.world();
    EXPECT_THAT(run.run(3).world(), ConservesEnergyOf(start)) << name;
  }
  EXPECT_THAT(Trial{shipped("pile")}.run(15).world(), IsAtRest());
}

}  // namespace
}  // namespace carom::testing
