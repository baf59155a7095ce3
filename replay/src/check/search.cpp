// Seeded random play, many runs at once.
#include <fmt/core.h>

#include <mutex>

#include "check/shapes.hpp"
#include "check/watch.hpp"
#include "tools/parallel.hpp"

namespace carom {
namespace {

// Does what a player could: shoots disks, puts pocketed ones back, and works the flippers.
class RandomPlayer {
 public:
  RandomPlayer(const Script& scene, std::uint64_t seed)
      : disks_(scene.start.disks()), random_{Random{seed}.next()}, tick_rate_(scene.start.tick_rate()) {
    const CheckDef& check = scene.header.check;
    shot_disks_ = check.shot_disks;
    Bounds bounds = bounds_of(scene.start.layout());
    for (const DiskState& disk : disks_) {
      if (check.shot_disks.empty()) shot_disks_.push_back(disk.id);
      bounds.add(disk.position, disk.radius);
    }
    const Vec size = bounds.empty() ? Vec{} : bounds.high - bounds.low;
    speed_max_ = check.shot_speed_max.value_or(std::min(std::max(size.x, size.y) * 2, limits::speed_max / 5));
    next_shot_ = random_.below(2) * random_.below(tick_rate_);
  }

  void play(const World& world, std::vector<TimedCommand>& commands) {
    const std::uint64_t tick = world.tick();
    if (!world.layout().paddles.empty() && random_.below(tick_rate_ / 2) == 0) {
      if (const std::optional<Command> flip = flip_of(world.layout().paddles))
        commands.push_back({tick, *flip});
    }
    if (shot_disks_.empty() || (tick < next_shot_ && (tick == 0 || !world.at_rest()))) return;
    // One wait in eight is long, to let things come to rest.
    next_shot_ = tick + 1 + random_.below(tick_rate_ * (random_.below(8) == 0 ? 20 : 2));
    const std::optional<DiskState> disk = world.disk(shot_disks_[random_.below(shot_disks_.size())]);
    if (disk && disk->in_play) commands.push_back({tick, shot_of(world, *disk)});
    if (disk && !disk->in_play && disk->id < disks_.size()) {
      commands.push_back({tick, ChangeDisk{.disk = disk->id, .position = disks_[disk->id].position}});
    }
  }

 private:
  Vec random_vector(Fixed size) { return {random_.between(-size, size), random_.between(-size, size)}; }

  // A third go anywhere, a third at another disk, and a third close to where a wall ends or bends.
  Vec aim(const World& world, const DiskState& disk) {
    const std::uint64_t choice = random_.below(3);
    const auto other = world.disk(static_cast<DiskId>(random_.below(world.next_disk_id())));
    const std::vector<WallDef>& walls = world.layout().walls;
    Vec way = random_vector(1_fx);
    if (choice == 1 && other && other->id != disk.id) {
      way = other->position + random_vector(disk.radius + other->radius) - disk.position;
    } else if (choice == 2 && !walls.empty()) {
      const std::vector<Vec>& points = walls[random_.below(walls.size())].points;
      const bool at_an_end = random_.below(2) == 0;
      const std::size_t index =
          at_an_end ? random_.below(2) * (points.size() - 1) : random_.below(points.size());
      way = points[index] + random_vector(disk.radius * 3) - disk.position;
    }
    // Rounding must not make the result longer than 1.
    return way == Vec{} ? Vec{1_fx, {}} : way / (length_of(way) * 1.000001_fx + Fixed{1});
  }

  Command shot_of(const World& world, const DiskState& disk) {
    const Vec direction = aim(world, disk);
    const Fixed speed = random_.between({}, random_.below(4) == 0 ? speed_max_ / 10 : speed_max_);
    if (world.layout().cloth) return Strike{disk.id, direction, speed, random_vector(0.35_fx)};
    if (random_.below(2) == 0) return ChangeDisk{.disk = disk.id, .velocity = direction * speed};
    return ChangeDisk{.disk = disk.id, .velocity = Vec{}, .impulse = direction * speed * disk.mass};
  }

  // A paddle without stops would go on for ever, so only flippers are moved.
  std::optional<Command> flip_of(std::span<const PaddleDef> paddles) {
    const auto index = static_cast<std::uint32_t>(random_.below(paddles.size()));
    if (!paddles[index].angle_min || !paddles[index].angle_max) return std::nullopt;
    const Fixed spin_max =
        speed_max_ / (length_of(paddles[index].to) + length_of(paddles[index].from) + paddles[index].radius) /
        2;
    return MovePaddle{.paddle = index, .spin = random_.between(-spin_max, spin_max)};
  }

