// What stepping costs through the C library and through Python, beside the same work in C++.
#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <sstream>

#include "bench_scenes.hpp"
#include "carom.h"
#include "carom/files.hpp"
#include "carom/scene.hpp"
#include "harness.hpp"
#include "matches/process.hpp"

namespace carom::bench {
namespace {

struct Stepping {
  WorldDef world;
  std::filesystem::path scene;
  int ticks = 0;
};

Timing step_natively(const Stepping& job) {
  World world = World::create(job.world).value();
  const double seconds = time_thread([&] {
    for (int tick = 0; tick < job.ticks; ++tick) world.step();
  });
  return {.label = "C++", .seconds = seconds / job.ticks, .hash = world.hash()};
}

Timing step_from_c(const Stepping& job) {
  carom_world* world = nullptr;
  if (carom_world_load(job.scene.c_str(), &world) != CAROM_OK) throw std::runtime_error(carom_last_error());
  const double seconds = time_thread([&] {
    for (int tick = 0; tick < job.ticks; ++tick) carom_world_step(world, 1);
  });
  const std::uint64_t hash = carom_world_hash(world);
  carom_world_destroy(world);
  return {.label = "C", .seconds = seconds / job.ticks, .hash = hash};
}

Timing step_from_python(const Stepping& job) {
  cli::ChildProcess python(
      {CAROM_PYTHON, CAROM_SOURCE_DIR "/bench/step_from_python.py", job.scene, std::to_string(job.ticks)},
      {.environment = {"PYTHONPATH=" CAROM_PYTHON_PATH}});
  Timing timing{.label = "Python", .hash = 0};
  if (python.wait() != 0 || !(std::istringstream{python.output()} >> timing.seconds >> *timing.hash))
    throw std::runtime_error("step_from_python.py failed");
  return timing;
}

void compare_bindings(Bench& bench, WorldDef world, int ticks, double slowdown_max) {
  const auto name = fmt::format("carom-bench-{}.json", std::random_device{}());
  const Stepping job{std::move(world), std::filesystem::temp_directory_path() / name, ticks};
  write_file(job.scene, to_json(Scene{job.world})).value();
  std::vector ways{step_natively, step_from_c};
  if (!std::string_view{CAROM_PYTHON}.empty()) ways.push_back(step_from_python);

  // They take turns, and each keeps its best: the differences are smaller than a busy machine's noise.
  std::vector<Timing> best(ways.size(), {.seconds = 1e9});
  for (int round = 0; round < bench.size(9, 1); ++round) {
    for (std::size_t way = 0; way < ways.size(); ++way) {
      best[way] = std::ranges::min(best[way], ways[way](job), {}, &Timing::seconds);
    }
  }
  std::filesystem::remove(job.scene);
  for (const Timing& timing : best) bench.timing(timing);
  for (const Timing& timing : std::span{best}.subspan(1)) {
    bench.require(timing.hash == best[0].hash, timing.label + " ends on the same hash as C++");
    bench.figure(timing.label + "'s time over C++'s", timing.seconds / best[0].seconds, "x",
                 at_most(slowdown_max));
  }
}

void measure_bindings(Bench& bench) {
  bench.run("bindings-gas", "a gas of 10,000 disks, one tick per call",
            [&] { compare_bindings(bench, scenes::gas(bench.size(10'000, 100)), bench.size(600, 5), 1.05); });
  bench.run("bindings-arena", "25 disks, one tick per call",
            [&] { compare_bindings(bench, scenes::arena(), bench.size(200'000, 50), 1.5); });
}

const Suite bindings_suite{"bindings", "stepping from C and from Python", measure_bindings};

}  // namespace
}  // namespace carom::bench
