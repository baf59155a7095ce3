// A TCP connection, with or without TLS, as one stream type. Beast is then instantiated once, and OpenSSL's
// templates stay in channel.cpp.
#pragma once

#include <array>
#include <boost/asio/ip/tcp.hpp>
#include <functional>
#include <memory>

#include "carom/service/http.hpp"
#include "net/context.hpp"

namespace carom::net {

using TcpSocket = asio::basic_stream_socket<asio::ip::tcp, Executor>;

using Completion = std::move_only_function<void(ErrorCode, std::size_t)>;

// Whoever starts an operation keeps the channel alive until it completes.
class Channel {
 public:
  using executor_type = Executor;

  explicit Channel(Loop& loop);
  Channel(Channel&&) noexcept = default;
  ~Channel() = default;

  // `ticket` is released when the channel is destroyed.
  void accept(TcpSocket socket, const std::shared_ptr<Tls>& tls, std::shared_ptr<void> ticket,
              const std::function<void(ErrorCode)>& then);
  // `then` gets null, or why it failed.
  void connect(const Call& call, const std::function<void(const Response*)>& then);
  // No operation may be under way.
  void move_to(Loop& loop);
  void stop_sending();
  void close();

  [[nodiscard]] Loop& loop() const;
  [[nodiscard]] executor_type get_executor() const { return loop().context().io.get_executor(); }
  [[nodiscard]] std::string peer_address() const;

  template <class Buffers, class Handler>
  void async_read_some(const Buffers& buffers, Handler&& handler) {
    read_some(nonempty<asio::mutable_buffer>(buffers)[0], std::forward<Handler>(handler));
  }
  template <class Buffers, class Handler>
  void async_write_some(const Buffers& buffers, Handler&& handler) {
    write_some(nonempty<asio::const_buffer>(buffers), std::forward<Handler>(handler));
  }
  void write_all(std::string bytes, std::function<void(ErrorCode)> then);

 private:
  // Enough for a WebSocket frame's header and payload to leave in one packet.
  template <class Buffer>
  using Pair = std::array<Buffer, 2>;

  template <class Buffer, class Buffers>
  static Pair<Buffer> nonempty(const Buffers& buffers) {
    Pair<Buffer> found;
    std::size_t count = 0;
    const auto end = asio::buffer_sequence_end(buffers);
    for (auto next = asio::buffer_sequence_begin(buffers); next != end && count < found.size(); ++next) {
      if (const Buffer buffer = *next; buffer.size() != 0) found[count++] = buffer;
    }
    return found;
  }

  void read_some(asio::mutable_buffer buffer, Completion completion);
  void write_some(const Pair<asio::const_buffer>& buffers, Completion completion);

  struct State;
  std::shared_ptr<State> state_;
};

inline Response unreachable(const Url& url, const std::string& cause) {
  return {status_unreachable, url.origin() + ": " + cause};
}

}  // namespace carom::net
