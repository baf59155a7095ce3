#include "carom/service/url.hpp"

#include <boost/url/encode.hpp>
#include <boost/url/parse.hpp>
#include <boost/url/rfc/unreserved_chars.hpp>
#include <boost/url/url_view.hpp>

namespace carom::net {
namespace {

namespace urls = boost::urls;

Target target_of(const urls::url_view& view) {
  Target target;
  for (const std::string& segment : view.segments()) {
    if (!segment.empty()) target.path.push_back(segment);
  }
  for (const urls::param& parameter : view.params()) target.query[parameter.key] = parameter.value;
  return target;
}

std::string percent_encoded(const std::string& text) { return urls::encode(text, urls::unreserved_chars); }

}  // namespace

Result<Target> Target::parse(std::string_view text) {
  const auto view = urls::parse_origin_form(text);
  if (!view) return Error{"the request's path is malformed"};
  return target_of(*view);
}

std::string Target::text() const {
  std::string text = path.empty() ? "/" : "";
  for (const std::string& segment : path) text += "/" + percent_encoded(segment);
  char separator = '?';
  for (const auto& [key, value] : query) {
    text += std::exchange(separator, '&') + percent_encoded(key) + "=" + percent_encoded(value);
  }
  return text;
}

Result<Url> Url::parse(std::string_view text) {
  const std::string whole = (text.contains("://") ? "" : "ws://") + std::string(text);
  const Error malformed{"is not a URL such as ws://127.0.0.1:7420", std::string(text)};
  const auto view = urls::parse_uri(whole);
  if (!view || view->host_address().empty() || view->has_userinfo()) return malformed;

  const urls::scheme scheme = view->scheme_id();
  const bool secure = scheme == urls::scheme::wss || scheme == urls::scheme::https;
  if (!secure && scheme != urls::scheme::ws && scheme != urls::scheme::http) return malformed;
  // Boost.URL does not report a port that is out of range.
  if (view->has_port() && view->port() != std::to_string(view->port_number())) return malformed;
  const std::uint16_t port = view->has_port() ? view->port_number() : urls::default_port(scheme);
  return Url{secure, view->host_address(), port, target_of(*view)};
}

std::string Url::authority() const {
  return (host.contains(':') ? "[" + host + "]" : host) + ":" + std::to_string(port);
}

Url Url::with(const Target& more) const {
  Url url = *this;
  url.target.path.insert(url.target.path.end(), more.path.begin(), more.path.end());
  url.target.query = more.query;
  return url;
}

bool Url::is_loopback() const {
  if (const auto address = urls::parse_ipv4_address(host)) return address->to_bytes()[0] == 127;
  if (const auto address = urls::parse_ipv6_address(host)) return address->is_loopback();
  return host == "localhost";
}

}  // namespace carom::net
