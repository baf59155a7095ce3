// The C++ in docs/replays.md. program_test.py checks that the page has the same text.
#include "carom/check.hpp"
#include "fixtures.hpp"

namespace carom::replay_test {
namespace {

TEST(ReplayDocs, RecordsAndPlaysBack) {
  World world = World::create(small_gas().world).value();
  const std::vector<Command> commands = {ChangeDisk{.disk = 0, .impulse = Vec{0.01_fx, 0_fx}}};
  const std::filesystem::path path = ::testing::TempDir() + "carom-docs-" + std::to_string(getpid());

  OutputFile file = OutputFile::create(path, OutputFile::Unfinished::keep).value();
  const ReplayHeader header{.metadata = {{"level", "3"}}};
  ReplayWriter writer = ReplayWriter::create(file.sink(), header, Keyframe::of(world)).value();
  while (world.tick() < 600) {
    for (const Command& command : commands) world.apply(command).value();
    world.step();
    writer.add_tick(commands, world).value();
  }
  writer.finish().value();
  file.commit().value();

  Player player = Player::create(Replay::open(path).value()).value();
  player.seek(600).value();
  EXPECT_EQ(player.world().hash(), world.hash());
  std::filesystem::remove(path);
}

TEST(ReplayDocs, SavesTheLastSecondsOnAViolation) {
  World world = World::create({.disks = {{.velocity = {1_fx, 0_fx}, .radius = 1_fx}}}).value();
  const CheckDef check{.properties = {{.region = {{}, {20_fx, 0_fx}}}}};
  const std::vector<Command> commands;
  const std::filesystem::path path = ::testing::TempDir() + "carom-flight-" + std::to_string(getpid());

  FlightRecorder recorder{{.check = check}, 10_fx, world};
  Monitor monitor{world, check};
  std::optional<Violation> violation;
  while (!violation) {
    for (const Command& command : commands) world.apply(command).value();
    world.step();
    recorder.add_tick(commands, world);
    violation = monitor.after_step(world, commands);
  }
  recorder.save(path, violation->text()).value();

  EXPECT_EQ(first_violation(Replay::open(path).value()).value()->tick, violation->tick);
  std::filesystem::remove(path);
}

}  // namespace
}  // namespace carom::replay_test
