#include "demo.hpp"

#include <fmt/core.h>

#include <list>

#include "../matches/process.hpp"
#include "carom/replay_tools.hpp"
#include "carom/service/remote.hpp"
#include "carom/service/server.hpp"

namespace carom::cli {
namespace {

constexpr const char* demo_room = "demo";

struct DemoOptions {
  std::uint64_t ticks = 480;
  std::optional<std::filesystem::path> output;
  bool json = false;
};

// The hash that each party ends with.
struct Witness {
  std::string name;
  std::string hash;
};

Outcome report_demo(const Verdict& verdict, const std::vector<Witness>& witnesses, bool as_json) {
  const std::string hash = hash_text(verdict.hashes.world);
  const bool agreed =
      !verdict.problem && std::ranges::count(witnesses, hash, &Witness::hash) == std::ssize(witnesses);
  if (verdict.problem) note("The replay does not verify: " + verdict.problem->text());
  if (as_json) {
    JsonWriter json;
    json.begin_object()
        .field("tick", verdict.tick)
        .field("hash", hash)
        .field("agreed", agreed)
        .key("hashes")
        .begin_object();
    for (const Witness& witness : witnesses) json.field(witness.name, witness.hash);
    print(json.end_object().end_object());
  } else {
    for (const Witness& witness : witnesses) print(fmt::format("  {:<8}{}", witness.name, witness.hash));
    print(agreed ? fmt::format("Verified: after {} ticks, all hold the same hash.", verdict.tick)
                 : "The hashes differ.");
  }
  return agreed ? Exit::ok : Exit::failed;
}

Outcome run_demo(const DemoOptions& options, const std::vector<GameType>& games) {
  if (options.ticks == 0) return Error{"must be at least 1", "--ticks"};
  const ScratchFolder folder;
  const Result<Server> server = Server::start({.games = games,
                                               .listen = "127.0.0.1:0",
                                               .data = folder / "data",
                                               .threads = 1,
                                               .log_level = "warning"});
  CAROM_TRY(server);
  const Remote remote{server->url()};
  const Result<MatchInfo> match =
      create_room(remote, demo_room, {.game = "eight-ball", .ticks = options.ticks});
  CAROM_TRY(match);
  note("A server listens at " + remote.url + ".");

  note("Two bot processes play a pool break in lockstep, while a third process streams the replay.");
  const std::string self = std::filesystem::read_symlink("/proc/self/exe");
  const std::string replay_path = options.output.value_or(folder / "demo.carom");
  std::list<ChildProcess> bots;
  for (const char* seat : {"0", "1"}) {
    bots.emplace_back(std::vector<std::string>{self, "bot", remote.url, "--room", demo_room, "--join",
                                               "--seat", seat, "--seed", seat});
  }
  ChildProcess pull({self, "pull", remote.url, "--room", demo_room, "-o", replay_path, "--json"});

  const std::chrono::seconds patience(60 + options.ticks / 10);
  std::vector<Witness> witnesses;
  for (ChildProcess& bot : bots) {
    const std::string name = fmt::format("bot {}", witnesses.size());
    const std::string line = bot.read_line(patience);  // It ends with the hash.
    if (bot.wait() != 0) return note(name + " failed."), Exit::failed;
    witnesses.push_back({name, line.substr(line.rfind(' ') + 1)});
  }
  if (pull.wait() != 0) return note("The replay could not be streamed."), Exit::failed;
  const Result<MatchInfo> finished = find_match(remote, match->id);
  CAROM_TRY(finished);
  witnesses.push_back({"server", hash_text(finished->outcome.value().world_hash)});

  const Result<Replay> replay = Replay::open(replay_path);
  CAROM_TRY(replay);
  const Result<Verdict> verdict = verify(*replay, {.games = games});
  CAROM_TRY(verdict);
  witnesses.push_back({"replay", hash_text(verdict->hashes.world)});
  return report_demo(*verdict, witnesses, options.json);
}

}  // namespace

void add_demo(Program& program, const std::vector<GameType>& games) {
  Command& command = program.add(
      "demo", "Play a networked match on loopback, then fetch and verify its replay", "demo -o break.carom");
  auto& options = command.make<DemoOptions>();
  command.option("--ticks", options.ticks, "How long to play, at 120 ticks a second");
  command.option("-o,--output", options.output, "Keep the replay in this file");
  command.json_flag(options.json);
  command.on_run([&] { return run_demo(options, games); });
}

}  // namespace carom::cli
