#include "net/datagrams.hpp"

#include <linux/filter.h>
#include <sys/socket.h>

#include <boost/asio/ip/udp.hpp>
#include <vector>

#include "net/context.hpp"

namespace carom::net {
namespace {

constexpr std::size_t batch_size = 64;
constexpr std::size_t received_bytes_max = 1500;
constexpr int batches_per_turn_max = 8;  // Then the loop's other work has its turn.

using UdpSocket = asio::basic_datagram_socket<asio::ip::udp, Executor>;

mmsghdr header_for(Endpoint& endpoint, socklen_t endpoint_size, iovec& bytes) {
  return {.msg_hdr = {.msg_name = endpoint_size == 0 ? nullptr : endpoint.bytes.data(),
                      .msg_namelen = endpoint_size,
                      .msg_iov = &bytes,
                      .msg_iovlen = 1}};
}

struct ReceiveBuffers {
  ReceiveBuffers() {
    for (std::size_t index = 0; index < batch_size; ++index) {
      vectors[index] = {datagrams[index].data(), received_bytes_max};
      headers[index] = header_for(senders[index], sizeof(Endpoint::bytes), vectors[index]);
    }
  }

  std::array<std::array<std::byte, received_bytes_max>, batch_size> datagrams;
  std::array<Endpoint, batch_size> senders;
  std::array<iovec, batch_size> vectors;
  std::array<mmsghdr, batch_size> headers;
};

void share_port(UdpSocket& socket, const asio::ip::udp::endpoint& endpoint) {
  const auto set = [&socket](int option, const auto& value) {
    if (setsockopt(socket.native_handle(), SOL_SOCKET, option, &value, sizeof value) != 0) {
      throw boost::system::system_error(errno, boost::system::system_category());
    }
  };
  set(SO_REUSEPORT, 1);
  set(SO_RCVBUF, 4 << 20);
  set(SO_SNDBUF, 4 << 20);
  socket.bind(endpoint);
  std::array<sock_filter, 2> first_byte{
      {BPF_STMT(BPF_LD | BPF_B | BPF_ABS, 0), BPF_STMT(BPF_RET | BPF_A, 0)}};
  set(SO_ATTACH_REUSEPORT_CBPF, sock_fprog{first_byte.size(), first_byte.data()});
}

}  // namespace

struct DatagramSocket::State : std::enable_shared_from_this<State> {
  struct Unsent {
    Endpoint receiver;
    std::size_t size = 0;
  };

  State(Loop& loop, Handler on_datagram) : socket(loop.context().io), handler(std::move(on_datagram)) {}

  static Result<DatagramSocket> open(Loop& loop, const std::string& address, std::uint16_t port,
                                     Handler handler,
                                     void (*attach)(UdpSocket&, const asio::ip::udp::endpoint&)) {
    DatagramSocket opened;
    opened.state_ = std::make_shared<State>(loop, std::move(handler));
    try {
      const asio::ip::udp::endpoint endpoint(asio::ip::make_address(address), port);
      opened.state_->socket.open(endpoint.protocol());
      attach(opened.state_->socket, endpoint);
    } catch (const boost::system::system_error& failure) {
      return Error{failure.code().message(), "UDP port " + std::to_string(port)};
    }
    opened.state_->await();
    return opened;
  }

  void await() {
    socket.async_wait(UdpSocket::wait_read, [weak = weak_from_this()](ErrorCode error) {
      if (const auto self = weak.lock(); self && !error) self->receive(self);
    });
  }

  void receive(const std::shared_ptr<State>& self) {
    thread_local const auto buffers = std::make_unique<ReceiveBuffers>();
    int count = batch_size;
    for (int batch = 0; batch < batches_per_turn_max && count == batch_size; ++batch) {
      count = recvmmsg(socket.native_handle(), buffers->headers.data(), batch_size, MSG_DONTWAIT, nullptr);
      for (int index = 0; index < count; ++index) {
        mmsghdr& header = buffers->headers[index];
        buffers->senders[index].size = std::exchange(header.msg_hdr.msg_namelen, sizeof(Endpoint::bytes));
        const bool owned = self.use_count() > 1;  // A handler may have destroyed the DatagramSocket.
        if (owned)
          handler(std::span(buffers->datagrams[index]).first(header.msg_len), buffers->senders[index]);
      }
    }
    await();
  }

  UdpSocket socket;
  Handler handler;
  std::vector<Unsent> unsent;
  std::vector<std::byte> unsent_bytes;
};

Result<DatagramSocket> DatagramSocket::bind(Loop& loop, const std::string& address, std::uint16_t port,
                                            Handler handler) {
  return State::open(loop, address, port, std::move(handler), share_port);
}

Result<DatagramSocket> DatagramSocket::connect(Loop& loop, const std::string& address, std::uint16_t port,
                                               Handler handler) {
  return State::open(
      loop, address, port, std::move(handler),
      [](UdpSocket& socket, const asio::ip::udp::endpoint& endpoint) { socket.connect(endpoint); });
}

void DatagramSocket::send(std::span<const std::byte> datagram, const Endpoint& receiver) {
  state_->unsent.push_back({receiver, datagram.size()});
  state_->unsent_bytes.insert(state_->unsent_bytes.end(), datagram.begin(), datagram.end());
  if (state_->unsent.size() == batch_size) flush();
}

void DatagramSocket::flush() {
  std::array<iovec, batch_size> vectors;
  std::array<mmsghdr, batch_size> headers;
  std::byte* bytes = state_->unsent_bytes.data();
  unsigned count = 0;
  for (State::Unsent& datagram : state_->unsent) {
    vectors[count] = {std::exchange(bytes, bytes + datagram.size), datagram.size};
    headers[count] = header_for(datagram.receiver, datagram.receiver.size, vectors[count]);
    ++count;
  }
  // The call stops at a datagram that cannot be sent, which must not cost the other receivers theirs.
  for (unsigned done = 0; done < count;) {
    done += std::max(sendmmsg(state_->socket.native_handle(), &headers[done], count - done, MSG_DONTWAIT), 1);
  }
  state_->unsent.clear();
  state_->unsent_bytes.clear();
}

}  // namespace carom::net
