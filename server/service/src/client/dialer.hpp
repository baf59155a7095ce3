// Decides where and when to try next: over the nodes that it knows, after redirects, and within its patience.
#pragma once

#include "carom/service/http.hpp"
#include "carom/service/remote.hpp"
#include "clock.hpp"

namespace carom::service {

class Dialer {
 public:
  static Result<Dialer> create(const Remote& remote);

  [[nodiscard]] net::Call call(const net::Target& target) const;
  void set_token(std::string token) { remote_.token = std::move(token); }

  // The server has given what was wanted, so patience starts afresh at the next failure.
  void succeeded(const net::Headers& answer = {});
  // How long to pause before the next attempt, or why there should be none.
  Result<Clock::duration> failed(const net::Response& why);

 private:
  // Its place among the known ones.
  std::optional<std::size_t> learn(std::string_view url);

  Remote remote_;
  std::shared_ptr<net::Tls> tls_;
  std::vector<net::Url> nodes_;
  std::size_t current_ = 0;
  bool answered_ = false;
  unsigned failures_ = 0;
  Clock::time_point first_failure_{};
};

}  // namespace carom::service
