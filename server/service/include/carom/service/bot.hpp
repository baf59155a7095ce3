// Scripted players, alone or by the thousand.
#pragma once

#include "carom/service/network_client.hpp"

namespace carom {

// Plays by Game::play() on a loop that the caller runs.
class Bot {
 public:
  // `on_update` is called after each update of the client, the last of which finds it done.
  static Result<std::unique_ptr<Bot>> start(net::Loop& loop, JoinOptions options, std::uint64_t seed,
                                            std::function<void(NetworkClient&)> on_update);

  [[nodiscard]] NetworkClient& network() { return *network_; }

 private:
  Bot(net::Loop& loop, std::uint64_t seed, std::function<void(NetworkClient&)> on_update)
      : timer_(loop), random_{seed}, on_update_(std::move(on_update)) {}
  void update();

  net::Timer timer_;
  std::optional<Time> timer_due_;
  Random random_;
  std::function<void(NetworkClient&)> on_update_;
  std::optional<NetworkClient> network_;
  bool done_ = false;
};

struct LoadOptions {
  Remote remote;  // Its token, if one is needed, must be able to create every room.
  std::vector<GameType> games;
  RoomSpec room;  // With a limit on ticks, each match that ends makes way for a new one.
  std::size_t rooms = 25;
  bool datagrams = true;
  std::uint32_t prediction_ticks = 0;
  std::chrono::milliseconds duration = std::chrono::seconds(10);
  std::uint64_t seed = 0;
  std::function<void(std::uint64_t second)> on_second;  // From 0, which is when all rooms play.
};

// By the server's own metrics, over the same time. In a cluster, of one node.
struct ServerLoad {
  double cpu_seconds_per_client_tick = 0;
  double punctual_share = 0;  // Of the ticks, those sent within 2 ms of their time.
  double resident_bytes = 0;  // At the end.
};

struct LoadReport {
  std::size_t clients = 0;
  double seconds = 0;                // From when all rooms played.
  std::uint64_t client_ticks = 0;    // Confirmed in that time, summed over the clients.
  std::uint64_t bytes_received = 0;  // Likewise, of messages alone.
  std::uint64_t bytes_sent = 0;
  std::uint64_t matches_finished = 0;
  std::uint64_t desyncs = 0;
  std::size_t clients_on_datagrams = 0;
  std::size_t failures = 0;
  std::optional<Error> first_failure;
  ServerLoad server;
};

// Fills rooms with bots on the calling thread, plays for the duration, and ends the rooms.
Result<LoadReport> run_load(const LoadOptions& options);

}  // namespace carom
