#include "carom/service/server.hpp"

#include "node/api.hpp"

namespace carom {
namespace {

using namespace service;

Result<> check_exposure(const ServerOptions& options, const net::Url& listen) {
  if (!options.secret.empty()) CAROM_TRY(validate_secret(options.secret));
  if (options.certificate_file.empty() != options.key_file.empty())
    return Error{"TLS needs both a certificate and its key"};
  if (listen.is_loopback() && !options.behind_proxy) return {};
  if (options.secret.empty()) {
    return Error{"serving beyond loopback needs a signing secret: give --secret-file or CAROM_SECRET"};
  }
  if (options.certificate_file.empty() && !options.behind_proxy) {
    return Error{"serving beyond loopback needs TLS: give --tls-cert and --tls-key, or --behind-proxy"};
  }
  return {};
}

Result<> check_urls(const ServerOptions& options, const net::Url& listen) {
  // Its path or query may be a secret.
  if (!options.result_url.empty() && !net::Url::parse(options.result_url))
    return Error{"the result URL is malformed"};
  if (!options.public_url.empty()) CAROM_TRY(net::Url::parse(options.public_url));
  if (!options.nats.urls.empty() && options.public_url.empty() &&
      (!listen.is_loopback() || options.behind_proxy)) {
    return Error{"a node beyond loopback needs --public-url, by which the other nodes send clients to it"};
  }
  return {};
}

}  // namespace

class Server::Parts {
 public:
  Parts(ServerOptions options, Level log_level, std::unique_ptr<Store> store)
      : node_(std::move(options), log_level, std::move(store)) {}

  Result<> start(const net::Url& listen) {
    CAROM_TRY(node_.catalog.check_format());
    CAROM_TRY(bind(listen));
    const ServerOptions& options = node_.options;
    const net::Url bound{!options.certificate_file.empty(), listen.host, listener_->port()};
    url_ = (options.public_url.empty() ? bound : net::Url::parse(options.public_url).value()).origin();

    for (const auto& shard : shards_) shard->start();
    host_.emplace(node_, shards_);
    lease_.emplace(node_, url_);
    keeper_.emplace(node_, *host_, *lease_);
    api_.emplace(node_, front_, *host_, *lease_, *keeper_);
    front_thread_ = std::thread([this] { front_.run(); });
    node_.telemetry.log(Level::info, "started", {{"url", url_}, {"node", node_.id}});
    return {};
  }

  ~Parts() {  // NOLINT(bugprone-exception-escape): only for lack of memory.
    if (front_thread_.joinable()) drain();
    // Its threads report to the shards' loops, and the rooms that used it are closed.
    node_.store.reset();
  }

  [[nodiscard]] const std::string& url() const { return url_; }

 private:
  Result<> bind(const net::Url& listen) {
    const ServerOptions& options = node_.options;
    const bool local = listen.is_loopback() && !options.behind_proxy;
    net::ListenerOptions settings{
        .host = listen.host,
        .port = listen.port,
        .loopback_hosts_only = local && options.secret.empty(),
        .origins = options.origins,
        .connections_max = options.limits.connections_max,
        .connections_per_address_max = local || options.behind_proxy
                                           ? options.limits.connections_max
                                           : options.limits.connections_per_address_max,
        .handshake_timeout = std::chrono::seconds(options.limits.handshake_seconds_max)};
    if (!options.certificate_file.empty()) {
      const auto tls = net::server_tls(options.certificate_file, options.key_file);
      CAROM_TRY(tls);
      settings.tls = *tls;
    }
    // A port that was picked for being free for TCP may be taken for UDP.
    Result<> bound;
    for (int attempt = 0; attempt == 0 || (!bound && listen.port == 0 && attempt < 8); ++attempt)
      bound = bind_once(settings);
    return bound;
  }

  Result<> bind_once(const net::ListenerOptions& settings) {
    auto listener = net::Listener::open(front_, settings, [this](const net::Exchange& exchange) {
      api_->handle(exchange, listener_->connections());
    });
    CAROM_TRY(listener);
    listener_ = std::move(*listener);
    shards_.clear();
    for (unsigned index = 0; index < node_.options.threads; ++index) {
      Shard& shard = *shards_.emplace_back(std::make_unique<Shard>(node_, static_cast<std::uint8_t>(index)));
      if (node_.options.datagrams) CAROM_TRY(shard.bind_datagrams(listener_->address(), listener_->port()));
    }
    return {};
  }

  void drain() {
    node_.draining = true;
    node_.telemetry.log(Level::info, "draining");
    const auto deadline = Clock::now() + std::chrono::seconds(node_.options.drain_seconds);
    while (node_.directory.unfinished_count() > 0 && Clock::now() < deadline) {
      std::this_thread::sleep_for(std::chrono::milliseconds(50));
    }

    // Each step stops what could hand work to the next.
    node_.stopping = true;
    front_.stop();
    front_thread_.join();
    listener_.reset();
    keeper_->stop();
    node_.requests.wait_until_idle();
    node_.upkeep.wait_until_idle();
    for (const auto& shard : shards_) shard->stop();
    node_.heavy_rooms.wait_until_idle();
    node_.replays.wait_until_idle();
    node_.deliveries.wait_until_idle();
    keeper_->close_delivered();
    lease_.reset();
    node_.telemetry.log(Level::info, "stopped");
  }

  Node node_;
  std::vector<std::unique_ptr<Shard>> shards_;
  net::Loop front_;  // Accepts, does the TLS handshakes and answers HTTP, so that the shards need not.
  std::optional<net::Listener> listener_;
  std::string url_;
  std::optional<Host> host_;
  std::optional<Lease> lease_;
  std::optional<Keeper> keeper_;
  std::optional<Api> api_;
  std::thread front_thread_;
};

Result<Server> Server::start(ServerOptions options) {
  const Result<net::Url> listen = net::Url::parse(options.listen);
  if (!listen) return Error{"must be HOST:PORT, such as 127.0.0.1:7420", options.listen};
  CAROM_TRY(check_exposure(options, *listen));
  CAROM_TRY(check_urls(options, *listen));
  const Result<Level> log_level = parse_level(options.log_level);
  CAROM_TRY(log_level);
  if (options.threads == 0) options.threads = std::thread::hardware_concurrency();
  options.threads = std::clamp(options.threads, 1U, Shard::count_max);

  auto store = options.nats.urls.empty() ? open_disk_store(options.data) : open_nats_store(options.nats);
  CAROM_TRY(store);
  auto parts = std::make_unique<Parts>(std::move(options), *log_level, std::move(*store));
  CAROM_TRY(parts->start(*listen));
  return Server(std::move(parts));
}

Server::Server(std::unique_ptr<Parts> parts) : parts_(std::move(parts)) {}
Server::Server(Server&&) noexcept = default;
Server& Server::operator=(Server&&) noexcept = default;
Server::~Server() = default;

const std::string& Server::url() const { return parts_->url(); }

}  // namespace carom
