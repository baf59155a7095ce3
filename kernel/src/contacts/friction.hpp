// Coulomb friction at an impact.
#pragma once

#include "numbers/plane.hpp"

namespace carom {

// The impulse, over the reduced mass, that friction gives against a slip. It stops the slip if `limit`
// allows, and otherwise has that size. The moment of inertia is `inertia` tenths of m r^2, so an impulse
// changes the slip by 1 + 10 / inertia times itself.
inline Raw friction_impulse(Raw slip, Int limit, Int inertia) {
  const Raw stopping = times_ratio(slip, -inertia, inertia + 10);
  const Polar polar = to_polar(stopping);
  return polar.length <= limit ? stopping : times(polar.unit, limit);
}

// The change in a body's rim speed when an impulse at its rim changes its velocity by this much.
inline Int rim_change(Int velocity_change, Int inertia) {
  return multiply_divide(velocity_change, 10, inertia);
}

}  // namespace carom
