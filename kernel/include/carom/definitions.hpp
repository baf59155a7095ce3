// What a world is made of. Units are the user's own; time is in seconds and angles are in radians.
//
// Each struct lists its members once in fields(), under the names that scene files use. Snapshots, scene
// files and diffs all walk that list.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "carom/fixed.hpp"

namespace carom {

// Anything outside these is refused by name. A disk that leaves them during a tick is taken out of play.
namespace limits {
inline constexpr Fixed coordinate_max = 2'000'000_fx;
inline constexpr Fixed speed_max = 500'000_fx;  // Per component; also of spin or roll times radius.
inline constexpr Fixed acceleration_max = 1'000'000_fx;
inline constexpr Fixed radius_min = 0.001_fx;
inline constexpr Fixed radius_max = 10'000_fx;
inline constexpr Fixed mass_min = 0.001_fx;
inline constexpr Fixed mass_max = 1'000'000_fx;
inline constexpr Fixed friction_max = 10_fx;
inline constexpr Fixed damping_max = 1'000_fx;
inline constexpr std::uint32_t tick_rate_min = 10;
inline constexpr std::uint32_t tick_rate_max = 1'000;
inline constexpr std::uint32_t solver_iterations_max = 1'000;
inline constexpr std::uint32_t disks_max = 4'000'000;
inline constexpr std::uint32_t parts_max = 1'000'000;  // Of each other kind, and of wall points in all.
inline constexpr std::uint32_t sensor_points_max = 64;
}  // namespace limits

// Disks are numbered from 0 in the order added, and so are links. A number is never given out twice.
using DiskId = std::uint32_t;
using LinkId = std::uint32_t;

// Collision layers, one per bit. Two disks meet when each one's `mask` has a layer of the other. Any other
// part acts on the disks that have a layer in its `mask`.
using Layers = std::uint32_t;
inline constexpr Layers all_layers = 0xFFFF'FFFF;

#define CAROM_FIELD(name) visit(#name, self.name)

struct DiskDef {
  Vec position;
  Vec velocity;
  Fixed radius;
  Fixed mass = 1_fx;
  std::optional<Fixed> restitution;  // 0 to 1. The world's if absent; likewise friction.
  std::optional<Fixed> friction;
  Fixed spin;     // About the axis out of the plane.
  Vec roll;       // About the axes in the plane. Needs cloth.
  Fixed angle;    // Orientation, for drawing.
  Fixed damping;  // Velocity and spin decay as exp(-damping * time).
  Vec force;      // Acts until it is changed.
  Layers layers = 1;
  Layers mask = all_layers;
  std::uint64_t tag = 0;  // The game's own.

  bool operator==(const DiskDef&) const = default;
  static void fields(auto& self, auto&& visit) {
    CAROM_FIELD(position), CAROM_FIELD(velocity), CAROM_FIELD(radius), CAROM_FIELD(mass);
    CAROM_FIELD(restitution), CAROM_FIELD(friction), CAROM_FIELD(spin), CAROM_FIELD(roll), CAROM_FIELD(angle);
    CAROM_FIELD(damping), CAROM_FIELD(force), CAROM_FIELD(layers), CAROM_FIELD(mask), CAROM_FIELD(tag);
  }
};

// A two-sided line of no thickness. Here and below, an absent restitution or friction means the disk's own.
struct WallDef {
  std::vector<Vec> points;
  bool closed = false;
  std::optional<Fixed> restitution;
  std::optional<Fixed> friction;
  Layers mask = all_layers;
  std::uint64_t tag = 0;

  bool operator==(const WallDef&) const = default;
  static void fields(auto& self, auto&& visit) {
    CAROM_FIELD(points), CAROM_FIELD(closed), CAROM_FIELD(restitution), CAROM_FIELD(friction);
    CAROM_FIELD(mask), CAROM_FIELD(tag);
  }
};

// A wall along a circle, from start_angle anticlockwise to end_angle. Equal angles make a whole ring.
struct ArcDef {
  Vec position;  // The centre.
  Fixed radius;
  Fixed start_angle;
  Fixed end_angle;
  std::optional<Fixed> restitution;
  std::optional<Fixed> friction;
  Layers mask = all_layers;
  std::uint64_t tag = 0;

  bool operator==(const ArcDef&) const = default;
  static void fields(auto& self, auto&& visit) {
    CAROM_FIELD(position), CAROM_FIELD(radius), CAROM_FIELD(start_angle), CAROM_FIELD(end_angle);
    CAROM_FIELD(restitution), CAROM_FIELD(friction), CAROM_FIELD(mask), CAROM_FIELD(tag);
  }
};

// A fixed circle.
struct BumperDef {
  Vec position;
  Fixed radius;
  std::optional<Fixed> kick_speed;  // A disk leaves at this speed along the normal, however it came.
  std::optional<Fixed> restitution;
  std::optional<Fixed> friction;
  Layers mask = all_layers;
  std::uint64_t tag = 0;

  bool operator==(const BumperDef&) const = default;
  static void fields(auto& self, auto&& visit) {
    CAROM_FIELD(position), CAROM_FIELD(radius), CAROM_FIELD(kick_speed), CAROM_FIELD(restitution);
    CAROM_FIELD(friction), CAROM_FIELD(mask), CAROM_FIELD(tag);
  }
};

// Takes a disk out of play when its centre enters.
struct PocketDef {
  Vec position;
  Fixed radius;
  Layers mask = all_layers;
  std::uint64_t tag = 0;

