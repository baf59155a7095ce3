#include "fixtures.hpp"

#include "carom/games/stock.hpp"

namespace carom::test {
const std::vector<GameType>& games() {
  static const std::vector<GameType> all = stock_games();
  return all;
}

RoomSpec small_room(std::uint64_t ticks, Seat players, std::uint32_t tick_rate) {
  return {.scene = R"({"tick_rate": )" + std::to_string(tick_rate) + R"(,
            "disks": [{"position": [2, 2], "radius": 1, "velocity": [30, 7]}, {"position": [7, 3], "radius": 1},
                      {"position": [5, 7], "radius": 1, "mass": 3}],
            "walls": [{"points": [[0, 0], [10, 0], [10, 10], [0, 10]], "closed": true}]})",
          .players = players,
          .ticks = ticks};
}

net::Response http_request(const Remote& remote, const std::string& method, const net::Target& target,
                           const std::string& body, const net::Headers& headers) {
  net::Call call{net::Url::parse(remote.url).value().with(target), headers};
  if (!remote.token.empty()) call.headers["authorization"] = "Bearer " + remote.token;
  return net::fetch(method, call, body);
}

double metric(const Remote& remote, const std::string& name) { return read_metrics(remote).value().at(name); }

LocalServer::LocalServer(ServerOptions settings) : options(std::move(settings)) {
  if (options.games.empty()) options.games = games();
  options.listen = "127.0.0.1:0";
  options.data = folder / "data";
  options.threads = 2;
  options.log_level = "off";
  restart();
}

void LocalServer::restart() {
  server.reset();
  server = Server::start(options).value();
  remote.url = server->url();
  options.listen = net::Url::parse(remote.url)->authority();
}

NetworkClient& Party::join(JoinOptions options) {
  if (options.client.games.empty()) options.client.games = games();
  return clients.emplace_back(NetworkClient::join(std::move(options)).value());
}

NetworkClient& Party::join(const Remote& remote, const std::string& room, std::optional<RoomSpec> create) {
  return join({remote, room, std::move(create)});
}

bool Party::play_until(const std::function<bool()>& condition, std::chrono::milliseconds patience) {
  return eventually(
      [&] {
        for (NetworkClient& network : clients) {
          network.client().play_scripted(random_);
          network.poll();
          if (const Simulation* state = network.client().confirmed()) {
            EXPECT_EQ(seen_.try_emplace(state->tick(), state->world().hash()).first->second,
                      state->world().hash())
                << "two histories at tick " << state->tick();
          }
        }
        return condition();
      },
      patience);
}

bool Party::play_to(std::uint64_t tick) {
  return play_until([&] {
    return furthest_tick() >= tick && std::ranges::all_of(clients, [tick](const NetworkClient& network) {
             return network.done() ||
                    (network.client().confirmed() != nullptr && network.client().confirmed()->tick() >= tick);
           });
  });
}

bool Party::play_out() {
  return play_until([this] { return std::ranges::all_of(clients, &NetworkClient::done); }, 60s);
}

std::string Party::refusal_of(NetworkClient& network) {
  EXPECT_TRUE(play_until([&] { return network.done(); }));
  std::string text = network.error().value_or(Error{"no error"}).text();
  clients.remove_if([&](const NetworkClient& other) { return &other == &network; });
  return text;
}

void Party::expect_replay_agrees(const Remote& remote) const {
  const ScratchFolder folder;
  pull_replay(remote, clients.front().match_id(), folder / "match.carom").value();
  const Verdict verdict = verify_file(folder / "match.carom");
  for (const NetworkClient& network : clients) {
    ASSERT_FALSE(network.error()) << network.error()->text();
    EXPECT_EQ(network.client().confirmed()->tick(), verdict.tick);
    EXPECT_EQ(network.client().confirmed()->world().hash(), verdict.hashes.world);
    EXPECT_EQ(network.client().stats().desyncs, 0);
  }
  Player player = Player::create(Replay::open(folder / "match.carom").value(), {games()}).value();
  for (const auto& [tick, hash] : seen_) {
    player.seek(tick).value();
    ASSERT_EQ(player.world().hash(), hash) << "at tick " << tick;
  }
}

Verdict verify_file(const std::filesystem::path& path) {
  Verdict verdict = verify(Replay::open(path).value(), {games()}).value();
  EXPECT_FALSE(verdict.problem) << verdict.problem->text();
  return verdict;
}

}  // namespace carom::test
