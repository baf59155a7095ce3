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

Result<Both<grid::Mover>> movers_of(const Collision& collision) {
  CAROM_TRY(validate_body(collision.a, "a"));
  CAROM_TRY(validate_body(collision.b, "b"));
  CAROM_TRY(validate_contact(collision.normal, collision.restitution));
  return Both<grid::Mover>{{.velocity = units_of(collision.a.velocity), .mass = collision.a.mass.raw},
                           {.velocity = units_of(collision.b.velocity), .mass = collision.b.mass.raw}};
}

grid::Impulse bounce_if_closing(Both<grid::Mover>& movers, const Collision& collision) {
  const grid::Raw d = -units_of(collision.normal);
  if (!closes_at_all(d, movers.a.velocity - movers.b.velocity)) return {};
  return grid::bounce(movers.a, movers.b, d, collision.restitution.raw);
}

Vec answer_of(const grid::Mover& mover, bool flip_y) {
  return from_units({mover.velocity.x, flip_y ? -mover.velocity.y : mover.velocity.y});
}

}  // namespace

Result<Aftermath> collide(const Collision& collision) {
  Result<Both<grid::Mover>> movers = movers_of(collision);
  CAROM_TRY(movers);
  const Conserved<Total> before = conserved_by(movers->a, movers->b);
  const grid::Impulse impulse = bounce_if_closing(*movers, collision);
  Aftermath aftermath{from_units(movers->a.velocity), from_units(movers->b.velocity), momentum_total(impulse),
                      before, conserved_by(movers->a, movers->b)};
  if (collision.flip_y) aftermath.mirror();
  return aftermath;
}

Result<Both<Vec>> velocities_after(const Collision& collision) {
  Result<Both<grid::Mover>> movers = movers_of(collision);
  CAROM_TRY(movers);
  bounce_if_closing(*movers, collision);
  return Both<Vec>{answer_of(movers->a, collision.flip_y), answer_of(movers->b, collision.flip_y)};
}

Result<Both<Fixed>> collide_on_line(const LineCollision& collision) {
  const Result<Both<Vec>> after = velocities_after(collision.in_the_plane());
  CAROM_TRY(after);
  return Both<Fixed>{after->a.x, after->b.x};
}

Result<Vec> reflect(const Reflection& reflection) {
  CAROM_TRY(validate_body({.velocity = reflection.velocity}, "disk"));
  CAROM_TRY(validate_contact(reflection.normal, reflection.restitution));

  grid::Mover disk{.velocity = units_of(reflection.velocity), .mass = Fixed::scale};
  const grid::Raw d = units_of(reflection.normal);
  if (closes_at_all(d, disk.velocity)) grid::bounce_off(disk, d, {}, reflection.restitution.raw);
  return answer_of(disk, reflection.flip_y);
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
  const Result<Both<Vec>> after = velocities_after(*planar);
  CAROM_TRY(after);
  return Both<Course>{course_of(after->a), course_of(after->b)};
}

}  // namespace carom
