// The impact law, written once. An arithmetic supplies the number type and says how to divide: the world runs
// these templates on rounded integers, carom/exact.hpp on rationals, and the proofs on solver terms.
//
// Throughout, `d` is any non-zero vector along the normal, pointing from b (or a surface) toward a, and `u`
// is a's velocity relative to b's.
#pragma once

#include <utility>

#include "carom/vector.hpp"

namespace carom::law {

// The arithmetic of a number type that divides without rounding.
template <class Number>
struct Unrounded {
  static Number inner(const Vector<Number>& a, const Vector<Number>& b) { return dot(a, b); }
  static Number quotient(const Number& along, const Number& length_squared) { return along / length_squared; }
  static Number fraction(const Number& part, const Number& whole) { return part / whole; }
  static Number scale(const Number& value, const Number& fraction) { return value * fraction; }
};

template <class Arithmetic, class Number>
inline Vector<Number> scaled(const Vector<Number>& vector, const Number& fraction) {
  return {Arithmetic::scale(vector.x, fraction), Arithmetic::scale(vector.y, fraction)};
}

// The change in u: its normal part is reversed, and shrinks by the restitution.
template <class Arithmetic, class Number>
inline Vector<Number> rebound(const Vector<Number>& d, const Vector<Number>& u, const Number& restitution) {
  const Number closing = Arithmetic::quotient(-Arithmetic::inner(u, d), Arithmetic::inner(d, d));
  const Number reversal = closing + Arithmetic::scale(closing, restitution);
  return scaled<Arithmetic>(d, reversal);
}

// The fraction of a relative change that falls to the body of `mass`.
template <class Arithmetic, class Number>
inline Number share(const Number& mass, const Number& other_mass) {
  return Arithmetic::fraction(other_mass, Number{mass + other_mass});
}

// Divides a relative change by inverse mass. The first part less the second is the whole, exactly.
template <class Arithmetic, class Number>
inline std::pair<Vector<Number>, Vector<Number>> split(const Vector<Number>& change, const Number& mass_a,
                                                       const Number& mass_b) {
  const Vector<Number> part = scaled<Arithmetic>(change, share<Arithmetic>(mass_a, mass_b));
  return {part, part - change};
}

// The velocity after meeting a fixed surface, without rounding.
template <class Number>
Vector<Number> reflect(const Vector<Number>& velocity, const Vector<Number>& d, const Number& restitution) {
  if (dot(velocity, d) >= 0) return velocity;
  return velocity + rebound<Unrounded<Number>>(d, velocity, restitution);
}

// The velocities of a and b after they meet, without rounding.
template <class Number>
std::pair<Vector<Number>, Vector<Number>> collide(const Vector<Number>& velocity_a, const Number& mass_a,
                                                  const Vector<Number>& velocity_b, const Number& mass_b,
                                                  const Vector<Number>& d, const Number& restitution) {
  const Vector<Number> u = velocity_a - velocity_b;
  const auto [change_a, change_b] = split<Unrounded<Number>>(reflect(u, d, restitution) - u, mass_a, mass_b);
  return {velocity_a + change_a, velocity_b + change_b};
}

}  // namespace carom::law
