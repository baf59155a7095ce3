#include "drawing/picture.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <utility>

namespace carom::viewer {
namespace {

constexpr std::string_view wall_colour = "#8fa3bf";

Point polar(double radius, double angle) { return {radius * std::cos(angle), radius * std::sin(angle)}; }

std::vector<Point> to_points(const std::vector<Vec>& vectors) {
  std::vector<Point> points(vectors.size());
  std::ranges::transform(vectors, points.begin(), to_point);
  return points;
}

Shape round_shape(Vec centre, double radius, std::string_view fill, std::string_view stroke = {}) {
  return {.points = {to_point(centre)}, .radius = radius, .fill = fill, .stroke = stroke};
}

// The box grown by `margin`, with corners of the given radius.
Shape slab(const Bounds& box, double margin, double corner, std::string_view fill) {
  const Point inset{corner - margin, corner - margin};
  const Point low = box.low + inset;
  const Point high = box.high - inset;
  return {.points = {low, {high.x, low.y}, high, {low.x, high.y}},
          .radius = corner,
          .closed = true,
          .fill = fill};
}

std::vector<Point> arc_points(const ArcDef& arc) {
  constexpr double turn = 2 * std::numbers::pi;
  constexpr double step_max = turn / 360;
  const double start = arc.start_angle.to_double();
  double sweep = std::fmod(arc.end_angle.to_double() - start, turn);
  if (sweep <= 0) sweep += turn;
  const int steps = static_cast<int>(std::ceil(sweep / step_max));
  std::vector<Point> points;
  for (int step = 0; step <= steps; ++step) {
    points.push_back(to_point(arc.position) + polar(arc.radius.to_double(), start + sweep * step / steps));
  }
  return points;
}

Bounds box_around(const std::vector<Point>& points) {
  Bounds box;
  for (const Point point : points) box.add(point);
  return box;
}

// The box that a table's cushions lie on: they are its long sides, and the short ones make the pockets.
Bounds playing_area(const std::vector<Point>& outline) {
  const Bounds whole = box_around(outline);
  Bounds area;
  Point from = outline.back();
  for (const Point to : outline) {
    if (std::hypot(to.x - from.x, to.y - from.y) > whole.extent() / 5) area.add(from), area.add(to);
    from = to;
  }
  return area.empty() ? whole : area;
}

// The marks on the rails, which divide a table into eight by four.
void add_sights(const Bounds& area, double offset, double radius, std::vector<Shape>& shapes) {
  const auto add = [&](Point point) {
    shapes.push_back({.points = {point}, .radius = radius, .fill = "#e3d5b8"});
  };
  for (const double eighth : {1, 2, 3, 5, 6, 7}) {
    const double x = area.low.x + area.size().x * eighth / 8;
    add({x, area.low.y - offset}), add({x, area.high.y + offset});
  }
  for (const double quarter : {1, 2, 3}) {
    const double y = area.low.y + area.size().y * quarter / 4;
    add({area.low.x - offset, y}), add({area.high.x + offset, y});
  }
}

// Rails, cushions and cloth for the first wall and the arcs, in proportion to the pockets.
std::vector<Shape> billiard_table(const WorldDef& layout) {
  constexpr std::string_view cushion_colour = "#0f5a41";
  constexpr std::string_view cushion_edge = "#0a4230";
  const std::vector<Point> outline = to_points(layout.walls.front().points);
  const Bounds area = playing_area(outline);
  const double unit = layout.pockets.empty()
                          ? area.extent() / 40
                          : std::min(area.extent() / 20, layout.pockets.front().radius.to_double());
  const double cushion = 0.75 * unit;
  // What lies further back is hidden under the rails.
  const auto in_sight = [&](std::vector<Point> points) {
    for (Point& point : points) {
      point = {std::clamp(point.x, area.low.x - cushion, area.high.x + cushion),
               std::clamp(point.y, area.low.y - cushion, area.high.y + cushion)};
    }
    return points;
  };
  std::vector<Shape> shapes = {
      slab(area, cushion + 1.86 * unit, 1.6 * unit, "#24150d"),
      slab(area, cushion + 1.75 * unit, 1.5 * unit, "#66412a"),
      slab(area, cushion + 1.6 * unit, 1.4 * unit, "#52321f"),
      slab(area, cushion + 0.1 * unit, 0.2 * unit, "#362013"),
      slab(area, cushion, 0.1 * unit, cushion_colour),
  };
  if (layout.pockets.size() == 6) add_sights(area, cushion + 0.85 * unit, 0.1 * unit, shapes);
  for (const PocketDef& pocket : layout.pockets) {
    shapes.push_back(round_shape(pocket.position, 1.17 * pocket.radius.to_double(), "#1d1714"));
  }
  shapes.push_back({.points = in_sight(outline), .closed = true, .fill = "#177a58", .stroke = cushion_edge});
  for (const ArcDef& arc : layout.arcs) {
    std::vector<Point> points = arc_points(arc);
    const bool is_jaw = arc.radius.to_double() < 2 * unit;
    if (is_jaw) points.push_back(to_point(arc.position));
    shapes.push_back(
        {in_sight(points), 0, is_jaw, is_jaw ? cushion_colour : "", is_jaw ? cushion_colour : wall_colour});
  }
  return shapes;
}

std::vector<Shape> floor_within(const WallDef& wall, bool pitch) {
  const Shape floor{.points = to_points(wall.points), .closed = true, .fill = pitch ? "#1f6b3c" : "#141c28"};
  if (!pitch) return {floor};
  const Bounds box = box_around(floor.points);
  return {floor,
          {.points = {{0, box.low.y}, {0, box.high.y}}, .stroke = "#6fae86"},
          round_shape({}, box.size().y / 7, {}, "#6fae86")};
}

}  // namespace

void Bounds::add(Point centre, double radius) {
  low = {std::min(low.x, centre.x - radius), std::min(low.y, centre.y - radius)};
  high = {std::max(high.x, centre.x + radius), std::max(high.y, centre.y + radius)};
}

std::vector<Shape> scenery(const WorldDef& layout, std::string_view game) {
  const bool enclosed = !layout.walls.empty() && layout.walls.front().closed;
  const bool billiards =
      enclosed && (layout.cloth || (layout.deceleration > 0_fx && !layout.pockets.empty()));
  std::vector<Shape> shapes = billiards ? billiard_table(layout) : std::vector<Shape>{};
  if (enclosed && !billiards) shapes = floor_within(layout.walls.front(), game == football);
  for (const SensorDef& sensor : layout.sensors) {
    const bool polygon = sensor.points.size() > 2;
    shapes.push_back({to_points(sensor.points), sensor.radius.to_double(), polygon, "#1c3a3a", "#3f8f80"});
  }
  for (const PocketDef& pocket : layout.pockets) {
    shapes.push_back(round_shape(pocket.position, pocket.radius.to_double(), "#06080b"));
  }
  for (const WallDef& wall : std::span{layout.walls}.subspan(billiards ? 1 : 0)) {
    shapes.push_back({.points = to_points(wall.points), .closed = wall.closed, .stroke = wall_colour});
  }
  for (const ArcDef& arc : layout.arcs) {
    if (!billiards) shapes.push_back({.points = arc_points(arc), .stroke = wall_colour});
  }
  for (const BumperDef& bumper : layout.bumpers) {
    const double radius = bumper.radius.to_double();
    shapes.push_back(bumper.kick_speed ? round_shape(bumper.position, radius, "#5c2440", "#ff6b9d")
                                       : round_shape(bumper.position, radius, "#33415a", wall_colour));
  }
  return shapes;
}

std::vector<Shape> machinery(const World& world) {
  std::vector<Shape> shapes;
  for (const PaddleDef& paddle : world.layout().paddles) {
    const Point across = polar(1, paddle.angle.to_double());
    const auto place = [&](Vec offset) {
      return to_point(paddle.position) + across * offset.x.to_double() +
             perpendicular(across) * offset.y.to_double();
    };
    shapes.push_back(
        {.points = {place(paddle.from)}, .radius = paddle.radius.to_double(), .fill = "#f5b83d"});
    if (paddle.to != paddle.from) shapes.back().points.push_back(place(paddle.to));
  }
  for (const auto& [id, link] : world.links()) {
    const DiskState disk = *world.disk(link.disk);
    const DiskState other = link.other ? *world.disk(*link.other) : DiskState{.position = link.anchor};
    if (!disk.in_play || !other.in_play) continue;
    shapes.push_back({.points = {to_point(disk.position), to_point(other.position)}, .stroke = "#5d6d85"});
  }
  return shapes;
}

Bounds bounds_of(const World& world) {
  WorldDef solid = world.layout();
  // Away from a billiard table, a pocket may be far larger than the field that it lies behind.
  if (!solid.cloth) solid.pockets.clear();
  Bounds bounds;
  for (const std::vector<Shape>& shapes : {scenery(solid), machinery(world)}) {
    for (const Shape& shape : shapes) {
      for (const Point point : shape.points) bounds.add(point, shape.radius);
    }
  }
  // With no walls, the disks are given a second's room to move.
  const double seconds = solid.walls.empty() && solid.arcs.empty() ? 1 : 0;
  for (const DiskState& disk : world.disks()) {
    const double radius = disk.radius.to_double();
    bounds.add(to_point(disk.position), radius);
    bounds.add(to_point(disk.position) + to_point(disk.velocity) * seconds, radius * (1 + 3 * seconds));
  }
  if (bounds.empty()) bounds.add({}, 1);
  bounds.add((bounds.low + bounds.high) / 2.0, std::max(bounds.extent() / 20, 1e-3));
  return bounds;
}

std::optional<Look> look_of(std::string_view name) {
  static constexpr std::array<std::pair<std::string_view, std::string_view>, 12> colours = {{
      // The first eight are those of pool balls 1 to 8.
      {"yellow", "#f5c02c"},
      {"blue", "#2563d4"},
      {"red", "#dc3330"},
      {"purple", "#7443b6"},
      {"orange", "#f27d20"},
      {"green", "#19a35a"},
      {"brown", "#8f3f26"},
      {"black", "#17191e"},
      {"pink", "#f58fb0"},
      {"white", "#f4f1e8"},
      {"cue", "#f4f1e8"},
      {"ball", "#f4f1e8"},
  }};
  for (const auto& [word, colour] : colours) {
    if (name.starts_with(word)) return Look{.colour = colour};
  }
  for (std::size_t number = 1; number <= 15; ++number) {
    if (name == std::to_string(number))
      return Look{colours[(number - 1) % 8].second, std::string{name}, number > 8};
  }
  return std::nullopt;
}

std::optional<Look> footballer_look(const DiskState& disk) {
  if (disk.tag == 0) return std::nullopt;  // A player's is the seat plus one.
  return Look{look_of(disk.tag % 2 == 1 ? "red" : "blue")->colour,
              std::to_string(disk.tag / 2 + disk.tag % 2)};
}

DiskId cue_ball_of(const DiskNames& names, const CheckDef& check) {
  if (const Result<DiskId> named = find_disk(names, "cue")) return *named;
  return check.shot_disks.empty() ? 0 : check.shot_disks.front();
}

}  // namespace carom::viewer
