#include "processes.hpp"

#include <thread>

#include "carom/files.hpp"
#include "carom/service/http.hpp"

namespace carom::test {
namespace {

std::vector<std::string> joined(std::vector<std::string> first, const std::vector<std::string>& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

std::string log_text(const std::string& path) {
  const Result<std::string> text = read_file(path, 1 << 20);
  return text ? *text : "";
}

}  // namespace

bool eventually(const std::function<bool()>& condition, std::chrono::milliseconds patience) {
  for (const auto deadline = net::Clock::now() + patience; net::Clock::now() < deadline;
       std::this_thread::sleep_for(2ms)) {
    if (condition()) return true;
  }
  return false;
}

std::uint16_t free_port() {
  net::Loop loop;
  return net::Listener::open(loop, {}, {})->port();
}

std::string make_certificate(const ScratchFolder& folder, const std::string& name,
                             const std::string& subject) {
  ChildProcess openssl(
      {CAROM_OPENSSL, "req", "-x509", "-newkey", "ed25519", "-nodes", "-subj", "/CN=" + name, "-addext",
       "subjectAltName=" + subject, "-out", folder / name, "-keyout", folder / (name + ".key")},
      {.error_file = folder / "openssl.log"});
  if (openssl.wait() != 0) throw std::runtime_error(log_text(folder / "openssl.log"));
  return folder / name;
}

ServerProcess::ServerProcess(const ScratchFolder& folder, const std::string& listen,
                             const std::vector<std::string>& arguments)
    : process(joined({CAROM_PROGRAM, "serve", "--listen", listen, "--data", folder / "data"}, arguments),
              {.error_file = folder / "server.log"}),
      remote{process.read_line()} {
  if (remote.url.empty()) throw std::runtime_error(log_text(folder / "server.log"));
}

NatsProcess::NatsProcess(const ScratchFolder& folder, const std::string& name, std::uint16_t port,
                         const std::vector<std::string>& arguments)
    : url("nats://127.0.0.1:" + std::to_string(port)),
      process(joined({CAROM_NATS_SERVER, "--jetstream", "--name", name, "--store_dir", folder / name,
                      "--addr", "127.0.0.1", "--port", std::to_string(port)},
                     arguments),
              {.error_file = folder / (name + ".log")}) {
  const auto log = [&] { return log_text(folder / (name + ".log")); };
  if (!eventually([&] { return log().contains("Server is ready"); })) throw std::runtime_error(log());
}

NatsCluster::NatsCluster(const ScratchFolder& folder) {
  std::array<std::string, 3> routes;
  for (std::string& route : routes) route = "nats://127.0.0.1:" + std::to_string(free_port());
  for (const std::string& route : routes) {
    const std::vector<std::string> arguments{"--cluster_name", "test",
                                             "--cluster",      route,
                                             "--routes",       routes[0] + "," + routes[1] + "," + routes[2]};
    servers.emplace_back(folder, "nats" + std::to_string(servers.size()), free_port(), arguments);
    urls += (urls.empty() ? "" : ",") + servers.back().url;
  }
}

}  // namespace carom::test
