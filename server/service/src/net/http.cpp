#include "carom/service/http.hpp"

#include <boost/beast/http/read.hpp>
#include <boost/beast/http/write.hpp>
#include <charconv>
#include <mutex>
#include <sstream>

#include "net/exchange.hpp"

namespace carom::net {
namespace {

using ExchangePointer = std::shared_ptr<Exchange::State>;
// One handler type, so that each of Beast's operations is compiled once.
using ReadHandler = std::function<void(ErrorCode, std::size_t)>;

constexpr std::uint32_t head_bytes_max = 16 << 10;
constexpr std::size_t answer_bytes_max = 64 << 20;
constexpr auto stall_timeout = std::chrono::seconds(60);  // For a peer to take one piece of a response.

template <class Head>
std::string head_text(const Head& head) {
  std::ostringstream text;
  text << head.base();
  return text.str();
}

std::string response_head(const Response& response, bool chunked) {
  http::response<http::string_body> head(static_cast<http::status>(response.status), 11);
  add_headers(head, response.headers);
  head.set(http::field::content_type, response.content_type);
  head.set("X-Content-Type-Options", "nosniff");
  head.keep_alive(false);
  chunked ? head.chunked(true) : head.content_length(response.body.size());
  return head_text(head);
}

std::string chunk_of(const std::string& piece) {
  std::array<char, 16> digits{};
  char* const end = std::to_chars(digits.data(), digits.data() + digits.size(), piece.size(), 16).ptr;
  return std::string(digits.data(), end) + "\r\n" + piece + "\r\n";
}

// Closing with bytes unread would reset the connection, and could take the response with it.
void discard_input(const ExchangePointer& state) {
  state->buffer.clear();
  state->channel.async_read_some(state->buffer.prepare(4096), [state](ErrorCode error, std::size_t) {
    state->abandoned = error.failed();
    if (!error) discard_input(state);
  });
}

void send_bytes(const ExchangePointer& state, std::string bytes, std::function<void()> then) {
  state->expire_after(stall_timeout);
  state->channel.write_all(std::move(bytes), [state, then = std::move(then)](ErrorCode error) {
    state->timer.cancel();
    error ? state->channel.close() : then();
  });
}

void send_last_bytes(const ExchangePointer& state, std::string bytes) {
  send_bytes(state, std::move(bytes), [state] {
    state->channel.stop_sending();
    state->expire_after(state->timeout);
  });
}

// Counts open connections. They are released from whichever thread they were moved to.
class Tickets : public std::enable_shared_from_this<Tickets> {
 public:
  struct Counts {
    std::size_t in_all = 0;
    std::size_t from_address = 0;
  };

  std::shared_ptr<void> take(const std::string& address, Counts& counts) {
    const std::scoped_lock lock(mutex_);
    counts = {++total_, ++by_address_[address]};
    return {nullptr, [self = shared_from_this(), address](void*) { self->release(address); }};
  }

  std::size_t total() {
    const std::scoped_lock lock(mutex_);
    return total_;
  }

 private:
  void release(const std::string& address) {
    const std::scoped_lock lock(mutex_);
    --total_;
    const auto entry = by_address_.find(address);
    if (--entry->second == 0) by_address_.erase(entry);
  }

