// The theorems of the impact law: with == on rationals, and within the derived bounds in fixed point.
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "carom/trig.hpp"
#include "law/generators.hpp"

namespace carom {
namespace {

using exact::from_fixed;
using exact::Rational;

// The most by which a component of a fixed-point velocity differs from the exact one.
const Rational& velocity_error() {
  static const Rational bound = from_fixed(Fixed{12}) / 10;
  return bound;
}

bool close(Vec rounded, const exact::Vec& truth) {
  const exact::Vec error = from_fixed(rounded) - truth;
  return abs(error.x) <= velocity_error() && abs(error.y) <= velocity_error();
}

Rational taxicab(const exact::Vec& vector) { return abs(vector.x) + abs(vector.y); }

// The most by which the dot product of two rounded velocities differs from that of these exact ones.
Rational dot_error(const exact::Vec& a, const exact::Vec& b) {
  return velocity_error() * (taxicab(a) + taxicab(b) + 2 * velocity_error());
}

Rational to_rational(const Total& total) {
  exact::Integer units = 0;
  for (std::size_t word = 4; word-- > 0;) units = (units << 64) + abs(total).words()[word];
  return Rational{total < Total{} ? -units : units} / Rational{pow(exact::Integer{10}, Total::places)};
}

Rational predicted_loss(const exact::Collision& hit) {
  const Rational closing = dot(hit.a.velocity - hit.b.velocity, hit.normal);
  const Rational reduced_mass = hit.a.mass * hit.b.mass / (hit.a.mass + hit.b.mass);
  return (1 - hit.restitution * hit.restitution) * reduced_mass * closing * closing /
         dot(hit.normal, hit.normal) / 2;
}

Collision elastic_hit_of_equals() {
  Collision hit = draw::hit();
  hit.b.mass = hit.a.mass;
  hit.restitution = 1_fx;
  return hit;
}

RC_GTEST_PROP(Theorem, MomentumIsExactForAnyRestitution, ()) {
  const Collision given = draw::collision();
  const exact::Collision same = draw::exactly(given);
  const exact::Vec momentum = same.a.velocity * same.a.mass + same.b.velocity * same.b.mass;
  const exact::Aftermath truth = exact::collide(same).value();
  RC_ASSERT(truth.velocity_a * same.a.mass + truth.velocity_b * same.b.mass == momentum);

  const TotalVec after = collide(given).value().after.momentum;
  RC_ASSERT((exact::Vec{to_rational(after.x), to_rational(after.y)} == momentum));
}

RC_GTEST_PROP(Theorem, FixedPointStaysWithinItsBoundOfTheRationalAnswer, ()) {
  const Collision given = draw::collision();
  const Aftermath rounded = collide(given).value();
  const exact::Aftermath truth = exact::collide(draw::exactly(given)).value();
  RC_ASSERT(close(rounded.velocity_a, truth.velocity_a));
  RC_ASSERT(close(rounded.velocity_b, truth.velocity_b));
  const Both<Vec> alone = velocities_after(given).value();
  RC_ASSERT(alone.a == rounded.velocity_a && alone.b == rounded.velocity_b);
}

RC_GTEST_PROP(Theorem, TheLossOfEnergyIsAsPredicted, ()) {
  const Collision given = draw::hit();
  const exact::Collision same = draw::exactly(given);
  const exact::Aftermath truth = exact::collide(same).value();
  RC_ASSERT(truth.before.energy - truth.after.energy == predicted_loss(same));

  const Aftermath rounded = collide(given).value();
  const Rational unit = from_fixed(Fixed{1});
  const Rational bound =
      4 * std::min(same.a.mass, same.b.mass) * unit * (taxicab(same.a.velocity - same.b.velocity) + unit);
  RC_ASSERT(abs(to_rational(rounded.before.energy - rounded.after.energy) - predicted_loss(same)) <= bound);
}

RC_GTEST_PROP(Theorem, AnElasticImpactKeepsItsEnergy, ()) {
  exact::Collision hit = draw::exactly(draw::hit());
  hit.restitution = 1;
  const exact::Aftermath truth = exact::collide(hit).value();
  RC_ASSERT(truth.after.energy == truth.before.energy);
}

RC_GTEST_PROP(Theorem, EqualMassesSwapVelocitiesHeadOn, ()) {
  const grid::Raw line = draw::non_zero(draw::between(1, 1 << 20));
  const std::int64_t room = limits::speed_max.raw / 2;
  const std::int64_t multiple = draw::between(1, room / grid::taxicab(line));
  const Vec b = draw::vec(draw::raw(room));
  const Vec a = b + draw::vec(line * multiple);
  const Fixed mass = draw::mass();
  const Collision given{{a, mass}, {b, mass}, draw::vec(line * draw::between(1, std::int64_t{1} << 40))};

  const Aftermath rounded = collide(given).value();
  RC_ASSERT(rounded.velocity_a == b && rounded.velocity_b == a);
  const exact::Aftermath truth = exact::collide(draw::exactly(given)).value();
  RC_ASSERT(truth.velocity_a == from_fixed(b) && truth.velocity_b == from_fixed(a));
}

RC_GTEST_PROP(Theorem, AGlancingHitOnAnEqualDiskAtRestLeavesAtARightAngle, ()) {
  Collision given = elastic_hit_of_equals();
  given.b.velocity = {};
  const exact::Aftermath truth = exact::collide(draw::exactly(given)).value();
  RC_ASSERT(dot(truth.velocity_a, truth.velocity_b) == 0);

  const Aftermath rounded = collide(given).value();
  RC_ASSERT(abs(dot(from_fixed(rounded.velocity_a), from_fixed(rounded.velocity_b))) <=
            dot_error(truth.velocity_a, truth.velocity_b));
}

RC_GTEST_PROP(Theorem, EqualMassesKeepTheDotProductOfTheirVelocities, ()) {
  const Collision given = elastic_hit_of_equals();
  const Rational before = dot(from_fixed(given.a.velocity), from_fixed(given.b.velocity));
  const exact::Aftermath truth = exact::collide(draw::exactly(given)).value();
  RC_ASSERT(dot(truth.velocity_a, truth.velocity_b) == before);

  const Aftermath rounded = collide(given).value();
  RC_ASSERT(abs(dot(from_fixed(rounded.velocity_a), from_fixed(rounded.velocity_b)) - before) <=
            dot_error(truth.velocity_a, truth.velocity_b));
}

// With t = tan(theta / 2), the sine and cosine of the centre-of-mass deflection theta are rational, and the
// target leaves along (sin, -cos) of theta / 2, which is (pi - theta) / 2 below the line of flight.
RC_GTEST_PROP(Theorem, DeflectionsFollowTheCentreOfMassFormulas, ()) {
  const Fixed speed{draw::between(1, limits::speed_max.raw)};
  const Fixed half_tangent{draw::between(1, 1'000'000'000'000'000)};
  const Collision given{{{speed, {}}, draw::mass()}, {{}, draw::mass()}, {half_tangent, -1_fx}};
  const Rational t = from_fixed(half_tangent);
  const Rational sine = 2 * t / (1 + t * t);
  const Rational cosine = (1 - t * t) / (1 + t * t);
  const Rational m1 = from_fixed(given.a.mass);
  const Rational m2 = from_fixed(given.b.mass);
  const Rational per_mass = from_fixed(speed) / (m1 + m2);

  const exact::Aftermath truth = exact::collide(draw::exactly(given)).value();
  const exact::Vec& v1 = truth.velocity_a;
  const exact::Vec& v2 = truth.velocity_b;
  RC_ASSERT(v1.y * (m1 + m2 * cosine) == v1.x * m2 * sine);
  RC_ASSERT(v2.x > 0 && -v2.y * t == v2.x);
  RC_ASSERT(dot(v1, v1) == per_mass * per_mass * (m1 * m1 + m2 * m2 + 2 * m1 * m2 * cosine));
  RC_ASSERT(dot(v2, v2) == 4 * per_mass * per_mass * m1 * m1 * t * t / (1 + t * t));

  const Aftermath rounded = collide(given).value();
  RC_ASSERT(close(rounded.velocity_a, v1) && close(rounded.velocity_b, v2));
}

// Checks that turning the input about by `map` turns the answer likewise, to the bit.
template <class Number>
void check_symmetry(BasicCollision<Number> given, auto collide_one, auto map) {
  const auto plain = collide_one(given).value();
  for (Vector<Number>* vector : {&given.a.velocity, &given.b.velocity, &given.normal}) *vector = map(*vector);
  const auto mapped = collide_one(given).value();
  RC_ASSERT(mapped.velocity_a == map(plain.velocity_a) && mapped.velocity_b == map(plain.velocity_b));
}

RC_GTEST_PROP(Theorem, AMirroredOrQuarterTurnedImpactGivesThatAnswerToTheBit, ()) {
  const Collision given = draw::hit();
  const auto mirror = [](const auto& vector) { return Vector<decltype(vector.x)>{vector.x, -vector.y}; };
  const auto turn = [](const auto& vector) { return perpendicular(vector); };
  check_symmetry(given, collide, mirror);
  check_symmetry(given, collide, turn);
  check_symmetry(draw::exactly(given), exact::collide, mirror);
  check_symmetry(draw::exactly(given), exact::collide, turn);
}

template <class Number>
void check_frame(BasicCollision<Number> given, auto collide_one) {
  const auto plain = collide_one(given).value();
  const Vector<Number> frame = given.b.velocity;
  given.a.velocity -= frame;
  given.b.velocity -= frame;
  const auto moved = collide_one(given).value();
  RC_ASSERT(moved.velocity_a + frame == plain.velocity_a && moved.velocity_b + frame == plain.velocity_b);
}

RC_GTEST_PROP(Theorem, AMovingObserverSeesTheSameImpactToTheBit, ()) {
  Collision given = draw::hit();
  for (Vec* velocity : {&given.a.velocity, &given.b.velocity}) *velocity = *velocity * 0.49_fx;
  check_frame(given, collide);
  check_frame(draw::exactly(given), exact::collide);
}

RC_GTEST_PROP(Theorem, ItDoesNotMatterWhichDiskIsCalledA, ()) {
  const Collision given = draw::hit();
  const Aftermath plain = collide(given).value();
  const Aftermath swapped = collide({given.b, given.a, -given.normal, given.restitution}).value();
  RC_ASSERT(swapped.velocity_a == plain.velocity_b && swapped.impulse == -plain.impulse);
}

RC_GTEST_PROP(Theorem, SeparatingDisksAreLeftAlone, ()) {
  Collision given = draw::hit();
  given.normal = -given.normal;
  const Aftermath rounded = collide(given).value();
  RC_ASSERT(rounded.velocity_a == given.a.velocity && rounded.velocity_b == given.b.velocity);
  RC_ASSERT(exact::collide(draw::exactly(given)).value().impulse == exact::Vec{});
}

RC_GTEST_PROP(Theorem, AWallShrinksOnlyTheNormalPart, ()) {
  const Collision drawn = draw::collision();
  const exact::Collision same = draw::exactly(drawn);
  const exact::Vec after = exact::reflect({same.a.velocity, same.normal, same.restitution}).value();
  const Rational closing = dot(same.a.velocity, same.normal);
  RC_ASSERT(cross(after, same.normal) == cross(same.a.velocity, same.normal));
  RC_ASSERT(dot(after, same.normal) == (closing < 0 ? -same.restitution * closing : closing));
  RC_ASSERT(close(reflect({drawn.a.velocity, drawn.normal, drawn.restitution}).value(), after));
}

}  // namespace
}  // namespace carom
