#include <fmt/core.h>

#include "carom/service/bot.hpp"
#include "shared.hpp"

namespace carom::cli {
namespace {

struct BotOptions {
  RemoteOptions remote;
  RoomOptions room;
  JoinOptions join{.client = {.prediction_ticks_max = 0}};
  bool join_only = false;
  bool no_datagrams = false;
  std::uint64_t seed = 0;
  bool json = false;
};

Outcome report_match(const NetworkClient& network, bool as_json) {
  const Client& client = network.client();
  const carom::Outcome& outcome = *client.outcome();
  const World& world = client.confirmed()->world();
  const ClientStats stats = client.stats();
  if (as_json) {
    const Result<Scene> scene = parse_scene(client.spec()->setup.scene);
    JsonWriter json;
    write_state(json.begin_object(), world, scene ? scene->names : DiskNames{});
    json.field("match", network.match_id())
        .field("seat", client.seat())
        .field("ending", to_string(outcome.ending));
    json.field("result", outcome.text).field("desyncs", stats.desyncs).field("datagrams", stats.datagrams);
    print(json.end_object());
  } else {
    print(fmt::format("{} ended at tick {} with hash {}",
                      client.seat() ? fmt::format("Seat {}", *client.seat()) : "A spectator", world.tick(),
                      hash_text(world.hash())));
  }
  if (outcome.ending == Ending::aborted || outcome.ending == Ending::abandoned) {
    return note("The match was cut short: " + quote(outcome.text)), Exit::failed;
  }
  if (world.hash() != outcome.world_hash)
    return note("The server's hash is " + hash_text(outcome.world_hash) + "."), Exit::failed;
  return Exit::ok;
}

Outcome play(const BotOptions& options, const std::vector<GameType>& games) {
  JoinOptions join = options.join;
  const Result<Remote> remote = options.remote.resolve();
  CAROM_TRY(remote);
  join.remote = *remote;
  join.client.games = games;
  join.client.datagrams = !options.no_datagrams;
  if (!options.join_only && !join.client.spectate) {
    const Result<RoomSpec> spec = options.room.resolve(games);
    CAROM_TRY(spec);
    join.create = *spec;
  }

  net::Loop loop;
  std::optional<Progress> progress(std::in_place, "tick", options.room.spec.ticks);
  const auto bot = Bot::start(loop, std::move(join), options.seed, [&](const NetworkClient& network) {
    progress->update(network.client().stats().received_tick);
    if (network.done()) loop.stop();
  });
  CAROM_TRY(bot);
  loop.run();
  progress.reset();
  const NetworkClient& network = (*bot)->network();
  if (const std::optional<Error> error = network.error()) return *error;
  return report_match(network, options.json);
}

struct LoadCommandOptions {
  RemoteOptions remote;
  RoomOptions room{.spec = {.players = 4}};
  LoadOptions load;
  std::uint32_t seconds = 10;
  bool no_datagrams = false;
  bool json = false;
};

void print_load(const LoadReport& report, bool as_json) {
  const double rate =
      static_cast<double>(report.client_ticks) / static_cast<double>(report.clients) / report.seconds;
  const ServerLoad& server = report.server;
  if (as_json) {
    JsonWriter json;
    json.begin_object().field("clients", report.clients).field("seconds", report.seconds);
    json.field("ticks_per_second", rate).field("clients_on_datagrams", report.clients_on_datagrams);
    json.field("matches_finished", report.matches_finished)
        .field("desyncs", report.desyncs)
        .field("failures", report.failures);
    json.key("server").begin_object().field("cpu_seconds_per_client_tick",
                                            server.cpu_seconds_per_client_tick);
    json.field("ticks_within_2_ms", server.punctual_share).field("resident_bytes", server.resident_bytes);
    return print(json.end_object().end_object());
  }
  print(fmt::format("{} ({} on datagrams) had {:.1f} ticks a second each for {:.1f} s",
                    count_of(report.clients, "client"), report.clients_on_datagrams, rate, report.seconds));
  print(fmt::format("Matches finished: {}. Desyncs: {}. Failures: {}.", report.matches_finished,
                    report.desyncs, report.failures));
  print(fmt::format(
      "Server: {:.2f} us of CPU per client per tick, {:.2f}% of ticks within 2 ms, {:.1f} MiB resident",
      server.cpu_seconds_per_client_tick * 1e6, server.punctual_share * 100,
      server.resident_bytes / (1 << 20)));
}

Outcome drive_load(const LoadCommandOptions& options, const std::vector<GameType>& games) {
  const Result<Remote> remote = options.remote.resolve();
  CAROM_TRY(remote);
  const Result<RoomSpec> room = options.room.resolve(games);
  CAROM_TRY(room);
  LoadOptions load = options.load;
  load.remote = *remote;
  load.room = *room;
  load.games = games;
  load.datagrams = !options.no_datagrams;
  load.duration = std::chrono::seconds(options.seconds);
  raise_open_file_limit();
  std::optional<Progress> progress(std::in_place, "second", options.seconds);
  load.on_second = [&progress](std::uint64_t second) { progress->update(second); };
  const Result<LoadReport> report = run_load(load);
  progress.reset();
  CAROM_TRY(report);
  print_load(*report, options.json);
  if (report->first_failure) note("The first failure: " + report->first_failure->text());
  return report->failures == 0 && report->desyncs == 0 ? Exit::ok : Exit::failed;
}

}  // namespace

void add_bot(Program& program, const std::vector<GameType>& games) {
  Command& command =
      program.add("bot", "Play a match as one scripted player",
                  "bot ws://127.0.0.1:7420 --room table-1 --scene scenes/pool.json --players 2 --ticks 600");
  auto& options = command.make<BotOptions>();
  options.remote.add_to(command);
  command.option("--room", options.join.room, "The room; the first bot creates it").required();
  options.room.add_to(command);
  command.option("--seed", options.seed, "Seeds the bot's choices");
  command.option("--player", options.join.player, "Its name in the history, where no token gives one");
  command.option("--seat", options.join.client.seat, "Take this seat, not the first that is free");
  command.option("--join", options.join_only, "Join the room as it is, and never create it");
  command.option("--watch", options.join.client.spectate, "Spectate");
  command.option("--prediction", options.join.client.prediction_ticks_max,
                 "Ticks to run ahead, with rollback");
  command.option("--no-datagrams", options.no_datagrams, "Play over WebSocket alone");
  command.json_flag(options.json);
  command.on_run([&] { return play(options, games); });
}

void add_load(Program& program, const std::vector<GameType>& games) {
  Command& command = program.add("load", "Drive many bots from one process, and measure the server",
                                 "load ws://127.0.0.1:7420 --scene scenes/pool.json --rooms 50 --seconds 10");
  auto& options = command.make<LoadCommandOptions>();
  options.remote.add_to(command);
  command.option("--rooms", options.load.rooms, "Rooms to fill; a match that ends makes way for another");
  options.room.add_to(command);
  command.option("--seconds", options.seconds, "How long to play once all rooms have started");
  command.option("--seed", options.load.seed, "Seeds the bots' choices");
  command.option("--prediction", options.load.prediction_ticks, "Ticks to run ahead, with rollback");
  command.option("--no-datagrams", options.no_datagrams, "Play over WebSocket alone");
  command.json_flag(options.json);
  command.on_run([&] { return drive_load(options, games); });
}

}  // namespace carom::cli
