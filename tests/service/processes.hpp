// Servers as processes on loopback, for the tests and the benchmarks. What fails to start throws.
#pragma once

#include <list>

#include "carom/service/remote.hpp"
#include "matches/process.hpp"

namespace carom::test {

using namespace std::chrono_literals;
using cli::ChildProcess;
using cli::ScratchFolder;

// Whether the condition came to hold. The patience is for a busy machine, and is not what is tested.
[[nodiscard]] bool eventually(const std::function<bool()>& condition,
                              std::chrono::milliseconds patience = 30s);

std::uint16_t free_port();

// Returns the path of a self-signed certificate for a name such as "IP:127.0.0.1". Its key is PATH.key.
std::string make_certificate(const ScratchFolder& folder, const std::string& name,
                             const std::string& subject);

// `carom serve`, with its data and server.log in the folder.
struct ServerProcess {
  ServerProcess(const ScratchFolder& folder, const std::string& listen,
                const std::vector<std::string>& arguments = {});

  ChildProcess process;
  Remote remote;
};

// It logs to NAME.log in the folder.
struct NatsProcess {
  NatsProcess(const ScratchFolder& folder, const std::string& name, std::uint16_t port,
              const std::vector<std::string>& arguments = {});

  std::string url;
  ChildProcess process;
};

// Three servers, named nats0 to nats2.
struct NatsCluster {
  explicit NatsCluster(const ScratchFolder& folder);

  std::list<NatsProcess> servers;
  std::string urls;
};

}  // namespace carom::test
