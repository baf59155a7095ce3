// Snapshots, copies, hashes and differences.
#include <set>

#include "bench_scenes.hpp"
#include "kernel/trial.hpp"

namespace carom::testing {
namespace {

// One of each kind of thing, with contacts, a pocketed disk and a removed one.
World busy_world() {
  const WorldDef scene{.gravity = vec(0, -10),
                       .restitution = 0.3_fx,
                       .friction = 0.4_fx,
                       .disks = {ball({1, 0.5}, {1, 0}), ball({1, 1.5}), ball({5, 5}, {0, 0}, 0.3, 7),
                                 ball({8, 8}), ball({3, 8})},
                       .walls = {pen(10, 10)},
                       .arcs = {{vec(5, 2), 1_fx, 0_fx, 2_fx}},
                       .bumpers = {{vec(8, 2), 0.5_fx, 3_fx}},
                       .pockets = {{vec(8, 7), 0.5_fx}},
                       .paddles = {{.position = vec(3, 3), .radius = 0.1_fx, .to = vec(1, 0), .spin = 2_fx}},
                       .sensors = {{{vec(1, 1)}, 2_fx}},
                       .links = {{.disk = 2, .anchor = vec(6, 7)}}};
  return Trial{scene}.apply(RemoveDisk{4}).run(0.5).world();
}

TEST(Snapshots, RestoreTheSameStateAndTheSameBytes) {
  const World world = busy_world();
  World other = World::create(scenes::gas(30)).value();
  other.step();
  other.restore(world.snapshot()).value();
  EXPECT_THAT(other, IsSameAs(world));
  EXPECT_EQ(other.snapshot(), world.snapshot());
  EXPECT_TRUE(other.layout() == world.layout());
  EXPECT_TRUE(other.accounts() == world.accounts());
  EXPECT_TRUE(other.impacts() == world.impacts());
  EXPECT_EQ(other.next_disk_id(), 5U);
}

TEST(Snapshots, ACopyIsIndependentAndHasTheSameFuture) {
  World world = busy_world();
  World copy = World::create(scenes::pile(40, 1, 4)).value();
  copy.step();
  copy = world;
  const std::uint64_t hash = copy.hash();
  world.apply(SetMask{{PartKind::arc, 0}, 0}).value();
  for (int tick = 0; tick < 60; ++tick) world.step();
  EXPECT_EQ(copy.hash(), hash);
  EXPECT_EQ(copy.layout().arcs[0].mask, all_layers);

  copy.apply(SetMask{{PartKind::arc, 0}, 0}).value();
  for (int tick = 0; tick < 60; ++tick) copy.step();
  EXPECT_THAT(copy, IsSameAs(world));
}

TEST(Snapshots, OneThatIsCutShortOrPaddedIsRefusedAndChangesNothing) {
  Snapshot bytes = busy_world().snapshot();
  World world = World::create(scenes::gas(4)).value();
  const World before = world;
  for (std::size_t size = 0; size < bytes.size(); ++size)
    ASSERT_FALSE(world.restore({bytes.data(), size})) << size;
  bytes.push_back({});
  EXPECT_FALSE(world.restore(bytes));
  EXPECT_THAT(world, IsSameAs(before));
}

TEST(Snapshots, AFlippedBitIsRefused) {
  Snapshot bytes = busy_world().snapshot();
  for (std::size_t at = 0; at < bytes.size(); ++at) {
    const auto bit = std::byte{1} << (at % 8);
    bytes[at] ^= bit;
    ASSERT_FALSE(World::from_snapshot(bytes)) << "byte " << at;
    bytes[at] ^= bit;
  }
}

TEST(Snapshots, KeepTheirRulesAndNewerOnesAreRefusedByName) {
  World world = busy_world();
  EXPECT_EQ(world.rules(), rules_version);
  world.set_rules(1).value();
  Snapshot bytes = world.snapshot();
  EXPECT_EQ(World::from_snapshot(bytes)->rules(), 1U);

  EXPECT_FALSE(world.set_rules(0));
  EXPECT_FALSE(world.set_rules(rules_version + 1));
  constexpr std::size_t rules_offset = 5;
  bytes[rules_offset] = std::byte{99};
  EXPECT_THAT(world.restore(bytes).error().text(), HasSubstr("rules version 99"));
}

TEST(Snapshots, OfAGasTakeAtMostAHundredBytesPerDisk) {
  EXPECT_LE(Trial{scenes::gas(400)}.run(2).world().snapshot().size(), 400U * 100);
}

TEST(Hashes, ChangeWithEverythingThatACommandCanChange) {
  const Fixed bit{1};
  const World start = busy_world();
  const DiskState disk = start.disk(2).value();
  const std::pair<Command, const char*> changes[] = {
      {ChangeDisk{.disk = 2, .position = disk.position + Vec{bit, 0_fx}}, "position"},
      {ChangeDisk{.disk = 2, .radius = disk.radius + bit}, "radius"},
      {ChangeDisk{.disk = 2, .mass = disk.mass + bit}, "mass"},
      {ChangeDisk{.disk = 2, .velocity = disk.velocity + Vec{0_fx, bit}}, "velocity"},
      {ChangeDisk{.disk = 2, .spin = disk.spin + 0.001_fx}, "spin"},
      {ChangeDisk{.disk = 2, .force = Vec{bit, 0_fx}}, "force"},
      {ChangeDisk{.disk = 2, .damping = bit}, "damping"},
      {ChangeDisk{.disk = 2, .restitution = bit}, "restitution"},
      {ChangeDisk{.disk = 2, .friction = bit}, "friction"},
      {ChangeDisk{.disk = 2, .layers = 3}, "layers"},
      {ChangeDisk{.disk = 2, .mask = 3}, "mask"},
      {ChangeDisk{.disk = 2, .tag = 1}, "tag"},
      {ChangeDisk{.disk = 3, .tag = 1}, "tag"},
      {MovePaddle{.spin = 3_fx}, "paddles[0].spin"},
      {SetGravity{vec(0, -9)}, ""},
      {SetMask{{PartKind::sensor, 0}, 1}, ""},
      {RemoveLink{0}, ""},
      {RemoveDisk{3}, ""},
      {AddDisk{ball({3, 8})}, ""},
  };
  std::set<std::uint64_t> hashes{start.hash()};
  for (const auto& [command, field] : changes) {
    World world = start;
    world.apply(command).value();
    EXPECT_TRUE(hashes.insert(world.hash()).second) << TimedCommand{0, command};
    const std::optional<Difference> difference = first_difference(start, world);
    ASSERT_TRUE(difference) << TimedCommand{0, command};
    EXPECT_THAT(difference->field, HasSubstr(field));
  }
}

TEST(Hashes, ChangeWithOneUnitOfAnyComponent) {
  const DiskDef base = ball({1, 2}, {3, 4}, 1);
  const auto hash_with = [](const DiskDef& disk) {
    return World::create({.cloth = ClothDef{}, .disks = {disk}})->hash();
  };
  std::set<std::uint64_t> hashes{hash_with(base)};
  for (const auto member : {&DiskDef::position, &DiskDef::velocity, &DiskDef::roll, &DiskDef::force}) {
    for (const Vec nudge : {Vec{Fixed{1}, 0_fx}, Vec{0_fx, Fixed{1}}}) {
      DiskDef disk = base;
      disk.*member += nudge;
      EXPECT_TRUE(hashes.insert(hash_with(disk)).second) << WorldDef{.disks = {disk}};
    }
  }
}

TEST(Hashes, TellTicksAndSwappedDisksApart) {
  World world = World::create({.disks = {ball({0, 0}), ball({2, 0})}}).value();
  EXPECT_NE(world.hash(), World::create({.disks = {ball({2, 0}), ball({0, 0})}})->hash());
  for (int tick = 0; tick < 200; ++tick) {
    const std::uint64_t before = world.hash();
    world.step();
    ASSERT_NE(world.hash(), before);
  }
}

TEST(Differences, NameTheDiskTheFieldAndBothValues) {
  const World first = World::create({.disks = {ball({0, 0}), ball({2, 0}, {1.5, 0})}}).value();
  const World second = World::create({.disks = {ball({0, 0}), ball({2, 0}, {2.25, 0})}}).value();
  const Difference difference = first_difference(first, second).value();
  EXPECT_EQ(difference.disk, 1U);
  EXPECT_EQ(difference.field, "velocity");
  EXPECT_THAT(difference.first, HasSubstr("1.5"));
  EXPECT_THAT(difference.second, HasSubstr("2.25"));
}

}  // namespace
}  // namespace carom::testing
