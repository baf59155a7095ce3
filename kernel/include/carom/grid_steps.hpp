// The steps by which the impact law is put on the grid of integers. They are templates so that the proofs can
// run them; carom/grid_law.hpp is what the world calls, and gives the units and ranges.
#pragma once

#include <cstdint>
#include <utility>

#include "carom/law.hpp"
#include "carom/wide.hpp"

namespace carom::grid {

inline constexpr std::int64_t elastic = 1'000'000'000;  // A restitution of 1.
inline constexpr int fraction_bits = 62;
inline constexpr int guard_bits = 8;  // Kept below the velocity's unit until the last rounding.
// Closing speeds, in units of |d.x| + |d.y| over |d|. Rounding alone can leave a pair closing at the first.
// From the second up, a bounce is strong enough to be nudged.
inline constexpr std::int64_t closing_noise = 4;
inline constexpr std::int64_t closing_brisk = 64;
inline constexpr std::int64_t nudge_units = 8;
// A carry is overdrawn beyond this times the lighter mass times |u.x| + |u.y|.
inline constexpr std::int64_t overdraft = 16;

template <class Integer>
using ProductOf = decltype(wide_product(std::declval<Integer>(), std::declval<Integer>()));

// The arithmetic that law.hpp runs on in the world. `d` is a pair of fractions, the larger from 1/2 to 1 in
// size, and a change of velocity has guard bits.
template <class Integer>
struct Rounded {
  using Product = ProductOf<Integer>;

  static Product inner(const Vector<Integer>& a, const Vector<Integer>& b) {
    return wide_product(a.x, b.x) + wide_product(a.y, b.y);
  }
  static Integer quotient(const Product& along, const Product& length_squared) {
    return divide_down(along << guard_bits, narrow(length_squared >> fraction_bits));
  }
  static Integer fraction(const Integer& part, const Integer& whole) {
    return divide_down(Product{part} << fraction_bits, whole);
  }
  static Integer scale(const Integer& value, const Integer& fraction) {
    return multiply_shift(value, fraction, fraction_bits);
  }
};

// Momentum is mass * velocity + remainder, and twice the energy is velocity . (mass * velocity + 2
// remainder).
template <class Integer>
struct BasicMover {
  Vector<Integer> velocity;
  Integer mass;
  Vector<Integer> remainder;  // Each component is at most half the mass in size.
  ProductOf<Integer> carry;   // Twice the energy that rounding has added and not yet taken back.
};

template <class Integer>
inline Integer taxicab(const Vector<Integer>& vector) {
  return magnitude(vector.x) + magnitude(vector.y);
}

template <class Integer>
inline bool closes_faster_than(std::int64_t speed, const Vector<Integer>& d, const Vector<Integer>& u) {
  return Rounded<Integer>::inner(u, d) + wide_product(taxicab(d), Integer{speed}) < 0;
}

// Adds momentum along one axis: the velocity takes the nearest value and the remainder the rest.
template <class Integer>
inline void absorb(Integer& velocity, Integer& remainder, const Integer& mass,
                   const ProductOf<Integer>& impulse) {
  const ProductOf<Integer> total = impulse + remainder;
  const Integer change = divide_rounded(total, mass);
  velocity = velocity + change;
  remainder = narrow(total - wide_product(change, mass));
}

// Drops the guard bits: up for a lean of 1, down for -1 and to the nearest for 0. Going by way of eighths
// swallows the error in the guard bits, so a whole number comes out exactly, whatever the lean.
template <class Integer>
inline Integer round_leaning(const Integer& guarded, const Integer& lean) {
  const Integer eighths = shift_rounded(guarded, guard_bits - 3);
  return shift_rounded(eighths * 2 + lean * 7, 4);
}

// Changes the lighter disk's velocity by whole units, and takes that momentum from the other.
template <class Integer>
inline void exchange(BasicMover<Integer>& light, BasicMover<Integer>& heavy, const Vector<Integer>& change) {
  light.velocity += change;
  if (light.mass == heavy.mass) {
    heavy.velocity -= change;
    return;
  }
  absorb(heavy.velocity.x, heavy.remainder.x, heavy.mass, wide_product(-change.x, light.mass));
  absorb(heavy.velocity.y, heavy.remainder.y, heavy.mass, wide_product(-change.y, light.mass));
}

// Twice the energy that a disk gained, seen from a body whose velocities before and after sum to `frame`.
// A loss too large to be rounding is understated, so that it fits.
template <class Integer>
inline ProductOf<Integer> energy_gain(const BasicMover<Integer>& before, const Vector<Integer>& change,
                                      const Vector<Integer>& frame) {
  using Product = ProductOf<Integer>;
  const Product per_mass = Rounded<Integer>::inner(change, before.velocity * Integer{2} + change - frame);
  const Product least = -(Product{1} << 62);
  return wide_product(narrow(per_mass < least ? least : per_mass), before.mass) +
         Rounded<Integer>::inner(change, before.remainder) * 2;
}

// The two bodies of an impact. trial() gives twice the energy that a change in the first one's velocity adds.
template <class Integer>
struct DiskPair {
  BasicMover<Integer>& light;
  BasicMover<Integer>& heavy;
  BasicMover<Integer> light_before = light;
  BasicMover<Integer> heavy_before = heavy;

