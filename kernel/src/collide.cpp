#include "carom/collide.hpp"

#include "carom/grid_law.hpp"
#include "carom/trig.hpp"
#include "validate.hpp"

namespace carom {
namespace {

constexpr Fixed normal_component_max = 4'000'000'000_fx;  // Below 2^62 units.

Result<> validate_body(const BasicBody<Fixed>& body, const char* name) {
  const Result<> valid =
      validate(DiskDef{.velocity = body.velocity, .radius = 1_fx, .mass = body.mass}, false);
  return valid ? valid : valid.error().within(name);
}

Result<> validate_contact(Vec normal, Fixed restitution) {
  if (normal == Vec{}) return Error{"must not be zero", "normal"};
  if (std::max(abs(normal.x), abs(normal.y)) > normal_component_max) {
    return Error{"must have components of at most " + to_string(normal_component_max), "normal"};
  }
  return validate(DiskDef{.radius = 1_fx, .restitution = restitution}, false);
}

Result<Vec> velocity_of(Course course, const char* place) {
  if (course.speed >= 0_fx && course.speed <= limits::speed_max) return polar(course.speed, course.heading);
  return Error{"must be from 0 to " + to_string(limits::speed_max) + ", not " + to_string(course.speed),
               place};
}

grid::Raw units_of(Vec vector) { return {vector.x.raw, vector.y.raw}; }
Vec from_units(grid::Raw vector) { return {{vector.x}, {vector.y}}; }
TotalVec momentum_total(grid::Impulse momentum) {
  return {Total::decimal(momentum.x, 18), Total::decimal(momentum.y, 18)};
}

bool closes_at_all(grid::Raw d, grid::Raw u) { return grid::closes_faster_than(0, d, u); }

Conserved<Total> conserved_by(const grid::Mover& a, const grid::Mover& b) {
  Conserved<Total> sums;
  for (const grid::Mover& mover : {a, b}) {
    const grid::Impulse remainder{mover.remainder.x, mover.remainder.y};
    const grid::Impulse momentum = grid::momentum_of(mover.velocity, mover.mass) + remainder;
    sums.momentum += momentum_total(momentum);
    // Halving is five tenths.
    sums.energy += Total::product(momentum.x + remainder.x, mover.velocity.x * 5, 28) +
                   Total::product(momentum.y + remainder.y, mover.velocity.y * 5, 28);
  }
  return sums;
}

}  // namespace

Result<Aftermath> collide(const Collision& collision) {
  CAROM_TRY(validate_body(collision.a, "a"));
  CAROM_TRY(validate_body(collision.b, "b"));
  CAROM_TRY(validate_contact(collision.normal, collision.restitution));

  grid::Mover a{.velocity = units_of(collision.a.velocity), .mass = collision.a.mass.raw};
  grid::Mover b{.velocity = units_of(collision.b.velocity), .mass = collision.b.mass.raw};
  const grid::Raw d = -units_of(collision.normal);
  Aftermath aftermath{.before = conserved_by(a, b)};
  if (closes_at_all(d, a.velocity - b.velocity)) {
    aftermath.impulse = momentum_total(grid::bounce(a, b, d, collision.restitution.raw));
  }
  aftermath.velocity_a = from_units(a.velocity);
  aftermath.velocity_b = from_units(b.velocity);
  aftermath.after = conserved_by(a, b);
  if (collision.flip_y) aftermath.mirror();
  return aftermath;
}

Result<Both<Fixed>> collide_on_line(const LineCollision& collision) {
  const Result<Aftermath> aftermath = collide(collision.in_the_plane());
  CAROM_TRY(aftermath);
  return Both<Fixed>{aftermath->velocity_a.x, aftermath->velocity_b.x};
}

Result<Vec> reflect(const Reflection& reflection) {
  CAROM_TRY(validate_body({.velocity = reflection.velocity}, "disk"));
  CAROM_TRY(validate_contact(reflection.normal, reflection.restitution));

  grid::Mover disk{.velocity = units_of(reflection.velocity), .mass = Fixed::scale};
  const grid::Raw d = units_of(reflection.normal);
  if (closes_at_all(d, disk.velocity)) grid::bounce_off(disk, d, {}, reflection.restitution.raw);
  return from_units({disk.velocity.x, reflection.flip_y ? -disk.velocity.y : disk.velocity.y});
}

Result<Collision> AngleCollision::in_the_plane() const {
  const Result<Vec> velocity_a = velocity_of(a, "a.speed");
  const Result<Vec> velocity_b = velocity_of(b, "b.speed");
  CAROM_TRY(velocity_a);
  CAROM_TRY(velocity_b);
  const Vec normal = from_units(grid::direction(contact_angle));
  return Collision{{*velocity_a, mass_a}, {*velocity_b, mass_b}, normal, restitution, flip_y};
}

Course course_of(Vec velocity) { return {length(velocity), atan2(velocity.y, velocity.x)}; }

Result<Both<Course>> collide_at_angle(const AngleCollision& collision) {
  const Result<Collision> planar = collision.in_the_plane();
  CAROM_TRY(planar);
  const Result<Aftermath> aftermath = collide(*planar);
  CAROM_TRY(aftermath);
  return Both<Course>{course_of(aftermath->velocity_a), course_of(aftermath->velocity_b)};
}

}  // namespace carom
