// Coulomb friction at a contact. These are templates so that the proofs can run them.
//
// A slip or a friction impulse has two parts: x along the tangent, which is a quarter turn anticlockwise from
// the normal, and y out of the plane. The moment of inertia is `inertia` tenths of m r^2.
#pragma once

#include "numbers/plane.hpp"

namespace carom {

// Angular velocities, times the radius.
template <class Number>
struct Rotation {
  Number rim;           // About the axis out of the plane.
  Vector<Number> roll;  // About the axes in it.
};

// How fast one surface slides over the other, from their relative velocity and the sum of their rotations.
template <class Number>
inline Vector<Number> slip_at_contact(const Vector<Number>& velocity, const Rotation<Number>& rotation,
                                      const Vector<Number>& normal) {
  return {along(velocity, perpendicular(normal)) - rotation.rim, along(rotation.roll, normal)};
}

// The impulse, over the reduced mass, that friction gives against a slip. It stops the slip if `limit`
// allows, and otherwise has that size. An impulse changes the slip by 1 + 10 / inertia times itself.
template <class Number>
inline Vector<Number> friction_impulse(const Vector<Number>& slip, const Number& limit,
                                       const Number& inertia) {
  const Vector<Number> stopping = times_ratio(slip, -inertia, inertia + 10);
  const auto polar = to_polar(stopping);
  return polar.length <= limit ? stopping : times(polar.unit, limit);
}

// The change in a body's rim speed when an impulse at its rim changes its velocity by this much.
template <class Number>
inline Number rim_change(const Number& velocity_change, const Number& inertia) {
  return multiply_divide(velocity_change, Number{10}, inertia);
}

// How much a friction impulse speeds up the surface of one of the two bodies by turning it.
template <class Number>
inline Vector<Number> turning_of(const Vector<Number>& impulse, const Number& reduced_mass,
                                 const Number& mass, const Number& inertia) {
  const Vector<Number> own = times_ratio(impulse, reduced_mass, mass);
  return {rim_change(own.x, inertia), rim_change(own.y, inertia)};
}

// The change in rotation that does so, which has the same sense for both bodies.
template <class Number>
inline Rotation<Number> rotation_for(const Vector<Number>& turning, const Vector<Number>& normal) {
  return {-turning.x, times(normal, turning.y)};
}

}  // namespace carom
