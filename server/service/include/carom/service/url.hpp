// Addresses of servers and of things on them.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "carom/result.hpp"

namespace carom::net {

// The part of a URL that follows the port, percent-decoded.
struct Target {
  std::vector<std::string> path;  // "/rooms/a%2Fb" is {"rooms", "a/b"}, and "/" is empty.
  std::map<std::string, std::string> query;

  static Result<Target> parse(std::string_view text);
  [[nodiscard]] std::string text() const;
};

struct Url {
  bool secure = false;
  std::string host;  // An IPv6 address has no brackets here.
  std::uint16_t port = 0;
  Target target;

  // Takes ws, wss, http and https URLs, and a bare HOST:PORT.
  static Result<Url> parse(std::string_view text);

  [[nodiscard]] std::string authority() const;  // HOST:PORT.
  [[nodiscard]] std::string origin() const { return (secure ? "wss://" : "ws://") + authority(); }
  // This URL with more path, and with another query.
  [[nodiscard]] Url with(const Target& more) const;
  // Whether the host is "localhost" or a loopback address. No name is looked up.
  [[nodiscard]] bool is_loopback() const;
};

}  // namespace carom::net
