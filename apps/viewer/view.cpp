#include <spawn.h>
#include <unistd.h>

#include <array>

#include "../matches/shared.hpp"
#include "commands.hpp"
#include "page_server.hpp"
#include "sessions/match_seat.hpp"
#include "sessions/playground.hpp"
#include "sessions/timeline.hpp"

namespace carom::viewer {
namespace {

struct ViewOptions {
  std::vector<std::string> sources;
  std::uint16_t port = 0;
  bool no_browser = false;
  JoinOptions join;
  std::optional<std::filesystem::path> token_file;
  bool play = false;
  std::optional<std::string> game;
  Seat players = 2;
};

using Opened = Result<std::unique_ptr<Session>>;

Opened open_scene(const std::vector<std::string>& sources) {
  auto playground = std::make_unique<Playground>();
  if (sources.empty()) {
    CAROM_TRY(playground->open_shipped("pool"));
  } else if (const std::filesystem::path path = sources.front();
             std::filesystem::exists(path) || !playground->open_shipped(path)) {
    Result<Scene> scene = load_scene(path);
    CAROM_TRY(scene);
    CAROM_TRY(playground->open(path.stem(), std::move(scene).value()));
  }
  return std::unique_ptr<Session>{std::move(playground)};
}

Opened open_replays(const std::vector<std::string>& sources, std::span<const GameType> games) {
  std::vector<Replay> replays;
  std::string title;
  for (const std::filesystem::path path : sources) {
    const Result<Replay> replay = Replay::open(path);
    CAROM_TRY(replay);
    replays.push_back(*replay);
    title += (title.empty() ? "" : " and ") + path.filename().string();
  }
  if (const auto bundle = split_bundle(replays.front()); bundle && replays.size() == 1) {
    replays = {bundle->first, bundle->second};
  }
  return open_timeline(title, replays, games);
}

Opened open_match(const ViewOptions& options, std::span<const GameType> games, net::Loop& loop) {
  JoinOptions join = options.join;
  const Result<std::string> token = cli::read_secret(options.token_file, "CAROM_TOKEN");
  CAROM_TRY(token);
  join.remote.url = options.sources.front();
  join.remote.token = *token;
  join.client.games = {games.begin(), games.end()};
  join.client.spectate = !options.play && !options.game && !join.client.seat;
  if (options.game) {
    if (options.game != "eight-ball" && options.game != football)
      return Error{"must be eight-ball or football", "--game"};
    join.create = RoomSpec{.game = *options.game, .players = options.players};
  }
  return join_match(loop, std::move(join));
}

Opened open_session(const ViewOptions& options, std::span<const GameType> games, net::Loop& loop) {
  const std::vector<std::string>& sources = options.sources;
  if (sources.size() > 2) return Error{"give one scene, replay or URL, or two replays"};
  if (sources.size() == 1 && sources[0].contains("://")) {
    return open_match(options, games, loop);
  }
  if (!options.join.room.empty() || options.play || options.game || options.join.client.seat) {
    return Error{"a match needs a server's URL: the one that `carom serve` prints"};
  }
  const bool replays = sources.size() == 2 || (sources.size() == 1 && is_replay_file(sources[0]));
  return replays ? open_replays(sources, games) : open_scene(sources);
}

void open_browser(std::string url) {
#ifdef __APPLE__
  std::string opener = "open";
#else
  std::string opener = "xdg-open";
#endif
  const std::array<char*, 3> arguments{opener.data(), url.data(), nullptr};
  if (posix_spawnp(nullptr, opener.c_str(), nullptr, nullptr, arguments.data(), environ) != 0) {
    cli::note("Open that address in a browser.");
  }
}

cli::Outcome view(const ViewOptions& options, std::span<const GameType> games) {
  net::Loop loop;
  const Opened session = open_session(options, games, loop);
  CAROM_TRY(session);
  PageServer server{loop, **session};
  const Result<std::string> url = server.listen(options.port);
  CAROM_TRY(url);
  loop.on_termination([&] { loop.stop(); });
  cli::print(*url);
  if (!options.no_browser && isatty(STDOUT_FILENO) != 0) open_browser(server.one_time_url());
  loop.run();
  return cli::Exit::ok;
}

}  // namespace

void add_view(cli::Program& program, std::span<const GameType> games) {
  cli::Command& command = program.add(
      "view", "Play with a scene, scrub a replay or join a match, in the browser", "view scenes/pool.json");
  auto& options = command.make<ViewOptions>();
  command.option("source", options.sources,
                 "A scene, a replay, two replays, a desync bundle or a server's URL");
  command.option("--port", options.port, "The page's port on 127.0.0.1; 0 picks one");
  command.option("--no-browser", options.no_browser, "Only print the page's address");
  command.option("--room", options.join.room, "The room on the server, if it has several");
  command.option("--play", options.play, "Take a free seat, instead of watching");
  command.option("--seat", options.join.client.seat, "Take this seat");
  command.option("--game", options.game,
                 "Start eight-ball or football, unless it has been started, and take a seat");
  command.option("--players", options.players, "The seats in a game that this starts");
  command.option("--token-file", options.token_file, "A file that holds the token; or set CAROM_TOKEN");
  command.option("--tls-ca", options.join.remote.ca_file, "Trust these certificates instead of the system's")
      .shown_as("PATH");
  command.on_run([&options, games] { return view(options, games); });
}

}  // namespace carom::viewer