  std::vector<DiskState> disks_;  // As they began.
  std::vector<DiskId> shot_disks_;
  Random random_;
  std::uint64_t tick_rate_;
  Fixed speed_max_;
  std::uint64_t next_shot_ = 0;
};

struct PlayedRun {
  Script script;
  std::optional<Violation> violation;
};

Result<> watch(PlayedRun& run, const std::function<void(const ScriptRun&)>& before_step) {
  Result<std::optional<Violation>> violation = first_violation(run.script, before_step);
  CAROM_TRY(violation);
  run.violation = std::move(*violation);
  if (run.violation) run.script.end_tick = run.violation->tick;
  return {};
}

Result<PlayedRun> play_scene(const Script& scene, std::uint64_t seed) {
  PlayedRun run{scene, {}};
  run.script.commands.clear();
  RandomPlayer player{scene, seed};
  std::span<const TimedCommand> own = scene.commands;
  CAROM_TRY(watch(run, [&](const ScriptRun& now) {
    const World& world = now.stepper.world();
    for (; !own.empty() && own.front().tick == world.tick(); own = own.subspan(1))
      run.script.commands.push_back(own.front());
    player.play(world, run.script.commands);
  }));
  return run;
}

Result<PlayedRun> play_match(const Script& match, std::uint64_t seed) {
  PlayedRun run{match, {}};
  run.script.header.game->seed = seed;
  const Result<Simulation> start = start_simulation(*match.game, *run.script.header.game);
  CAROM_TRY(start);
  run.script.game_state.assign(start->game_state().begin(), start->game_state().end());
  Random random{Random{seed}.next()};
  CAROM_TRY(watch(run, [&](const ScriptRun& now) {
    const World& world = now.stepper.world();
    if (now.stepper.game()->result()) run.script.end_tick = world.tick() + 1;
    for (Seat seat = 0; seat < now.inputs().size(); ++seat) {
      const SeatInput before{now.inputs()[seat].present, now.inputs()[seat].held};
      SeatInput input{true, before.held};
      now.stepper.game()->play(world, seat, random, input);
      if (input != before) run.script.inputs.push_back({world.tick(), seat, input});
    }
  }));
  return run;
}

Result<CheckReport> search(const Script& base, const CheckOptions& options,
                           Result<PlayedRun> (*play)(const Script&, std::uint64_t seed)) {
  if (options.runs == 0 || options.max_ticks == 0) return Error{"a check needs at least one run of one tick"};
  std::mutex guard;
  std::map<std::uint64_t, std::uint64_t> ticks_by_run;  // Of those that finished out of turn.
  std::uint64_t stop_at = options.runs;
  std::optional<Result<PlayedRun>> stopped;
  CheckReport report;
  for_each_in_parallel(options.runs, options.threads, [&](std::uint64_t index) {
    // Even reading a World fills its caches, so each run takes a copy.
    Result<PlayedRun> run = play(Script{base}, options.seed + index);
    const std::scoped_lock lock{guard};
    ticks_by_run[index] = run ? run->script.end_tick : 0;
    if ((!run || run->violation) && index < stop_at) stop_at = index, stopped = std::move(run);
    for (; report.runs <= stop_at && ticks_by_run.contains(report.runs); ++report.runs) {
      report.ticks += ticks_by_run.extract(report.runs).mapped();
    }
    if (options.on_runs) options.on_runs(report.runs);
    return !stopped;
  });

  const Monitor monitor{base.start, base.header.check};
  report.properties.assign(monitor.properties().begin(), monitor.properties().end());
  if (base.game != nullptr)
    report.properties.insert(report.properties.begin(), {std::string{game_property}, {}});
  if (!stopped) return report;
  CAROM_TRY(*stopped);
  PlayedRun& failed = **stopped;
  failed.script.header.metadata["check_seed"] = std::to_string(options.seed + stop_at);
  Result<Bytes> replay = record(failed.script, failed.violation->text());
  CAROM_TRY(replay);
  report.failure = {options.seed + stop_at, *failed.violation, std::move(*replay)};
  return report;
}

}  // namespace

Result<CheckReport> check_scene(const Scene& scene, const CheckOptions& options) {
  CAROM_TRY(validate(scene.check));
  const Result<Script> base = script_of(scene, options.max_ticks);
  CAROM_TRY(base);
  return search(*base, options, play_scene);
}

Result<CheckReport> check_game(const GameType& type, const GameSetup& setup, const CheckOptions& options) {
  const Result<Scene> scene = parse_scene(setup.scene.empty() ? type.scene : setup.scene);
  CAROM_TRY(scene);
  Result<Script> base = script_of(*scene, options.max_ticks);
  CAROM_TRY(base);
  base->commands.clear();
  base->game = &type;
  base->header.game = setup;
  return search(*base, options, play_match);
}

}  // namespace carom
