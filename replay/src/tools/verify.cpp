#include <algorithm>
#include <mutex>

#include "carom/replay_tools.hpp"
#include "tools/parallel.hpp"

namespace carom {
namespace {

Result<> play_through(Player& player, Verdict& verdict, const OnProgress& on_ticks) {
  std::span<const KeyframePlace> keyframes = player.replay().keyframes().subspan(1);
  while (!player.at_end()) {
    CAROM_TRY(player.step());
    if (!keyframes.empty() && keyframes.front().tick == player.tick()) {
      CAROM_TRY(player.check_keyframe(keyframes.front()));
      keyframes = keyframes.subspan(1);
    }
    verdict.tick = player.tick();
    if (on_ticks) on_ticks(verdict.tick - verdict.first_tick);
  }
  return {};
}

}  // namespace

Result<Verdict> verify(Replay replay, const PlayOptions& options, const OnProgress& on_ticks) {
  CAROM_TRY(replay.scan());
  Verdict verdict{
      .problem = replay.problem(), .first_tick = replay.first_tick(), .tick = replay.first_tick()};
  if (!replay.playable()) return verdict;
  if (const auto game = game_for(replay.header(), options.games); !game) {
    return verdict.problem ? Result<Verdict>{verdict} : game.error();
  }

  Result<Player> player = Player::create(replay, {options.games, options.execution});
  const Result<> played = player ? play_through(*player, verdict, on_ticks) : player.error();
  if (!played) {
    verdict.problem = played.error();
    return verdict;
  }
  verdict.hashes = {player->world().hash(), hash_game_state(player->game_state())};
  verdict.game_checked = player->simulation() != nullptr;
  return verdict;
}

std::vector<Result<Verdict>> verify_files(std::span<const std::filesystem::path> paths,
                                          const PlayOptions& options, unsigned threads,
                                          const OnProgress& on_files) {
  std::vector<Result<Verdict>> verdicts(paths.size(), Verdict{});
  std::mutex reporting;
  std::uint64_t done = 0;
  for_each_in_parallel(paths.size(), threads, [&](std::uint64_t index) {
    const Result<Replay> replay = Replay::open(paths[index]);
    Result<Verdict>& verdict = verdicts[index] = replay ? verify(*replay, options) : replay.error();
    if (replay && !verdict) verdict = verdict.error().within(paths[index].string());
    const std::scoped_lock lock{reporting};
    if (on_files) on_files(++done);
    return true;
  });
  return verdicts;
}

Result<std::vector<std::filesystem::path>> find_replays(const std::filesystem::path& folder) {
  std::vector<std::filesystem::path> paths;
  try {
    for (const auto& entry : std::filesystem::recursive_directory_iterator{folder}) {
      if (!entry.is_regular_file()) continue;
      if (entry.path().extension() == replay_extension || is_replay_file(entry.path()))
        paths.push_back(entry.path());
    }
  } catch (const std::filesystem::filesystem_error& error) {
    return Error{"cannot list: " + error.code().message(), folder.string()};
  }
  std::ranges::sort(paths);
  return paths;
}

}  // namespace carom
