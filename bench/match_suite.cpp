// Lockstep on a simulated network. The times are the network's own, so they are the same on any machine.
#include <fmt/format.h>

#include <algorithm>

#include "bench_scenes.hpp"
#include "carom/match/self_check.hpp"
#include "carom/match/simulated_match.hpp"
#include "carom/match/steering.hpp"
#include "harness.hpp"

namespace carom::bench {
namespace {

using namespace std::chrono_literals;

struct NetworkRun {
  std::vector<double> latencies;  // Seconds from when the server made a tick until a client had stepped it.
  double ticks_per_second = 0;
  double bytes_down = 0;  // Per client and tick, like the rest.
  double bytes_up = 0;
  double late_inputs = 0;
};

// Four scripted players on `arena`, whose 8-byte inputs change five times a second.
NetworkRun play_arena_over(Bench& bench, const Link& link) {
  const GameType game = steering_game();
  const std::uint64_t ticks = bench.size(36'000, 120);
  MatchSpec spec{.id = "bench", .setup = setup_for(game, 4), .ticks_max = ticks};
  spec.setup.scene = to_json(Scene{scenes::arena()});
  auto match = SimulatedMatch::create(spec, {game}, 1).value();

  NetworkRun run;
  std::vector<Time> made_at;
  std::vector<const Client*> clients;
  for (Seat seat = 0; seat < spec.setup.seats; ++seat) {
    SimulatedPlayer& player = match.add_player({.games = {game}, .presenting = false}, link);
    player.frame_period = 0ms;
    player.after_update = [&, tick = std::uint64_t{0}](const Client& client) mutable {
      made_at.resize(match.server()->tick(), match.now());
      for (; client.confirmed() != nullptr && tick < client.confirmed()->tick(); ++tick) {
        run.latencies.push_back(std::chrono::duration<double>(match.now() - made_at[tick]).count());
      }
    };
    clients.push_back(&player.client);
  }
  match.run_until(
      [&] { return made_at.resize(match.server()->tick(), match.now()), made_at.size() == ticks; }, 1h);
  match.run_to_end(1min);
  bench.require(static_cast<bool>(match.check_agreement(game)), "the server, clients and replay agree");

  const auto client_ticks = static_cast<double>(ticks * clients.size());
  for (const Client* client : clients) {
    run.bytes_down += static_cast<double>(client->stats().bytes_received) / client_ticks;
    run.bytes_up += static_cast<double>(client->stats().bytes_sent) / client_ticks;
  }
  run.late_inputs = static_cast<double>(match.server()->counters().late_inputs) / client_ticks;
  run.ticks_per_second = static_cast<double>(ticks - 1) /
                         std::chrono::duration<double>(made_at.back() - made_at.front()).count();
  return run;
}

void measure_lockstep(Bench& bench) {
  bench.run(
      "lossy", "four players on arena at 60 Hz: 100 ms round trip, 20 ms jitter and 5% loss, each way", [&] {
        const NetworkRun lossless = play_arena_over(bench, {.round_trip = 100ms, .jitter = 20ms});
        const NetworkRun lossy =
            play_arena_over(bench, {.round_trip = 100ms, .jitter = 20ms, .loss = 0.05_fx});
        const double usual = median(lossless.latencies);
        const auto timely =
            std::ranges::count_if(lossy.latencies, [&](double took) { return took <= usual + 2.0 / 60; });
        bench.note(fmt::format("The median tick takes {} to be confirmed without loss, and {} with it.",
                               format_seconds(usual), format_seconds(median(lossy.latencies))));
        bench.figure("tick rate", lossy.ticks_per_second, "Hz", at_least(59.99));
        bench.figure("confirmed within 2 ticks of the lossless median",
                     100 * static_cast<double>(timely) / static_cast<double>(lossy.latencies.size()), "%",
                     at_least(99));
        bench.figure("inputs that miss their tick", 100 * lossy.late_inputs * 60 / 5, "%");
        bench.figure("downstream per client and tick", std::max(lossless.bytes_down, lossy.bytes_down),
                     "bytes", at_most(100));
        bench.figure("upstream per client and tick", std::max(lossless.bytes_up, lossy.bytes_up), "bytes");
      });
}

const Suite lockstep_suite{"lockstep", "latency and bandwidth on a simulated network", measure_lockstep};

}  // namespace
}  // namespace carom::bench
