#include "carom/replay_tools.hpp"
#include "handles.hpp"

using namespace carom;
using namespace carom::c;

struct carom_replay {
  std::vector<GameType> games;  // The player points into this.
  Player player;
  mutable carom_world world;
};

carom_status carom_replay_open(const char* path, const carom_game* game, carom_replay** replay) {
  return create(replay, [&] {
    std::vector<GameType> games;
    if (game != nullptr) games.push_back(game_from_c(*game));
    Player player = checked(Player::create(checked(Replay::open(required(path, "path"))), {.games = games}));
    return carom_replay{std::move(games), std::move(player)};
  });
}

void carom_replay_destroy(carom_replay* replay) { delete replay; }

uint64_t carom_replay_first_tick(const carom_replay* replay) {
  return read_or_zero(replay, [](const carom_replay& handle) { return handle.player.replay().first_tick(); });
}

uint64_t carom_replay_last_tick(const carom_replay* replay) {
  return read_or_zero(replay, [](const carom_replay& handle) { return handle.player.replay().last_tick(); });
}

carom_status carom_replay_seek(carom_replay* replay, uint64_t tick) {
  return guarded([&] {
    Player& player = required(replay, "replay")->player;
    const bool within = player.replay().first_tick() <= tick && tick <= player.replay().last_tick();
    checked(player.seek(tick), within ? CAROM_CHECK_FAILED : CAROM_BAD_INPUT);
  });
}

carom_status carom_replay_step(carom_replay* replay) {
  return guarded([&] {
    Player& player = required(replay, "replay")->player;
    if (player.at_end()) throw Failure{CAROM_BAD_INPUT, "the replay is at its last tick"};
    checked(player.step(), CAROM_CHECK_FAILED);
  });
}

const carom_world* carom_replay_world(const carom_replay* replay) {
  return read_or_zero(replay, [](const carom_replay& handle) {
    handle.world.view(handle.player.world(), handle.player.replay().header().names,
                      handle.player.simulation());
    return &handle.world;
  });
}

carom_status carom_replay_verify(const carom_replay* replay) {
  return guarded([&] {
    const Replay& file = required(replay, "replay")->player.replay();
    const Verdict verdict = checked(verify(file, {.games = replay->games}));
    if (verdict.problem) throw Failure{CAROM_CHECK_FAILED, verdict.problem->text()};
  });
}
