// One impact, without a world. These run the same law as World does; carom/exact.hpp has them on rationals.
//
// Masses, velocities and restitutions have the ranges that a world has, and anything else is refused by name.
// Momentum is conserved exactly, and each component is within 1.2e-9 of the exact answer.
#pragma once

#include <type_traits>

#include "carom/fixed.hpp"
#include "carom/total.hpp"

namespace carom {

template <class Number>
Number one() {
  if constexpr (std::is_same_v<Number, Fixed>) {
    return 1_fx;
  } else {
    return Number{1};
  }
}

template <class Number>
struct BasicBody {
  Vector<Number> velocity;
  Number mass = one<Number>();
};

// Two disks at the moment they touch. Nothing changes unless they approach.
template <class Number>
struct BasicCollision {
  BasicBody<Number> a;
  BasicBody<Number> b;
  Vector<Number> normal{one<Number>(), {}};  // From a's centre toward b's, of any length but zero.
  Number restitution = one<Number>();
  bool flip_y = false;  // Mirrors the answer between screen axes (y down) and Cartesian ones (y up).
};

// A disk at the moment it touches a wall. Only the normal part of its velocity changes.
template <class Number>
struct BasicReflection {
  Vector<Number> velocity;
  Vector<Number> normal{{}, one<Number>()};  // From the wall toward the disk, of any length but zero.
  Number restitution = one<Number>();
  bool flip_y = false;
};

// Two bodies on a line, with a to the left of b.
template <class Number>
struct BasicLineCollision {
  Number velocity_a{};
  Number mass_a = one<Number>();
  Number velocity_b{};
  Number mass_b = one<Number>();
  Number restitution = one<Number>();

  [[nodiscard]] BasicCollision<Number> in_the_plane() const {
    return {.a = {{velocity_a, {}}, mass_a}, .b = {{velocity_b, {}}, mass_b}, .restitution = restitution};
  }
};

template <class Sum>
struct Conserved {
  Vector<Sum> momentum;
  Sum energy{};
};

template <class Number, class Sum>
struct BasicAftermath {
  Vector<Number> velocity_a;
  Vector<Number> velocity_b;
  Vector<Sum> impulse;  // The momentum that a gained and b lost.
  Conserved<Sum> before;
  Conserved<Sum> after;  // Counts the momentum that is too fine to show in the heavier disk's velocity.

  void mirror() {
    for (Number* y : {&velocity_a.y, &velocity_b.y}) *y = -*y;
    for (Sum* y : {&impulse.y, &before.momentum.y, &after.momentum.y}) *y = -*y;
  }
};

template <class Value>
struct Both {
  Value a{};
  Value b{};
};

using Collision = BasicCollision<Fixed>;
using Reflection = BasicReflection<Fixed>;
using LineCollision = BasicLineCollision<Fixed>;
using Aftermath = BasicAftermath<Fixed, Total>;

Result<Aftermath> collide(const Collision& collision);
// These give only the velocities afterwards, which is several times quicker than adding up the totals.
Result<Both<Vec>> velocities_after(const Collision& collision);
Result<Both<Fixed>> collide_on_line(const LineCollision& collision);
Result<Vec> reflect(const Reflection& reflection);

// The angle form. Headings are in radians from the x axis toward the y axis.
struct Course {
  Fixed speed;
  Fixed heading;  // In an answer it is from -pi to pi, and zero for a disk at rest.
};

struct AngleCollision {
  Course a;
  Fixed mass_a = 1_fx;
  Course b;
  Fixed mass_b = 1_fx;
  Fixed contact_angle;  // The heading from a's centre to b's.
  Fixed restitution = 1_fx;
  bool flip_y = false;

  [[nodiscard]] Result<Collision> in_the_plane() const;
};

Course course_of(Vec velocity);
Result<Both<Course>> collide_at_angle(const AngleCollision& collision);

}  // namespace carom
