#include "bare_relay.hpp"

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/steady_timer.hpp>
#include <deque>
#include <thread>

#include "harness.hpp"

namespace carom::bench {
namespace {

namespace asio = boost::asio;
using asio::ip::tcp;

// Either end of a connection. It reads for ever, and tells its owner how much.
struct RelayEnd {
  void read_on() {
    socket.async_read_some(asio::buffer(bytes), [this](boost::system::error_code error, std::size_t size) {
      if (error) return;
      on_read(*this, size);
      read_on();
    });
  }

  // These few bytes always fit the socket's buffer.
  void write(asio::const_buffer message) {
    socket.async_write_some(message, [](boost::system::error_code, std::size_t) {});
  }

  tcp::socket socket;
  std::function<void(RelayEnd&, std::size_t)> on_read;
  std::array<char, 256> bytes{};
};

struct RelayRoom {
  void tick_on(std::chrono::nanoseconds period) {
    timer.expires_at(timer.expiry() + period);
    timer.async_wait([this, period](boost::system::error_code error) {
      if (error) return;
      for (RelayEnd& player : players) player.write(asio::buffer(tick));
      sent += players.size();
      tick_on(period);
    });
  }

  asio::steady_timer timer;
  std::vector<char> tick;
  std::deque<RelayEnd> players;
  std::uint64_t sent = 0;
};

}  // namespace

double measure_bare_relay(const RelayTraffic& traffic) {
  asio::io_context relay_io(1);
  asio::io_context client_io(1);
  tcp::acceptor acceptor(relay_io, {asio::ip::address_v4::loopback(), 0});
  std::deque<RelayRoom> rooms;
  std::deque<RelayEnd> clients;

  while (rooms.size() < traffic.rooms) {
    RelayRoom& room =
        rooms.emplace_back(RelayRoom{asio::steady_timer(relay_io), std::vector<char>(traffic.tick_bytes)});
    const auto keep_input = [&room](RelayEnd& player, std::size_t size) {
      std::copy_n(player.bytes.begin(), std::min(size, room.tick.size()), room.tick.begin());
    };
    while (room.players.size() < traffic.players) {
      const auto answer = [&traffic, ticks = clients.size()](RelayEnd& client, std::size_t) mutable {
        if (++ticks % traffic.ticks_per_input == 0)
          client.write(asio::buffer(client.bytes, traffic.input_bytes));
      };
      clients.push_back({tcp::socket(client_io), answer});
      clients.back().socket.connect(acceptor.local_endpoint());
      room.players.push_back({acceptor.accept(), keep_input});
      for (RelayEnd* end : {&clients.back(), &room.players.back()}) {
        end->socket.set_option(tcp::no_delay(true));
        end->read_on();
      }
    }
  }

  // Rooms start at all times, so their ticks are spread over the period.
  const std::chrono::nanoseconds period =
      std::chrono::nanoseconds(std::chrono::seconds(1)) / traffic.tick_rate;
  auto start = std::chrono::steady_clock::now();
  for (RelayRoom& room : rooms) {
    room.timer.expires_at(start += period / std::ssize(rooms));
    room.tick_on(period);
  }
  const std::jthread client_thread([&] { client_io.run_for(traffic.duration); });
  const double seconds = time_thread([&] { relay_io.run_for(traffic.duration); });
  std::uint64_t sent = 0;
  for (const RelayRoom& room : rooms) sent += room.sent;
  return seconds / static_cast<double>(sent);
}

}  // namespace carom::bench
