// A Client on real sockets. It is polled from the game's loop, never blocks, and reconnects by itself.
//
//   NetworkClient network = NetworkClient::join({.remote = {url}, .room = "table-1", .client =
//   {games}}).value(); while (!network.done()) {
//     network.client().hold(read_controls());
//     network.poll();
//     draw(network.client());
//   }
#pragma once

#include "carom/match/client.hpp"
#include "carom/service/loop.hpp"
#include "carom/service/remote.hpp"

namespace carom {

struct JoinOptions {
  Remote remote;
  std::string room;
  std::optional<RoomSpec> create;  // Creates the room if it is free and the token allows that.
  std::string player;              // A name for the history. A token's wins over it.
  ClientOptions client;
};

class NetworkClient {
 public:
  // Fails only on options that are malformed. Anything later shows in error().
  static Result<NetworkClient> join(JoinOptions options);
  // For many clients on one loop, which the caller runs. It calls `on_news` when poll() has work.
  static Result<NetworkClient> join(JoinOptions options, net::Loop& loop, std::function<void()> on_news = {});

  NetworkClient(NetworkClient&& other) noexcept;
  NetworkClient& operator=(NetworkClient&& other) noexcept;
  // The seat stays reserved. To give it up, call leave() first.
  ~NetworkClient();

  // Takes in what has arrived, calls Client::update(), and sends what that produced.
  void poll();
  // For a program without frames: sleeps until poll() has work, or the deadline.
  void wait(net::Clock::time_point deadline = net::Clock::time_point::max());
  void leave();
  // For later connections, since a token expires.
  void set_token(std::string token);

  [[nodiscard]] Client& client();
  [[nodiscard]] const Client& client() const;
  [[nodiscard]] bool done() const;  // The match has ended, or there is an error.
  // The client's own, or a refusal, or why the server could not be reached.
  [[nodiscard]] std::optional<Error> error() const;
  [[nodiscard]] const std::string& match_id() const;  // Empty at first.

 private:
  class Link;
  explicit NetworkClient(std::unique_ptr<Link> link);
  std::unique_ptr<Link> link_;
};

}  // namespace carom
