// What the HTTP and WebSocket code share.
#pragma once

#include <algorithm>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/string_body.hpp>
#include <cctype>

#include "net/channel.hpp"

namespace carom::net {

namespace beast = boost::beast;
namespace http = beast::http;

struct Exchange::State {
  State(Loop& loop, Clock::duration patience) : channel(loop), timer(loop), timeout(patience) {}

  // Closes the connection unless the timer is cancelled or set again in time.
  void expire_after(Clock::duration delay) {
    timer.set_after(delay, [this] { channel.close(); });
  }

  Channel channel;
  Timer timer;
  Clock::duration timeout;
  beast::flat_buffer buffer;
  http::request_parser<http::string_body> parser;
  Request request;
  bool abandoned = false;
};

inline Headers headers_of(const http::fields& fields) {
  Headers headers;
  for (const auto& field : fields) {
    std::string name(field.name_string());
    std::ranges::transform(name, name.begin(), [](unsigned char letter) { return std::tolower(letter); });
    headers[name] = field.value();
  }
  return headers;
}

inline void add_headers(http::fields& fields, const Headers& headers) {
  for (auto [name, value] : headers) {
    // A line break would start a header of the sender's choosing.
    std::erase_if(value, [](char letter) { return letter == '\r' || letter == '\n'; });
    fields.set(name, value);
  }
}

}  // namespace carom::net