  std::mutex mutex_;
  std::size_t total_ = 0;
  std::map<std::string, std::size_t> by_address_;
};

Result<> check_origin(const Request& request, const ListenerOptions& options) {
  const std::string host = value_of(request.headers, "host");
  if (options.loopback_hosts_only) {
    const Result<Url> named = Url::parse(host);
    if (!named || !named->is_loopback()) return Error{"this server answers only to a loopback host name"};
  }
  const auto origin = request.headers.find("origin");
  if (origin == request.headers.end() || origin->second == (options.tls ? "https://" : "http://") + host ||
      std::ranges::contains(options.origins, origin->second)) {
    return {};
  }
  return Error{"web pages from this origin may not connect"};
}

}  // namespace

const Request& Exchange::request() const { return state_->request; }
bool Exchange::abandoned() const { return state_->abandoned; }
void Exchange::break_off() const { state_->channel.close(); }

void Exchange::read_body(std::size_t bytes_max, std::function<void(std::string)> then) const {
  const Response too_long{413,
                          "the request is longer than the limit of " + std::to_string(bytes_max) + " bytes"};
  if (state_->parser.content_length().value_or(0) > bytes_max) return respond(too_long);
  state_->parser.body_limit(bytes_max);
  state_->expire_after(state_->timeout);
  http::async_read(
      state_->channel, state_->buffer, state_->parser,
      ReadHandler([self = *this, too_long, then = std::move(then)](ErrorCode error, std::size_t) {
        self.state_->timer.cancel();
        if (error == http::error::body_limit) self.respond(too_long);
        if (!error) then(std::move(self.state_->parser.get().body()));
      }));
}

void Exchange::move_to(Loop& loop, std::function<void()> then) const {
  state_->timer = Timer(loop);
  state_->channel.move_to(loop);
  loop.post(std::move(then));
}

void Exchange::respond(const Response& response) const {
  discard_input(state_);
  send_last_bytes(state_, response_head(response, false) + response.body);
}

void Exchange::begin_stream(const Response& response, std::function<void()> then) const {
  discard_input(state_);
  const std::string first_piece = response.body.empty() ? "" : chunk_of(response.body);
  send_bytes(state_, response_head(response, true) + first_piece, std::move(then));
}

void Exchange::send_piece(const std::string& piece, std::function<void()> then) const {
  if (piece.empty()) return send_last_bytes(state_, chunk_of(piece));
  send_bytes(state_, chunk_of(piece), std::move(then));
}

struct Listener::State : std::enable_shared_from_this<State> {
  // Connections past a limit that are still told why. Any more are just closed.
  static constexpr std::size_t refusals_max = 32;

  State(Loop& owner, ListenerOptions settings, std::function<void(const Exchange&)> handler)
      : loop(owner), options(std::move(settings)), on_request(std::move(handler)) {}

  void accept_next() {
    acceptor.async_accept([weak = weak_from_this()](ErrorCode error, TcpSocket socket) {
      const auto self = weak.lock();
      if (!self) return;
      // Such as for lack of file descriptors, where trying again at once would spin.
      if (error)
        return self->pause.set_after(std::chrono::milliseconds(50),
                                     [&state = *self] { state.accept_next(); });
      self->greet(std::move(socket));
      self->accept_next();
    });
  }

  void greet(TcpSocket socket) {
    ErrorCode ignored;
    Tickets::Counts counts;
    auto ticket = tickets->take(socket.remote_endpoint(ignored).address().to_string(), counts);
    const auto exceeds = [&](std::size_t margin) {
      return counts.in_all > options.connections_max + margin ||
             counts.from_address > options.connections_per_address_max + margin;
    };
    if (exceeds(refusals_max)) return;

    const auto exchange = std::make_shared<Exchange::State>(loop, options.handshake_timeout);
    exchange->parser.header_limit(head_bytes_max);
    exchange->parser.body_limit(UINT64_MAX);  // Until read_body() names the limit.
    exchange->expire_after(options.handshake_timeout);
    const ReadHandler on_head = [weak = weak_from_this(), exchange, full = exceeds(0)](ErrorCode error,
                                                                                       std::size_t) {
      exchange->timer.cancel();
      if (const auto self = weak.lock(); self && !error) self->dispatch(exchange, full);
    };
    exchange->channel.accept(
        std::move(socket), options.tls, std::move(ticket), [exchange, on_head](ErrorCode error) {
          if (!error) http::async_read_header(exchange->channel, exchange->buffer, exchange->parser, on_head);
        });
  }

  void dispatch(const ExchangePointer& state, bool full) const {
    const Exchange exchange(state);
    if (full) return exchange.respond({503, "the server is at its limit of connections"});
    const auto& head = state->parser.get();
    const Result<Target> target = Target::parse(head.target());
    if (!target) return exchange.respond({400, target.error().text()});
    state->request = {head.method_string(), *target, headers_of(head), state->parser.upgrade()};
    if (const Result<> allowed = check_origin(state->request, options); !allowed) {
      return exchange.respond({403, allowed.error().text()});
    }
    on_request(exchange);
  }

