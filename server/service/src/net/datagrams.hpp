// A UDP socket that sends and receives in batches, one system call for each.
#pragma once

#include <array>
#include <functional>
#include <memory>
#include <span>
#include <string>

#include "carom/result.hpp"
#include "carom/service/loop.hpp"

namespace carom::net {

// The bytes of a socket address. Empty for none.
struct Endpoint {
  alignas(4) std::array<std::byte, 28> bytes{};
  std::uint32_t size = 0;
};

// Like the network itself, it drops what it has no room for. No handler is called once it is destroyed.
class DatagramSocket {
 public:
  using Handler = std::function<void(std::span<const std::byte> datagram, const Endpoint& sender)>;

  // Sockets bound to one port share it: a datagram goes to the one whose place in the order of binding is
  // its first byte.
  static Result<DatagramSocket> bind(Loop& loop, const std::string& address, std::uint16_t port,
                                     Handler handler);
  static Result<DatagramSocket> connect(Loop& loop, const std::string& address, std::uint16_t port,
                                        Handler handler);

  // It leaves at the next flush(), if not before. A connected socket needs no receiver.
  void send(std::span<const std::byte> datagram, const Endpoint& receiver = {});
  void flush();

 private:
  struct State;
  std::shared_ptr<State> state_;
};

}  // namespace carom::net
