// The functions of carom/collide.hpp on exact rationals, where the theorems hold with ==. This header needs
// Boost.Multiprecision. Any positive mass and any velocity will do.
#pragma once

#include <boost/multiprecision/cpp_int.hpp>

#include "carom/collide.hpp"
#include "carom/law.hpp"

namespace carom::exact {

using Integer =
    boost::multiprecision::number<boost::multiprecision::cpp_int_backend<>, boost::multiprecision::et_off>;
// cpp_rational without expression templates, so that `auto` is safe.
using Rational =
    boost::multiprecision::number<boost::multiprecision::cpp_rational_backend, boost::multiprecision::et_off>;
using Vec = Vector<Rational>;
using Collision = BasicCollision<Rational>;
using Reflection = BasicReflection<Rational>;
using LineCollision = BasicLineCollision<Rational>;
using Aftermath = BasicAftermath<Rational, Rational>;

inline Rational from_fixed(Fixed value) { return Rational{value.raw} / Fixed::scale; }
inline Vec from_fixed(carom::Vec vector) { return {from_fixed(vector.x), from_fixed(vector.y)}; }

// To the nearest, halves away from zero, stopping at ±Fixed::max().
inline Fixed to_fixed(const Rational& value) {
  const Rational raised = abs(value) * Fixed::scale + Rational{1} / 2;
  const Integer units = numerator(raised) / denominator(raised);
  const Fixed size = units > INT64_MAX ? Fixed::max() : Fixed{units.convert_to<std::int64_t>()};
  return value < 0 ? -size : size;
}
inline carom::Vec to_fixed(const Vec& vector) { return {to_fixed(vector.x), to_fixed(vector.y)}; }

inline Result<> validate_contact(const Vec& normal, const Rational& restitution) {
  if (normal == Vec{}) return Error{"must not be zero", "normal"};
  if (restitution >= 0 && restitution <= 1) return {};
  return Error{"must be from 0 to 1, not " + restitution.str(), "restitution"};
}

inline Result<Aftermath> collide(const Collision& collision) {
  const BasicBody<Rational>& a = collision.a;
  const BasicBody<Rational>& b = collision.b;
  if (a.mass <= 0) return Error{"must be above 0, not " + a.mass.str(), "a.mass"};
  if (b.mass <= 0) return Error{"must be above 0, not " + b.mass.str(), "b.mass"};
  CAROM_TRY(validate_contact(collision.normal, collision.restitution));

  const auto totals = [&](const Vec& of_a, const Vec& of_b) {
    return Conserved<Rational>{of_a * a.mass + of_b * b.mass,
                               (dot(of_a, of_a) * a.mass + dot(of_b, of_b) * b.mass) / 2};
  };
  const auto [after_a, after_b] =
      law::collide(a.velocity, a.mass, b.velocity, b.mass, -collision.normal, collision.restitution);
  Aftermath aftermath{after_a, after_b, (after_a - a.velocity) * a.mass, totals(a.velocity, b.velocity),
                      totals(after_a, after_b)};
  if (collision.flip_y) aftermath.mirror();
  return aftermath;
}

inline Result<Both<Vec>> velocities_after(const Collision& collision) {
  const Result<Aftermath> aftermath = collide(collision);
  CAROM_TRY(aftermath);
  return Both<Vec>{aftermath->velocity_a, aftermath->velocity_b};
}

inline Result<Both<Rational>> collide_on_line(const LineCollision& collision) {
  const Result<Both<Vec>> after = velocities_after(collision.in_the_plane());
  CAROM_TRY(after);
  return Both<Rational>{after->a.x, after->b.x};
}

inline Result<Vec> reflect(const Reflection& reflection) {
  CAROM_TRY(validate_contact(reflection.normal, reflection.restitution));
  const Vec after = law::reflect(reflection.velocity, reflection.normal, reflection.restitution);
  return Vec{after.x, reflection.flip_y ? -after.y : after.y};
}

}  // namespace carom::exact
