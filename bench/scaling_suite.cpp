// How Carom's own costs change with the number of disks, with sleep and with threads.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "bench_scenes.hpp"
#include "carom/json.hpp"
#include "carom/scene.hpp"
#include "carom/world.hpp"
#include "harness.hpp"

namespace carom::bench {
namespace {

void step_times(World& world, int ticks) {
  for (int tick = 0; tick < ticks; ++tick) world.step();
}

struct GasTrial {
  int count = 0;
  double bytes = 0;
  std::uint64_t hash = 0;

  double time_ticks(int ticks) {
    const WorldDef scene = scenes::gas(count);
    const std::size_t heap_before = heap_bytes();
    World world = World::create(scene).value();
    const double seconds = time_thread([&] { step_times(world, ticks); });
    hash = world.hash();
    bytes = static_cast<double>(heap_bytes() - heap_before);
    return seconds;
  }
};

void measure_growth(Bench& bench) {
  const int ticks = bench.size(60, 5);
  std::array<GasTrial, 4> trials;
  std::vector<Measurement> measurements;
  for (int count = bench.size(1'000, 1); GasTrial& trial : trials) {
    trial.count = std::exchange(count, 10 * count);
    measurements.emplace_back([&trial, ticks] { return trial.time_ticks(ticks); });
  }
  const std::vector<double> seconds = bench.medians_in_turns(measurements);
  for (std::size_t i = 0; i < trials.size(); ++i) {
    const auto [count, bytes, hash] = trials.at(i);
    bench.timing({.label = fmt::format("{} disks", count), .seconds = seconds[i] / ticks, .hash = hash});
    if (i == 0) continue;
    bench.figure(fmt::format("time, {} over {}", count, count / 10), seconds[i] / seconds[i - 1], "x",
                 at_most(13));
    bench.figure(fmt::format("memory, {} over {}", count, count / 10), bytes / trials.at(i - 1).bytes, "x",
                 at_most(11));
    bench.figure(fmt::format("memory per disk of {}", count), bytes / count, "bytes", at_most(400));
  }
}

void measure_snapshots(Bench& bench) {
  const int count = bench.size(10'000, 100);
  World world = World::create(scenes::gas(count)).value();
  step_times(world, bench.size(600, 10));
  Snapshot bytes;
  World copy;
  const auto report = [&](const char* label, const std::function<void()>& work) {
    const double seconds = bench.medians_in_turns({[&] { return time_thread(work); }})[0];
    bench.timing({.label = label, .seconds = seconds, .per = "call", .hash = world.hash()});
  };
  report("snapshot", [&] { bytes = world.snapshot(); });
  report("restore", [&] { copy.restore(bytes).value(); });
  bench.require(copy.hash() == world.hash(), "a restored world has the same hash");
  report("assignment", [&] { copy = world; });
  bench.figure("snapshot size per disk", static_cast<double>(bytes.size()) / count, "bytes", at_most(100));
}

void measure_loading(Bench& bench) {
  const int count = bench.size(1'000'000, 100);
  const std::string file = to_json(Scene{scenes::gas(count)});
  Scene scene;
  World world;
  JsonWriter state;
  const auto report = [&](const char* label, const std::function<void()>& work) {
    bench.figure(label, time_thread(work) / count * 1e9, "ns per disk");
  };
  report("reading the scene", [&] { scene = parse_scene(file).value(); });
  report("making the world", [&] { world = World::create(scene.world).value(); });
  report("printing its state", [&] { write_state(state.begin_object(), world); });
  bench.note(
      fmt::format("{} bytes in, {} out, hash {}", file.size(), state.text().size(), hash_text(world.hash())));
}

double time_hashed_ticks(Bench& bench, const char* label, World& world, int ticks) {
  std::uint64_t hash = world.hash();
  const double seconds = time_thread([&] {
    for (int tick = 0; tick < ticks; ++tick) {
      world.step();
      hash = world.hash();
    }
  });
  bench.timing({.label = label, .seconds = seconds / ticks, .hash = hash});
  return seconds / ticks;
}

void measure_sleepers(Bench& bench) {
  const int count = bench.size(100'000, 100);
  WorldDef scene = scenes::gas(count);
  // The ten that move have a pen of their own beside the rest.
  WorldDef pen = scenes::arena(10);
  const Vec shift{-20_fx, 0_fx};
  for (Vec& point : pen.walls[0].points) point += shift;
  for (DiskDef& disk : pen.disks) disk.position += shift;
  scene.walls.push_back(pen.walls[0]);
  scene.disks.insert(scene.disks.end(), pen.disks.begin(), pen.disks.end());

  World awake = World::create(scene).value();
  step_times(awake, 10);
  const double all_awake = time_hashed_ticks(bench, "all awake", awake, bench.size(60, 5));

  for (int i = 0; i < count; ++i) scene.disks[i].velocity = {};
  World dozing = World::create(scene).value();
  step_times(dozing, 120);
  bench.require(std::ranges::count(dozing.disks(), true, &DiskState::asleep) == count,
                "the still disks sleep");
  const double ten_awake = time_hashed_ticks(bench, "ten awake", dozing, bench.size(6'000, 5));
  bench.figure("cost of a tick, as a share of all awake", 100 * ten_awake / all_awake, "%", at_most(1));
}

void compare_threads(Bench& bench, const WorldDef& scene, int ticks, double ratio_min) {
  std::array<std::uint64_t, 2> hashes{};
  const auto on_threads = [&](unsigned threads) -> Measurement {
    return [&, threads] {
      World world = World::create(scene).value();
      world.set_execution({.threads = threads});
      const double elapsed = time_wall([&] { step_times(world, ticks); });
      hashes.at(threads - 1) = world.hash();
      return elapsed;
    };
  };
  const std::vector<double> seconds = bench.medians_in_turns({on_threads(1), on_threads(2)});
  bench.timing({.label = "one thread", .seconds = seconds[0] / ticks, .hash = hashes[0]});
  bench.timing({.label = "two threads", .seconds = seconds[1] / ticks, .hash = hashes[1]});
  bench.require(hashes[0] == hashes[1], "two threads give the same hash as one");
  bench.figure("speed of two threads over one", seconds[0] / seconds[1], "x", at_least(ratio_min));
}

void measure_scaling(Bench& bench) {
  bench.run("growth", "a gas of 1,000 to a million disks, 60 ticks", [&] { measure_growth(bench); });
  bench.run("snapshot", "saving and restoring a gas of 10,000 disks", [&] { measure_snapshots(bench); });
  bench.run("load", "a million disks from scene text to printed state", [&] { measure_loading(bench); });
  bench.run("sleepers", "100,000 sleeping disks and 10 moving, with a hash each tick",
            [&] { measure_sleepers(bench); });
  bench.run("threads-gas", "100,000 disks, 60 ticks, by the clock",
            [&] { compare_threads(bench, scenes::gas(bench.size(100'000, 200)), bench.size(60, 5), 1.6); });
  bench.run("threads-pile", "10,000 disks, 240 ticks, by the clock",
            [&] { compare_threads(bench, scenes::pile(bench.size(10'000, 50)), bench.size(240, 20), 1.6); });
  bench.run("threads-arena", "a small world is no slower, to within 3% of timing noise",
            [&] { compare_threads(bench, scenes::arena(), bench.size(60'000, 20), 0.97); });
}

const Suite scaling_suite{"scaling", "Carom alone: growth, memory, snapshots, sleep and threads",
                          measure_scaling};

}  // namespace
}  // namespace carom::bench
