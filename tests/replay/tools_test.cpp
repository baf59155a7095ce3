#include "carom/scene_run.hpp"
#include "fixtures.hpp"

namespace carom::replay_test {
namespace {

// As a machine would record it that went wrong at tick 40: the change is in its states, not its commands.
Bytes record_with_fault() {
  World world = World::create(small_gas().world).value();
  Bytes bytes;
  ReplayWriter writer = ReplayWriter::create(sink_into(bytes), {}, Keyframe::of(world), fine_grained).value();
  while (world.tick() < 100) {
    if (world.tick() == 40) world.apply(ChangeDisk{.disk = 2, .tag = 1}).value();
    world.step();
    writer.add_tick({}, world).value();
  }
  writer.finish().value();
  return bytes;
}

Scene without_commands(Scene scene) { return scene.commands.clear(), scene; }

TEST(Player, SeeksToAnyTickInAnyOrder) {
  const Scene scene = everything();
  Player player = Player::create(opened(record_scene(scene, 100))).value();
  for (const std::uint64_t tick : {100, 0, 59, 60, 61, 31, 29, 95}) {
    player.seek(tick).value();
    EXPECT_EQ(player.world().hash(), world_after(scene, tick).hash()) << tick;
  }
  EXPECT_THAT(error_of(player.seek(101)), HasSubstr("runs from 0 to 100"));
}

TEST(Verify, NamesTheTickOfAMismatch) {
  EXPECT_THAT(problem_of(record_with_fault()), HasSubstr("mismatch at tick 41"));
  EXPECT_EQ(verify(opened(record_with_fault())).value().tick, 40);
}

TEST(Verify, ChecksWhatAKeyframeHolds) {
  World world;
  Bytes bytes;
  ReplayWriter writer = ReplayWriter::create(sink_into(bytes), {}, Keyframe::of(world)).value();
  world.step();
  writer.add_tick({}, world).value();
  Keyframe keyframe = Keyframe::of(world);
  keyframe.world = world_after(small_gas(), 1).snapshot();
  writer.add_keyframe(keyframe).value();
  writer.finish().value();
  EXPECT_THAT(problem_of(bytes), HasSubstr("the keyframe of tick 1"));
}

TEST(Verify, DrivesAMatchByItsGameOrByItsCommands) {
  const Replay replay = opened(record_match(200, 1));
  const std::array games{tally_game()};
  const Verdict with_game = verify(replay, {.games = games}).value();
  const Verdict without = verify(replay).value();
  EXPECT_TRUE(!with_game.problem && with_game.game_checked && !without.problem && !without.game_checked);
  EXPECT_EQ(with_game.hashes.world, without.hashes.world);
  EXPECT_EQ(verify(opened(record_match(200, 1, true)), {.games = games}).value().hashes, with_game.hashes);
}

TEST(Verify, RefusesAnotherBuildByName) {
  const std::array games{tally_game("2")};
  EXPECT_THAT(problem_of(record_match(10, 1), {.games = games}),
              HasSubstr(R"("tally" build "1", but this program has build "2")"));
}

TEST(Verify, CatchesAGameThatChangedWithoutANewBuild) {
  GameType changed = tally_game();
  changed.create = [](const GameSetup&, const World& world) {
    return tally_game().create(tally_setup("buggy"), world);
  };
  EXPECT_THAT(problem_of(record_match(1000, 1), {.games = {&changed, 1}}), HasSubstr("the game's hash"));
}

TEST(Cut, KeepsTheTicksAndTheirStates) {
  const std::array games{tally_game()};
  const Replay match = opened(record_match(200, 1));
  for (const PlayOptions& options : {PlayOptions{}, PlayOptions{.games = games}}) {
    Bytes part;
    EXPECT_EQ(cut(match, {47, 123}, sink_into(part), options).value(), (TickRange{47, 123}));
    const Verdict verdict = verify(opened(part), {.games = games}).value();
    EXPECT_TRUE(!verdict.problem && verdict.first_tick == 47 &&
                verdict.game_checked == !options.games.empty());
    EXPECT_EQ(verdict.hashes.world, Player::create(match, {}, 123)->world().hash());
  }
}

TEST(Rerun, GivesAReplayThatVerifiesAndSaysWhereItChanged) {
  Bytes again;
  EXPECT_EQ(rerun(opened(record_with_fault()), sink_into(again)).value().first_changed_tick, 41);
  EXPECT_EQ(problem_of(again), "none");
  EXPECT_FALSE(rerun(opened(record_scene(everything(), 100)), sink_into(again)).value().first_changed_tick);
}

TEST(Rerun, TakesAnotherBuildOfTheGame) {
  const std::array games{tally_game("buggy")};
  Bytes again;
  EXPECT_TRUE(
      rerun(opened(record_match(1000, 1)), sink_into(again), {.games = games}).value().first_changed_tick);
  EXPECT_EQ(problem_of(again, {.games = games}), "none");
}

TEST(Diff, NamesTheTickDiskFieldAndInput) {
  Scene other = small_gas();
  other.commands.push_back({70, ChangeDisk{.disk = 2, .tag = 5}});
  const ReplayDifference difference =
      diff(opened(record_scene(small_gas(), 100)), opened(record_scene(other, 100))).value().value();
  EXPECT_EQ(difference.tick, 71);
  EXPECT_EQ(difference.what.disk, 2);
  EXPECT_EQ(difference.what.field + " " + difference.what.first + " " + difference.what.second, "tag 0 5");
  EXPECT_EQ(difference.inputs_differ_at, 70);
  EXPECT_EQ(difference.first_inputs.back().tick, 45);
  EXPECT_EQ(difference.second_inputs.back().tick, 70);
}

TEST(Diff, UsesTheKeyframesOfAMachineThatWentWrong) {
  const Replay sound = opened(record_scene(without_commands(small_gas()), 100));
  const ReplayDifference difference = diff(sound, opened(record_with_fault())).value().value();
  EXPECT_EQ(difference.tick, 41);
  EXPECT_EQ(difference.values_tick, 60);
  EXPECT_EQ(difference.what.field, "tag");
  EXPECT_FALSE(difference.inputs_differ_at);
}

TEST(Diff, TellsAShorterReplayFromAnEqualOne) {
  const Replay replay = opened(record_scene(small_gas(), 100));
  EXPECT_FALSE(diff(replay, opened(record_scene(small_gas(), 100, {}))).value());
  EXPECT_EQ(diff(replay, opened(record_scene(small_gas(), 80))).value()->what.field, "length");
}

TEST(Diff, ComparesInputsAloneWithoutTheGame) {
  const Replay replay = opened(record_match(25, 1, true));
  EXPECT_FALSE(diff(replay, replay).value());
  EXPECT_EQ(diff(replay, opened(record_match(25, 2, true))).value()->what.field, "inputs");
}

TEST(Diff, OpensABundleDownToTheGamesField) {
  const std::array games{tally_game()};
  const World world = world_after(small_gas(), 5);
  const auto state = [&](int score) { return Keyframe::of(world, pack(std::array{score, 3})); };
  const Bytes bundle = make_bundle({.game = tally_setup()}, state(3), state(4)).value();
  const auto [first, second] = split_bundle(opened(bundle)).value();
  EXPECT_EQ(diff(first, second, {.games = games}).value()->what.field, "game.score");
  EXPECT_EQ(diff(first, second).value()->what.field, "game");
  EXPECT_THAT(problem_of(bundle), HasSubstr("desync bundle"));
}

TEST(Inspect, FiltersEventsByDiskAndTick) {
  const Replay replay = opened(record_scene(small_gas(), 600));
  std::vector<Event> expected;
  for (Player player = Player::create(replay, {}, 100).value(); player.tick() <= 500;) {
    player.step().value();
    std::ranges::copy_if(player.world().events(), std::back_inserter(expected), [](const Event& event) {
      return event.disk == 1 || event.other == Part{PartKind::disk, 1};
    });
  }
  std::vector<Event> listed;
  for_each_event(replay, {{100, 500}, {1}}, [&](std::uint64_t, const Event& event) {
    listed.push_back(event);
  }).value();
  EXPECT_TRUE(!listed.empty() && listed == expected);
}

TEST(Inspect, ExportsTrajectoriesWithNamesAsPlainText) {
  const Scene scene = parse_scene(R"({"tick_rate": 10, "disks": [{"position": [9, 9], "radius": 1},
      {"name": "=a,\"b", "position": [0, 0], "velocity": [1, -2], "radius": 1}]})")
                          .value();
  const auto exported = [&](TrajectoryFormat format) {
    Bytes bytes;
    export_trajectories(opened(record_scene(scene, 9)), {{2, 100}, {1}}, format, sink_into(bytes), 5).value();
    return std::string{reinterpret_cast<const char*>(bytes.data()), bytes.size()};
  };
  EXPECT_EQ(exported(TrajectoryFormat::csv), R"(tick,id,name,x,y,vx,vy,spin,angle,roll_x,roll_y
2,1,"'=a,""b",0.2,-0.4,1,-2,0,0,0,0
7,1,"'=a,""b",0.7,-1.4,1,-2,0,0,0,0
)");
  EXPECT_THAT(exported(TrajectoryFormat::json_lines), HasSubstr("0}\n{\"tick\": 7, \"id\": 1, "));
}

