#include "shared.hpp"

#include <sys/resource.h>

#include <cstdlib>

#include "carom/files.hpp"

namespace carom::cli {

void add_match_commands(Program& program, const std::vector<GameType>& games) {
  add_serve(program, games);
  add_token(program);
  add_bot(program, games);
  add_pull(program);
  add_listings(program);
  add_load(program, games);
}

Result<std::string> read_secret(const std::optional<std::filesystem::path>& file, const char* variable) {
  const char* const inherited = secure_getenv(variable);
  const Result<std::string> read =
      file ? read_file(*file, 1 << 16) : std::string(inherited == nullptr ? "" : inherited);
  CAROM_TRY(read);
  std::string_view text = *read;
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  constexpr std::string_view space = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(space), text.size()));
  text = text.substr(0, text.find_last_not_of(space) + 1);
  if (file && text.empty()) return Error{"is empty", *file};
  return std::string(text);
}

void RemoteOptions::add_to(Command& command) {
  command.option("url", remote_.url, "The server, or several nodes with commas between")
      .shown_as("URL")
      .required();
  command.option("--token-file", token_file_, "A file that holds the token; or set CAROM_TOKEN");
  command.option("--tls-ca", remote_.ca_file, "Trust these certificates instead of the system's")
      .shown_as("PATH");
  command.option("--patience", patience_seconds_, "Seconds to keep trying a server that has gone away");
}

Result<Remote> RemoteOptions::resolve() const {
  const Result<std::string> token = read_secret(token_file_, "CAROM_TOKEN");
  CAROM_TRY(token);
  Remote remote = remote_;
  remote.token = *token;
  remote.patience = std::chrono::seconds(patience_seconds_);
  remote.first_patience = std::min(remote.first_patience, remote.patience);
  return remote;
}

void RoomOptions::add_to(Command& command) {
  command.option("--scene", scene, "The scene file, unless the game has its own");
  command.option("--game", spec.game, "The game's id");
  command.option("--players", spec.players, "Seats; play starts when they are all taken");
  command.option("--ticks", spec.ticks, "End the match at this tick; 0 waits for the game's result");
}

Result<RoomSpec> RoomOptions::resolve(const std::vector<GameType>& games) const {
  const auto game = std::ranges::find(games, spec.game, &GameType::id);
  if (game == games.end()) return find_game(games, {.game = spec.game}).error();
  RoomSpec room = spec;
  room.build = game->build;
  if (!scene) {
    if (game->scene.empty()) return Error{"the game " + quote(game->id) + " needs --scene"};
    return room;
  }
  // Read here, so that a fault is reported with the file's name.
  const Result<Scene> loaded = load_scene(*scene);
  CAROM_TRY(loaded);
  room.scene = to_json(*loaded);
  return room;
}

std::uint64_t raise_open_file_limit() {
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  const rlimit raised{limit.rlim_max, limit.rlim_max};
  return setrlimit(RLIMIT_NOFILE, &raised) == 0 ? limit.rlim_max : limit.rlim_cur;
}

}  // namespace carom::cli
