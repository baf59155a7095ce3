#include "net/channel.hpp"

#include <boost/asio/connect.hpp>
#include <boost/asio/ssl/context.hpp>
#include <boost/asio/ssl/stream.hpp>
#include <boost/asio/write.hpp>
#include <mutex>

namespace carom::net {

namespace ssl = asio::ssl;

struct Tls {
  Tls() { SSL_CTX_set_min_proto_version(context.native_handle(), TLS1_2_VERSION); }

  ssl::context context{ssl::context::tls};
};

Result<std::shared_ptr<Tls>> server_tls(const std::string& certificate_file, const std::string& key_file) {
  auto tls = std::make_shared<Tls>();
  ErrorCode error;
  if (tls->context.use_certificate_chain_file(certificate_file, error)) {
    return Error{"cannot read a PEM certificate: " + error.message(), certificate_file};
  }
  if (tls->context.use_private_key_file(key_file, ssl::context::pem, error)) {
    return Error{"cannot read the certificate's PEM key: " + error.message(), key_file};
  }
  return tls;
}

Result<std::shared_ptr<Tls>> client_tls(const std::string& authorities_file) {
  // The system's authorities take long to read and much memory, so the clients of a process share them.
  static std::mutex mutex;
  static std::map<std::string, std::weak_ptr<Tls>> in_use;
  const std::scoped_lock lock(mutex);
  if (auto shared = in_use[authorities_file].lock()) return shared;

  auto tls = std::make_shared<Tls>();
  tls->context.set_verify_mode(ssl::verify_peer);
  ErrorCode error;
  if (authorities_file.empty() ? tls->context.set_default_verify_paths(error)
                               : tls->context.load_verify_file(authorities_file, error)) {
    return Error{"cannot read PEM certificates: " + error.message(), authorities_file};
  }
  in_use[authorities_file] = tls;
  return tls;
}

struct Channel::State {
  explicit State(Loop& owner) : loop(&owner), socket(owner.context().io) {}

  void tune() {
    ErrorCode ignored;
    std::ignore = socket.set_option(asio::ip::tcp::no_delay(true), ignored);
    std::ignore = socket.set_option(asio::socket_base::keep_alive(true), ignored);
  }

  void start_tls(const Call& call, const std::function<void(const Response*)>& then) {
    secure = std::make_unique<ssl::stream<TcpSocket&>>(socket, call.tls->context);
    SSL* const session = secure->native_handle();
    const char* const host = call.url.host.c_str();
    if (X509_VERIFY_PARAM_set1_ip_asc(SSL_get0_param(session), host) != 1) {
      SSL_set_tlsext_host_name(session, host);
      if (SSL_set1_host(session, host) != 1) close();
    }
    secure->async_handshake(ssl::stream_base::client, [session, url = call.url, then](ErrorCode error) {
      if (!error) return then(nullptr);
      Response why = unreachable(url, "the TLS handshake failed: " + error.message());
      if (const long verdict = SSL_get_verify_result(session); verdict != X509_V_OK) {
        why = {status_untrusted,
               url.origin() + ": its certificate is not trusted: " + X509_verify_cert_error_string(verdict)};
      }
      then(&why);
    });
  }

  void close() {
    closed = true;
    ErrorCode ignored;
    std::ignore = socket.close(ignored);
  }

  Loop* loop;
  TcpSocket socket;
  std::unique_ptr<ssl::stream<TcpSocket&>> secure;
  std::shared_ptr<void> ticket;
  bool closed = false;
};

Channel::Channel(Loop& loop) : state_(std::make_shared<State>(loop)) {}

void Channel::accept(TcpSocket socket, const std::shared_ptr<Tls>& tls, std::shared_ptr<void> ticket,
                     const std::function<void(ErrorCode)>& then) {
  state_->socket = std::move(socket);
  state_->ticket = std::move(ticket);
  state_->tune();
  if (!tls) return then({});
  state_->secure = std::make_unique<ssl::stream<TcpSocket&>>(state_->socket, tls->context);
  state_->secure->async_handshake(ssl::stream_base::server, then);
}

void Channel::connect(const Call& call, const std::function<void(const Response*)>& then) {
  const auto fail = [url = call.url, then](ErrorCode error) {
    const Response why = unreachable(url, error.message());
    then(&why);
  };
  auto on_connected = [state = state_, call, then, fail](ErrorCode error, const asio::ip::tcp::endpoint&) {
    if (error) return fail(error);
    state->tune();
    call.url.secure ? state->start_tls(call, then) : then(nullptr);
  };
  using Resolver = asio::ip::basic_resolver<asio::ip::tcp, Executor>;
  const auto resolver = std::make_shared<Resolver>(get_executor());
  resolver->async_resolve(
      call.url.host, std::to_string(call.url.port), Resolver::numeric_service,
      [resolver, state = state_, fail, on_connected](ErrorCode error, const Resolver::results_type& found) {
        if (error || state->closed) return fail(error ? error : asio::error::operation_aborted);
        asio::async_connect(state->socket, found, on_connected);
      });
}

void Channel::move_to(Loop& loop) {
  ErrorCode error;
  const asio::ip::tcp protocol = state_->socket.local_endpoint(error).protocol();
  TcpSocket moved(loop.context().io);
  if (!error) std::ignore = moved.assign(protocol, state_->socket.release(error), error);
  state_->socket = std::move(moved);
  state_->loop = &loop;
  if (state_->secure) {
    // The stream has timers in the old loop, so a new one takes over its session.
    SSL* const session = state_->secure->native_handle();
    SSL_up_ref(session);
    state_->secure = std::make_unique<ssl::stream<TcpSocket&>>(state_->socket, session);
  }
}

void Channel::stop_sending() {
  ErrorCode ignored;
  std::ignore = state_->socket.shutdown(asio::socket_base::shutdown_send, ignored);
}

void Channel::close() { state_->close(); }

Loop& Channel::loop() const { return *state_->loop; }

std::string Channel::peer_address() const {
  ErrorCode ignored;
  return state_->socket.remote_endpoint(ignored).address().to_string();
}

void Channel::read_some(asio::mutable_buffer buffer, Completion completion) {
  if (state_->secure) return state_->secure->async_read_some(buffer, std::move(completion));
  state_->socket.async_read_some(buffer, std::move(completion));
}

void Channel::write_some(const Pair<asio::const_buffer>& buffers, Completion completion) {
  if (state_->secure) return state_->secure->async_write_some(buffers, std::move(completion));
  state_->socket.async_write_some(buffers, std::move(completion));
}

void Channel::write_all(std::string bytes, std::function<void(ErrorCode)> then) {
  const auto kept = std::make_shared<std::string>(std::move(bytes));
  asio::async_write(*this, asio::buffer(*kept),
                    [kept, then = std::move(then)](ErrorCode error, std::size_t) { then(error); });
}

}  // namespace carom::net
