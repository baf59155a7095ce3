#include <boost/asio/post.hpp>
#include <boost/beast/core/bind_handler.hpp>
#include <boost/beast/websocket/stream.hpp>

#include "net/exchange.hpp"

namespace carom::net {

namespace websocket = beast::websocket;

// How Beast ends a stream of a type that it does not know.
inline void beast_close_socket(Channel& channel) { channel.close(); }

template <class Handler>
void async_teardown(beast::role_type /*role*/, Channel& channel, Handler&& handler) {
  channel.stop_sending();
  asio::post(channel.get_executor(), beast::bind_front_handler(std::forward<Handler>(handler), ErrorCode{}));
}

class WebSocket::Session : public std::enable_shared_from_this<Session> {
 public:
  Session(Channel channel, const Limits& limits, Handlers handlers)
      : timer_(channel.loop()), stream_(std::move(channel)), limits_(limits), handlers_(std::move(handlers)) {
    stream_.binary(true);
    stream_.auto_fragment(false);
    stream_.read_message_max(limits.message_bytes_max);
    stream_.control_callback([this](websocket::frame_type, beast::string_view) { count_control_frame(); });
  }

  void accept(const http::request<http::string_body>& request, const Headers& headers,
              Clock::duration timeout) {
    end_after(timeout, "the handshake took too long");
    stream_.set_option(websocket::stream_base::decorator([headers](websocket::response_type& response) {
      response.set(http::field::server, "Carom");
      add_headers(response, headers);
    }));
    stream_.async_accept(request, [self = shared_from_this()](ErrorCode error) {
      error ? self->end({status_unreachable, error.message()}) : self->begin();
    });
  }

  void connect(const Call& call) {
    end_after(call.timeout, call.url.origin() + ": no answer in time");
    stream_.set_option(websocket::stream_base::decorator(
        [headers = call.headers](websocket::request_type& request) { add_headers(request, headers); }));
    stream_.next_layer().connect(call, [self = shared_from_this(), url = call.url](const Response* failure) {
      failure != nullptr ? self->end(*failure) : self->upgrade(url);
    });
  }

  void send(std::span<const std::byte> message) {
    if (released_ || phase_ == Phase::ended) return;
    if (queued_bytes() + message.size() > limits_.queue_bytes_max) {
      phase_ = Phase::ended;
      return end_after({}, "the peer fell too far behind in reading");
    }
    waiting_.bytes.insert(waiting_.bytes.end(), message.begin(), message.end());
    waiting_.ends.push_back(waiting_.bytes.size());
    write_next();
  }

  [[nodiscard]] std::size_t queued_bytes() const { return waiting_.bytes.size() + leaving_.bytes.size(); }

  void release(std::uint16_t code, std::string_view reason) {
    released_ = true;
    if (phase_ == Phase::ended) return end({});
    reason_ = {static_cast<websocket::close_code>(code), whole_characters(reason, reason_.reason.max_size())};
    end_after(close_timeout, {});
    write_next();
  }

 private:
  enum class Phase : std::uint8_t { opening, idle, writing, closing, ended };

  // Messages end to end, so that a steady flow of them allocates nothing.
  struct Batch {
    std::vector<std::byte> bytes;
    std::vector<std::size_t> ends;
  };

  static constexpr auto control_frame_interval_min = std::chrono::milliseconds(50);
  static constexpr auto close_timeout = std::chrono::seconds(5);
  static constexpr std::size_t kept_bytes_max = 1024;  // Buffers that grew past this are freed after use.

  static std::string_view whole_characters(std::string_view text, std::size_t size) {
    while (size > 0 && size < text.size() && (text[size] & 0xC0) == 0x80) --size;
    return text.substr(0, size);
  }

  // Beast answers pings by itself, so the owner's limit on messages never sees them.
  void count_control_frame() {
    control_frames_paid_ = std::max(control_frames_paid_, Clock::now()) + control_frame_interval_min;
    if (control_frames_paid_ > Clock::now() + 100 * control_frame_interval_min) stream_.next_layer().close();
  }

  void upgrade(const Url& url) {
    const auto answer = std::make_shared<websocket::response_type>();
    stream_.async_handshake(
        *answer, url.authority(), url.target.text(),
        [self = shared_from_this(), answer, url](ErrorCode error) {
          if (error == websocket::error::upgrade_declined) {
            return self->end(
                {.status = answer->result_int(), .body = answer->body(), .headers = headers_of(*answer)});
          }
          if (error) return self->end(unreachable(url, error.message()));
          self->begin();
          if (!self->released_ && self->handlers_.on_open) {
            self->handlers_.on_open(headers_of(*answer), self->stream_.next_layer().peer_address());
          }
        });
  }

