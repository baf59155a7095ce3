#include "race.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "carom/world.hpp"

namespace carom::bench {
namespace {

using EngineMaker = std::function<std::unique_ptr<Engine>(const WorldDef&)>;

double kinetic_energy(const Engine& engine, const WorldDef& scene) {
  double sum = 0;
  for (DiskId id = 0; id < scene.disks.size(); ++id) {
    const Motion motion = engine.motion(id);
    const double rim = motion.spin * scene.disks[id].radius.to_double();
    sum += scene.disks[id].mass.to_double() *
           (motion.vx * motion.vx + motion.vy * motion.vy + rim * rim / 2) / 2;
  }
  return sum;
}

// Copies the engine's disks into a still world, so that one yardstick measures every engine's overlap.
void measure_placement(const Engine& engine, const WorldDef& scene, Lap& lap) {
  Vec low{Fixed::max(), Fixed::max()};
  Vec high = -low;
  for (const WallDef& wall : scene.walls) {
    for (const Vec& point : wall.points) {
      low = {std::min(low.x, point.x), std::min(low.y, point.y)};
      high = {std::max(high.x, point.x), std::max(high.y, point.y)};
    }
  }
  WorldDef still{.walls = scene.walls};
  for (DiskId id = 0; id < scene.disks.size(); ++id) {
    const Motion motion = engine.motion(id);
    const Vec at{Fixed::from_double(motion.x).value(), Fixed::from_double(motion.y).value()};
    if (at.x < low.x || at.x > high.x || at.y < low.y || at.y > high.y) {
      ++lap.escaped;
    } else {
      still.disks.push_back({.position = at, .radius = scene.disks[id].radius});
    }
  }
  const Fixed radius_min = std::ranges::min(scene.disks, {}, &DiskDef::radius).radius;
  lap.overlap = World::create(still).value().worst_overlap().to_double() / radius_min.to_double();
}

Lap run_lap(const EngineMaker& make, const Workload& work) {
  Lap lap;
  std::unique_ptr<Engine> engine;
  lap.setup = time_thread([&] { engine = make(work.scene); });
  const double energy_at_start = kinetic_energy(*engine, work.scene);

  const int stride = work.scene.disks.size() >= 1'000 ? 1 : work.ticks;
  for (int first = 0; first < work.ticks; first += stride) {
    const double seconds = time_thread([&] {
      for (int tick = first; tick < first + stride; ++tick) work.play(*engine, tick);
    });
    lap.per_tick += seconds / work.ticks;
    lap.slowest_tick = std::max(lap.slowest_tick, seconds / stride);
  }

  lap.hash = engine->hash();
  if (energy_at_start > 0) lap.energy_change = kinetic_energy(*engine, work.scene) / energy_at_start - 1;
  measure_placement(*engine, work.scene, lap);
  return lap;
}

Lap report_laps(Bench& bench, const char* name, const std::vector<Lap>& laps, const Workload& work) {
  Lap lap = laps.back();
  for (const auto time : {&Lap::setup, &Lap::per_tick, &Lap::slowest_tick}) {
    std::vector<double> samples(laps.size());
    std::ranges::transform(laps, samples.begin(), time);
    lap.*time = median(samples);
  }

  std::string errors = fmt::format("overlap {:.2f}% of a radius", 100 * lap.overlap);
  if (work.scene.gravity == Vec{}) errors += fmt::format(", energy change {:+.2g}", lap.energy_change);
  if (lap.escaped > 0) errors += fmt::format(", {} escaped", lap.escaped);
  bench.timing({.label = name, .seconds = lap.per_tick, .per = work.per, .hash = lap.hash, .note = errors});
  return lap;
}

}  // namespace

std::uint64_t hash_motion(const Engine& engine, std::size_t disk_count) {
  std::uint64_t hash = 0;
  for (DiskId id = 0; id < disk_count; ++id) {
    const Motion motion = engine.motion(id);
    for (const double value : {motion.x, motion.y, motion.vx, motion.vy, motion.spin}) {
      hash = std::rotl(hash ^ std::bit_cast<std::uint64_t>(value), 29) * 0x9E37'79B9'7F4A'7C15;
    }
  }
  return hash;
}

std::optional<double> Standings::best_peer(double Lap::* value) const {
  if (!chipmunk) return std::nullopt;
  return std::min((*chipmunk).*value, box2d.value_or(*chipmunk).*value);
}

void describe_peers(const Bench& bench) {
  if (!bench.peers()) return;
  bench.note(
      "Chipmunk uses its spatial hash above 200 disks of like size. Debian builds it with assertions on.");
  bench.note(CAROM_HAS_BOX2D
                 ? "Box2D takes four substeps, with its bounce threshold lowered unless there is gravity."
                 : "Box2D 3.2 is not installed, so ratios are against Chipmunk alone.");
}

Standings race(Bench& bench, const Workload& work) {
  std::vector<Measurement> entrants;
  const auto enter = [&](const EngineMaker& make, std::vector<Lap>& laps) {
    entrants.emplace_back([make, &laps, &work] {
      const Lap& lap = laps.emplace_back(run_lap(make, work));
      return lap.setup + lap.per_tick * work.ticks;
    });
  };
  std::vector<Lap> carom;
  std::vector<Lap> box2d;
  std::vector<Lap> chipmunk;
  enter(make_carom, carom);
  if (bench.peers()) {
    if constexpr (CAROM_HAS_BOX2D) enter(make_box2d, box2d);
    enter(make_chipmunk, chipmunk);
  }
  bench.medians_in_turns(entrants);

  Standings standings{.carom = report_laps(bench, "Carom", carom, work)};
  bench.require(standings.carom.escaped == 0, "Carom keeps every disk inside the walls");
  if (!box2d.empty()) standings.box2d = report_laps(bench, "Box2D", box2d, work);
  if (!chipmunk.empty()) standings.chipmunk = report_laps(bench, "Chipmunk", chipmunk, work);
  return standings;
}

Standings race(Bench& bench, const Workload& work, double ratio_min) {
  const Standings standings = race(bench, work);
  if (const auto peer = standings.best_peer(&Lap::per_tick)) {
    bench.figure("speed over the faster peer", *peer / standings.carom.per_tick, "x", at_least(ratio_min));
  }
  return standings;
}

}  // namespace carom::bench
