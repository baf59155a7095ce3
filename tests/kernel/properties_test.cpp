// What must hold of any world under any commands. A failure prints a scene that `carom run` opens.
#include <hwy/targets.h>
#include <rapidcheck/gtest.h>

#include <algorithm>

#include "bench_scenes.hpp"
#include "carom/testing/generators.hpp"
#include "kernel/trial.hpp"

namespace carom::testing {
namespace {

constexpr std::uint32_t play_ticks = 40;

Scene any_play(Features features = feature::all, std::uint32_t disks_max = 14) {
  return *any_scene({.features = features, .disks_max = disks_max, .ticks = play_ticks});
}

void play(const Scene& scene, const std::function<void(const World&)>& after_tick,
          std::uint32_t ticks = play_ticks) {
  World world = World::create(scene.world).value();
  while (world.tick() < ticks) {
    step(world, scene.commands);
    after_tick(world);
  }
}

// Plays two worlds side by side, letting `meddle` do what should make no difference to the second.
void assert_same_future(const Scene& scene, const std::function<void(World&)>& meddle,
                        std::uint32_t ticks = play_ticks) {
  World other = World::create(scene.world).value();
  play(
      scene,
      [&](const World& world) {
        meddle(other);
        step(other, scene.commands);
        if (other.hash() != world.hash()) CAROM_RC_ASSERT_THAT(other, IsSameAs(world));
        RC_ASSERT(std::ranges::equal(other.events(), world.events()));
      },
      ticks);
}

RC_GTEST_PROP(AnyWorld, LetsNoDiskOutOfAClosedWall, ()) {
  const Scene scene = any_play();
  const WorldMatcher inside = StaysInside(scene.world.walls[0].points);
  play(scene, [&](const World& world) { CAROM_RC_ASSERT_THAT(world, inside); });
}

RC_GTEST_PROP(AnyWorld, KeepsOverlapSmallUnlessDisksAreForcedTogether, ()) {
  const Scene scene =
      any_play(feature::all & ~(feature::links | feature::paddles | feature::layers | feature::placing));
  RC_PRE(!scene.world.disks.empty());
  const Fixed radius = std::ranges::max(scene.world.disks, {}, &DiskDef::radius).radius;
  play(scene, [&](const World& world) { CAROM_RC_ASSERT_THAT(world, OverlapsAtMost(radius / 10)); });
}

// A rod that pulls its disk back to length may push it into another.
RC_GTEST_PROP(AnyWorld, UndoesTheOverlapThatLinksCause, ()) {
  const Scene scene = any_play(feature::all & ~(feature::paddles | feature::layers | feature::placing));
  RC_PRE(!scene.world.disks.empty());
  const Fixed radius = std::ranges::max(scene.world.disks, {}, &DiskDef::radius).radius;
  int ticks_overlapped = 0;
  play(scene, [&](const World& world) {
    ticks_overlapped = world.worst_overlap() > radius / 4 ? ticks_overlapped + 1 : 0;
    RC_ASSERT(ticks_overlapped <= 10);
  });
}

RC_GTEST_PROP(AnyWorld, BalancesItsAccountsOnEveryTick, ()) {
  const Scene scene = any_play();
  WorldMatcher creates_no_energy = CreatesNoEnergySince(World::create(scene.world).value());
  play(scene, [&](const World& world) {
    CAROM_RC_ASSERT_THAT(world, BalancesMomentum());
    CAROM_RC_ASSERT_THAT(world, creates_no_energy);
    creates_no_energy = CreatesNoEnergySince(world);
  });
}

RC_GTEST_PROP(AnyWorld, KeepsItsEnergyIfElastic, ()) {
  const WorldDef scene = *any_world({.features = feature::obstacles | feature::sensors});
  const World start = World::create(scene).value();
  play({scene}, [&](const World& world) {
    RC_PRE(!std::ranges::contains(world.events(), EventKind::jam, &Event::kind));
    const Total allowed = std::max(start.energy_tolerance(), world.energy_tolerance());
    RC_ASSERT(abs(world.energy() - start.energy()) <= allowed);
  });
}

RC_GTEST_PROP(AnyWorld, KeepsMomentumAndAngularMomentumAmongFreeDisks, ()) {
  WorldDef scene = *any_world({.features = feature::inelastic | feature::friction});
  scene.walls.clear();
  const World start = World::create(scene).value();
  World world = start;
  while (world.tick() < play_ticks) world.step();
  CAROM_RC_ASSERT_THAT(world, ConservesMomentumOf(start));
  CAROM_RC_ASSERT_THAT(world, ConservesAngularMomentumOf(start, 1e-5));
}

RC_GTEST_PROP(AnyWorld, HasTheSameFutureAfterARestore, ()) {
  const Scene scene = any_play();
  const std::uint64_t period = *rc::gen::inRange(1U, 12U);
  assert_same_future(scene, [&](World& world) {
    if (world.tick() % period == 0) world = World::from_snapshot(world.snapshot()).value();
  });
}

RC_GTEST_PROP(AnyWorld, HasTheSameFutureAfterAWrongGuessIsRolledBack, ()) {
  const Scene scene = any_play();
  RC_PRE(!scene.world.disks.empty());
  World saved;
  assert_same_future(scene, [&](World& world) {
    if (world.tick() % 9 != 4) return;
    saved = world;
    std::ignore = world.remove_disk(0);
    world.add_disk(scene.world.disks[0]).value();
    world.step();
    if (world.tick() % 2 == 0) {
      world = saved;
    } else {
      world.restore(saved.snapshot()).value();
    }
  });
}

RC_GTEST_PROP(AnyWorld, IsNotChangedByBeingRead, ()) {
  const Scene scene = any_play();
  const std::vector<Vec>& fence = scene.world.walls[0].points;
  assert_same_future(scene, [&](const World& world) {
    std::ignore = world.cast({fence[0], fence[2]}).value();
    std::ignore = world.disks_in_circle(fence[0], 100_fx).value();
    std::ignore = world.worst_overlap();
    std::ignore = world.at_rest();
  });
}

RC_GTEST_PROP(AnyWorld, GivesTheSameBitsWhenEveryPairIsTried, ()) {
  assert_same_future(any_play(feature::all, 40),
                     [](World& world) { world.set_execution({.all_pairs = true}); });
}

// With few disks and hardly a command, one filing of paths comes to serve up to 32 ticks.
RC_GTEST_PROP(AnyWorld, GivesTheSameBitsWhenEveryPairIsTriedAndItIsLeftAlone, ()) {
  constexpr std::uint32_t ticks = 150;
  const Scene scene = *any_scene({.disks_max = 6, .commands_max = 1, .ticks = ticks});
  assert_same_future(scene, [](World& world) { world.set_execution({.all_pairs = true}); }, ticks);
}

RC_GTEST_PROP(AnyWorld, AlternatesTheEntersAndExitsOfEachSensor, ()) {
  std::set<std::pair<DiskId, std::uint32_t>> inside;
  play(any_play(), [&](const World& world) {
    RC_ASSERT(std::ranges::is_sorted(world.events(), {}, &Event::instant));
    for (const Event& event : world.events()) {
      const std::pair visit{event.disk, event.other.index};
      if (event.kind == EventKind::sensor_enter) RC_ASSERT(inside.insert(visit).second);
      if (event.kind == EventKind::sensor_exit) RC_ASSERT(inside.erase(visit) == 1U);
    }
  });
}

std::uint64_t hash_after(const Scene& scene, const Execution& execution) {
  World world = World::create(scene.world).value();
  world.set_execution(execution);
  while (world.tick() < 30) step(world, scene.commands);
  return world.hash();
}

TEST(Execution, TheSearchGivesTheSameBitsAsTryingEveryPair) {
  for (const WorldDef& world :
       {scenes::gas(200), scenes::dense(200), scenes::mixed(401), scenes::pile(200, 1, 4)}) {
    EXPECT_EQ(hash_after({world}, {}), hash_after({world}, {.all_pairs = true}));
  }
}

TEST(Execution, TheSearchMissesNothingInALongQuietRun) {
  for (const WorldDef& scene :
       {scenes::arena(2), scenes::arena(), scenes::lattice(60, 0.02_fx, 2_fx), scenes::pool_break()}) {
    World searching = World::create(scene).value();
    World trying_all = searching;
    trying_all.set_execution({.all_pairs = true});
    while (searching.tick() < 600) {
      searching.step();
      trying_all.step();
      ASSERT_EQ(searching.hash(), trying_all.hash())
          << scene.disks.size() << " disks, tick " << searching.tick();
    }
  }
}

TEST(Execution, EveryVectorWidthGivesTheSameBits) {
  for (const Scene& scene :
       {Scene{scenes::dense(150)}, Scene{scenes::pile(150, 1, 4)}, random_scene(3, {.disks_max = 99})}) {
    const std::uint64_t expected = hash_after(scene, {});
    for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
      hwy::SetSupportedTargetsForTest(target);
      EXPECT_EQ(hash_after(scene, {}), expected) << hwy::TargetName(target);
    }
    hwy::SetSupportedTargetsForTest(0);
  }
}

}  // namespace
}  // namespace carom::testing
