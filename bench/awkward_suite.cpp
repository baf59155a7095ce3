// Work that is unlike the headline scenes, each kind chosen to upset some common shortcut.
#include <algorithm>

#include "bench_scenes.hpp"
#include "race.hpp"

namespace carom::bench {
namespace {

constexpr double awkward_ratio_min = 2;

WorldDef cluster_in_a_void(int count) {
  // As far out as the peers' single precision still works.
  constexpr Fixed far = 90'000_fx;
  WorldDef scene = scenes::gas(count);
  WallDef& outer = scene.walls.emplace_back(WallDef{.closed = true});
  for (const Vec corner : {Vec{-far, -far}, Vec{far, -far}, Vec{far, far}, Vec{-far, far}}) {
    outer.points.push_back(corner);
    scene.disks.push_back({.position = corner * 0.9_fx, .velocity = {3_fx, 4_fx}, .radius = 0.5_fx});
  }
  return scene;
}

Workload bullet_among_slow_disks(int count, int ticks) {
  WorldDef scene = scenes::lattice(count, 0.3_fx, 0.5_fx);
  static constexpr Vec muzzle_velocity{2'400_fx, 1'800_fx};
  scene.disks[0] = {
      .position = scene.disks[0].position, .velocity = muzzle_velocity, .radius = 0.1_fx, .mass = 0.001_fx};
  return {scene, ticks, [](Engine& engine, int tick) {
            if (tick % 10 == 0) engine.set_velocity(0, muzzle_velocity);
            engine.step();
          }};
}

WorldDef radii_of_every_size(int count) {
  constexpr Fixed side = 6'000_fx;
  WorldDef scene{.tick_rate = 60, .walls = {scenes::box(side, side)}};
  scenes::Dice dice{1};
  while (std::ssize(scene.disks) < count) {
    const std::size_t placed = scene.disks.size();
    const Fixed radius = placed < 2 ? 1'000_fx : placed < 50 ? 100_fx : placed < 1'000 ? 10_fx : 1_fx;
    const Vec position{dice.between(radius, side - radius), dice.between(radius, side - radius)};
    const bool is_free = std::ranges::all_of(scene.disks, [&](const DiskDef& other) {
      const Vec apart = other.position - position;
      const Fixed reach = other.radius + radius;
      return abs(apart.x) > reach || dot(apart, apart) > reach * reach;
    });
    if (is_free) scene.disks.push_back({position, dice.heading(30_fx), radius, radius * radius});
  }
  return scene;
}

// Ten places in eleven hold a short wall instead of a disk.
WorldDef thicket_of_walls(int wall_count) {
  WorldDef scene = scenes::lattice(wall_count + wall_count / 10, 0.1_fx, 5_fx);
  for (int i = 0; i < wall_count; ++i) {
    const DiskDef& place = scene.disks.back();
    const Vec half = place.velocity * 0.1_fx;
    scene.walls.push_back({.points = {place.position - half, place.position + half}});
    scene.disks.pop_back();
  }
  return scene;
}

void step_shaken(Engine& engine, int tick) {
  if (tick % 10 == 0) engine.set_gravity({tick % 80 < 40 ? 6_fx : -6_fx, tick % 60 < 50 ? -10_fx : 10_fx});
  engine.step();
}

Workload churning_gas(int count, int ticks) {
  return {scenes::gas(count), ticks, [count](Engine& engine, int tick) {
            constexpr int per_tick = 20;
            for (int i = 0; i < per_tick; ++i) {
              const auto disk = static_cast<DiskId>((tick * per_tick + i) % count);
              const Motion old = engine.motion(disk);
              const auto fixed = [](double value) { return Fixed::from_double(value).value(); };
              engine.replace(disk, {{fixed(old.x), fixed(old.y)}, {fixed(old.vy), fixed(old.vx)}, 0.5_fx});
            }
            engine.step();
          }};
}

// Each round casts a hundred rays from between the starting places, each a quarter of the box long.
Workload rays_through_gas(int count, int rounds, bool stepping) {
  const WorldDef scene = scenes::gas(count);
  const Fixed side = scene.walls[0].points[2].x;
  scenes::Dice dice{1};
  std::vector<std::pair<Vec, Vec>> rays;
  for (int i = 0; i < 100 * rounds; ++i) {
    const Vec from = scene.disks[dice.below(count)].position + Vec{0.7_fx, 0.7_fx};
    rays.emplace_back(from, from + dice.heading(side / 4));
  }
  const auto play = [rays, stepping](Engine& engine, int round) {
    if (stepping || round == 0) engine.step();
    for (int i = 100 * round; i < 100 * (round + 1); ++i)
      std::ignore = engine.ray_hits(rays[i].first, rays[i].second);
  };
  return {scene, rounds, play, stepping ? "tick" : "100"};
}

void measure_awkward(Bench& bench) {
  describe_peers(bench);
  const int count = bench.size(5'000, 60);
  const int ticks = bench.size(240, 10);
  const auto add = [&](const char* name, const char* description, const std::function<Workload()>& make) {
    bench.run(name, description, [&] { race(bench, make(), awkward_ratio_min); });
  };

  add("two", "2 disks in a box", [&] { return Workload{scenes::arena(2), bench.size(100'000, 10)}; });
  bench.run("million", "a gas of a million disks, 8 ticks", [&] {
    const Standings standings = race(bench, {scenes::gas(bench.size(1'000'000, 100)), 8}, awkward_ratio_min);
    bench.note("Carom made the world in " + format_seconds(standings.carom.setup));
    if (const auto peer = standings.best_peer(&Lap::setup)) {
      bench.figure("making it, over the faster peer", *peer / standings.carom.setup, "x",
                   at_least(awkward_ratio_min));
    }
  });
  add("cluster", "5,000 disks in a tight cluster, and 4 far away in a huge world",
      [&] { return Workload{cluster_in_a_void(count), ticks}; });
  add("bullet", "one disk that crosses 50 diameters a tick, among 5,000 slow ones",
      [&] { return bullet_among_slow_disks(count, ticks); });
  add("radii", "5,000 disks with radii from 1 to 1,000",
      [&] { return Workload{radii_of_every_size(count), ticks}; });
  add("walls", "1,000 disks among 10,000 wall segments",
      [&] { return Workload{thicket_of_walls(2 * count), ticks}; });
  add("deep", "a pile 5 disks wide and 200 deep, 600 ticks",
      [&] { return Workload{scenes::pile(count / 5, 1, std::max(count / 25, 6)), bench.size(600, 10)}; });
  add("shaken", "a pile of 2,000 under gravity that keeps turning, 600 ticks",
      [&] { return Workload{scenes::pile(count * 2 / 5), bench.size(600, 20), step_shaken}; });
  add("clumping", "a gas of 5,000 with restitution 0.3, 600 ticks", [&] {
    WorldDef scene = scenes::gas(count);
    scene.restitution = 0.3_fx;
    return Workload{scene, bench.size(600, 10)};
  });
  add("churn", "a gas of 5,000, with 20 disks removed and 20 added on every tick",
      [&] { return churning_gas(count, ticks); });
  add("rays", "ray casts through 5,000 disks, between two ticks",
      [&] { return rays_through_gas(count, bench.size(1'000, 2), false); });
  add("rays-stepped", "a gas of 5,000 with 100 ray casts after every tick",
      [&] { return rays_through_gas(count, ticks, true); });
}

const Suite awkward_suite{"awkward", "odd shapes of work, beside the peers", measure_awkward};

}  // namespace
}  // namespace carom::bench
