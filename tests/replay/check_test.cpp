#include "bench_scenes.hpp"
#include "carom/shrink.hpp"
#include "fixtures.hpp"

namespace carom::replay_test {
namespace {

CheckOptions briefly() { return {.runs = 3, .max_ticks = 400}; }

Scene gapped_table() { return load_scene(source_path("examples/cushion-gap.json")).value(); }

std::string violation_in(const Scene& scene, std::uint64_t ticks) {
  const std::optional<Violation> violation = first_violation(scene, ticks).value();
  return violation ? violation->text() : "none";
}

std::string skipped_in(const Scene& scene) {
  const Monitor monitor{World::create(scene.world).value(), scene.check};
  std::string names;
  for (const PropertyStatus& property : monitor.properties())
    names += property.skipped ? property.name + " " : "";
  return names;
}

// Lets `meddle` change the world behind the monitor's back, as a faulty kernel would.
std::string property_broken_by(const Scene& scene, std::uint64_t ticks,
                               const std::function<void(World&)>& meddle) {
  World world = World::create(scene.world).value();
  Monitor monitor{world, scene.check};
  while (world.tick() < ticks) {
    meddle(world);
    world.step();
    if (const auto violation = monitor.after_step(world, {})) return violation->property;
  }
  return "none";
}

TEST(Monitor, CatchesEachKindOfFault) {
  Scene scene = small_gas();
  const auto at_tick_5 = [](const Command& command) {
    return [command](World& world) { world.tick() == 5 ? world.apply(command).value() : void(); };
  };
  EXPECT_EQ(property_broken_by(scene, 200, [](World&) {}), "none");
  EXPECT_EQ(property_broken_by(scene, 9, at_tick_5(ChangeDisk{.disk = 0, .position = Vec{9_fx, 9_fx}})),
            "no_escape");
  EXPECT_EQ(property_broken_by(scene, 9, at_tick_5(ChangeDisk{.disk = 0, .radius = 2_fx})), "overlap");
  EXPECT_EQ(property_broken_by(scene, 9, at_tick_5(ChangeDisk{.disk = 0, .tag = 1})), "restore");

  scene.check.skip = {"restore"};
  scene.world.deceleration = 20_fx;
  const World fresh = World::create(scene.world).value();
  EXPECT_EQ(property_broken_by(scene, 9, [&](World& world) { world = world.tick() == 5 ? fresh : world; }),
            "energy");
  const auto push = [](World& world) {
    world.apply(ChangeDisk{.disk = 0, .velocity = Vec{1_fx, 0_fx}}).value();
  };
  scene.check.skip.emplace_back("overlap");
  scene.world.disks[0].mask = 0;
  const auto push_to_and_fro = [&](World& world) {
    world.tick() % 2 == 0 ? push(world)
                          : world.apply(ChangeDisk{.disk = 0, .velocity = Vec{-1_fx, 0_fx}}).value();
  };
  EXPECT_EQ(property_broken_by(scene, 1000, push_to_and_fro), "comes_to_rest");
}

TEST(Monitor, SkipsWhatDoesNotApply) {
  Scene scene = small_gas();
  EXPECT_EQ(skipped_in(scene), "comes_to_rest ");
  const std::vector<Vec> corner = scene.world.walls[0].points;
  scene.world.walls = {
      {{corner[0], corner[1]}}, {{corner[2], corner[3], corner[0]}}, {{corner[2], corner[1]}}};
  EXPECT_EQ(skipped_in(scene), "comes_to_rest ") << "separate walls that meet are a loop";
  scene.world.walls.pop_back();
  scene.world.arcs = {{{5_fx, 2.5_fx}, 2.5_fx, -1.570796327_fx, 1.570796327_fx}};
  EXPECT_EQ(skipped_in(scene), "comes_to_rest ") << "so are walls and an arc";
  EXPECT_EQ(violation_in(scene, 600), "none");
  scene.world.arcs.clear();
  scene.world.deceleration = 1_fx;
  EXPECT_EQ(skipped_in(scene), "no_escape ") << "three sides are not a table";
  EXPECT_EQ(skipped_in(gapped_table()), "");
}

TEST(Monitor, AllowsWhatCommandsDo) {
  Scene scene = small_gas();
  scene.commands = {{5, ChangeDisk{.disk = 0, .position = Vec{9_fx, 9_fx}}},
                    {9, AddDisk{{.position = {9_fx, 9_fx}, .radius = 1_fx}}},
                    {20, SetMask{{PartKind::wall, 0}, 0}}};
  EXPECT_EQ(violation_in(scene, 400), "none");
}

TEST(Monitor, ChecksEachDeclaredCondition) {
  const auto with = [](const std::string& property) {
    return violation_in(parse_scene(R"({"tick_rate": 10, "pockets": [{"position": [20.5, 0], "radius": 1}],
        "disks": [{"name": "a", "position": [0, 0], "velocity": [10, 0], "radius": 1}, {"position": [0, 3], "radius": 1}],
        "check": {"properties": [)" +
                                    property + "]}}")
                            .value(),
                        30);
  };
  EXPECT_EQ(with(R"({"name": "box", "region": [[5, 5], [-1, -1]]})"),
            R"("box" fails at tick 6: disk "a" left its region, and is at (6, 0))");
  EXPECT_THAT(with(R"({"region": [[-9, -9], [17, -9], [-1, 9]]})"), HasSubstr("tick 9"));
  EXPECT_THAT(with(R"({"speed_max": 9.9})"), HasSubstr("a speed of 10, above 9.9"));
  EXPECT_THAT(with(R"({"stays_in_play": true})"), HasSubstr("tick 20: disk \"a\" dropped into pocket 0"));
  EXPECT_THAT(with(R"({"rests_within": 1})"), HasSubstr("tick 10"));
  EXPECT_EQ(with(R"({"speed_max": 10, "rests_within": 2.5})"), "none");
  EXPECT_EQ(with(R"({"disk": 1, "speed_max": 0, "stays_in_play": true, "region": [[0, 3], [0, 3]]})"),
            "none");
}

TEST(Check, PassesEveryShippedScene) {
  for (const auto& entry : std::filesystem::directory_iterator{source_path("scenes")}) {
    const Scene scene = load_scene(entry.path()).value();
    const CheckReport report =
        check_scene(scene, {.runs = scene.world.disks.size() > 30 ? 1U : 2U, .max_ticks = 300}).value();
    EXPECT_FALSE(report.failure) << entry.path() << report.failure->violation.text();
  }
}

TEST(Check, FindsTheGapInACushionAndRepeatsItFromTheSeed) {
  const CheckReport report = check_scene(gapped_table()).value();
  ASSERT_TRUE(report.failure);
  EXPECT_EQ(report.failure->violation.property, "no_escape");
  EXPECT_EQ(problem_of(report.failure->replay), "none");
  EXPECT_EQ(check_scene(gapped_table(), {.seed = report.failure->seed, .runs = 1}).value().failure->replay,
            report.failure->replay);
  const CheckReport threaded = check_scene(gapped_table(), {.threads = 3}).value();
  EXPECT_TRUE(threaded.failure->seed == report.failure->seed && threaded.ticks == report.ticks);

  const Shrunk shrunk = shrink(opened(report.failure->replay)).value();
  EXPECT_LE(shrunk.after.disks, 2);
  EXPECT_THAT(violation_in(shrunk.scene.value(), shrunk.after.ticks), HasSubstr("no_escape"));
  EXPECT_THAT(to_gtest(shrunk), HasSubstr(to_json(*shrunk.scene)));

  Scene mended = gapped_table();
  mended.world.walls[0].closed = true;
  EXPECT_FALSE(check_scene(mended, briefly()).value().failure);
}

TEST(Check, WritesJUnitWithItsTextEscaped) {
  const CheckReport report{.properties = {{"a<b", {}}, {"rest", "no \"felt\""}, {"energy", {}}},
                           .failure = CheckFailure{7, {"a<b", 3, {}, "x & y"}}};
  const std::string xml = to_junit(report, "pool");
  EXPECT_THAT(xml, HasSubstr(R"(tests="3" failures="1" errors="0" skipped="1")"));
  EXPECT_THAT(
      xml,
      HasSubstr(R"(name="a&#60;b"><failure message="&#34;a&#60;b&#34; fails at tick 3: x &#38; y">seed 7<)"));
}

TEST(Check, DrivesAGameAndShrinksItsInputs) {
  const std::array games{tally_game("buggy")};
  EXPECT_FALSE(check_game(tally_game(), tally_setup(), briefly()).value().failure);
  const CheckFailure failure = check_game(games[0], tally_setup("buggy")).value().failure.value();
  EXPECT_THAT(failure.violation.text(), HasSubstr("points were lost"));
  EXPECT_EQ(problem_of(failure.replay, {.games = games}), "none");

  const Shrunk shrunk = shrink(opened(failure.replay), {.games = games}).value();
  EXPECT_EQ(shrunk.after.inputs, 2) << "the push and the 7";
  EXPECT_EQ(first_violation(opened(shrunk.replay), games).value()->property, "game");
}

// Two hundred disks, a nudge every 50 ticks, and at last a heavy disk that is driven into a light one.
Scene crowd_with_planted_failure(std::uint64_t ticks) {
  Scene scene{.world = {.walls = {{{{}, {60_fx, 0_fx}, {60_fx, 30_fx}, {0_fx, 30_fx}}, true}}}};
  Random random{1};
  const auto velocity = [&] { return Vec{random.between(-3_fx, 3_fx), random.between(-3_fx, 3_fx)}; };
  for (int index = 0; index < 200; ++index) {
    scene.world.disks.push_back(
        {{3_fx * (index % 20) + 1.5_fx, 3_fx * (index / 20) + 1.5_fx}, velocity(), 0.5_fx});
  }
  for (std::uint64_t tick = 0; tick < ticks - 150; tick += 50) {
    scene.commands.push_back(
        {tick, ChangeDisk{.disk = static_cast<DiskId>(random.below(200)), .velocity = velocity()}});
  }
  scene.commands.push_back({ticks - 140, ChangeDisk{.disk = 77, .mass = 100_fx}});
  scene.commands.push_back({ticks - 100, ChangeDisk{.disk = 77, .velocity = Vec{35_fx, 20_fx}}});
  scene.check.properties = {{.speed_max = 50_fx}};
  return scene;
}

TEST(Shrink, BringsACrowdDownToTheDisksThatMatter) {
  const Shrunk shrunk = shrink(opened(record_scene(crowd_with_planted_failure(10'000), 10'000, {}))).value();
  EXPECT_EQ(shrunk.before.disks, 200);
  EXPECT_LE(shrunk.after.disks, 3);
  EXPECT_LE(shrunk.after.inputs, 2);
  EXPECT_LE(shrunk.after.ticks, 120);
  EXPECT_EQ(problem_of(shrunk.replay), "none");
  EXPECT_EQ(first_violation(opened(shrunk.replay)).value()->property, "properties[0]");
  EXPECT_THAT(to_json(shrunk.scene.value()), ::testing::Not(::testing::ContainsRegex("\\.[0-9]{5}")));
}

TEST(Shrink, GoesCloserToTheFailureInADenseCrowd) {
  Scene scene{.world = scenes::dense(200), .check = {.properties = {{.disk = 17, .speed_max = 10_fx}}}};
  const Shrunk shrunk = shrink(opened(record_scene(scene, 600, {}))).value();
  EXPECT_LE(shrunk.after.disks, 3);
}

TEST(Shrink, KeepsAJudgesVerdictEvenIfItDependsOnIds) {
  const Judge disk_77_is_heavy = [](std::span<const std::byte> bytes) -> Result<int> {
    const Replay replay = opened({bytes.begin(), bytes.end()});
    const std::optional<DiskState> disk = Player::create(replay, {}, replay.last_tick())->world().disk(77);
    return disk && disk->mass > 50_fx ? 3 : 0;
  };
  const Shrunk shrunk =
      shrink(opened(record_scene(crowd_with_planted_failure(400), 400)), {.judge = disk_77_is_heavy}).value();
  EXPECT_EQ(shrunk.after.disks, 1);
  EXPECT_EQ(shrunk.after.inputs, 1);
  EXPECT_FALSE(shrunk.scene);
  EXPECT_EQ(disk_77_is_heavy(shrunk.replay).value(), 3);
}

TEST(Shrink, NeedsAFailureOrACommandThatRuns) {
  const Replay sound = opened(record_scene(small_gas(), 50));
  EXPECT_THAT(error_of(shrink(sound)), HasSubstr("violates no property"));
  EXPECT_THAT(error_of(shrink(sound, {.judge = command_judge("./no-such-judge")})), HasSubstr("cannot run"));
  EXPECT_EQ(command_judge("test -s {} && exit 4")(Bytes(1)).value(), 4);
}

}  // namespace
}  // namespace carom::replay_test
