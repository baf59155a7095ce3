// The tools that make a new replay by playing an old one.
#include <fmt/core.h>

#include <algorithm>

#include "carom/replay_tools.hpp"
#include "tools/script.hpp"

namespace carom {
namespace {

Result<Stepper> start_under_newest_rules(const Replay& replay, const GameType* game,
                                         const ReplayHeader& header) {
  const Result<Keyframe> keyframe = replay.read_keyframe(replay.keyframes().front());
  CAROM_TRY(keyframe);
  Result<World> world = World::from_snapshot(keyframe->world);
  CAROM_TRY(world);
  CAROM_TRY(world->set_rules(rules_version));
  if (game == nullptr) return Stepper{std::move(*world)};
  Result<Simulation> simulation = start_simulation(*game, *header.game);
  CAROM_TRY(simulation);
  // From the very start, a build whose saved state has other fields can play it too.
  if (keyframe->tick != 0) CAROM_TRY(simulation->restore(*world, keyframe->game_state));
  return Stepper{std::move(*simulation)};
}

}  // namespace

Result<TickRange> cut(const Replay& replay, TickRange range, const Sink& sink, const PlayOptions& options) {
  if (range.first > range.last)
    return Error{fmt::format("tick {} comes after tick {}", range.first, range.last)};
  if (range.last >= replay.first_tick()) range.first = std::max(range.first, replay.first_tick());
  range.last = std::min(range.last, replay.last_tick());
  Result<Player> player = Player::create(replay, options, range.first);
  CAROM_TRY(player);

  const bool with_game = player->simulation() != nullptr;
  Result<ReplayWriter> writer = ReplayWriter::create(sink, header_for_copy(replay.header(), with_game),
                                                     Keyframe::of(player->world(), player->game_state()));
  CAROM_TRY(writer);
  while (player->tick() < range.last) {
    CAROM_TRY(player->step());
    const auto inputs =
        std::span{player->record().inputs}.first(with_game ? player->record().inputs.size() : 0);
    CAROM_TRY(writer->add_tick(inputs, player->commands(), player->world(), player->game_state()));
  }
  CAROM_TRY(writer->finish(player->at_end() ? replay.result() : ""));
  return range;
}

Result<Rerun> rerun(const Replay& replay, const Sink& sink, const PlayOptions& options,
                    const OnProgress& on_ticks) {
  if (!replay.playable()) return *replay.problem();
  const GameType* game = nullptr;
  for (const GameType& type : options.games) {
    if (replay.header().game && replay.header().game->game == type.id) game = &type;
  }
  if (game == nullptr) CAROM_TRY(game_for(replay.header(), {}));
  ReplayHeader header = header_for_copy(replay.header(), game != nullptr);
  header.rules_version = rules_version;
  if (game != nullptr) header.game->build = game->build;

  Result<Stepper> stepper = start_under_newest_rules(replay, game, header);
  CAROM_TRY(stepper);
  CAROM_TRY(stepper->record(sink, header));
  const auto hashes = [&] { return Hashes{stepper->world().hash(), hash_game_state(stepper->game_state())}; };
  Rerun outcome;
  for (TickReader ticks{replay, replay.keyframes().front()}; !ticks.at_end();) {
    CAROM_TRY(ticks.next());
    const TickRecord& stored = ticks.record();
    CAROM_TRY(stepper->step(stored.inputs, stored.commands));
    if (game == nullptr) outcome.refused_commands += stored.commands.size() - stepper->commands().size();
    if (on_ticks) on_ticks(stored.tick - replay.first_tick());
    if (outcome.first_changed_tick) continue;
    const Hashes now = hashes();
    const std::uint64_t changed =
        (now.world ^ stored.hashes.world) | (game ? now.game ^ stored.hashes.game : 0);
    if ((changed & stored.hash_mask) != 0) outcome.first_changed_tick = stored.tick + 1;
  }
  CAROM_TRY(stepper->finish(outcome.first_changed_tick ? "" : replay.result()));
  outcome.tick = stepper->world().tick();
  outcome.hashes = hashes();
  return outcome;
}

}  // namespace carom
