// Carom and its peers behind one interface, so that all of them do the same work.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "carom/definitions.hpp"

namespace carom::bench {

// Peers take a scene's disks, walls and gravity. They have no cloth, and get plain damping in its place.
inline constexpr double damping_for_cloth = 0.7;

struct Motion {
  double x = 0;
  double y = 0;
  double vx = 0;
  double vy = 0;
  double spin = 0;
};

class Engine {
 public:
  virtual ~Engine() = default;

  virtual void step() = 0;
  virtual void set_gravity(Vec gravity) = 0;
  virtual void set_velocity(DiskId disk, Vec velocity) = 0;
  // Removes a disk, and adds a new one that takes over its number.
  virtual void replace(DiskId disk, const DiskDef& fresh) = 0;
  [[nodiscard]] virtual Motion motion(DiskId disk) const = 0;
  [[nodiscard]] virtual bool ray_hits(Vec from, Vec to) const = 0;
  [[nodiscard]] virtual std::uint64_t hash() const = 0;
};

// One that can go back to an earlier tick.
class RewindingEngine : public Engine {
 public:
  static constexpr int slot_count = 9;

  virtual void save(int slot) = 0;
  virtual void restore(int slot) = 0;
};

std::unique_ptr<RewindingEngine> make_carom(const WorldDef& scene);
std::unique_ptr<RewindingEngine> make_box2d(const WorldDef& scene);  // Linked only if CAROM_HAS_BOX2D.
std::unique_ptr<Engine> make_chipmunk(const WorldDef& scene);

// Calls visit(wall, from, to) for each straight piece of each wall.
void for_each_segment(const WorldDef& scene, const auto& visit) {
  for (const WallDef& wall : scene.walls) {
    const std::size_t count = wall.points.size();
    for (std::size_t i = 0; i + (wall.closed ? 0 : 1) < count; ++i) {
      visit(wall, wall.points[i], wall.points[(i + 1) % count]);
    }
  }
}

// What stands in for a peer's state hash: it covers only the motion of the disks, so it is cheap.
std::uint64_t hash_motion(const Engine& engine, std::size_t disk_count);

}  // namespace carom::bench
