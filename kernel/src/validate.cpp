#include "validate.hpp"
#include "carom/world.hpp"

#include <algorithm>
#include <span>
#include <string>

namespace carom {
namespace {

struct AllowedRange {
  Fixed low;
  Fixed high;
  const char* reason = "";  // For a range that depends on another field.

  [[nodiscard]] constexpr bool holds(Fixed value) const { return low <= value && value <= high; }
};

namespace allowed {

constexpr AllowedRange either_way(Fixed size, const char* reason = "") { return {-size, size, reason}; }

constexpr AllowedRange coordinate = either_way(limits::coordinate_max);
constexpr AllowedRange distance{0_fx, limits::coordinate_max};
constexpr AllowedRange velocity = either_way(limits::speed_max);
constexpr AllowedRange speed{0_fx, limits::speed_max};
constexpr AllowedRange acceleration = either_way(limits::acceleration_max);
constexpr AllowedRange deceleration{0_fx, limits::acceleration_max};
constexpr AllowedRange radius{limits::radius_min, limits::radius_max};
constexpr AllowedRange margin{0_fx, limits::radius_max};
constexpr AllowedRange offset = either_way(limits::radius_max);
constexpr AllowedRange mass{limits::mass_min, limits::mass_max};
constexpr AllowedRange restitution{0_fx, 1_fx};
constexpr AllowedRange friction{0_fx, limits::friction_max};
constexpr AllowedRange damping{0_fx, limits::damping_max};
constexpr AllowedRange angle = either_way(1'000'000_fx);
constexpr AllowedRange spin = either_way(limits::speed_max / limits::radius_min);
// Short of Fixed::max(), which is where an overflow in the caller's arithmetic ends up.
constexpr AllowedRange any_number = either_way(9'000'000'000_fx);

}  // namespace allowed

std::string place_in_list(const char* list, std::size_t index) {
  return std::string{list} + "[" + std::to_string(index) + "]";
}

// Keeps the first fault among the fields that it is shown. No text is made until there is one.
class FieldChecks {
 public:
  [[nodiscard]] bool passed() const { return static_cast<bool>(result_); }
  [[nodiscard]] Result<> result() { return std::move(result_); }

  void fail(std::string place, std::string message) {
    if (passed()) result_ = Error{std::move(message), std::move(place)};
  }
  void require(const char* field, bool holds, const char* message) {
    if (!holds) fail(field, message);
  }

  void within(const char* field, Fixed value, const AllowedRange& range) {
    if (!range.holds(value)) fail_range(field, value, range);
  }
  void within(const char* field, Vec value, const AllowedRange& range) {
    within(field, value.x, range);
    within(field, value.y, range);
  }
  template <class Value>
  void within(const char* field, const std::optional<Value>& value, const AllowedRange& range) {
    if (value) within(field, *value, range);
  }
  void within(const char* field, std::uint32_t value, std::uint32_t low, std::uint32_t high) {
    within(field, Fixed::from_int(value), {Fixed::from_int(low), Fixed::from_int(high)});
  }

  void points(std::span<const Vec> list) {
    for (std::size_t i = 0; i < list.size() && passed(); ++i) {
      for (const Fixed value : {list[i].x, list[i].y}) {
        if (!allowed::coordinate.holds(value))
          fail_range(place_in_list("points", i), value, allowed::coordinate);
      }
    }
  }

  void surface(const auto& part) {
    within("restitution", part.restitution, allowed::restitution);
    within("friction", part.friction, allowed::friction);
  }
  void circle(const auto& part) {
    within("position", part.position, allowed::coordinate);
    within("radius", part.radius, allowed::radius);
  }
  void at_most(const char* field, std::size_t count, std::size_t count_max, const char* things) {
    if (count <= count_max) return;
    fail(field,
         "must have at most " + std::to_string(count_max) + " " + things + ", not " + std::to_string(count));
  }

