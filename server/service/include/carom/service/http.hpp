// HTTP and WebSocket, with or without TLS: Beast behind an interface that is quick to compile.
// Handlers are called from the Loop, never from within the call that was given them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "carom/result.hpp"
#include "carom/service/loop.hpp"
#include "carom/service/url.hpp"

namespace carom::net {

// By name in lower case.
using Headers = std::map<std::string, std::string>;

// The value, or an empty string.
inline std::string value_of(const std::map<std::string, std::string>& fields, const std::string& name) {
  const auto found = fields.find(name);
  return found == fields.end() ? std::string{} : found->second;
}

struct Request {
  std::string method;
  Target target;
  Headers headers;
  bool upgrade = false;  // Whether it asks for a WebSocket.
};

struct Response {
  unsigned status = 200;
  std::string body;
  std::string content_type = "text/plain; charset=utf-8";
  Headers headers;
};

// A server's certificate, or the authorities that a client trusts.
struct Tls;
Result<std::shared_ptr<Tls>> server_tls(const std::string& certificate_file, const std::string& key_file);
// An empty name means the system's authorities.
Result<std::shared_ptr<Tls>> client_tls(const std::string& authorities_file);

// Statuses of Carom's own, for a connection that ended without one from the other side.
inline constexpr unsigned status_unreachable = 0;
inline constexpr unsigned status_untrusted = 1;  // The certificate or its host name was not accepted.

// An outgoing connection.
struct Call {
  Url url;
  Headers headers;
  std::shared_ptr<Tls> tls;                            // Needed if the URL is secure.
  Clock::duration timeout = std::chrono::seconds(10);  // For the answer to begin.
};

// Carries binary messages. Dropping it closes the connection, and no handler is called after that.
class WebSocket {
 public:
  struct Limits {
    std::size_t message_bytes_max = 64 << 20;  // Incoming.
    std::size_t queue_bytes_max = 256 << 20;   // Outgoing. A peer that falls further behind is cut off.
  };
  struct Handlers {
    std::function<void(std::span<const std::byte>)> on_message;
    // The status is a WebSocket close code, the HTTP status of a refused upgrade, or one of those above.
    std::function<void(const Response& why)> on_close;
    std::function<void(const Headers& answer, const std::string& peer_address)> on_open;  // Clients only.
  };

  WebSocket() = default;
  static WebSocket connect(Loop& loop, const Call& call, const Limits& limits, Handlers handlers);
  WebSocket(WebSocket&&) noexcept = default;
  WebSocket& operator=(WebSocket&& other) noexcept;
  ~WebSocket() { close(); }

  // Copies the message. It may be called before the handshake has finished.
  void send(std::span<const std::byte> message);
  [[nodiscard]] std::size_t queued_bytes() const;
  // Sends what is queued first. Only the first 123 bytes of the reason fit.
  void close(std::uint16_t code = 1000, std::string_view reason = {}) noexcept;

 private:
  friend class Exchange;
  class Session;
  std::shared_ptr<Session> session_;
};

// One request whose head has been read. Copies share it; when the last is dropped the connection closes.
class Exchange {
 public:
  [[nodiscard]] const Request& request() const;

  // Answers 413 by itself when the body is longer than bytes_max.
  void read_body(std::size_t bytes_max, std::function<void(std::string)> then) const;
  // Carries on in another loop. The body must have been read, if there is one.
  void move_to(Loop& loop, std::function<void()> then) const;

  // One of these three ends it.
  void respond(const Response& response) const;
  [[nodiscard]] WebSocket accept(const WebSocket::Limits& limits, WebSocket::Handlers handlers,
                                 const Headers& headers = {}) const;
  // Sends the response with its body as the first piece. Call send_piece() each time that `then` is called.
  void begin_stream(const Response& response, std::function<void()> then) const;
  // An empty piece is the last.
  void send_piece(const std::string& piece, std::function<void()> then) const;
  // Closes a stream so that the other side can tell that it is incomplete.
  void break_off() const;
  // Whether the other side of a stream has gone.
  [[nodiscard]] bool abandoned() const;

  struct State;
  explicit Exchange(std::shared_ptr<State> state) : state_(std::move(state)) {}

 private:
  std::shared_ptr<State> state_;
};

struct ListenerOptions {
  std::string host = "127.0.0.1";
  std::uint16_t port = 0;  // Zero picks one.
  std::shared_ptr<Tls> tls;
  // Refuses a Host header that is not loopback, which is how a DNS rebinding attack looks.
  bool loopback_hosts_only = true;
  // Web pages that may connect, such as "https://example.com", besides those that this listener served.
  std::vector<std::string> origins;
  std::size_t connections_max = 1'000;
  std::size_t connections_per_address_max = 1'000;
  Clock::duration handshake_timeout = std::chrono::seconds(10);  // For the head, and again for the body.
};

// Accepts connections until it is dropped.
class Listener {
 public:
  static Result<Listener> open(Loop& loop, const ListenerOptions& options,
                               std::function<void(const Exchange&)> on_request);

  [[nodiscard]] std::string address() const;
  [[nodiscard]] std::uint16_t port() const;
  [[nodiscard]] std::size_t connections() const;

 private:
  struct State;
  std::shared_ptr<State> state_;
};

// One request to a server. Dropping it abandons the request, and no handler is called after that.
class Fetch {
 public:
  struct Handlers {
    // Called once. A transfer that broke off has status_unreachable, and the cause as its body.
    std::function<void(const Response&)> on_done;
    // If given, it gets the body of a 200 response piece by piece instead.
    std::function<void(std::string_view)> on_piece;
  };

  Fetch() = default;
  Fetch(Loop& loop, const std::string& method, const Call& call, const std::string& body, Handlers handlers);
  Fetch(Fetch&&) noexcept = default;
  Fetch& operator=(Fetch&& other) noexcept;
  ~Fetch();

 private:
  struct State;
  std::shared_ptr<State> state_;
};

// Waits for the whole answer, or until `on_piece` returns false.
Response fetch(const std::string& method, const Call& call, const std::string& body = {},
               const std::function<bool(std::string_view)>& on_piece = {});

}  // namespace carom::net
