#include "kernel/trial.hpp"

namespace carom::testing {
namespace {

using ::testing::StartsWith;

std::string verdict(const WorldDef& scene) { return refusal(World::create(scene)); }
std::string verdict_on_disk(const DiskDef& disk) { return verdict({.disks = {ball({0, 0}), disk}}); }

TEST(Validation, AnErrorNamesThePlaceTheRangeAndTheValue) {
  EXPECT_EQ(verdict_on_disk({.radius = -1_fx}), "disks[1].radius: must be from 0.001 to 10000, not -1");
  EXPECT_EQ(verdict({.restitution = 1.5_fx}), "restitution: must be from 0 to 1, not 1.5");
  EXPECT_EQ(verdict({.tick_rate = 5}), "tick_rate: must be from 10 to 1000, not 5");
  EXPECT_EQ(verdict({.walls = {line({0, 0}, {0, 3e6})}}),
            "walls[0].points[1]: must be from -2000000 to 2000000, not 3000000");
}

TEST(Validation, TheEndsOfEachRangeAreAccepted) {
  using namespace limits;
  const DiskDef large{.position = {coordinate_max, -coordinate_max},
                      .velocity = {-speed_max, speed_max},
                      .radius = radius_max,
                      .mass = mass_max,
                      .friction = friction_max,
                      .spin = speed_max / radius_max,
                      .damping = damping_max};
  const DiskDef small{.radius = radius_min, .mass = mass_min, .force = {mass_min * acceleration_max, 0_fx}};
  EXPECT_EQ(verdict({.tick_rate = tick_rate_min, .disks = {large, small}}), "accepted");
}

TEST(Validation, EachFieldOfADiskIsChecked) {
  const Vec huge{0_fx, Fixed::max()};
  const std::pair<DiskDef, const char*> faults[] = {
      {{.position = huge, .radius = 1_fx}, "position"},
      {{.velocity = huge, .radius = 1_fx}, "velocity"},
      {{}, "radius"},
      {{.radius = 1_fx, .mass = 0_fx}, "mass"},
      {{.radius = 1_fx, .restitution = -0.1_fx}, "restitution"},
      {{.radius = 1_fx, .friction = 11_fx}, "friction"},
      {{.radius = 100_fx, .spin = 5'001_fx}, "spin: must be from -5000 to 5000 at this radius"},
      {{.radius = 1_fx, .roll = {1_fx, 0_fx}}, "roll: needs a world with cloth"},
      {{.radius = 1_fx, .angle = Fixed::max()}, "angle"},
      {{.radius = 1_fx, .damping = -1_fx}, "damping"},
      {{.radius = 1_fx, .mass = 0.01_fx, .force = {10'001_fx, 0_fx}}, "force: must be from -10000 to 10000"},
      {{.radius = 1_fx, .mass = limits::mass_max, .force = huge}, "force"},
  };
  for (const auto& [disk, text] : faults)
    EXPECT_THAT(verdict_on_disk(disk), StartsWith(std::string{"disks[1]."} + text));
}

TEST(Validation, EachKindOfPartIsChecked) {
  const std::vector two{ball({0, 0}), ball({2, 0})};
  const std::pair<WorldDef, const char*> faults[] = {
      {{.gravity = vec(0, -2e6)}, "gravity"},
      {{.deceleration = -1_fx}, "deceleration"},
      {{.cloth = ClothDef{.sliding = -1_fx}}, "cloth.sliding"},
      {{.solver_iterations = 0}, "solver_iterations"},
      {{.walls = {WallDef{}}}, "walls[0].points: must have two or more different"},
      {{.walls = {line({1, 1}, {1, 1})}}, "walls[0].points: must have two or more different"},
      {{.arcs = {ArcDef{}}}, "arcs[0].radius"},
      {{.bumpers = {{.radius = 1_fx, .kick_speed = -1_fx}}}, "bumpers[0].kick_speed"},
      {{.pockets = {PocketDef{}}}, "pockets[0].radius"},
      {{.paddles = {{.radius = 1_fx, .to = vec(999, 0), .spin = 501_fx}}},
       "paddles[0].spin: must be from -500 to"},
      {{.paddles = {{.radius = 1_fx, .angle_min = 1_fx, .angle_max = 0_fx}}}, "paddles[0].angle_max"},
      {{.paddles = {{.radius = 1_fx, .angle = 2_fx, .angle_max = 1_fx}}}, "paddles[0].angle:"},
      {{.sensors = {SensorDef{}}}, "sensors[0].points"},
      {{.disks = two, .links = {{.disk = 2}}}, "links[0].disk: there is no disk 2"},
      {{.disks = two, .links = {{.disk = 0, .other = 7}}}, "links[0].other: there is no disk 7"},
      {{.disks = two, .links = {{.disk = 1, .other = 1}}}, "links[0].other: must be a different disk"},
      {{.disks = two, .links = {{.length = -1_fx}}}, "links[0].length"},
  };
  for (const auto& [scene, text] : faults) EXPECT_THAT(verdict(scene), StartsWith(text));
}

TEST(Validation, ALinkWithNoLengthIsJudgedByItsSpan) {
  const WorldDef scene{.disks = {ball({-1.5e6, 0}), ball({1.5e6, 0})}, .links = {{.other = 1}}};
  EXPECT_THAT(refusal(validate(scene)), StartsWith("links[0].length"));
}

TEST(Validation, ASensorMustBeConvexEitherWayRound) {
  const auto verdict_on = [](std::vector<Vec> corners) {
    return verdict({.sensors = {{std::move(corners)}}});
  };
  EXPECT_EQ(verdict_on({vec(0, 0), vec(1, 0), vec(2, 0), vec(0, 2)}), "accepted");
  EXPECT_EQ(verdict_on({vec(0, 0), vec(0, 2), vec(2, 0)}), "accepted");
  EXPECT_THAT(verdict_on({vec(0, 0), vec(4, 0), vec(1, 1), vec(0, 4)}), HasSubstr("convex"));
  EXPECT_THAT(verdict_on({vec(0, 0), vec(1, 0), vec(2, 0)}), HasSubstr("convex"));
  EXPECT_THAT(verdict_on({vec(0, 10), vec(6, -8), vec(-9, 3), vec(9, 3), vec(-6, -8)}), HasSubstr("convex"));
}

TEST(Validation, ARefusedCommandSaysWhyAndChangesNothing) {
  World world =
      World::create({.disks = {{.radius = 1_fx, .spin = 1'000_fx}}, .paddles = {{.radius = 100_fx}}}).value();
  const World before = world;
  const std::pair<Command, const char*> faults[] = {
      {ChangeDisk{.disk = 9, .spin = 1_fx}, "9"},
      {ChangeDisk{.position = vec(1, 1), .mass = 0_fx}, "mass"},
      {ChangeDisk{.position = vec(1, 1), .impulse = vec(600'000, 0)}, "impulse"},
      {ChangeDisk{.radius = 1'000_fx}, "spin"},
      {ChangeDisk{.velocity = vec(1, 1), .roll = vec(1, 0)}, "cloth"},
      {ChangeDisk{.mass = 0.001_fx, .force = vec(2'000, 0)}, "force"},
      {Strike{.speed = 1_fx}, "direction"},
      {Strike{.direction = vec(1, 0), .speed = 1_fx, .tip = vec(0.8, 0.8)}, "tip"},
      {Strike{.disk = 9, .direction = vec(1, 0)}, "9"},
      {AddDisk{}, "radius"},
      {AddDisk{{.radius = 1_fx, .roll = vec(1, 0)}}, "cloth"},
      {RemoveDisk{9}, "9"},
      {MovePaddle{.paddle = 9}, "9"},
      {MovePaddle{.position = vec(5, 5), .spin = 6'000_fx}, "spin"},
      {AddLink{{.disk = 0, .other = 9}}, "9"},
      {RemoveLink{9}, "9"},
      {SetGravity{vec(2e6, 0)}, "gravity"},
      {SetMask{{PartKind::wall, 9}}, "9"},
      {SetMask{{PartKind::disk, 0}}, "kind"},
  };
  for (const auto& [command, text] : faults) {
    EXPECT_THAT(refusal(world.apply(command)), HasSubstr(text)) << TimedCommand{0, command};
    EXPECT_THAT(world, IsSameAs(before)) << TimedCommand{0, command};
  }
}

TEST(Validation, QueriesOutOfRangeAreRefused) {
  const World world;
  EXPECT_THAT(refusal(world.cast({.to = vec(3e6, 0)})), StartsWith("to"));
  EXPECT_THAT(refusal(world.cast({.radius = -1_fx})), StartsWith("radius"));
  EXPECT_THAT(refusal(world.disks_in_circle({}, -1_fx)), StartsWith("radius"));
  EXPECT_THAT(refusal(world.disks_in_box(vec(1, 1), vec(0, 2))), StartsWith("high"));
}

}  // namespace
}  // namespace carom::testing