  void nested(const char* field, const Result<>& inner) {
    if (!inner && passed()) result_ = inner.error().within(field);
  }
  void each(const char* field, const auto& list, std::size_t count_max, const auto& check) {
    at_most(field, list.size(), count_max, "entries");
    for (std::size_t i = 0; i < list.size() && passed(); ++i) {
      if (const Result<> inner = check(list[i]); !inner)
        result_ = inner.error().within(place_in_list(field, i));
    }
  }

 private:
  void fail_range(std::string place, Fixed value, const AllowedRange& range) {
    fail(std::move(place), "must be from " + to_string(range.low) + " to " + to_string(range.high) +
                               range.reason + ", not " + to_string(value));
  }

  Result<> result_;
};

// The turning rates at which a point `reach` from the axis stays within `speed`.
AllowedRange turning_range(Fixed speed, Fixed reach, const char* reason) {
  return allowed::either_way({divide_down(wide_product(speed.raw, Fixed::scale), reach.raw)}, reason);
}

Wide squared_size(Vec v) { return wide_product(v.x.raw, v.x.raw) + wide_product(v.y.raw, v.y.raw); }

// Either way round. Every corner is on one side of every edge, which also rules out stars.
bool is_convex_polygon(std::span<const Vec> corners) {
  bool left = false;
  bool right = false;
  for (std::size_t i = 0; i < corners.size(); ++i) {
    const Vec edge = corners[(i + 1) % corners.size()] - corners[i];
    if (edge == Vec{}) return false;
    for (const Vec& corner : corners) {
      const Vec to = corner - corners[i];
      const Wide side = wide_product(edge.x.raw, to.y.raw) - wide_product(edge.y.raw, to.x.raw);
      left |= side > 0;
      right |= side < 0;
    }
  }
  return left != right;
}

Result<> validate_part(const WallDef& wall) {
  FieldChecks check;
  check.points(wall.points);
  check.require(
      "points",
      std::adjacent_find(wall.points.begin(), wall.points.end(), std::not_equal_to{}) != wall.points.end(),
      "must have two or more different points");
  check.surface(wall);
  return check.result();
}

Result<> validate_part(const ArcDef& arc) {
  FieldChecks check;
  check.circle(arc);
  check.within("start_angle", arc.start_angle, allowed::angle);
  check.within("end_angle", arc.end_angle, allowed::angle);
  check.surface(arc);
  return check.result();
}

Result<> validate_part(const BumperDef& bumper) {
  FieldChecks check;
  check.circle(bumper);
  check.within("kick_speed", bumper.kick_speed, allowed::speed);
  check.surface(bumper);
  return check.result();
}

Result<> validate_part(const PocketDef& pocket) {
  FieldChecks check;
  check.circle(pocket);
  return check.result();
}

Result<> validate_part(const SensorDef& sensor) {
  FieldChecks check;
  check.require("points", !sensor.points.empty(), "must have one or more points");
  check.at_most("points", sensor.points.size(), limits::sensor_points_max, "points");
  check.points(sensor.points);
  if (check.passed() && sensor.points.size() > 2) {
    check.require("points", is_convex_polygon(sensor.points),
                  "must be the corners of a convex polygon, in order and each given once");
  }
  check.within("radius", sensor.radius, allowed::margin);
  return check.result();
}

Result<> validate_part(const ClothDef& cloth) {
  FieldChecks check;
  check.within("sliding", cloth.sliding, allowed::friction);
  check.within("rolling", cloth.rolling, allowed::friction);
  check.within("spin_decay", cloth.spin_decay, allowed::deceleration);
  const Fixed grip = std::max({cloth.sliding, cloth.rolling, 1_fx});
  check.within("g", cloth.g, {0_fx, limits::acceleration_max / grip});
  return check.result();
}

Result<> validate_link_among(const LinkDef& link, const std::vector<DiskDef>& disks) {
  FieldChecks check;
  const auto exists = [&](const char* field, DiskId disk) {
    if (disk >= disks.size()) check.fail(field, "there is no disk " + std::to_string(disk));
  };
  exists("disk", link.disk);
  if (link.other) exists("other", *link.other);
  CAROM_TRY(check.result());
  CAROM_TRY(validate(link));
  if (link.length) return {};
  const Vec span = disks[link.disk].position - (link.other ? disks[*link.other].position : link.anchor);
  return validate(LinkDef{.length = Fixed{square_root(squared_size(span))}});
}

void check_command(FieldChecks& check, const ChangeDisk& change) {
  check.within("position", change.position, allowed::coordinate);
  check.within("radius", change.radius, allowed::radius);
  check.within("mass", change.mass, allowed::mass);
  check.within("velocity", change.velocity, allowed::velocity);
  check.within("impulse", change.impulse, allowed::any_number);
  check.within("spin", change.spin, allowed::spin);
  check.within("roll", change.roll, allowed::spin);
  check.within("force", change.force, allowed::any_number);
  check.within("damping", change.damping, allowed::damping);
  check.surface(change);
}

void check_command(FieldChecks& check, const Strike& strike) {
  check.within("direction", strike.direction, allowed::any_number);
  check.require("direction", strike.direction != Vec{}, "must not be zero");
  check.within("speed", strike.speed, allowed::speed);
  check.within("tip", strike.tip, allowed::either_way(1_fx));
  if (check.passed()) {
    check.require("tip", squared_size(strike.tip) <= squared_size({1_fx, 0_fx}),
                  "must be at most 1 long, or it misses the ball");
  }
}

void check_command(FieldChecks& check, const MovePaddle& move) {
  check.within("position", move.position, allowed::coordinate);
  check.within("angle", move.angle, allowed::angle);
  check.within("velocity", move.velocity, allowed::velocity);
  check.within("spin", move.spin, allowed::spin);
}

void check_command(FieldChecks& check, const SetMask& set) {
  check.require("part.kind", set.part.kind > PartKind::disk && set.part.kind <= PartKind::sensor,
                "must be wall, arc, bumper, pocket, paddle or sensor");
}

void check_command(FieldChecks& check, const SetGravity& set) {
  check.within("gravity", set.gravity, allowed::acceleration);
}

// Only the world knows whether it has cloth.
void check_command(FieldChecks& check, const AddDisk& add) {
  check.nested("add_disk", validate(add.add_disk, true));
}
void check_command(FieldChecks& check, const AddLink& add) {
  check.nested("add_link", validate(add.add_link));
}
void check_command(FieldChecks& /*check*/, const RemoveDisk& /*remove*/) {}
void check_command(FieldChecks& /*check*/, const RemoveLink& /*remove*/) {}

}  // namespace

Result<> validate(const DiskDef& disk, bool cloth) {
  FieldChecks check;
  check.circle(disk);
  check.within("velocity", disk.velocity, allowed::velocity);
  check.within("mass", disk.mass, allowed::mass);
  check.surface(disk);
  check.within("angle", disk.angle, allowed::angle);
  check.within("damping", disk.damping, allowed::damping);
  check.require("roll", cloth || disk.roll == Vec{}, "needs a world with cloth");
  if (!check.passed()) return check.result();

  if (disk.spin != 0_fx || disk.roll != Vec{}) {
    const AllowedRange turning = turning_range(limits::speed_max, disk.radius, " at this radius");
    check.within("spin", disk.spin, turning);
    check.within("roll", disk.roll, turning);
  }
  if (disk.force != Vec{}) {
    const Fixed force_max = std::min(disk.mass * limits::acceleration_max, allowed::any_number.high);
    check.within("force", disk.force, allowed::either_way(force_max, " at this mass"));
  }
  return check.result();
}

Result<> validate(const PaddleDef& paddle) {
  FieldChecks check;
  check.circle(paddle);
  check.within("from", paddle.from, allowed::offset);
  check.within("to", paddle.to, allowed::offset);
  check.within("velocity", paddle.velocity, allowed::velocity);
  check.within("angle_min", paddle.angle_min, allowed::angle);
  const Fixed angle_min = paddle.angle_min.value_or(allowed::angle.low);
  check.within("angle_max", paddle.angle_max, {angle_min, allowed::angle.high});
  check.within("angle", paddle.angle, {angle_min, paddle.angle_max.value_or(allowed::angle.high)});
  check.surface(paddle);
  if (!check.passed()) return check.result();

  const Fixed reach =
      Fixed{square_root(std::max(squared_size(paddle.from), squared_size(paddle.to)))} + paddle.radius;
  const Fixed speed_left = limits::speed_max - std::max(abs(paddle.velocity.x), abs(paddle.velocity.y));
  check.within("spin", paddle.spin, turning_range(speed_left, reach, " at this size and velocity"));
  return check.result();
}

Result<> validate(const LinkDef& link) {
  FieldChecks check;
  check.require("other", link.other != link.disk, "must be a different disk");
  check.within("anchor", link.anchor, allowed::coordinate);
  check.within("length", link.length, allowed::distance);
  return check.result();
}

Result<> validate(const Cast& cast) {
  FieldChecks check;
  check.within("from", cast.from, allowed::coordinate);
  check.within("to", cast.to, allowed::coordinate);
  check.within("radius", cast.radius, allowed::margin);
  return check.result();
}

Result<> validate_rules(std::uint64_t version) {
  if (version >= 1 && version <= rules_version) return {};
  return Error{"there is no rules version " + std::to_string(version) + " in this build, whose newest is " +
               std::to_string(rules_version)};
}

Result<> validate_circle(Vec centre, Fixed radius) {
  FieldChecks check;
  check.within("centre", centre, allowed::coordinate);
  check.within("radius", radius, allowed::distance);
  return check.result();
}

Result<> validate_box(Vec low, Vec high) {
  FieldChecks check;
  check.within("low", low, allowed::coordinate);
  check.within("high", high, allowed::coordinate);
  check.require("high", low.x <= high.x && low.y <= high.y, "must not be below or left of low");
  return check.result();
}

Result<> validate(const Command& command) {
  FieldChecks check;
  std::visit([&](const auto& kind) { check_command(check, kind); }, command);
  return check.result();
}

Result<> validate(const WorldDef& definition) {
  FieldChecks check;
  check.within("tick_rate", definition.tick_rate, limits::tick_rate_min, limits::tick_rate_max);
  check.within("gravity", definition.gravity, allowed::acceleration);
  check.surface(definition);
  check.within("deceleration", definition.deceleration, allowed::deceleration);
  if (definition.cloth) check.nested("cloth", validate_part(*definition.cloth));
  check.within("solver_iterations", definition.solver_iterations, 1, limits::solver_iterations_max);

  std::size_t wall_points = 0;
  for (const WallDef& wall : definition.walls) wall_points += wall.points.size();
  check.at_most("walls", wall_points, limits::parts_max, "points in all");

  const auto part = [](const auto& def) { return validate_part(def); };
  check.each("disks", definition.disks, limits::disks_max,
             [&](const DiskDef& disk) { return validate(disk, definition.cloth.has_value()); });
  check.each("walls", definition.walls, limits::parts_max, part);
  check.each("arcs", definition.arcs, limits::parts_max, part);
  check.each("bumpers", definition.bumpers, limits::parts_max, part);
  check.each("pockets", definition.pockets, limits::parts_max, part);
  check.each("paddles", definition.paddles, limits::parts_max,
             [](const PaddleDef& def) { return validate(def); });
  check.each("sensors", definition.sensors, limits::parts_max, part);
  check.each("links", definition.links, limits::parts_max,
             [&](const LinkDef& link) { return validate_link_among(link, definition.disks); });
  return check.result();
}

}  // namespace carom
