#include "carom/player.hpp"

#include <fmt/core.h>

#include "carom/json.hpp"
#include "carom/text.hpp"

namespace carom {
namespace {

Result<> compare_hash(std::string_view whose, std::uint64_t tick, std::uint64_t now, std::uint64_t stored,
                      std::uint64_t mask) {
  if (((now ^ stored) & mask) == 0) return {};
  return Error{fmt::format("mismatch at tick {}: the {}'s hash is {}, but the replay has {}", tick, whose,
                           hash_text(now),
                           mask == UINT64_MAX ? hash_text(stored) : fmt::format("...{:04x}", stored))};
}

}  // namespace

Result<World> restore_world(const Keyframe& keyframe) {
  Result<World> world = World::from_snapshot(keyframe.world);
  if (!world) return Error{fmt::format("the keyframe of tick {}: {}", keyframe.tick, world.error().text())};
  if (world->tick() != keyframe.tick ||
      Hashes{world->hash(), hash_game_state(keyframe.game_state)} != keyframe.hashes) {
    return Error{fmt::format("the keyframe of tick {} does not have the hash stored with it", keyframe.tick)};
  }
  return world;
}

Result<const GameType*> game_for(const ReplayHeader& header, std::span<const GameType> games) {
  if (!header.game) return nullptr;
  const GameType* other_build = nullptr;
  for (const GameType& type : games) {
    if (type.id != header.game->game) continue;
    if (type.build == header.game->build) return &type;
    other_build = &type;
  }
  const std::string recorded = quote(header.game->game) + " build " + quote(header.game->build);
  if (other_build != nullptr) {
    return Error{
        fmt::format("is a match of {}, but this program has build {}", recorded, quote(other_build->build))};
  }
  if (header.inputs_only)
    return Error{fmt::format("holds only inputs, so it needs a program with {}", recorded)};
  return nullptr;
}

Result<Simulation> start_simulation(const GameType& type, const GameSetup& setup) {
  const Result<Scene> scene = parse_scene(setup.scene.empty() ? type.scene : setup.scene);
  CAROM_TRY(scene);
  Result<World> world = World::create(scene->world);
  CAROM_TRY(world);
  return Simulation::create(type, setup, std::move(*world));
}

Player::Player(Replay replay, const PlayOptions& options)
    : replay_(std::move(replay)), options_(options), ticks_(replay_, {}) {}

Result<Player> Player::create(Replay replay, const PlayOptions& options, std::optional<std::uint64_t> tick) {
  if (!replay.playable()) return *replay.problem();
  const Result<const GameType*> game = game_for(replay.header(), options.games);
  CAROM_TRY(game);
  Player player{std::move(replay), options};
  if (*game != nullptr) CAROM_TRY(player.start_game(**game));
  CAROM_TRY(player.seek(tick.value_or(player.replay_.first_tick())));
  return player;
}

Result<> Player::start_game(const GameType& type) {
  Result<Simulation> simulation = start_simulation(type, *replay_.header().game);
  CAROM_TRY(simulation);
  simulation_ = std::move(*simulation);
  first_game_state_.assign(game_state().begin(), game_state().end());
  return {};
}

Result<> Player::load(KeyframePlace place) {
  in_step_ = false;
  const Result<Keyframe> keyframe = replay_.read_keyframe(place);
  CAROM_TRY(keyframe);
  Result<World> world = restore_world(*keyframe);
  CAROM_TRY(world);
  if (simulation_) {
    // A server without the game never knew its state at tick 0.
    const bool unknown = replay_.header().inputs_only && keyframe->tick == 0;
    CAROM_TRY(simulation_->restore(*world, unknown ? first_game_state_ : keyframe->game_state));
  } else {
    world_ = std::move(*world);
    world_.set_execution(options_.execution);
  }
  ticks_ = TickReader{replay_, place};
  in_step_ = true;
  return {};
}

Result<> Player::seek(std::uint64_t target) {
  if (target < replay_.first_tick() || target > replay_.last_tick()) {
    return Error{fmt::format("there is no tick {}: the replay runs from {} to {}", target,
                             replay_.first_tick(), replay_.last_tick())};
  }
  const KeyframePlace place = replay_.keyframe_before(target);
  if (!in_step_ || tick() > target || tick() < place.tick) CAROM_TRY(load(place));
  while (tick() < target) CAROM_TRY(step());
  return {};
}

Result<> Player::step() {
  if (!in_step_) return Error{"the player must seek after an error"};
  in_step_ = at_end();
  CAROM_TRY(ticks_.next());
  if (simulation_) {
    simulation_->step(record().inputs);
  } else {
    for (const Command& command : record().commands) {
      if (const Result<> applied = world_.apply(command); !applied) {
        return Error{fmt::format("a command of tick {} is refused: {}", tick(), applied.error().text())};
      }
    }
    world_.step();
  }
  if (options_.check_hashes) CAROM_TRY(check_hashes());
  in_step_ = true;
  return {};
}

std::span<const std::byte> Player::game_state() const {
  return simulation_ ? simulation_->game_state() : std::span<const std::byte>{};
}

std::span<const Command> Player::commands() const {
  return simulation_ ? simulation_->commands() : record().commands;
}

Result<> Player::check_hashes() const {
  const TickRecord& stored = record();
  if (stored.hash_mask == 0) return {};
  CAROM_TRY(compare_hash("world", tick(), world().hash(), stored.hashes.world, stored.hash_mask));
  if (!simulation_) return {};
  return compare_hash("game", tick(), simulation_->game_hash(), stored.hashes.game, stored.hash_mask);
}

Result<> Player::check_keyframe(KeyframePlace place) const {
  const Result<Keyframe> keyframe = replay_.read_keyframe(place);
  CAROM_TRY(keyframe);
  CAROM_TRY(restore_world(*keyframe));
  CAROM_TRY(compare_hash("world", tick(), world().hash(), keyframe->hashes.world, UINT64_MAX));
  if (!simulation_) return {};
  return compare_hash("game", tick(), simulation_->game_hash(), keyframe->hashes.game, UINT64_MAX);
}

}  // namespace carom
