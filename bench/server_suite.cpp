// `carom serve` as a process with one thread for rooms, under bots in this one: rooms of four on `arena` at
// 60 Hz, simulated and recorded. Its CPU time covers all its threads.
#include <fmt/core.h>

#include <cmath>
#include <csignal>
#include <cstdlib>
#include <future>
#include <thread>

#include "bare_relay.hpp"
#include "bench_scenes.hpp"
#include "carom/games/stock.hpp"
#include "carom/scene.hpp"
#include "carom/service/bot.hpp"
#include "harness.hpp"
#include "matches/shared.hpp"
#include "processes.hpp"

namespace carom::bench {
namespace {

using namespace std::chrono_literals;
using test::ScratchFolder;
using test::ServerProcess;

const std::vector<std::string> one_thread{"--threads", "1"};

double server_metric(const Remote& remote, const std::string& name) {
  return read_metrics(remote).value().at(name);
}

LoadOptions arena_load(const Bench& bench, const Remote& remote, int rooms) {
  return {.remote = remote,
          .games = stock_games(),
          .room = {.scene = to_json(Scene{scenes::arena()}), .players = 4},
          .rooms = static_cast<std::size_t>(bench.size(rooms, 1)),
          .duration = std::chrono::milliseconds(bench.size(5000, 100))};
}

LoadReport checked_load(Bench& bench, const LoadOptions& options) {
  LoadReport report = run_load(options).value();
  bench.require(report.desyncs == 0, "no hash differs");
  bench.require(report.failures == 0, "no client fails");
  return report;
}

double ticks_per_second(const LoadReport& report) {
  return static_cast<double>(report.client_ticks) / static_cast<double>(report.clients) / report.seconds;
}

LoadReport measure_transport(Bench& bench, int rooms, bool datagrams, bool tls) {
  const ScratchFolder folder;
  std::vector<std::string> arguments = one_thread;
  const std::string certificate = tls ? test::make_certificate(folder, "own", "IP:127.0.0.1") : "";
  if (tls) arguments.insert(arguments.end(), {"--tls-cert", certificate, "--tls-key", certificate + ".key"});
  ServerProcess server(folder, "127.0.0.1:0", arguments);
  server.remote.ca_file = certificate;
  const double empty_bytes = server_metric(server.remote, "process_resident_memory_bytes");
  LoadOptions options = arena_load(bench, server.remote, rooms);
  options.datagrams = datagrams;
  const LoadReport report = checked_load(bench, options);

  const std::string label = std::string(datagrams ? "datagrams" : "WebSocket") + (tls ? " with TLS" : "");
  bench.timing(
      {.label = label,
       .seconds = report.server.cpu_seconds_per_client_tick,
       .per = "client and tick",
       .note = fmt::format("{} clients, {} on datagrams", report.clients, report.clients_on_datagrams)});
  const auto unless_tls = [tls](Target target) { return tls ? std::nullopt : std::optional(target); };
  // Short of the full rate, the machine is saturated, and the other figures say little.
  bench.figure(label + ", ticks that each client gets", ticks_per_second(report), "a second", at_least(59));
  bench.figure(label + ", ticks sent within 2 ms", 100 * report.server.punctual_share, "%",
               unless_tls(at_least(99)));
  bench.figure(label + ", memory per client",
               (report.server.resident_bytes - empty_bytes) / 1024 / static_cast<double>(report.clients),
               "KiB", unless_tls(at_most(32)));
  return report;
}

void measure_cpu(Bench& bench, int rooms) {
  const LoadReport stream = measure_transport(bench, rooms, false, false);
  // A bot's input changes five times a second, and a ping now and then makes about six messages.
  constexpr unsigned ticks_per_input = 10;
  const auto per_tick = [&](std::uint64_t bytes) {
    return static_cast<double>(bytes) / static_cast<double>(std::max<std::uint64_t>(stream.client_ticks, 1));
  };
  const RelayTraffic traffic{
      .rooms = stream.clients / 4,
      .tick_bytes = static_cast<std::size_t>(std::ceil(per_tick(stream.bytes_received))),
      .input_bytes = static_cast<std::size_t>(std::ceil(per_tick(stream.bytes_sent) * ticks_per_input)),
      .ticks_per_input = ticks_per_input,
      .duration = arena_load(bench, {}, 1).duration};
  const double relay = measure_bare_relay(traffic);
  bench.timing({.label = "bare Asio TCP relay",
                .seconds = relay,
                .per = "client and tick",
                .note = fmt::format("{} bytes down on each tick, {} up on every tenth", traffic.tick_bytes,
                                    traffic.input_bytes)});
  const auto compare = [&](const char* label, const LoadReport& report, std::optional<Target> target) {
    bench.figure(fmt::format("{}, CPU against the bare relay", label),
                 report.server.cpu_seconds_per_client_tick / relay, "x", target);
  };
  compare("WebSocket", stream, at_most(1.3));
  compare("datagrams", measure_transport(bench, rooms, true, false), at_most(1));
  compare("WebSocket with TLS", measure_transport(bench, rooms, false, true), {});
  compare("datagrams with TLS", measure_transport(bench, rooms, true, true), {});
}

void measure_churn(Bench& bench) {
  const ScratchFolder folder;
  const ServerProcess server(folder, "127.0.0.1:0", one_thread);
  LoadOptions options = arena_load(bench, server.remote, 250);
  const char* const soak = secure_getenv("CAROM_SOAK_SECONDS");
  const std::uint64_t seconds = soak != nullptr ? std::stoul(soak) : bench.size(20, 1);
  options.duration = std::chrono::seconds(seconds);
  options.room.ticks = std::min<std::uint64_t>(seconds * 12, 1800);
  const double empty_bytes = server_metric(server.remote, "process_resident_memory_bytes");
  std::vector<double> samples;  // Bytes per client.
  options.on_second = [&](std::uint64_t) {
    samples.push_back((server_metric(server.remote, "process_resident_memory_bytes") - empty_bytes) /
                      static_cast<double>(4 * options.rooms));
  };
  const LoadReport report = checked_load(bench, options);
  bench.require(test::eventually([&] { return server_metric(server.remote, "carom_connections") == 1; }),
                "every connection is freed");
  bench.note(fmt::format("{} matches finished in {} s; CAROM_SOAK_SECONDS=600 makes it a soak",
                         report.matches_finished, seconds));
  const auto quarter = [&](std::ptrdiff_t index) {
    const auto start = samples.begin() + std::ssize(samples) * index / 4;
    return median({start, start + std::max<std::ptrdiff_t>(std::ssize(samples) / 4, 1)}) / 1024;
  };
  bench.figure("memory per client, second quarter", quarter(1), "KiB", at_most(32));
  bench.figure("memory per client, last quarter", quarter(3), "KiB", at_most(32));
}

void measure_waiting(Bench& bench) {
  const ScratchFolder folder;
  const ServerProcess server(folder, "127.0.0.1:0", one_thread);
  net::Loop loop;
  std::vector<NetworkClient> clients;
  const auto poll_for = [&](std::chrono::milliseconds duration) {
    for (const auto end = net::Clock::now() + duration; net::Clock::now() < end;
         std::this_thread::sleep_for(16ms)) {
      loop.poll();
      for (NetworkClient& client : clients) client.poll();
    }
  };
  const int rooms = bench.size(250, 1);
  for (int index = 0; index < 2 * rooms; ++index) {
    const JoinOptions join{
        server.remote, std::to_string(index / 2), RoomSpec{.game = "eight-ball"}, {}, {stock_games()}};
    clients.push_back(NetworkClient::join(join, loop).value());
  }
  bench.require(test::eventually([&] {
                  poll_for(100ms);
                  return std::ranges::count(list_rooms(server.remote).value(), MatchPhase::idle,
                                            &MatchInfo::phase) == rooms;
                }),
                "every match comes to wait");
  const double before = server_metric(server.remote, "process_cpu_seconds_total");
  const double seconds = time_wall([&] { poll_for(std::chrono::milliseconds(bench.size(4000, 50))); });
  const double used = server_metric(server.remote, "process_cpu_seconds_total") - before;
  bench.figure("CPU per waiting match", 1e6 * used / seconds / rooms, "us a second");
}

double cpu_seconds_of(const test::NatsCluster& nats) {
  double seconds = 0;
  for (const test::NatsProcess& server : nats.servers) {
    clockid_t clock{};
    timespec used{};
    if (clock_getcpuclockid(server.process.id(), &clock) != 0 || clock_gettime(clock, &used) != 0) return NAN;
    seconds += static_cast<double>(used.tv_sec) + 1e-9 * static_cast<double>(used.tv_nsec);
  }
  return seconds;
}

void measure_cluster(Bench& bench) {
  const ScratchFolder folder;
  const test::NatsCluster nats(folder);
  const std::vector<std::string> arguments{"--threads", "1", "--nats", nats.urls};
  const ServerProcess first(folder, "127.0.0.1:0", arguments);
  const ServerProcess second(folder, "127.0.0.1:0", arguments);
  LoadOptions options = arena_load(bench, first.remote, 50);

  std::vector<double> nats_seconds;
  options.on_second = [&](std::uint64_t) { nats_seconds.push_back(cpu_seconds_of(nats)); };
  const LoadReport report = checked_load(bench, options);
  const double client_ticks_per_second = static_cast<double>(report.client_ticks) / report.seconds;
  const double nats_cores =
      (nats_seconds.back() - nats_seconds.front()) / static_cast<double>(nats_seconds.size() - 1);
  bench.note(fmt::format("{} clients, {:.1f} ticks a second", report.clients, ticks_per_second(report)));
  bench.figure("node CPU per client and tick", 1e6 * report.server.cpu_seconds_per_client_tick, "us");
  bench.figure("CPU of the three NATS servers per room and tick", 4e6 * nats_cores / client_ticks_per_second,
               "us");

  std::future<double> takeover;
  options.duration = 8s;
  options.remote.url += "," + second.remote.url;
  options.on_second = [&](std::uint64_t elapsed) {
    if (elapsed != 1) return;
    first.process.signal(SIGKILL);
    takeover = std::async(std::launch::async, time_wall, [&] {
      std::ignore = test::eventually([&] {
        std::this_thread::sleep_for(20ms);
        return server_metric(second.remote, "carom_rooms") >= static_cast<double>(options.rooms);
      });
    });
  };
  checked_load(bench, options);
  bench.figure("from a node's death until another hosts all its rooms", takeover.get(), "s", at_most(5));
}

void measure_server(Bench& bench) {
  cli::raise_open_file_limit();
  bench.run("cpu", "1,000 clients on one thread, beside a bare relay", [&] { measure_cpu(bench, 250); });
  // A saturated core gives the server and the relay the same figure, whatever they would need.
  bench.run("cpu-400", "the same with 400 clients", [&] { measure_cpu(bench, 100); });
  bench.run("churn", "memory while matches end and begin", [&] { measure_churn(bench); });
  bench.run("waiting", "matches of eight-ball that wait for a shot", [&] { measure_waiting(bench); });
  // Its elections and leases take seconds at any size, and the cluster's own tests run the same code.
  if (!bench.tiny()) bench.run("cluster", "two nodes on three NATS servers", [&] { measure_cluster(bench); });
}

const Suite server_suite{"server", "the server under load, alone and in a cluster", measure_server};

}  // namespace
}  // namespace carom::bench