  Loop& loop;
  ListenerOptions options;
  std::function<void(const Exchange&)> on_request;
  asio::basic_socket_acceptor<asio::ip::tcp, Executor> acceptor{loop.context().io};
  Timer pause{loop};
  std::shared_ptr<Tickets> tickets = std::make_shared<Tickets>();
};

Result<Listener> Listener::open(Loop& loop, const ListenerOptions& options,
                                std::function<void(const Exchange&)> on_request) {
  Listener listener;
  listener.state_ = std::make_shared<State>(loop, options, std::move(on_request));
  try {
    asio::ip::tcp::resolver resolver(loop.context().io);
    const auto found = resolver.resolve(options.host, std::to_string(options.port), resolver.passive);
    listener.state_->acceptor = {loop.context().io, found.begin()->endpoint()};
  } catch (const boost::system::system_error& failure) {
    return Error{"cannot listen: " + failure.code().message(),
                 Url{false, options.host, options.port}.authority()};
  }
  listener.state_->accept_next();
  return listener;
}

std::string Listener::address() const { return state_->acceptor.local_endpoint().address().to_string(); }
std::uint16_t Listener::port() const { return state_->acceptor.local_endpoint().port(); }
std::size_t Listener::connections() const { return state_->tickets->total(); }

struct Fetch::State : std::enable_shared_from_this<State> {
  State(Loop& loop, Url target, Handlers given)
      : channel(loop), timer(loop), url(std::move(target)), handlers(std::move(given)) {
    parser.body_limit(UINT64_MAX);
    parser.eager(true);
    buffer.reserve(64 << 10);  // Beast reads no more at once than there is room for.
  }

  void read_on() {
    http::async_read_some(
        channel, buffer, parser,
        ReadHandler([self = shared_from_this()](ErrorCode error, std::size_t) { self->on_read(error); }));
  }

  void on_read(ErrorCode error) {
    auto& answer = parser.get();
    if (!over && handlers.on_piece && parser.is_header_done() && answer.result_int() == 200) {
      timer.cancel();  // A running match's replay may be silent for long.
      if (!answer.body().empty()) handlers.on_piece(std::exchange(answer.body(), {}));
    }
    if (error) return finish(unreachable(url, error.message()));
    if (answer.body().size() > answer_bytes_max) return finish(unreachable(url, "the answer is too long"));
    if (!parser.is_done()) return read_on();
    finish({answer.result_int(), answer.body(), answer[http::field::content_type], headers_of(answer)});
  }

  void finish(const Response& response) {
    if (abandon()) handlers.on_done(response);
  }

  // Whether it was still going.
  bool abandon() {
    channel.close();
    return !std::exchange(over, true);
  }

  Channel channel;
  Timer timer;
  Url url;
  Handlers handlers;
  beast::flat_buffer buffer;
  http::response_parser<http::string_body> parser;
  bool over = false;
};

Fetch::Fetch(Loop& loop, const std::string& method, const Call& call, const std::string& body,
             Handlers handlers)
    : state_(std::make_shared<State>(loop, call.url, std::move(handlers))) {
  http::request<http::string_body> head;
  head.method_string(method);
  head.target(call.url.target.text());
  head.set(http::field::host, call.url.authority());
  add_headers(head, call.headers);
  head.content_length(body.size());

  state_->timer.set_after(call.timeout, [&state = *state_] {
    state.shared_from_this()->finish(unreachable(state.url, "no answer in time"));
  });
  state_->channel.connect(call, [state = state_, text = head_text(head) + body](const Response* failure) {
    if (failure != nullptr) return state->finish(*failure);
    state->channel.write_all(text, [state](ErrorCode /*the read reports it*/) { state->read_on(); });
  });
}

Fetch& Fetch::operator=(Fetch&& other) noexcept {
  const Fetch old(std::move(*this));
  state_ = std::move(other.state_);
  return *this;
}

Fetch::~Fetch() {
  if (state_) state_->abandon();
}

Response fetch(const std::string& method, const Call& call, const std::string& body,
               const std::function<bool(std::string_view)>& on_piece) {
  Loop loop;
  Response response{status_unreachable, "abandoned"};
  Fetch::Handlers handlers{[&](const Response& answer) { response = answer, loop.stop(); }};
  if (on_piece) {
    handlers.on_piece = [&](std::string_view piece) {
      if (!on_piece(piece)) loop.stop();
    };
  }
  const Fetch request(loop, method, call, body, std::move(handlers));
  loop.run();
  return response;
}

}  // namespace carom::net
