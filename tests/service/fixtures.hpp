// Real servers, clients and processes on loopback, for the tests to arrange.
#pragma once

#include <gmock/gmock.h>

#include <list>
#include <map>

#include "carom/replay_tools.hpp"
#include "carom/service/http.hpp"
#include "carom/service/network_client.hpp"
#include "carom/service/server.hpp"
#include "processes.hpp"

namespace carom::test {

using ::testing::HasSubstr;

inline const std::string test_secret = "a secret for the tests, of more than thirty-two bytes";

const std::vector<GameType>& games();
// Steering on a few disks in a box. The default rate is high so that matches are short.
RoomSpec small_room(std::uint64_t ticks, Seat players = 2, std::uint32_t tick_rate = 500);

// The error's text, or "no error".
template <class T>
std::string failure_of(const Result<T>& result) {
  return result ? "no error" : result.error().text();
}

net::Response http_request(const Remote& remote, const std::string& method, const net::Target& target,
                           const std::string& body = {}, const net::Headers& headers = {});
double metric(const Remote& remote, const std::string& name);

// A server in this process, with a folder that outlives its restarts.
struct LocalServer {
  explicit LocalServer(ServerOptions settings = {});
  // On the same port.
  void restart();

  ScratchFolder folder;
  ServerOptions options;
  std::optional<Server> server;
  Remote remote;
};

// Scripted clients, polled in turn as a game loop would. Remembers every state that any of them saw
// confirmed.
class Party {
 public:
  NetworkClient& join(JoinOptions options);
  NetworkClient& join(const Remote& remote, const std::string& room, std::optional<RoomSpec> create = {});

  [[nodiscard]] bool play_until(const std::function<bool()>& condition,
                                std::chrono::milliseconds patience = 30s);
  [[nodiscard]] bool play_to(std::uint64_t tick);  // Until all who are not done have got there.
  [[nodiscard]] bool play_out();
  // Plays until the client is done, and returns its error's text.
  std::string refusal_of(NetworkClient& network);

  [[nodiscard]] std::uint64_t furthest_tick() const { return seen_.empty() ? 0 : seen_.rbegin()->first; }
  // Pulls the match's replay, and expects it to verify and to hold every state that was seen, and the
  // clients to have ended on its last.
  void expect_replay_agrees(const Remote& remote) const;

  std::list<NetworkClient> clients;

 private:
  Random random_{1};
  std::map<std::uint64_t, std::uint64_t> seen_;  // Hashes by tick.
};

Verdict verify_file(const std::filesystem::path& path);

}  // namespace carom::test
