#include <utility>

#include "carom/player.hpp"
#include "carom/scene_run.hpp"
#include "carom/trig.hpp"
#include "commands.hpp"
#include "drawing/svg.hpp"

namespace carom::viewer {
namespace {

struct RenderOptions {
  std::filesystem::path file;
  std::optional<std::filesystem::path> output;
  std::optional<std::uint64_t> at;
  bool paths = false;
  std::optional<std::uint64_t> from;
  std::optional<Vec> shot;
  Vec tip;
  std::optional<std::string> disk;
  bool flip_y = false;
  SvgOptions svg;
};

// Steps while `more` holds, tracing from the tick asked for, and draws where it ends.
Result<std::string> draw_run(auto& run, const DiskNames& names, const RenderOptions& options,
                             const auto& more) {
  const World& world = run.world();
  cli::Progress progress{"ticks", options.at.value_or(0)};
  std::optional<PathTracer> tracer;
  for (; more(); progress.update(world.tick())) {
    if (options.paths && !tracer && world.tick() >= options.from.value_or(0)) tracer.emplace(world);
    CAROM_TRY(run.step());
    if (tracer) tracer->follow(world);
  }
  SvgOptions svg = options.svg;
  svg.y_down = falls_toward_positive_y(world) != options.flip_y;
  return to_svg(world, names, tracer ? tracer->paths() : std::vector<Path>{}, svg);
}

Result<std::string> draw_scene(const RenderOptions& options) {
  constexpr std::uint64_t rest_seconds_max = 30;
  Result<Scene> scene = load_scene(options.file);
  CAROM_TRY(scene);
  SceneRun run = SceneRun::create(std::move(scene).value()).value();
  if (options.shot) {
    const Result<DiskId> disk =
        options.disk ? find_disk(run.names(), *options.disk) : cue_ball_of(run.names(), run.check());
    if (!disk) return disk.error().within("--disk");
    const Result<> struck = run.apply(Strike{*disk, *options.shot, length(*options.shot), options.tip});
    if (!struck) return Error{struck.error().text(), "--shot"};
  }
  const std::uint64_t end =
      options.at.value_or(options.paths ? rest_seconds_max * run.world().tick_rate() : 0);
  return draw_run(run, run.names(), options,
                  [&] { return run.world().tick() < end && (options.at || !run.at_rest()); });
}

Result<std::string> draw_replay(const RenderOptions& options, std::span<const GameType> games) {
  if (options.shot) return Error{"needs a scene, not a replay", "--shot"};
  const Result<Replay> replay = Replay::open(options.file);
  CAROM_TRY(replay);
  const std::uint64_t end = options.at.value_or(replay->last_tick());
  const std::uint64_t start = options.paths ? options.from.value_or(replay->first_tick()) : end;
  Result<Player> player = Player::create(*replay, {.games = games}, start);
  CAROM_TRY(player);
  if (end < start || end > replay->last_tick()) {
    return Error{"must be from " + std::to_string(start) + " to " + std::to_string(replay->last_tick()),
                 "--at"};
  }
  return draw_run(*player, replay->header().names, options, [&] { return player->tick() < end; });
}

cli::Outcome render(RenderOptions& options, std::span<const GameType> games) {
  if (options.svg.size_pixels < 16 || options.svg.size_pixels > 100'000) {
    return Error{"must be from 16 to 100000", "--size"};
  }
  if (options.from && options.at && *options.from > *options.at)
    return Error{"must not be after --at", "--from"};
  if (!options.shot && (options.disk || options.tip != Vec{})) return Error{"--disk and --tip need --shot"};
  options.paths = options.paths || options.shot || options.from;
  const Result<std::string> svg =
      is_replay_file(options.file) ? draw_replay(options, games) : draw_scene(options);
  CAROM_TRY(svg);
  if (options.output) {
    CAROM_TRY(write_file(*options.output, *svg));
  } else {
    cli::print(*svg);
  }
  return cli::Exit::ok;
}

}  // namespace

void add_render(cli::Program& program, std::span<const GameType> games) {
  cli::Command& command = program.add("render", "Draw a tick, or the paths of a shot, as SVG",
                                      "render scenes/pool.json --shot 8,0.05 -o break.svg");
  auto& options = command.make<RenderOptions>();
  command.option("file", options.file, "A scene or a replay").required();
  command.option("-o,--output", options.output, "The SVG file to write, instead of standard output");
  command.option("--at", options.at, "The tick to draw; by default a replay's last, and a scene's first");
  command.option("--paths", options.paths, "Trace the disks' paths. A scene plays to rest, for at most 30 s");
  command.option("--from", options.from, "Trace the paths from this tick on");
  command.option("--shot", options.shot, "Strike a scene's cue ball to this velocity, and trace the paths");
  command.option("--disk", options.disk, "The name or id of the disk to strike, if it is not the cue ball");
  command.option("--tip", options.tip,
                 "Where the cue meets the ball, in radii right of and above the centre");
  command.option("--velocities", options.svg.velocities, "Draw a line for each disk's velocity");
  command.option("--flip-y", options.flip_y, "Turn it over. Otherwise y is up, unless gravity is toward +y");
  command.option("--size", options.svg.size_pixels, "Pixels along the longer side");
  command.on_run([&options, games] { return render(options, games); });
}

}  // namespace carom::viewer