TEST(Inspect, ExportsTickZeroAsTheSceneAndALaterTickRenumbered) {
  Scene scene = small_gas();
  EXPECT_TRUE(export_scene(opened(record_scene(scene, 100)), 0).value() == scene);
  scene.commands.insert(scene.commands.begin(), {10, RemoveDisk{0}});
  const Scene later =
      parse_scene(to_json(export_scene(opened(record_scene(scene, 100)), 20).value())).value();
  EXPECT_EQ(later.names, (DiskNames{{0, "b"}}));
  EXPECT_TRUE(later.commands ==
              (std::vector<TimedCommand>{{25, ChangeDisk{.disk = 0, .impulse = Vec{1_fx, 0_fx}}}}));
}

TEST(FlightRecorder, KeepsTheLastSeconds) {
  SceneRun run = SceneRun::create(small_gas()).value();
  FlightRecorder recorder{{}, 0.5_fx, run.world()};
  while (run.world().tick() < 200) {
    run.step().value();
    recorder.add_tick(run.commands(), run.world());
    if (run.world().tick() % 7 != 0) continue;
    Bytes bytes;
    recorder.write(sink_into(bytes)).value();
    const Verdict verdict = verify(opened(bytes)).value();
    ASSERT_TRUE(!verdict.problem && verdict.hashes.world == run.world().hash());
    EXPECT_GE(verdict.tick - verdict.first_tick, std::min<std::uint64_t>(60, verdict.tick));
    EXPECT_LE(verdict.tick - verdict.first_tick, 75);
  }
}

}  // namespace
}  // namespace carom::replay_test
