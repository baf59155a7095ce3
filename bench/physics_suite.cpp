// The headline scenes, beside the peers.
#include <algorithm>
#include <array>
#include <cmath>

#include "bench_scenes.hpp"
#include "carom/world.hpp"
#include "race.hpp"

namespace carom::bench {
namespace {

void compare_slowest_ticks(Bench& bench, const Standings& standings) {
  bench.note("Carom's slowest tick took " + format_seconds(standings.carom.slowest_tick));
  if (!standings.box2d) return;
  bench.figure("slowest tick, as a share of Box2D's",
               100 * standings.carom.slowest_tick / standings.box2d->slowest_tick, "%", at_most(100));
}

Standings race_elastic(Bench& bench, WorldDef scene, int ticks, double ratio_min) {
  const Standings standings = race(bench, {std::move(scene), bench.size(ticks, 10)}, ratio_min);
  bench.figure("energy drift", std::abs(standings.carom.energy_change), "", at_most(1e-9));
  return standings;
}

void race_pile(Bench& bench, int ticks) {
  const Standings standings = race(bench, {scenes::pile(bench.size(10'000, 50)), bench.size(ticks, 20)}, 2);
  bench.figure("worst overlap", 100 * standings.carom.overlap, "% of a radius", at_most(2));
  compare_slowest_ticks(bench, standings);
}

void race_break(Bench& bench) {
  const WorldDef table = scenes::pool_break();
  World world = World::create(table).value();
  const int ticks_max = bench.size(7'200, 60);
  int ticks = 0;
  for (; ticks < ticks_max && !world.at_rest(); ++ticks) world.step();
  bench.require(bench.tiny() || world.at_rest(), "the balls stop within a minute");
  bench.note(std::to_string(ticks) + " ticks");
  race(bench, {table, ticks}, 3);
}

// Each round goes back seven ticks and steps eight, as a client does when every input comes late.
Timing time_rollbacks(const char* name, RewindingEngine& engine, int rounds) {
  constexpr int depth = RewindingEngine::slot_count - 1;
  std::uint64_t hash = 0;
  engine.save(0);
  const double seconds = time_thread([&] {
    for (int round = 0; round < rounds; ++round) {
      engine.restore(round % RewindingEngine::slot_count);
      for (int tick = round + 1; tick <= round + depth; ++tick) {
        engine.step();
        engine.save(tick % RewindingEngine::slot_count);
        hash = engine.hash();
      }
    }
  });
  return {.label = name, .seconds = seconds, .per = "round", .hash = hash};
}

void race_rollbacks(Bench& bench) {
  const int rounds = bench.size(2'000, 3);
  std::array<Timing, 2> last;
  const auto entrant = [&](Timing& timing, const char* name, auto make) -> Measurement {
    return
        [&, name, make] { return (timing = time_rollbacks(name, *make(scenes::arena()), rounds)).seconds; };
  };
  std::vector entrants{entrant(last[0], "Carom", make_carom)};
  if constexpr (CAROM_HAS_BOX2D) {
    if (bench.peers()) entrants.push_back(entrant(last[1], "Box2D", make_box2d));
  }
  const std::vector<double> seconds = bench.medians_in_turns(entrants);
  for (std::size_t i = 0; i < seconds.size(); ++i) {
    last.at(i).seconds = seconds[i] / rounds;
    bench.timing(last.at(i));
  }
  if (seconds.size() > 1) bench.figure("speed over Box2D", seconds[1] / seconds[0], "x", at_least(10));
}

void measure_physics(Bench& bench) {
  describe_peers(bench);
  const int count = bench.size(10'000, 100);
  bench.run("gas", "10,000 elastic disks that cover 30% of a box, 600 ticks",
            [&] { compare_slowest_ticks(bench, race_elastic(bench, scenes::gas(count), 600, 10)); });
  bench.run("gas-100k", "100,000 of them, 60 ticks",
            [&] { race_elastic(bench, scenes::gas(bench.size(100'000, 200)), 60, 10); });
  bench.run("dense", "10,000 elastic disks that cover 65% of a box, 600 ticks",
            [&] { compare_slowest_ticks(bench, race_elastic(bench, scenes::dense(count), 600, 4)); });
  bench.run("mixed", "a gas with radii from 0.1 to 5, 600 ticks",
            [&] { race_elastic(bench, scenes::mixed(count), 600, 5); });
  bench.run("arena", "25 fast disks in a roomy box, 60,000 ticks",
            [&] { race_elastic(bench, scenes::arena(), 60'000, 5); });
  bench.run("pile-240", "10,000 rough disks that fall into a heap, 240 ticks",
            [&] { race_pile(bench, 240); });
  bench.run("pile-600", "the same for 600 ticks, by when it can sleep", [&] { race_pile(bench, 600); });
  bench.run("break", "sixteen balls on cloth, to rest; peers step as long with plain damping",
            [&] { race_break(bench); });
  bench.run("rewind", "restoring the arena and redoing 8 ticks, each saved and hashed",
            [&] { race_rollbacks(bench); });
}

const Suite physics_suite{"physics", "the headline scenes on one thread, beside the peers", measure_physics};

}  // namespace
}  // namespace carom::bench
