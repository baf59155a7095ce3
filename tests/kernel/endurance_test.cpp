// Runs that are too long or too large for the sanitizers.
#include <gtest/gtest.h>

#include <cmath>

#include "bench_scenes.hpp"
#include "carom/testing/matchers.hpp"
#include "carom/testing/random_scene.hpp"

namespace carom::testing {
namespace {

TEST(Endurance, EnergyDoesNotDriftOverAMillionImpacts) {
  for (const WorldDef& scene : {scenes::gas(400), scenes::dense(400), scenes::mixed(900), scenes::arena()}) {
    const World start = World::create(scene).value();
    World world = start;
    while (world.impacts().disk + world.impacts().wall < 1'000'000) {
      for (int tick = 0; tick < 1'000; ++tick) world.step();
      ASSERT_THAT(world, ConservesEnergyOf(start, 1e-9));
    }
    EXPECT_THAT(world, BalancesMomentum());
    EXPECT_THAT(world, StaysInside(scene.walls[0].points));
    EXPECT_THAT(world, OverlapsAtMost(0.00001_fx));
  }
}

TEST(Endurance, AnElasticBallKeepsItsHeightForAThousandBounces) {
  WorldDef on_floor{.tick_rate = 60, .gravity = {0_fx, -10_fx}, .disks = {{{0_fx, 10.5_fx}, {}, 0.5_fx}}};
  WorldDef on_post = on_floor;
  on_floor.walls = {{.points = {{-50_fx, 0_fx}, {50_fx, 0_fx}}}};
  on_post.bumpers = {{{0_fx, -1_fx}, 1_fx}};
  for (const WorldDef& scene : {on_floor, on_post}) {
    World world = World::create(scene).value();
    while (world.tick() < 180'000) world.step();
    const DiskState ball = world.disk(0).value();
    EXPECT_GT(world.impacts().wall, 1'000U);
    EXPECT_NEAR(ball.position.y.to_double() - 0.5 + std::pow(ball.velocity.y.to_double(), 2) / 20, 10, 1e-4);
  }
}

TEST(Endurance, ALargeHeapSettlesWithLittleOverlap) {
  const WorldDef scene = scenes::pile(1'000);
  World world = World::create(scene).value();
  while (world.tick() < 240) world.step();
  EXPECT_THAT(world, OverlapsAtMost(0.4_fx / 50));
  while (world.tick() < 1'800 && !world.at_rest()) world.step();
  EXPECT_THAT(world, IsAtRest());
  EXPECT_THAT(world, OverlapsAtMost(0.4_fx / 50));
  EXPECT_THAT(world, StaysInside(scene.walls[0].points));
  EXPECT_THAT(world, BalancesMomentum());
}

// The scenes are large enough for a world to share out its work.
TEST(Endurance, AnyNumberOfThreadsGivesTheSameBits) {
  std::vector<Scene> large{{scenes::gas(30'000)}, {scenes::mixed(10'000)}, {scenes::pile(6'000, 1, 6)}};
  for (const std::uint64_t seed : {1, 2, 3})
    large.push_back(random_scene(seed, {.disks_max = 3'000, .ticks = 40}));
  for (const Scene& scene : large) {
    const auto played = [&](unsigned threads) {
      World world = World::create(scene.world).value();
      world.set_execution({.threads = threads});
      while (world.tick() < 40) step(world, scene.commands);
      return world;
    };
    const World alone = played(1);
    for (const unsigned threads : {2U, 7U}) {
      const World shared = played(threads);
      EXPECT_THAT(shared, IsSameAs(alone)) << threads << " threads";
      EXPECT_TRUE(std::ranges::equal(shared.events(), alone.events()));
    }
  }
}

}  // namespace
}  // namespace carom::testing
