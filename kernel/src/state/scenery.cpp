#include "state/scenery.hpp"

#include <algorithm>

#include "carom/trig.hpp"
#include "storage/digest.hpp"

namespace carom {
namespace {

Settings settings_of(const WorldDef& world) {
  Settings settings{.tick_rate = world.tick_rate};
  settings.coordinate_max = settings.length(limits::coordinate_max);
  settings.cloth = world.cloth.has_value();
  const ClothDef cloth = world.cloth.value_or(ClothDef{0_fx, 0_fx, 0_fx, 0_fx});
  settings.sliding = settings.bend(cloth.sliding * cloth.g);
  settings.rolling = settings.bend(cloth.rolling * cloth.g + world.deceleration);
  settings.spin_decay = cloth.spin_decay;
  settings.drag = settings.cloth || settings.rolling > 0;
  settings.inertia = settings.cloth ? 4 : 5;
  settings.solver_iterations = static_cast<int>(world.solver_iterations);
  return settings;
}

// Cuts each part into obstacles, and notes a box around each.
class ObstacleMaker {
 public:
  explicit ObstacleMaker(Scenery& scenery) : scenery_(scenery), settings_(scenery.settings) {}

  void add(Part part, const auto& definition) {
    common_ = {.part = part, .mask_index = static_cast<std::uint32_t>(scenery_.first_masks.size())};
    scenery_.first_masks.push_back(definition.mask);
    cut(definition);
  }

  std::vector<Box> boxes;

 private:
  using Shape = Obstacle::Shape;

  Obstacle& emit(Shape shape, Raw start, Raw end, Int radius) {
    boxes.push_back(Box::around(start, end).grown(static_cast<double>(radius)));
    Obstacle& obstacle = scenery_.obstacles.emplace_back(common_);
    obstacle.shape = shape;
    obstacle.line = Segment::between(start, end);
    obstacle.radius = radius;
    return obstacle;
  }
  Obstacle& emit_circle(Shape shape, const auto& circle) {
    const Raw centre = settings_.place(circle.position);
    return emit(shape, centre, centre, settings_.length(circle.radius));
  }

  void cut(const PaddleDef& /*moves*/) {}
  void cut(const PocketDef& pocket) { emit_circle(Shape::pocket, pocket); }

  void cut(const BumperDef& bumper) {
    common_.material = Material::of(bumper);
    common_.material.kick = bumper.kick_speed.value_or(Fixed{-1}).raw;
    emit_circle(Shape::capsule, bumper);
  }

  void cut(const WallDef& wall) {
    common_.material = Material::of(wall);
    const std::size_t count = wall.points.size();
    for (std::size_t i = 0; i < (wall.closed && count > 2 ? count : count - 1); ++i) {
      const Raw start = settings_.place(wall.points[i]);
      const Raw end = settings_.place(wall.points[(i + 1) % count]);
      if (start != end) emit(Shape::capsule, start, end, 0);
    }
  }

  void cut(const ArcDef& arc) {
    common_.material = Material::of(arc);
    const Int turn = 2 * pi.raw;
    const Int given = ((arc.end_angle - arc.start_angle).raw % turn + turn) % turn;
    // A whole turn typed to a few places may come out a hair over, which is not meant as a sliver.
    const bool whole = given == 0 || (given < 100'000 && abs(arc.end_angle - arc.start_angle) > pi);
    const Int sweep = whole ? turn : given;
    const Int pieces = sweep / (turn / 4) + 1;
    const Raw centre = settings_.place(arc.position);
    const Int radius = settings_.length(arc.radius);
    const auto direction = [&](Int piece) {
      return grid::direction(arc.start_angle + Fixed{sweep * piece / pieces});
    };
    for (Int piece = 0; piece < pieces; ++piece) {
      Obstacle& ring = emit_circle(Shape::ring, arc);
      ring.from = direction(piece);
      ring.to = direction(piece + 1);
      const Segment chord =
          Segment::between(centre + times(ring.from, radius), centre + times(ring.to, radius));
      boxes.back() = Box::around(chord.start, chord.end).grown(static_cast<double>(chord.length) / 4);
    }
    if (whole) return;
    for (const Raw end : {centre + times(direction(0), radius), centre + times(direction(pieces), radius)})
      emit(Shape::post, end, end, 0);
  }

  void cut(const SensorDef& sensor) {
    std::vector<Raw> corners;
    corners.reserve(sensor.points.size());
    for (const Vec point : sensor.points) corners.push_back(settings_.place(point));
    if (is_clockwise(corners)) std::reverse(corners.begin(), corners.end());
    Obstacle& obstacle = emit(Shape::sensor, corners[0], corners[0], settings_.length(sensor.radius));
    obstacle.first_edge = static_cast<std::uint32_t>(scenery_.edges.size());
    obstacle.edge_count = corners.size() > 2 ? static_cast<std::uint32_t>(corners.size()) : 1;
    for (std::size_t i = 0; i < obstacle.edge_count; ++i) {
      const Segment edge = Segment::between(corners[i], corners[(i + 1) % corners.size()]);
      scenery_.edges.push_back(edge);
      boxes.back() =
          boxes.back().with(Box::around(edge.start, edge.end).grown(static_cast<double>(obstacle.radius)));
    }
  }

  static bool is_clockwise(const std::vector<Raw>& convex) {
    return std::any_of(convex.begin(), convex.end(), [&](Raw corner) {
      return wide_cross(convex[1 % convex.size()] - convex[0], corner - convex[0]) < 0;
    });
  }

  Scenery& scenery_;
  const Settings& settings_;
  Obstacle common_;
};

WorldDef without_disks(const WorldDef& world) {
  return {.tick_rate = world.tick_rate,
          .restitution = world.restitution,
          .friction = world.friction,
          .deceleration = world.deceleration,
          .cloth = world.cloth,
          .solver_iterations = world.solver_iterations,
          .walls = world.walls,
          .arcs = world.arcs,
          .bumpers = world.bumpers,
          .pockets = world.pockets,
          .paddles = world.paddles,
          .sensors = world.sensors};
}

}  // namespace

Scenery::Scenery(const WorldDef& world) : definition(without_disks(world)), settings(settings_of(world)) {
  ObstacleMaker maker{*this};
  for_each_part_list(definition, [&](PartKind kind, auto& list) {
    for (std::uint32_t index = 0; index < list.size(); ++index) {
      maker.add({kind, index}, list[index]);
      list[index].mask = all_layers;
    }
  });
  for (PaddleDef& paddle : definition.paddles) {
    paddle.position = paddle.velocity = {};
    paddle.spin = 0_fx;
    paddle.angle = paddle.angle_min.value_or(paddle.angle_max.value_or(0_fx));
  }
  tree = BoxTree{maker.boxes};
  digest = digest_of(definition);
}

std::optional<std::uint32_t> Scenery::mask_index(Part part) const {
  std::optional<std::uint32_t> found;
  std::uint32_t first = 0;
  for_each_part_list(definition, [&](PartKind kind, const auto& list) {
    if (kind == part.kind && part.index < list.size()) found = first + part.index;
    first += static_cast<std::uint32_t>(list.size());
  });
  return found;
}

}  // namespace carom
