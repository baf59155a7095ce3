// The `carom` program as users run it, and what becomes of matches when its process dies.
#include <sys/resource.h>

#include <csignal>

#include "fixtures.hpp"

namespace carom::test {
namespace {

struct Ran {
  int exit_code = 0;
  std::string output;
  std::string errors;
};

Ran run_carom(std::vector<std::string> arguments, std::vector<std::string> environment = {}) {
  const ScratchFolder folder;
  arguments.insert(arguments.begin(), CAROM_PROGRAM);
  ChildProcess process(std::move(arguments), {std::move(environment), folder / "errors"});
  const int exit_code = process.wait();
  return {exit_code, process.output(), read_file(folder / "errors", 1 << 20).value()};
}

std::string server_log(const ScratchFolder& folder) {
  return read_file(folder / "server.log", 1 << 20).value();
}

void seat_two(Party& party, const Remote& remote, std::uint64_t ticks) {
  party.join(remote, "table", small_room(ticks));
  party.join({remote, "table", small_room(ticks), {}, {.datagrams = false}});
}

TEST(Program, TheDemoVerifies) {
  const Ran demo = run_carom({"demo", "--ticks", "90", "--json"});
  EXPECT_EQ(demo.exit_code, 0) << demo.errors;
  EXPECT_THAT(demo.output, ::testing::AllOf(HasSubstr("\"tick\": 90"), HasSubstr("\"agreed\": true")));
}

TEST(Program, BotsPlayWithTokensAndPullGivesTheirHash) {
  const ScratchFolder folder;
  write_file(folder / "secret", "\xEF\xBB\xBF" + test_secret + "\r\n").value();
  write_file(folder / "settings", "# A comment.\nsecret-file = \"" + (folder / "secret") + "\"\n").value();
  ServerProcess server(folder, "127.0.0.1:0", {"--config", folder / "settings"});
  const std::string& url = server.remote.url;
  const Ran minted = run_carom({"token", "--room", "*", "--role", "create"}, {"CAROM_SECRET=" + test_secret});
  const std::string token = "CAROM_TOKEN=" + minted.output;

  const std::string pool = CAROM_SOURCE_DIR "/scenes/pool.json";
  const std::vector<std::string> bot{CAROM_PROGRAM, "bot",       url, "--room",  "table", "--scene",
                                     pool,          "--players", "2", "--ticks", "40",    "--json"};
  std::array bots{ChildProcess(bot, {{token}}), ChildProcess(bot, {{token}})};
  for (ChildProcess& process : bots) ASSERT_EQ(process.wait(), 0);
  const std::vector<std::string> pull{"pull", url, "--room", "table", "-o", folder / "replay"};
  EXPECT_EQ(run_carom(pull).exit_code, 2);
  ASSERT_EQ(run_carom(pull, {token}).exit_code, 0);
  const std::string hash = hash_text(verify_file(folder / "replay").hashes.world);
  for (const ChildProcess& process : bots)
    EXPECT_THAT(process.output(), HasSubstr("\"hash\": \"" + hash + "\""));
  EXPECT_THAT(run_carom({"matches", url}, {token}).output, HasSubstr("tick_limit at tick 40"));

  const Ran load = run_carom(
      {"load", url, "--game", "football", "--rooms", "3", "--ticks", "10", "--seconds", "1", "--json"},
      {token});
  EXPECT_EQ(load.exit_code, 0) << load.errors;
  EXPECT_THAT(load.output, HasSubstr("\"clients\": 12"));

  server.process.signal(SIGTERM);
  EXPECT_EQ(server.process.wait(), 0);
  EXPECT_THAT(server_log(folder), HasSubstr(R"("level": "info", "event": "match_finished")"));
  for (const std::string& hidden : {test_secret, minted.output.substr(60, 40)}) {
    EXPECT_THAT(server_log(folder), ::testing::Not(HasSubstr(hidden)));
  }
}

TEST(Program, UnusableSettingsExitWithTheirCause) {
  const ScratchFolder folder;
  const auto refusal = [&](std::vector<std::string> arguments, std::vector<std::string> environment = {}) {
    const Ran ran = run_carom(std::move(arguments), std::move(environment));
    EXPECT_EQ(ran.exit_code, 2);
    return ran.errors;
  };
  const std::string closed = "127.0.0.1:" + std::to_string(free_port());
  const std::vector<std::string> serve{"serve", "--listen", "127.0.0.1:0", "--data", folder / "data"};
  EXPECT_THAT(refusal(serve, {"CAROM_ROOMS_MAX=many"}), HasSubstr("--rooms-max"));
  EXPECT_THAT(refusal(serve, {"CAROM_TLS_CERT=none.pem", "CAROM_TLS_KEY=none.key"}), HasSubstr("none.pem"));
  EXPECT_THAT(refusal({"serve", "--listen", "127.0.0.1:0", "--nats", "nats://user:password@" + closed}),
              HasSubstr("CAROM_NATS"));
  EXPECT_THAT(refusal({"bot", closed, "--room", "a", "--game", "football", "--patience", "0"}),
              HasSubstr("refused"));
}

TEST(Recovery, NothingConfirmedIsLostHoweverTheServerStops) {
  const ScratchFolder folder;
  std::optional<ServerProcess> server(std::in_place, folder, "127.0.0.1:0");
  const Remote remote = server->remote;
  Party party;
  seat_two(party, remote, 0);
  for (const int signal : {SIGKILL, SIGTERM, SIGKILL}) {
    ASSERT_TRUE(party.play_to(party.furthest_tick() + 60));
    server->process.signal(signal);
    ASSERT_EQ(server->process.wait(), signal == SIGTERM ? 0 : 128 + signal);
    server.emplace(folder, remote.url);
  }
  ASSERT_TRUE(party.play_to(party.furthest_tick() + 60));
  end_room(remote, "table").value();
  ASSERT_TRUE(party.play_out());
  party.expect_replay_agrees(remote);
}

TEST(Recovery, AfterAPowerCutClientsGoBackToWhatTheServerKept) {
  const ScratchFolder folder;
  std::optional<ServerProcess> server(std::in_place, folder, "127.0.0.1:0");
  const Remote remote = server->remote;
  Party party;
  seat_two(party, remote, 600);
  ASSERT_TRUE(party.play_to(100));
  const std::string log = folder / ("data/logs/" + party.clients.front().match_id());
  const std::uintmax_t flushed = std::filesystem::file_size(log);
  ASSERT_TRUE(party.play_to(party.furthest_tick() + 100));
  server.reset();
  std::filesystem::resize_file(log, flushed + 3);
  server.emplace(folder, remote.url);

  // The clients saw ticks that are now played anew, so only what follows their return has to agree.
  ASSERT_TRUE(eventually([&] {
    for (NetworkClient& network : party.clients) network.poll();
    return std::ranges::all_of(party.clients, &NetworkClient::done);
  }));
  Party returned;
  returned.clients = std::move(party.clients);
  returned.expect_replay_agrees(remote);
}

TEST(Recovery, AWriteThatFailsIsReportedAndPlayGoesOnWhenThereIsRoomAgain) {
  const ScratchFolder folder;
  const ServerProcess server(folder, "127.0.0.1:0");
  const auto limit_files = [&](rlim_t bytes) {
    const rlimit limit{bytes, RLIM_INFINITY};
    ASSERT_EQ(prlimit(server.process.id(), RLIMIT_FSIZE, &limit, nullptr), 0);
  };
  limit_files(6001);
  Party party;
  seat_two(party, server.remote, 500);
  ASSERT_TRUE(party.play_until([&] { return server_log(folder).contains("storage_failed"); }));
  EXPECT_GT(party.furthest_tick(), 0);
  EXPECT_LT(party.furthest_tick(), 500);
  limit_files(RLIM_INFINITY);
  ASSERT_TRUE(party.play_out());
  party.expect_replay_agrees(server.remote);
}

TEST(Recovery, ADrainingServerLetsMatchesFinishAndTakesNoNewOne) {
  const ScratchFolder folder;
  ServerProcess server(folder, "127.0.0.1:0", {"--drain-seconds", "60"});
  server.remote.first_patience = 0s;
  Party party;
  seat_two(party, server.remote, 0);
  ASSERT_TRUE(party.play_to(10));
  EXPECT_EQ(http_request(server.remote, "GET", {{"readyz"}}).status, 200);
  server.process.signal(SIGTERM);
  ASSERT_TRUE(
      party.play_until([&] { return http_request(server.remote, "GET", {{"readyz"}}).status == 503; }));
  EXPECT_EQ(http_request(server.remote, "GET", {{"healthz"}}).status, 200);
  EXPECT_THAT(failure_of(create_room(server.remote, "late", small_room(1))), HasSubstr("shutting down"));
  ASSERT_TRUE(party.play_to(party.furthest_tick() + 20));
  for (NetworkClient& network : party.clients) network.leave();
  EXPECT_EQ(server.process.wait(), 0);
  EXPECT_GE(verify_file(folder / ("data/replays/" + party.clients.front().match_id() + ".carom")).tick,
            party.furthest_tick());
}

}  // namespace
}  // namespace carom::test
