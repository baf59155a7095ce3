// All that never changes in a world: its settings and fixed parts, in the world's own units. Copies of a
// world share one.
#pragma once

#include <cstdint>
#include <vector>

#include "carom/definitions.hpp"
#include "numbers/plane.hpp"
#include "search/box_tree.hpp"

namespace carom {

struct Settings {
  Int tick_rate = 0;
  Int coordinate_max = 0;
  Int sliding = 0;  // The size of the bend while a ball slides on cloth,
  Int rolling = 0;  // and while it rolls or is on felt.
  Fixed spin_decay;
  bool cloth = false;
  bool drag = false;  // Cloth or felt.
  Int inertia = 0;    // In tenths of m r^2.
  int solver_iterations = 0;

  [[nodiscard]] Int length(Fixed value) const { return value.raw * tick_rate; }
  [[nodiscard]] Raw place(Vec value) const { return {length(value.x), length(value.y)}; }
  [[nodiscard]] Fixed to_fixed(Int length) const { return {divide_rounded(length, tick_rate)}; }
  [[nodiscard]] Vec to_vec(Raw place) const { return {to_fixed(place.x), to_fixed(place.y)}; }
  [[nodiscard]] Int bend(Fixed acceleration) const { return divide_rounded(acceleration.raw, 2 * tick_rate); }
};

inline Raw to_raw(Vec value) { return {value.x.raw, value.y.raw}; }
inline Vec to_vec(Raw value) { return {Fixed{value.x}, Fixed{value.y}}; }

struct Segment {
  Raw start;
  Raw end;
  Raw axis;  // The unit vector from start to end.
  Int length = 0;

  static Segment between(Raw start, Raw end) {
    const Polar polar = to_polar(end - start);
    return {start, end, polar.unit, polar.length};
  }
};

// What a part is made of. Negative values mean the disk's own, or no kick.
struct Material {
  Int restitution = -1;
  Int friction = -1;
  Int kick = -1;

  static Material of(const auto& part) {
    return {part.restitution.value_or(Fixed{-1}).raw, part.friction.value_or(Fixed{-1}).raw};
  }
};

// One simple piece of a part.
struct Obstacle {
  enum class Shape : std::uint8_t {
    capsule,  // All within `radius` of `line`: a wall's segment or a bumper.
    ring,     // At most a quarter of the circle of `radius` around line.start, from `from` anticlockwise to
              // `to`.
    post,     // The end of an arc, at line.start.
    pocket,   // The circle of `radius` around line.start.
    sensor,   // All within `radius` of a convex outline.
  };

  Shape shape = Shape::capsule;
  Part part;
  std::uint32_t mask_index = 0;  // In State::masks.
  Segment line;
  Int radius = 0;
  Raw from;
  Raw to;
  std::uint32_t first_edge = 0;  // A sensor's outline, anticlockwise, in Scenery::edges.
  std::uint32_t edge_count = 0;
  Material material;

  [[nodiscard]] bool is_solid() const { return shape < Shape::pocket; }
};

struct Scenery {
  explicit Scenery(const WorldDef& world);

  // Where a part's mask is in State::masks, or nothing if there is no such part.
  [[nodiscard]] std::optional<std::uint32_t> mask_index(Part part) const;

  WorldDef definition;  // With all that can change left out: disks, links, gravity, masks, paddles' motion.
  Settings settings;
  std::vector<Obstacle> obstacles;
  std::vector<Segment> edges;
  std::vector<Layers> first_masks;
  BoxTree tree;  // Of the obstacles.
  std::uint64_t digest = 0;
};

// Calls visit(kind, list) for each list of parts, in the order of State::masks.
void for_each_part_list(auto& world, auto&& visit) {
  visit(PartKind::paddle, world.paddles);
  visit(PartKind::wall, world.walls);
  visit(PartKind::arc, world.arcs);
  visit(PartKind::bumper, world.bumpers);
  visit(PartKind::pocket, world.pockets);
  visit(PartKind::sensor, world.sensors);
}

}  // namespace carom
