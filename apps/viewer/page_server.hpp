// Serves the page on loopback, and passes its requests to a session.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "carom/service/http.hpp"
#include "sessions/session.hpp"

namespace carom::viewer {

// Everything lies under a random path, so that the machine's other users cannot watch or play. One page is
// connected at a time: the newest.
class PageServer {
 public:
  PageServer(net::Loop& loop, Session& session) : loop_(loop), session_(session) {}
  PageServer(const PageServer&) = delete;
  PageServer& operator=(const PageServer&) = delete;

  // Returns the page's URL. Port 0 picks one.
  Result<std::string> listen(std::uint16_t port);
  // A URL that leads to the page once. This is the one to pass in a command line, which others can read.
  std::string one_time_url();

 private:
  [[nodiscard]] std::string url_of(const std::string& secret) const;
  void serve(const net::Exchange& exchange);
  void answer(std::span<const std::byte> message);

  net::Loop& loop_;
  Session& session_;
  std::string secret_;
  std::string one_time_secret_;
  std::optional<net::Listener> listener_;
  net::WebSocket page_;
};

}  // namespace carom::viewer
