#include "page_server.hpp"

#include <filesystem>
#include <map>
#include <random>

namespace carom::viewer {
namespace {

net::Response page_file(const std::string& name) {
  static const std::map<std::string_view, std::string_view> files = {
#include "page.inc"
  };
  static const std::map<std::string, std::string> types = {
      {".html", "text/html"}, {".css", "text/css"}, {".js", "text/javascript"}, {".svg", "image/svg+xml"}};
  const auto file = files.find(name);
  if (file == files.end()) return {.status = 404, .body = "Not found.\n"};
  return {.body = std::string{file->second},
          .content_type = types.at(std::filesystem::path{name}.extension().string()) + "; charset=utf-8",
          .headers = {{"content-security-policy", "default-src 'self'; frame-ancestors 'none'"},
                      {"referrer-policy", "no-referrer"},
                      {"x-content-type-options", "nosniff"}}};
}

std::string random_path() {
  std::random_device entropy;
  return hash_text(std::uniform_int_distribution<std::uint64_t>{}(entropy));
}

}  // namespace

Result<std::string> PageServer::listen(std::uint16_t port) {
  secret_ = random_path();
  Result<net::Listener> listener =
      net::Listener::open(loop_, {.port = port}, [this](const net::Exchange& exchange) { serve(exchange); });
  CAROM_TRY(listener);
  listener_ = std::move(listener).value();
  return url_of(secret_);
}

std::string PageServer::one_time_url() {
  one_time_secret_ = random_path();
  return url_of(one_time_secret_);
}

std::string PageServer::url_of(const std::string& secret) const {
  return "http://127.0.0.1:" + std::to_string(listener_->port()) + "/" + secret + "/index.html";
}

void PageServer::serve(const net::Exchange& exchange) {
  const std::vector<std::string>& path = exchange.request().target.path;
  if (!path.empty() && !one_time_secret_.empty() && path[0] == one_time_secret_) {
    one_time_secret_.clear();
    return exchange.respond({.status = 303, .headers = {{"location", url_of(secret_)}}});
  }
  if (path.size() != 2 || path[0] != secret_) {
    return exchange.respond({.status = 404, .body = "Open the whole address that carom view printed.\n"});
  }
  if (path[1] != "frames" || !exchange.request().upgrade) return exchange.respond(page_file(path[1]));
  session_.begin_page();
  // A frame holds 64 bytes a disk, and only one is ever on its way.
  page_ = exchange.accept({.message_bytes_max = 1 << 16, .queue_bytes_max = std::size_t{1} << 31},
                          {.on_message = [this](std::span<const std::byte> message) { answer(message); },
                           .on_close = [this](const net::Response&) { session_.end_page(); }});
}

void PageServer::answer(std::span<const std::byte> message) {
  const Result<Request> request =
      parse_request({reinterpret_cast<const char*>(message.data()), message.size()});
  if (!request) return page_.close(1007, request.error().text());
  page_.send(session_.answer(*request).finish());
}

}  // namespace carom::viewer
