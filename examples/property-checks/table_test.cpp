#include <carom/testing/generators.hpp>
#include <carom/testing/matchers.hpp>
#include <carom/testing/replays.hpp>
// After GoogleTest, which it builds on.
#include <rapidcheck/gtest.h>

using namespace carom;
using namespace carom::testing;

WorldDef table() { return load_scene(PROJECT_FOLDER "/table.json").value().world; }

// Random shots at your own table. A failure shrinks to the few commands that matter.
RC_GTEST_PROP(Table, KeepsEveryPuckInTheRink, ()) {
  const WorldDef rink = table();
  const auto shots = *any_inputs(rink, {.features = feature::none, .ticks = 100});
  World world = World::create(rink).value();
  while (world.tick() < 120) step(world, shots);
  CAROM_RC_ASSERT_THAT(world, StaysInside(rink.walls[0].points));
  CAROM_RC_ASSERT_THAT(world, BalancesMomentum());
}

TEST(Table, ComesToRestAfterAHardShot) {
  World world = World::create(table()).value();
  world.apply(ChangeDisk{.disk = 0, .velocity = Vec{20_fx, 1_fx}}).value();
  const World before = world;
  while (world.tick() < 600) world.step();
  EXPECT_THAT(world, IsAtRest());
  EXPECT_THAT(world, CreatesNoEnergySince(before));
}

// Each file in the folder becomes a test: carom run table.json --until-rest --record replays/opening.carom
const bool registered = register_replay_tests("Replays", PROJECT_FOLDER "/replays");