  [[nodiscard]] const Integer& mass() const { return light.mass; }
  [[nodiscard]] Vector<Integer> relative_velocity() const { return light.velocity - heavy.velocity; }
  [[nodiscard]] ProductOf<Integer> carry() const { return light.carry + heavy.carry; }
  [[nodiscard]] Vector<Integer> share_of(const Vector<Integer>& rebound) const {
    return law::split<Rounded<Integer>>(rebound, light.mass, heavy.mass).first;
  }
  ProductOf<Integer> trial(const Vector<Integer>& change) {
    light = light_before;
    heavy = heavy_before;
    exchange(light, heavy, change);
    return energy_gain(light_before, change, heavy_before.velocity + heavy.velocity) +
           Rounded<Integer>::inner(heavy.velocity - heavy_before.velocity,
                                   heavy_before.remainder + heavy.remainder);
  }
  void set_carry(const ProductOf<Integer>& carry) {
    light.carry = carry / 2;
    heavy.carry = carry - light.carry;
  }
};

// The same for a disk and an immovable surface, with energy as the surface sees it.
template <class Integer>
struct DiskAndSurface {
  BasicMover<Integer>& disk;
  Vector<Integer> surface;
  BasicMover<Integer> before = disk;

  [[nodiscard]] const Integer& mass() const { return disk.mass; }
  [[nodiscard]] Vector<Integer> relative_velocity() const { return disk.velocity - surface; }
  [[nodiscard]] ProductOf<Integer> carry() const { return disk.carry; }
  [[nodiscard]] Vector<Integer> share_of(const Vector<Integer>& rebound) const { return rebound; }
  ProductOf<Integer> trial(const Vector<Integer>& change) {
    disk.velocity = before.velocity + change;
    return energy_gain(before, change, surface + surface);
  }
  void set_carry(const ProductOf<Integer>& carry) { disk.carry = carry; }
};

// The way to round one component so as to pay the carry back: more relative speed afterwards is more energy.
template <class Integer>
inline Integer lean_against(const Integer& carry_sign, const Integer& u, const Integer& rebound) {
  return -carry_sign * sign(u * (1 << guard_bits) + rebound);
}

// Leaning cannot outweigh every error, so an elastic bounce that would deepen an overdrawn carry is nudged.
template <class Integer>
inline bool needs_nudge(const ProductOf<Integer>& carry, const ProductOf<Integer>& gain, const Integer& mass,
                        const Vector<Integer>& d, const Vector<Integer>& u) {
  const ProductOf<Integer> owed = magnitude(carry + gain);
  return owed > wide_product(mass, taxicab(u) * overdraft) && owed > magnitude(carry) &&
         closes_faster_than(closing_brisk, d, u);
}

// A component that the normal does not have stays exactly zero, or a straight bounce would begin to stray.
template <class Integer>
inline Integer nudged(const Integer& change, const Integer& lean, const Integer& d) {
  return d == 0 ? change : change + lean * nudge_units;
}

// What an inelastic bounce leaves in the carry. Its loss may clear a debt, but earns no credit.
template <class Product>
inline Product carry_after_loss(const Product& carry, const Product& gain) {
  const Product least = carry < 0 ? carry : Product{0};
  return carry + gain < least ? least : carry + gain;
}

// One whole bounce of a DiskPair or DiskAndSurface. Returns the change in the first body's velocity.
template <class Integer, class Bodies>
inline Vector<Integer> resolve(Bodies bodies, const Vector<Integer>& d, const Integer& restitution) {
  const Vector<Integer> u = bodies.relative_velocity();
  const ProductOf<Integer> carry = bodies.carry();
  const Vector<Integer> rebound =
      law::rebound<Rounded<Integer>>(d, u, Rounded<Integer>::fraction(restitution, Integer{elastic}));
  const Vector<Integer> guarded = bodies.share_of(rebound);
  const Vector<Integer> lean{lean_against(sign(carry), u.x, rebound.x),
                             lean_against(sign(carry), u.y, rebound.y)};
  Vector<Integer> change{round_leaning(guarded.x, lean.x), round_leaning(guarded.y, lean.y)};
  ProductOf<Integer> gain = bodies.trial(change);
  if (restitution < elastic) {
    bodies.set_carry(carry_after_loss(carry, gain));
    return change;
  }
  if (needs_nudge(carry, gain, bodies.mass(), d, u)) [[unlikely]] {
    change = {nudged(change.x, lean.x, d.x), nudged(change.y, lean.y, d.y)};
    gain = bodies.trial(change);
  }
  bodies.set_carry(carry + gain);
  return change;
}

}  // namespace carom::grid
