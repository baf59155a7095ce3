#include "carom/service/network_client.hpp"

#include "client/dialer.hpp"
#include "net/datagrams.hpp"

namespace carom {

using service::time_now;

class NetworkClient::Link {
 public:
  Link(JoinOptions options, service::Dialer dialer, net::Loop* shared_loop, std::function<void()> on_news)
      : own_loop_(shared_loop == nullptr ? std::make_unique<net::Loop>() : nullptr),
        loop_(shared_loop == nullptr ? *own_loop_ : *shared_loop),
        options_(std::move(options)),
        dialer_(std::move(dialer)),
        on_news_(std::move(on_news)),
        client_(options_.client) {
    dial();
  }

  ~Link() {  // NOLINT(bugprone-exception-escape): only for lack of memory.
    stream_.close();
    if (own_loop_) own_loop_->poll();  // Lets the last words out.
  }

  static Result<NetworkClient> join(JoinOptions options, net::Loop* loop, std::function<void()> on_news) {
    if (const Result<> valid = validate_name(options.room); !valid)
      return valid.error().within("the room's name");
    Result<service::Dialer> dialer = service::Dialer::create(options.remote);
    CAROM_TRY(dialer);
    return NetworkClient(
        std::make_unique<Link>(std::move(options), std::move(*dialer), loop, std::move(on_news)));
  }

 private:
  friend class NetworkClient;

  [[nodiscard]] bool done() const {
    return error_ || client_.phase() == ClientPhase::ended || client_.phase() == ClientPhase::failed;
  }

  void dial() {
    if (done()) return;
    options_.create ? create_room() : open_stream();
  }

  void create_room() {
    const auto on_done = [this](const net::Response& answer) {
      // A token that may not create a room may still play in one.
      if (answer.status / 100 != 2 && answer.status != 403) return retry(answer);
      if (const Result<MatchInfo> info = parse_match_info(answer.body)) match_ = info->id;
      options_.create.reset();
      open_stream();
    };
    request_ = {loop_, "PUT", dialer_.call({{"rooms", options_.room}}), to_json(*options_.create), {on_done}};
  }

  void open_stream() {
    request_ = {};
    const net::Call call =
        dialer_.call({{"rooms", options_.room}, {{"match", match_}, {"player", options_.player}}});
    stream_ = net::WebSocket::connect(
        loop_, call, {},
        {.on_message = [this](auto message) { client_.handle_message(time_now(), message), after_news(); },
         .on_close = [this](const net::Response& why) { on_close(why); },
         .on_open = [this, port = call.url.port](
                        const net::Headers& answer,
                        const std::string& address) { on_open(answer, address, port); }});
  }

  void on_open(const net::Headers& answer, const std::string& address, std::uint16_t port) {
    open_ = true;
    match_ = net::value_of(answer, "carom-match");
    dialer_.succeeded(answer);
    if (options_.client.datagrams) {
      auto socket =
          net::DatagramSocket::connect(loop_, address, port, [this](auto datagram, const net::Endpoint&) {
            client_.handle_datagram(time_now(), datagram), after_news();
          });
      if (socket) datagrams_ = std::move(*socket);  // Without one, play goes over the stream.
    }
    client_.connected(time_now());
    after_news();
  }

  void on_close(const net::Response& why) {
    if (std::exchange(open_, false)) client_.disconnected(time_now());
    hung_up_ = why;
    // What the server said last may end the match, and it is read only at the next update.
    after_news();
  }

  void retry(const net::Response& why) {
    const Result<net::Clock::duration> pause = dialer_.failed(why);
    if (pause) return pause_.set_after(*pause, [this] { dial(); });
    error_ = pause.error();
    after_news();
  }

  void after_news() {
    send_actions();
    has_news_ = true;
    if (on_news_) on_news_();
  }

  void update() {
    has_news_ = false;
    client_.update(time_now());
    send_actions();
    if (!hung_up_) return;
    stream_.close();
    datagrams_.reset();
    const net::Response why = *std::exchange(hung_up_, std::nullopt);
    if (client_.phase() == ClientPhase::connecting) retry(why);
  }

  void send_actions() {
    while (const std::optional<Action> action = client_.poll_action()) {
      if (action->kind == ActionKind::send) stream_.send(action->bytes);
      if (action->kind == ActionKind::send_datagram && datagrams_) datagrams_->send(action->bytes);
      if (action->kind == ActionKind::close && std::exchange(open_, false)) {
        stream_.close();
        hung_up_ = {net::status_unreachable, "the server has fallen silent"};
      }
    }
    if (datagrams_) datagrams_->flush();
  }

  std::unique_ptr<net::Loop> own_loop_;
  net::Loop& loop_;
  JoinOptions options_;
  service::Dialer dialer_;
  std::function<void()> on_news_;
  Client client_;
  std::string match_;
  net::Timer pause_{loop_};
  net::Fetch request_;
  net::WebSocket stream_;
  std::optional<net::DatagramSocket> datagrams_;
  bool open_ = false;
  bool has_news_ = false;
  std::optional<net::Response> hung_up_;
  std::optional<Error> error_;
};

Result<NetworkClient> NetworkClient::join(JoinOptions options) {
  return Link::join(std::move(options), nullptr, {});
}

Result<NetworkClient> NetworkClient::join(JoinOptions options, net::Loop& loop,
                                          std::function<void()> on_news) {
  return Link::join(std::move(options), &loop, std::move(on_news));
}

NetworkClient::NetworkClient(std::unique_ptr<Link> link) : link_(std::move(link)) {}
NetworkClient::NetworkClient(NetworkClient&&) noexcept = default;
NetworkClient& NetworkClient::operator=(NetworkClient&&) noexcept = default;
NetworkClient::~NetworkClient() = default;

void NetworkClient::poll() {
  if (link_->own_loop_) link_->loop_.poll();
  link_->update();
}

void NetworkClient::wait(net::Clock::time_point deadline) {
  if (link_->has_news_ || done()) return;
  if (const std::optional<Time> due = client().next_deadline())
    deadline = std::min(deadline, net::Clock::time_point(*due));
  link_->loop_.wait(deadline);
}

void NetworkClient::leave() {
  client().leave(time_now());
  link_->send_actions();
}

void NetworkClient::set_token(std::string token) { link_->dialer_.set_token(std::move(token)); }

Client& NetworkClient::client() { return link_->client_; }
const Client& NetworkClient::client() const { return link_->client_; }
bool NetworkClient::done() const { return link_->done(); }
std::optional<Error> NetworkClient::error() const {
  return client().error() ? client().error() : link_->error_;
}
const std::string& NetworkClient::match_id() const { return link_->match_; }

}  // namespace carom
