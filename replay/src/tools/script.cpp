#include "tools/script.hpp"

#include <algorithm>

#include "fields.hpp"

namespace carom {
namespace {

// Gives a world's ids, which have gaps, the numbers that they get in a scene made from it.
class Renumbering {
 public:
  Renumbering(std::vector<std::uint32_t> kept, std::uint32_t next_id)
      : kept_(std::move(kept)), next_id_(next_id) {}

  // False if the id is gone.
  bool operator()(std::uint32_t& id) const {
    if (id >= next_id_) return id = id - next_id_ + static_cast<std::uint32_t>(kept_.size()), true;
    const auto place = std::ranges::lower_bound(kept_, id);
    const bool found = place != kept_.end() && *place == id;
    id = static_cast<std::uint32_t>(place - kept_.begin());
    return found;
  }

  bool all_in(auto& value) const {
    bool kept = true;
    for_each_disk_id(value, [&](DiskId& id) { kept = (*this)(id) && kept; });
    return kept;
  }

 private:
  std::vector<std::uint32_t> kept_;
  std::uint32_t next_id_;
};

}  // namespace

Result<> Stepper::record(const Sink& sink, const ReplayHeader& header) {
  Result<ReplayWriter> writer = ReplayWriter::create(sink, header, Keyframe::of(world(), game_state()));
  CAROM_TRY(writer);
  writer_ = std::move(*writer);
  return {};
}

Result<> Stepper::step(std::span<const SeatInput> inputs, std::span<const Command> wanted) {
  if (simulation_) {
    simulation_->step(inputs);
  } else {
    inputs = {};
    applied_.clear();
    for (const Command& command : wanted) {
      if (world_.apply(command)) applied_.push_back(command);
    }
    world_.step();
  }
  return writer_ ? writer_->add_tick(inputs, commands(), world(), game_state()) : Result<>{};
}

Result<> Stepper::finish(std::string_view result) {
  return writer_->finish((simulation_ ? game()->result() : std::nullopt).value_or(std::string{result}));
}

std::span<const std::byte> Stepper::game_state() const {
  return simulation_ ? simulation_->game_state() : std::span<const std::byte>{};
}

ScriptRun::ScriptRun(const Script& script, Stepper start)
    : stepper(std::move(start)),
      script_(&script),
      inputs_(script.game != nullptr ? script.header.game->seats : 0) {}

Result<ScriptRun> ScriptRun::create(const Script& script) {
  if (script.game == nullptr) return ScriptRun{script, Stepper{script.start}};
  Result<Simulation> simulation = start_simulation(*script.game, *script.header.game);
  CAROM_TRY(simulation);
  CAROM_TRY(simulation->restore(script.start, script.game_state));
  return ScriptRun{script, Stepper{std::move(*simulation)}};
}

Result<> ScriptRun::step() {
  const std::uint64_t tick = stepper.world().tick();
  commands_.clear();
  for (SeatInput& input : inputs_) input.action = {};
  for (; next_ < script_->commands.size() && script_->commands[next_].tick <= tick; ++next_) {
    commands_.push_back(script_->commands[next_].command);
  }
  for (; next_ < script_->inputs.size() && script_->inputs[next_].tick <= tick; ++next_) {
    inputs_[script_->inputs[next_].seat] = script_->inputs[next_].input;
  }
  return stepper.step(inputs_, commands_);
}

Result<Script> script_of(const Player& player, const GameType* game) {
  const Replay& replay = player.replay();
  Script script{.header = header_for_copy(replay.header(), game != nullptr),
                .game = game,
                .start = player.world(),
                .game_state = {player.game_state().begin(), player.game_state().end()},
                .end_tick = replay.last_tick()};
  std::vector<SeatInput> before(game != nullptr ? script.header.game->seats : 0);
  for (TickReader ticks{replay, replay.keyframe_before(player.tick())}; !ticks.at_end();) {
    CAROM_TRY(ticks.next());
    const TickRecord& record = ticks.record();
    if (record.tick < player.tick()) continue;
    for (Seat seat = 0; seat < before.size(); ++seat) {
      if (record.inputs[seat] != before[seat])
        script.inputs.push_back({record.tick, seat, record.inputs[seat]});
      before[seat] = {record.inputs[seat].present, record.inputs[seat].held};
    }
    if (game != nullptr) continue;
    for (const Command& command : record.commands) script.commands.push_back({record.tick, command});
    if (script.commands.size() > limits::scene_commands_max) {
      return Error{"the replay holds more commands than a scene may; cut it first"};
    }
  }
  return script;
}

Result<Script> script_of(const Replay& replay, std::span<const GameType> games) {
  const Result<Player> player = Player::create(replay, {.games = games});
  CAROM_TRY(player);
  return script_of(*player, game_for(replay.header(), games).value());
}

Result<Script> script_of(Scene scene, std::uint64_t ticks) {
  Result<World> world = World::create(scene.world);
  CAROM_TRY(world);
  return Script{.header = {.names = std::move(scene.names), .check = std::move(scene.check)},
                .start = std::move(*world),
                .commands = std::move(scene.commands),
                .end_tick = ticks};
}

Scene scene_of(const Script& script) {
  const World& start = script.start;
  Scene scene = scene_of(start);
  std::vector<std::uint32_t> ids;
  for (const DiskState& disk : start.disks()) ids.push_back(disk.id);
  const Renumbering disks{std::exchange(ids, {}), start.next_disk_id()};
  for (LinkState link : start.links()) {
    if (disks.all_in(link.definition)) ids.push_back(link.id);
  }
  const Renumbering links{std::move(ids), start.next_link_id()};

  std::size_t disk_count = scene.world.disks.size();
  for (TimedCommand timed : script.commands) {
    auto* unlink = std::get_if<RemoveLink>(&timed.command);
    if (!disks.all_in(timed.command) || (unlink != nullptr && !links(unlink->remove_link))) continue;
    if (std::holds_alternative<AddDisk>(timed.command)) ++disk_count;
    scene.commands.push_back({timed.tick - start.tick(), timed.command});
  }
  const auto keep_disk = [&](DiskId& id) { return disks(id) && id < disk_count; };
  for (std::pair<DiskId, std::string> named : script.header.names) {
    if (keep_disk(named.first)) scene.names.insert(std::move(named));
  }
  const CheckDef& check = script.header.check;
  scene.check = {.skip = check.skip, .shot_speed_max = check.shot_speed_max};
  for (PropertyDef property : check.properties) {
    if (!property.disk || keep_disk(*property.disk)) scene.check.properties.push_back(std::move(property));
  }
  for (DiskId disk : check.shot_disks) {
    if (keep_disk(disk)) scene.check.shot_disks.push_back(disk);
  }
  return scene;
}

Result<Bytes> record(const Script& script, std::string_view result) {
  Result<ScriptRun> run = ScriptRun::create(script);
  CAROM_TRY(run);
  Bytes bytes;
  CAROM_TRY(run->stepper.record(sink_into(bytes), script.header));
  while (!run->at_end()) CAROM_TRY(run->step());
  CAROM_TRY(run->stepper.finish(result));
  return bytes;
}

ReplayHeader header_for_copy(ReplayHeader header, bool with_game) {
  header.inputs_only = false;
  if (header.game && !with_game) header.metadata["physics_of_game"] = std::exchange(header.game, {})->game;
  return header;
}

}  // namespace carom
