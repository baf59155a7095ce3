#include "client/dialer.hpp"

#include <algorithm>
#include <sstream>

#include "digest.hpp"

namespace carom::service {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t known_nodes_max = 64;

std::vector<std::string> comma_separated(const std::string& text) {
  std::vector<std::string> items;
  std::istringstream stream(text);
  for (std::string item; std::getline(stream, item, ',');) items.push_back(item);
  return items;
}

// The rest are refusals, or say that the other side is no Carom server.
bool is_worth_retrying(unsigned status) {
  constexpr std::array retried{
      net::status_unreachable, 307U, 502U, 503U, 504U, 1000U, 1001U, 1005U, 1011U, 1012U, 1013U};
  return std::ranges::contains(retried, status);
}

// The server's words, fit for a terminal.
Error error_of(const net::Response& why) {
  std::string text = why.body.substr(0, 1000);
  std::erase_if(text, [](unsigned char letter) { return letter < ' ' || letter == 0x7F; });
  if (why.status < 100) return {text};
  return {"the server refused (" + std::to_string(why.status) + ")" + (text.empty() ? "" : ": " + text)};
}

}  // namespace

Result<Dialer> Dialer::create(const Remote& remote) {
  Dialer dialer;
  dialer.remote_ = remote;
  for (const std::string& text : comma_separated(remote.url)) {
    const Result<net::Url> url = net::Url::parse(text);
    CAROM_TRY(url);
    dialer.nodes_.push_back(*url);
  }
  if (dialer.nodes_.empty()) return Error{"the server's URL is empty"};
  if (std::ranges::any_of(dialer.nodes_, &net::Url::secure)) {
    const auto tls = net::client_tls(remote.ca_file);
    CAROM_TRY(tls);
    dialer.tls_ = *tls;
  }
  return dialer;
}

net::Call Dialer::call(const net::Target& target) const {
  // A node that hangs should not keep a client from the others for long.
  net::Call call{.url = nodes_[current_].with(target), .tls = tls_, .timeout = nodes_.size() > 1 ? 3s : 15s};
  if (!remote_.token.empty()) call.headers["authorization"] = "Bearer " + remote_.token;
  return call;
}

std::optional<std::size_t> Dialer::learn(std::string_view url) {
  Result<net::Url> node = net::Url::parse(url);
  // The token never goes from TLS to a plain connection.
  if (!node || node->secure != (tls_ != nullptr)) return std::nullopt;
  node->target = {};
  const auto known = std::ranges::find(nodes_, node->origin(), &net::Url::origin);
  if (known != nodes_.end()) return known - nodes_.begin();
  if (nodes_.size() < known_nodes_max) nodes_.emplace_back();
  nodes_.back() = *node;
  return nodes_.size() - 1;
}

void Dialer::succeeded(const net::Headers& answer) {
  answered_ = true;
  failures_ = 0;
  for (const std::string& url : comma_separated(net::value_of(answer, "carom-nodes"))) learn(url);
}

Result<Clock::duration> Dialer::failed(const net::Response& why) {
  if (failures_++ == 0) first_failure_ = Clock::now();
  const auto patience = answered_ ? remote_.patience : remote_.first_patience;
  const bool out_of_patience = Clock::now() - first_failure_ >= patience;
  if (!is_worth_retrying(why.status) || (out_of_patience && (why.status != 307 || failures_ > 8)))
    return error_of(why);

  if (why.status == 307) {
    const std::optional<std::size_t> owner = learn(net::value_of(why.headers, "location"));
    if (!owner) return Error{"the server redirects to a URL that differs in its use of TLS"};
    current_ = *owner;
    return Clock::duration(failures_ > 2 ? 20ms : 0ms);
  }
  current_ = (current_ + 1) % nodes_.size();
  // Random, so that the clients of a server that has died do not all return at once.
  const std::chrono::milliseconds pause = std::min(25ms * failures_, 300ms);
  return Clock::duration(pause / 2 + std::chrono::milliseconds(random_number() % pause.count()));
}

}  // namespace carom::service
