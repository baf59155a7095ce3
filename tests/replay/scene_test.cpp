#include "carom/scene_run.hpp"
#include "fields.hpp"
#include "fixtures.hpp"

namespace carom::replay_test {
namespace {

TEST(SceneFile, KeepsNumbersExact) {
  const Scene scene =
      parse_scene(R"({"disks": [{"position": [1999999.999999999, -1e-9], "radius": 0.1000000005}]})").value();
  EXPECT_EQ(scene.world.disks[0].position, (Vec{1'999'999.999999999_fx, Fixed{-1}}));
  EXPECT_EQ(scene.world.disks[0].radius, 0.100000001_fx);
}

TEST(SceneFile, ReadsTheSameHoweverItIsSaved) {
  const Scene clean =
      parse_scene(R"({"tick_rate": 1000, "disks": [{"name": "é", "position": [0, 1], "radius": 1}]})")
          .value();
  for (
      const std::string text : {
          "\xEF\xBB\xBF{\"tick_rate\": 1e3,\r\n\"disks\": [{\"name\": \"\\u00e9\", \"position\": [-0, 1.0], "
          "\"radius\": 10E-1}]}\r\n",
          "// First\n{/* a */\"disks\": [{\"radius\": 1, \"name\": \"é\", \"position\": [0, 1,],},], "
          "\"tick_rate\": 1000.0,} // Last",
          R"({"tick_rate": 1000, "cloth": null, "disks": [{"n\u0061me": "é", "position": [0, 1], "radius": 1, "friction": null}]})",
      }) {
    const Result<Scene> scene = parse_scene(text);
    EXPECT_TRUE(scene && *scene == clean) << text << error_of(scene);
  }
}

TEST(SceneFile, NamesThePlaceAndCauseOfEachFault) {
  const std::string disk = R"({"disks": [{"name": "cue", "position": [0, 0], "radius": 1}], )";
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"", "f: is empty"},
      {"[]", "f:1:1: must be an object, not a list"},
      {"{\n  \"gravity\" [0, 1]}", "f:2:13: syntax error at `[0, 1]}`"},
      {R"({"disks": [)", "the text ends early"},
      {"// Good\n/ Bad\n{}", "f:2:1: syntax error at `/ Bad`"},
      {R"({"gravity": /* [0, 1]})", "f:1:13: the text ends early"},
      {"{} {}", "f:1:4: text follows the closing bracket"},
      {"{“gravity”: [0, 1]}", "f:1:2: syntax error: a typographic quote"},
      {std::string{"\xFF\xFE{\0}\0", 6}, "save it as UTF-8"},
      {std::string(100, '['), "too deep"},
      {"{\n \"gravty\": [0, 1]}", R"(f:2:2: unknown key "gravty"; did you mean "gravity"?)"},
      {R"({"friction": 0, "friction": 1})", R"(f:1:17: duplicate key "friction")"},
      {R"({"restitution": 1.5})", "f:1:17: restitution: must be from 0 to 1, not 1.5"},
      {R"({"restitution": "1"})", "restitution: must be a number, not a string"},
      {R"({"restitution": 1e400})", "f:1:17: restitution: "},
      {R"({"tick_rate": 59.94})", "tick_rate: must be a whole number"},
      {R"({"gravity": [1, 2, 3]})", "f:1:13: gravity: must be a pair of numbers"},
      {R"({"disks": [{"position": [0, 0]}]})", R"(f:1:12: disks[0]: missing key "radius")"},
      {R"({"disks": [{"pos": [0, 0]}]})", R"(disks[0]: unknown key "pos"; did you mean "position"?)"},
      {"{\"disks\": [{\"position\": [0, 0], \"radius\": 1},\r\n{\"position\": [0, 0], \"radius\": -1}]}",
       "f:2:32: disks[1].radius: must be"},
      {R"({"disks": [{"name": "a"}, {"name": "a"}]})", R"(disks[1].name: disk 0 is already named "a")"},
      {disk + R"("commands": [{"tick": 0, "disk": "QUE", "spin": 1}]})",
       R"(commands[0].disk: unknown disk "QUE"; did you mean "cue"?)"},
      {disk + R"("commands": [{"tick": 0, "disk": 1, "spin": 1}]})", "there is no disk 1"},
      {disk + R"("commands": [{"disk": 0, "spin": 1}]})", R"(missing key "tick")"},
      {disk + R"("commands": [{"tick": -1, "disk": 0, "spin": 1}]})",
       "commands[0].tick: must be a whole number"},
      {disk + R"("commands": [{"tick": 0, "disk": 0, "impuls": [1, 0]}]})", R"(did you mean "impulse"?)"},
      {disk + R"("commands": [{"tick": 0, "disk": 0, "speed": 1}]})", R"(missing key "direction")"},
      {disk + R"("commands": [{"tick": 0, "disk": 0, "velocity": [1e9, 0]}]})", "commands[0].velocity"},
      {disk + R"("commands": [{"tick": 0, "paddle": 0, "spin": 1}]})", "no such paddle"},
      {disk + R"("commands": [{"tick": 2, "disk": 0, "spin": 1}, {"tick": 1, "remove_disk": 0}]})",
       "commands[0].disk: that disk has been removed"},
      {R"({"check": {"skip": ["escape"]}})", R"(did you mean "no_escape"?)"},
      {R"({"check": {"properties": [{"name": "idle"}]}})", "check.properties[0]: needs a region"},
      {R"({"\u001b[2J\u009b": 1})", R"(unknown key "\u001b[2J\u009b")"},
  };
  for (const auto& [text, expected] : cases)
    EXPECT_THAT(error_of(parse_scene(text, "f")), HasSubstr(expected)) << text;
}

TEST(SceneFile, OrdersCommandsByTickAndNumbersAddedDisksThatWay) {
  const Scene scene = parse_scene(R"({"commands": [
      {"tick": 9, "disk": "second", "spin": 1},
      {"tick": 5, "add_disk": {"name": "second", "position": [3, 0], "radius": 1}},
      {"tick": 2, "add_disk": {"name": "first", "position": [0, 0], "radius": 1}}]})")
                          .value();
  EXPECT_EQ(scene.names, (DiskNames{{0, "first"}, {1, "second"}}));
  EXPECT_EQ(world_after(scene, 9).disk(1)->spin, 0_fx);
  EXPECT_EQ(world_after(scene, 10).disk(1)->spin, 1_fx);
}

