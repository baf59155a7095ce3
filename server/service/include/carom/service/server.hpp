// The lockstep server as a library. Give it your own games to be their authority.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>

#include "carom/service/rooms.hpp"

namespace carom {

struct ServerLimits {
  std::size_t connections_max = 10'000;
  // Applies only beyond loopback and without a proxy, where addresses tell clients apart.
  std::size_t connections_per_address_max = 256;
  std::size_t rooms_max = 2'500;
  std::size_t downloads_max = 64;
  std::size_t scene_bytes_max = 4 << 20;
  std::size_t send_queue_bytes_max = 16 << 20;  // For one connection.
  std::uint32_t handshake_seconds_max = 10;
  // A room that goes on using more of one core than this is ended.
  std::uint32_t room_cpu_percent_max = 50;
  std::uint64_t match_bytes_max = 1 << 30;  // A match whose log grows past this is ended.
  std::uint64_t stored_bytes_max = 0;       // No room is created past this, unless it is zero.
  MatchLimits match;
};

struct NatsOptions {
  std::vector<std::string> urls;  // None for a single server with a data folder.
  std::string name = "carom";     // Nodes with the same name form a cluster.
  std::uint32_t replicas = 3;     // One, on a NATS server that is not in a cluster.
  std::string credentials_file;
  std::string authorities_file;  // Turns TLS on.
};

struct ServerOptions {
  std::vector<GameType> games;  // Any other is relayed.
  std::string listen = "127.0.0.1:7420";
  std::string public_url;  // How clients reach this very node, if not by the address that it listens on.
  std::filesystem::path data = "carom-data";
  NatsOptions nats;
  unsigned threads = 0;  // For rooms. Zero for one per core.
  bool datagrams = true;

  // Beyond loopback, the server needs a secret and either a certificate or behind_proxy.
  std::string secret;  // With one, every client needs a token.
  std::string certificate_file;
  std::string key_file;
  bool behind_proxy = false;
  std::vector<std::string> origins;  // The web pages that may connect.

  // Each gets every finished match at least once. A failure is tried again, also after a restart.
  // `on_result` is called from several threads.
  std::function<Result<>(const MatchInfo&)> on_result;
  std::string result_url;  // Gets it as JSON, by POST.

  std::uint32_t retention_days = 0;  // Zero keeps finished matches for good.
  std::uint32_t drain_seconds = 0;   // How long matches may go on once the server is told to stop.
  std::string log_level = "info";    // Of the JSON lines on standard error: info, warning, error or off.
  ServerLimits limits;
};

// Serves from threads of its own.
class Server {
 public:
  // Also resumes the matches that the store holds.
  static Result<Server> start(ServerOptions options);
  Server(Server&& other) noexcept;
  Server& operator=(Server&& other) noexcept;
  // Drains: takes no new room, waits up to drain_seconds for the matches, and leaves those that remain to
  // be resumed by the next start or by another node.
  ~Server();

  [[nodiscard]] const std::string& url() const;

 private:
  class Parts;
  explicit Server(std::unique_ptr<Parts> parts);
  std::unique_ptr<Parts> parts_;
};

}  // namespace carom