  bool operator==(const PocketDef&) const = default;
  static void fields(auto& self, auto&& visit) {
    CAROM_FIELD(position), CAROM_FIELD(radius), CAROM_FIELD(mask), CAROM_FIELD(tag);
  }
};

// A body that the game moves: it pushes disks, is not pushed, and passes through everything else. Its shape
// is all within `radius` of the line from `from` to `to`, which are relative to `position` and turn with
// `angle`. With both left at zero it is a round mallet.
struct PaddleDef {
  Vec position;
  Fixed radius;
  Vec from;
  Vec to;
  Fixed angle;
  Vec velocity;
  Fixed spin;
  std::optional<Fixed> angle_min;  // It stops turning at these, like a flipper.
  std::optional<Fixed> angle_max;
  std::optional<Fixed> restitution;
  std::optional<Fixed> friction;
  Layers mask = all_layers;
  std::uint64_t tag = 0;

  bool operator==(const PaddleDef&) const = default;
  static void fields(auto& self, auto&& visit) {
    CAROM_FIELD(position), CAROM_FIELD(radius), CAROM_FIELD(from), CAROM_FIELD(to), CAROM_FIELD(angle);
    CAROM_FIELD(velocity), CAROM_FIELD(spin), CAROM_FIELD(angle_min), CAROM_FIELD(angle_max);
    CAROM_FIELD(restitution), CAROM_FIELD(friction), CAROM_FIELD(mask), CAROM_FIELD(tag);
  }
};

// Reports when a disk starts and stops overlapping it. Its shape is all within `radius` of a point, of a
// line, or of a convex polygon.
struct SensorDef {
  std::vector<Vec> points;
  Fixed radius;
  Layers mask = all_layers;
  std::uint64_t tag = 0;

  bool operator==(const SensorDef&) const = default;
  static void fields(auto& self, auto&& visit) {
    CAROM_FIELD(points), CAROM_FIELD(radius), CAROM_FIELD(mask), CAROM_FIELD(tag);
  }
};

// Holds a disk's centre at a distance from another's or, without `other`, from a fixed anchor.
struct LinkDef {
  DiskId disk = 0;
  std::optional<DiskId> other;
  Vec anchor;
  std::optional<Fixed> length;  // The distance at the time it is added, if absent.
  bool rope = false;            // A rope only pulls; a rod also pushes.

  bool operator==(const LinkDef&) const = default;
  static void fields(auto& self, auto&& visit) {
    CAROM_FIELD(disk), CAROM_FIELD(other), CAROM_FIELD(anchor), CAROM_FIELD(length), CAROM_FIELD(rope);
  }
};

// Turns disks into billiard balls that slide, roll and stop. The defaults suit a pool table in metres.
struct ClothDef {
  Fixed sliding = 0.2_fx;
  Fixed rolling = 0.01_fx;
  Fixed spin_decay = 10.9_fx;
  Fixed g = 9.81_fx;

  bool operator==(const ClothDef&) const = default;
  static void fields(auto& self, auto&& visit) {
    CAROM_FIELD(sliding), CAROM_FIELD(rolling), CAROM_FIELD(spin_decay), CAROM_FIELD(g);
  }
};

struct WorldDef {
  std::uint32_t tick_rate = 120;
  Vec gravity;
  Fixed restitution = 1_fx;  // For each disk that gives none; likewise friction.
  Fixed friction;
  Fixed deceleration;  // Felt: speed lost per second until a disk stops.
  std::optional<ClothDef> cloth;
  std::uint32_t solver_iterations = 8;  // Passes per tick over resting contacts and links.
  std::vector<DiskDef> disks;
  std::vector<WallDef> walls;
  std::vector<ArcDef> arcs;
  std::vector<BumperDef> bumpers;
  std::vector<PocketDef> pockets;
  std::vector<PaddleDef> paddles;
  std::vector<SensorDef> sensors;
  std::vector<LinkDef> links;

  bool operator==(const WorldDef&) const = default;
  static void fields(auto& self, auto&& visit) {
    CAROM_FIELD(tick_rate), CAROM_FIELD(gravity), CAROM_FIELD(restitution), CAROM_FIELD(friction);
    CAROM_FIELD(deceleration), CAROM_FIELD(cloth), CAROM_FIELD(solver_iterations), CAROM_FIELD(disks);
    CAROM_FIELD(walls), CAROM_FIELD(arcs), CAROM_FIELD(bumpers), CAROM_FIELD(pockets), CAROM_FIELD(paddles);
    CAROM_FIELD(sensors), CAROM_FIELD(links);
  }
};

enum class PartKind : std::uint8_t { none, disk, wall, arc, bumper, pocket, paddle, sensor };

// Names one thing in a world: a disk by its id, anything else by its index in the WorldDef.
struct Part {
  PartKind kind = PartKind::none;
  std::uint32_t index = 0;

  friend constexpr auto operator<=>(Part, Part) = default;
  static void fields(auto& self, auto&& visit) { CAROM_FIELD(kind), CAROM_FIELD(index); }
};

// The enumerator's name.
const char* to_string(PartKind kind);

}  // namespace carom
