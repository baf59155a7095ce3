// carom::testing itself: its matchers can fail, and its generators vary and shrink.
#include <unistd.h>

#include <algorithm>
#include <set>

#include "carom/scene_run.hpp"
#include "carom/testing/generators.hpp"
#include "carom/testing/replays.hpp"
#include "kernel/trial.hpp"

namespace carom::testing {
namespace {

TEST(Matchers, SayWhatIsWrong) {
  const World before = World::create({.disks = {ball({1, 1}, {2, 0}), ball({1.5, 1})}}).value();
  World world = before;
  world.apply(ChangeDisk{.velocity = vec(3, 0)}).value();

  EXPECT_THAT(mismatch(world, ConservesMomentumOf(before)), HasSubstr("off by [1, 0]"));
  EXPECT_THAT(mismatch(world, ConservesEnergyOf(before)), HasSubstr("off by 2.5"));
  EXPECT_THAT(mismatch(world, ConservesAngularMomentumOf(before)), HasSubstr("it has -3"));
  EXPECT_THAT(mismatch(world, IsSameAs(before)), HasSubstr("disk 0's velocity"));
  EXPECT_THAT(mismatch(world, OverlapsAtMost(0.4_fx)), HasSubstr("deepest is 0.5"));
  EXPECT_THAT(mismatch(world, StaysInside(pen(1.2, 2).points)), HasSubstr("disk 1 is outside"));
  EXPECT_THAT(mismatch(world, IsAtRest()), HasSubstr("moving"));
  EXPECT_EQ(mismatch(world, StaysInside(pen(2, 2).points)), "");
}

TEST(Matchers, TakeALossRunBackwardsForEnergyFromNowhere) {
  Trial run{{.restitution = 0_fx, .disks = {ball({0, 0}, {2, 0}), ball({2, 0})}}};
  const World start = run.world();
  EXPECT_THAT(mismatch(start, CreatesNoEnergySince(run.run(1).world())), HasSubstr("created 1 "));
}

TEST(Generators, MakeValidScenesThatUseEveryFeature) {
  std::set<std::size_t> command_kinds;
  std::string all_text;
  for (std::uint64_t seed = 0; seed < 150; ++seed) {
    const Scene scene = random_scene(seed);
    ASSERT_THAT(World::create(scene.world).value(), OverlapsAtMost(Fixed{10})) << scene;
    for (const TimedCommand& timed : scene.commands) command_kinds.insert(timed.command.index());
    all_text += to_json(scene);
  }
  EXPECT_EQ(command_kinds.size(), std::variant_size_v<Command>);
  for (const char* key : {"gravity", "deceleration", "cloth", "roll", "damping", "force", "layers", "arcs",
                          "kick_speed", "pockets", "paddles", "sensors", "rope"}) {
    EXPECT_NE(all_text.find('"' + std::string{key} + '"'), std::string::npos) << key;
  }
}

// The smallest value that RapidCheck's shrinking reaches, from the first that `fails`.
template <class Value>
Value shrunk(const rc::Gen<Value>& generator, const auto& fails) {
  for (std::uint64_t seed = 0;; ++seed) {
    const rc::Shrinkable<Value> value = generator(rc::Random{seed}, rc::kNominalSize);
    if (fails(value.value())) return rc::shrinkable::findLocalMin(value, fails).first;
  }
}

TEST(Generators, ShrinkASceneToWhatTheFailureNeeds) {
  const Scene scene = shrunk(any_scene(), [](const Scene& candidate) {
    World world = World::create(candidate.world).value();
    while (world.tick() < 10) step(world, candidate.commands);
    return world.impacts().disk > 0;
  });
  EXPECT_THAT(scene.world.disks, SizeIs(2)) << scene;
  EXPECT_LE(scene.commands.size(), 1U) << scene;
}

TEST(Generators, ShrinkInputsAndNumbers) {
  const WorldDef pair{.disks = {ball({0, 0}), ball({2, 0})}};
  EXPECT_THAT(shrunk(any_inputs(pair), [](const auto& commands) { return commands.size() >= 2; }), SizeIs(2));
  EXPECT_EQ(shrunk(any_fixed(3_fx, 900_fx), [](Fixed value) { return value < 800_fx; }), 3_fx);
  EXPECT_EQ(shrunk(any_fixed(-5_fx, 900_fx), [](Fixed value) { return value > 899.999_fx; }), 900_fx);
}

TEST(ReplayHelper, PassesAWholeReplayAndFailsACutOrMissingOne) {
  const std::filesystem::path path = ::testing::TempDir() + "whole-" + std::to_string(getpid()) + ".carom";
  SceneRun run = SceneRun::create({{.disks = {ball({0, 0}, {1, 0})}}}).value();
  run.record(path).value();
  for (int tick = 0; tick < 20; ++tick) run.step().value();
  run.finish_recording().value();

  EXPECT_TRUE(ReplayVerifies(path));
  std::filesystem::resize_file(path, std::filesystem::file_size(path) - 9);
  EXPECT_FALSE(ReplayVerifies(path));
  std::filesystem::remove(path);
  EXPECT_FALSE(ReplayVerifies(path));
}

}  // namespace
}  // namespace carom::testing
