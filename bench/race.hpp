// Runs one piece of work on Carom and on each peer, on one thread, and reports their times and errors.
#pragma once

#include <functional>
#include <optional>

#include "engines/engine.hpp"
#include "harness.hpp"

namespace carom::bench {

struct Workload {
  WorldDef scene;
  int ticks = 0;
  std::function<void(Engine&, int tick)> play = [](Engine& engine, int /*tick*/) { engine.step(); };
  std::string per = "tick";  // What one call of `play` is.
};

// One engine's run. Times are in CPU seconds.
struct Lap {
  double setup = 0;
  double per_tick = 0;
  double slowest_tick = 0;  // Only of scenes large enough that reading the clock costs nothing.
  std::uint64_t hash = 0;
  double energy_change = 0;  // Of the kinetic energy, as a share of that at the start.
  double overlap = 0;        // The deepest at the end, in the smallest disk's radii.
  int escaped = 0;           // Disks that ended outside the box around all walls.
};

struct Standings {
  Lap carom;
  std::optional<Lap> box2d;
  std::optional<Lap> chipmunk;

  // The lower of the peers' values, if any ran.
  [[nodiscard]] std::optional<double> best_peer(double Lap::* value) const;
};

// Says which peers there are and how they are set up.
void describe_peers(const Bench& bench);

Standings race(Bench& bench, const Workload& work);
// Also records how many times faster than the faster peer Carom was.
Standings race(Bench& bench, const Workload& work, double ratio_min);

}  // namespace carom::bench
