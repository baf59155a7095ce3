#include "fixtures.hpp"

#include "carom/scene_run.hpp"

namespace carom::replay_test {
namespace {

constexpr std::string_view small_gas_text = R"({
  "disks": [{"name": "a", "position": [1, 1], "velocity": [7, 3], "radius": 0.5},
            {"name": "b", "position": [3, 2], "velocity": [-4, 5], "radius": 0.5, "mass": 2},
            {"position": [2, 4], "radius": 0.5}],
  "walls": [{"points": [[0, 0], [5, 0], [5, 5], [0, 5]], "closed": true}],
  "commands": [{"tick": 45, "disk": "b", "impulse": [1, 0]}]
})";

class Tally : public Game {
 public:
  explicit Tally(const GameSetup& setup) : buggy_(setup.build == "buggy") {}

  void before_step(Controls& controls) override {
    for (Seat seat = 0; seat < 2; ++seat) {
      const SeatInput& input = controls.inputs()[seat];
      if (const auto push = input.held.as<Vec>())
        controls.apply(ChangeDisk{.disk = seat, .impulse = push}).value();
      const int points = input.action.as<int>().value_or(0);
      score_ += points;
      played_ += points;
      if (buggy_ && seat == 1 && points == 7 && !controls.inputs()[0].held.empty()) score_ = 0;
    }
  }

  void fields(Fields& visit) override { visit("score", score_), visit("played", played_); }

  void play(const World& /*world*/, Seat /*seat*/, Random& random, SeatInput& input) const override {
    if (random.below(12) == 0) input.held = Input::of(Vec{random.between(-0.1_fx, 0.1_fx), 0.01_fx});
    if (random.below(20) == 0) input.action = Input::of(static_cast<int>(random.below(10)));
  }

  [[nodiscard]] std::optional<std::string> violation(const World& /*world*/) const override {
    return score_ == played_ ? std::nullopt : std::optional<std::string>{"points were lost"};
  }

 private:
  bool buggy_;
  int score_ = 0;
  int played_ = 0;
};

}  // namespace

std::filesystem::path source_path(std::string_view relative) {
  return std::filesystem::path{CAROM_SOURCE_DIR} / relative;
}

Scene everything() { return load_scene(source_path("tests/replay/scenes/everything.json")).value(); }
Scene small_gas() { return parse_scene(small_gas_text).value(); }

Bytes record_scene(const Scene& scene, std::uint64_t ticks, const WriterOptions& options) {
  SceneRun run = SceneRun::create(scene).value();
  Bytes bytes;
  const ReplayHeader header{.names = scene.names, .check = scene.check};
  ReplayWriter writer =
      ReplayWriter::create(sink_into(bytes), header, Keyframe::of(run.world()), options).value();
  while (run.world().tick() < ticks) {
    run.step().value();
    writer.add_tick(run.commands(), run.world()).value();
  }
  writer.finish("done").value();
  return bytes;
}

World world_after(const Scene& scene, std::uint64_t ticks) {
  SceneRun run = SceneRun::create(scene).value();
  while (run.world().tick() < ticks) run.step().value();
  return run.world();
}

GameType tally_game(const std::string& build) { return game_type<Tally>("tally", build); }

GameSetup tally_setup(const std::string& build) {
  return {.game = "tally",
          .build = build,
          .seats = 2,
          .seed = 5,
          .scene = std::string{small_gas_text},
          .options = "x"};
}

Bytes record_match(std::uint64_t ticks, std::uint64_t seed, bool inputs_only) {
  Simulation match = start_simulation(tally_game(), tally_setup()).value();
  Bytes bytes;
  const ReplayHeader header{
      .game = tally_setup(), .inputs_only = inputs_only, .metadata = {{"room", "lobby"}}};
  const Keyframe first =
      Keyframe::of(match.world(), match.game_state().first(inputs_only ? 0 : match.game_state().size()));
  ReplayWriter writer = ReplayWriter::create(sink_into(bytes), header, first, fine_grained).value();
  Random random{seed};
  std::array<SeatInput, 2> inputs;
  while (match.tick() < ticks) {
    for (Seat seat = 0; seat < 2; ++seat) {
      const bool present = seat == 0 || match.tick() / 25 != 2;
      inputs.at(seat) = {present, present ? inputs.at(seat).held : Input{}};
      if (present) match.game().play(match.world(), seat, random, inputs.at(seat));
    }
    match.step(inputs);
    writer.add_tick(inputs, match.commands(), match.world(), match.game_state()).value();
  }
  writer.finish().value();
  return bytes;
}

std::string problem_of(const Bytes& bytes, const PlayOptions& options) {
  const Result<Replay> replay = Replay::from_bytes(bytes);
  const Result<Verdict> verdict = replay ? verify(*replay, options) : replay.error();
  if (!verdict) return "unusable: " + verdict.error().text();
  return verdict->problem ? verdict->problem->text() : "none";
}

}  // namespace carom::replay_test