TEST(SceneFile, IsWrittenSoThatItReadsBackTheSame) {
  for (const Scene& scene : {everything(), small_gas(), Scene{}}) {
    EXPECT_TRUE(parse_scene(to_json(scene)).value() == scene) << to_json(scene);
  }
}

template <class T>
void expect_every_field_set(const std::vector<T>& values) {
  std::map<std::string, bool> set;
  for (const T& value : values) {
    visit_with_defaults(
        value, [&](const char* name, const auto& field, const auto& usual) { set[name] |= field != usual; });
  }
  EXPECT_THAT(set, ::testing::Each(::testing::Pair(::testing::_, true)));
}

// The schema's test and the format's rely on this.
TEST(SceneFile, TheFullSampleUsesEveryFieldAndCommand) {
  const Scene scene = everything();
  expect_every_field_set<WorldDef>({scene.world});
  WorldDef::fields(scene.world, [](const char*, const auto& field) {
    if constexpr (requires { field.size(); }) expect_every_field_set(field);
  });
  expect_every_field_set<CheckDef>({scene.check});
  expect_every_field_set<ChangeDisk>({std::get<ChangeDisk>(scene.commands[0].command)});
  std::set<std::size_t> kinds;
  for (const TimedCommand& timed : scene.commands) kinds.insert(timed.command.index());
  EXPECT_EQ(kinds.size(), std::variant_size_v<Command>);
}

TEST(SceneFile, ALoneCommandUsesTheNamesGiven) {
  EXPECT_TRUE(parse_command(R"({"disk": "b", "spin": 2})", {{4, "b"}}).value() ==
              Command(ChangeDisk{.disk = 4, .spin = 2_fx}));
  EXPECT_THAT(error_of(parse_command(R"({"tick": 1, "remove_disk": 0})")), HasSubstr("tick"));
}

TEST(SceneRun, ShowsACommandThatTheWorldRefuses) {
  SceneRun run =
      SceneRun::create(parse_scene(R"({"commands": [{"tick": 0, "remove_link": 3}]})").value()).value();
  EXPECT_THAT(error_of(run.step()), HasSubstr(R"({"tick": 0, "remove_link": 3} is refused)"));
}

TEST(StateJson, PrintsExactValuesAndEscapesNames) {
  const Scene scene = parse_scene(R"({"disks": [
      {"name": "a\"\n", "position": [0.1, -2], "velocity": [1, 0], "radius": 1, "mass": 3}]})")
                          .value();
  const World world = world_after(scene, 1);
  EXPECT_EQ(
      state_json(world, scene.names),
      R"({"tick": 1, "hash": ")" + hash_text(world.hash()) +
          R"(", "disks": [{"id": 0, "name": "a\"\n", "position": [0.108333333333, -2], "velocity": [1, 0], )"
          R"("spin": 0, "angle": 0}], "momentum": [3, 0], "energy": 1.5, "impacts": {"disk": 0, "wall": 0}, )"
          R"("worst_overlap": 0})");
}

}  // namespace
}  // namespace carom::replay_test