  void begin() {
    if (phase_ == Phase::ended) return;
    if (!released_) timer_.cancel();
    stream_.set_option(
        websocket::stream_base::decorator([](websocket::response_type&) {}));  // Frees the headers.
    phase_ = Phase::idle;
    read_next();
    write_next();
  }

  // Piece by piece, since reading a whole message would reserve far more than most of them need.
  void read_next() {
    if (received_ == incoming_.size()) incoming_.resize(std::max<std::size_t>(2 * received_, 128));
    stream_.async_read_some(
        asio::buffer(incoming_) + received_,
        [self = shared_from_this()](ErrorCode error, std::size_t size) { self->on_read(error, size); });
  }

  void on_read(ErrorCode error, std::size_t size) {
    if (error == websocket::error::closed)
      return end({stream_.reason().code, stream_.reason().reason.c_str()});
    if (error) return end({status_unreachable, error.message()});
    received_ += size;
    if (stream_.is_message_done()) {
      const std::span<const std::byte> message(incoming_.data(), std::exchange(received_, 0));
      if (!released_) handlers_.on_message(message);
      if (incoming_.size() > kept_bytes_max) incoming_ = std::vector<std::byte>();
    }
    // Closing reads the rest itself. In Beast, a read begun after it that finds the peer's close frame waits
    // for it, and it for the read, and so neither ever lets the session go.
    if (phase_ != Phase::closing) read_next();
  }

  void write_next() {
    if (phase_ != Phase::idle) return;
    if (sent_ == leaving_.ends.size()) {
      if (leaving_.bytes.capacity() > kept_bytes_max) leaving_ = {};
      leaving_.bytes.clear();
      leaving_.ends.clear();
      sent_ = 0;
      std::swap(leaving_, waiting_);
    }
    if (!leaving_.ends.empty()) {
      phase_ = Phase::writing;
      const std::size_t start = sent_ == 0 ? 0 : leaving_.ends[sent_ - 1];
      const asio::const_buffer message(leaving_.bytes.data() + start, leaving_.ends[sent_++] - start);
      stream_.async_write(message, [self = shared_from_this()](ErrorCode error, std::size_t) {
        // After an error the read, which may still find the peer's reason, ends the session.
        if (error || self->phase_ == Phase::ended) return;
        self->phase_ = Phase::idle;
        self->write_next();
      });
    } else if (released_) {
      phase_ = Phase::closing;
      stream_.async_close(reason_, [self = shared_from_this()](ErrorCode) { self->end({}); });
    }
  }

  void end_after(Clock::duration delay, std::string cause) {
    timer_.set_after(
        delay, [this, cause = std::move(cause)] { shared_from_this()->end({status_unreachable, cause}); });
  }

  void end(const Response& why) {
    phase_ = Phase::ended;
    stream_.next_layer().close();
    if (!std::exchange(released_, true)) handlers_.on_close(why);
  }

  Timer timer_;
  websocket::stream<Channel, false> stream_;
  Limits limits_;
  Handlers handlers_;
  std::vector<std::byte> incoming_;
  std::size_t received_ = 0;  // Bytes of incoming_.
  Batch waiting_;
  Batch leaving_;
  std::size_t sent_ = 0;  // Messages of leaving_.
  websocket::close_reason reason_;
  Clock::time_point control_frames_paid_{};
  Phase phase_ = Phase::opening;
  bool released_ = false;  // The owner wants no more calls.
};

WebSocket WebSocket::connect(Loop& loop, const Call& call, const Limits& limits, Handlers handlers) {
  WebSocket socket;
  socket.session_ = std::make_shared<Session>(Channel(loop), limits, std::move(handlers));
  socket.session_->connect(call);
  return socket;
}

WebSocket Exchange::accept(const WebSocket::Limits& limits, WebSocket::Handlers handlers,
                           const Headers& headers) const {
  WebSocket socket;
  socket.session_ =
      std::make_shared<WebSocket::Session>(std::move(state_->channel), limits, std::move(handlers));
  socket.session_->accept(state_->parser.get(), headers, state_->timeout);
  return socket;
}

WebSocket& WebSocket::operator=(WebSocket&& other) noexcept {
  close();
  session_ = std::move(other.session_);
  return *this;
}

void WebSocket::send(std::span<const std::byte> message) {
  if (session_) session_->send(message);
}

std::size_t WebSocket::queued_bytes() const { return session_ ? session_->queued_bytes() : 0; }

// NOLINTNEXTLINE(bugprone-exception-escape): only for lack of memory.
void WebSocket::close(std::uint16_t code, std::string_view reason) noexcept {
  if (const auto session = std::exchange(session_, nullptr)) session->release(code, reason);
}

}  // namespace carom::net
