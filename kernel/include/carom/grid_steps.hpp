// The steps by which the impact law is put on the grid of integers. They are templates so that the proofs can
// run them; carom/grid_law.hpp is what the world calls, and gives the units and ranges.
#pragma once

#include <cstdint>
#include <type_traits>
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
    return divide_down(along << (guard_bits - 1), narrow(length_squared >> (fraction_bits + 1)));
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

template <class Integer = std::int64_t>
inline Vector<ProductOf<Integer>> momentum_of(const Vector<Integer>& velocity,
                                              const std::type_identity_t<Integer>& mass) {
  return {wide_product(velocity.x, mass), wide_product(velocity.y, mass)};
}

template <class Integer>
inline Integer taxicab(const Vector<Integer>& vector) {
  return magnitude(vector.x) + magnitude(vector.y);
}

template <class Integer>
inline bool closes_faster_than(std::int64_t speed, const Vector<Integer>& d, const Vector<Integer>& u) {
  return Rounded<Integer>::inner(u, d) +
             Rounded<Integer>::inner({magnitude(d.x), magnitude(d.y)}, {speed, speed}) <
         0;
}

// Whole units of velocity, and the remainder that goes with them.
template <class Integer>
struct Absorbed {
  Vector<Integer> change;
  Vector<Integer> remainder;
};

// What an impulse does to a disk: the velocity takes the nearest value and the remainder the rest.
template <class Integer>
inline Absorbed<Integer> absorb(const BasicMover<Integer>& disk, const Vector<ProductOf<Integer>>& impulse) {
  const auto x = divide_with_rest(impulse.x + disk.remainder.x, disk.mass);
  const auto y = divide_with_rest(impulse.y + disk.remainder.y, disk.mass);
  return {{x.first, y.first}, {x.second, y.second}};
}

// Twice the energy that a change of velocity adds to a disk, seen from a body whose own velocities before and
// after sum to `frame`. A loss far too large to be rounding is understated, so that it fits.
template <class Integer>
inline ProductOf<Integer> energy_gain(const BasicMover<Integer>& disk, const Vector<Integer>& change,
                                      const Vector<Integer>& frame) {
  const Integer per_mass =
      saturate(Rounded<Integer>::inner(change, disk.velocity + disk.velocity + change - frame));
  return wide_product(per_mass, disk.mass) + Rounded<Integer>::inner(change, disk.remainder + disk.remainder);
}

// A candidate outcome of an impact.
template <class Integer>
struct Trial {
  Vector<Integer> change;   // In the first body's velocity.
  ProductOf<Integer> gain;  // Twice the energy that it adds.
  Absorbed<Integer> other;  // What it does to the second body.
};

// The two bodies of an impact. The lighter changes by whole units, and the heavier keeps the remainder.
template <class Integer>
struct DiskPair {
  BasicMover<Integer>& light;
  BasicMover<Integer>& heavy;

  [[nodiscard]] const Integer& mass() const { return light.mass; }
  [[nodiscard]] Vector<Integer> relative_velocity() const { return light.velocity - heavy.velocity; }
  [[nodiscard]] ProductOf<Integer> carry() const { return light.carry + heavy.carry; }
  [[nodiscard]] Vector<Integer> share_of(const Vector<Integer>& rebound) const {
    return law::split<Rounded<Integer>>(rebound, light.mass, heavy.mass).first;
  }
  [[nodiscard, gnu::always_inline]] Trial<Integer> trial(const Vector<Integer>& change) const {
    const Absorbed<Integer> other = light.mass == heavy.mass
                                        ? Absorbed<Integer>{-change, heavy.remainder}
                                        : absorb(heavy, momentum_of(-change, light.mass));
    return {change,
            energy_gain(light, change, heavy.velocity + heavy.velocity + other.change) +
                Rounded<Integer>::inner(other.change, heavy.remainder + other.remainder),
            other};
  }
  void commit(const Trial<Integer>& trial, const ProductOf<Integer>& carry) const {
    light.velocity += trial.change;
    heavy.velocity += trial.other.change;
    heavy.remainder = trial.other.remainder;
    light.carry = carry >> 1;
    heavy.carry = carry - light.carry;
  }
};

// The same for a disk and an immovable surface, with energy as the surface sees it.
template <class Integer>
struct DiskAndSurface {
  BasicMover<Integer>& disk;
  Vector<Integer> surface;

  [[nodiscard]] const Integer& mass() const { return disk.mass; }
  [[nodiscard]] Vector<Integer> relative_velocity() const { return disk.velocity - surface; }
  [[nodiscard]] ProductOf<Integer> carry() const { return disk.carry; }
  [[nodiscard]] Vector<Integer> share_of(const Vector<Integer>& rebound) const { return rebound; }
  [[nodiscard, gnu::always_inline]] Trial<Integer> trial(const Vector<Integer>& change) const {
    return {change, energy_gain(disk, change, surface + surface), {}};
  }
  void commit(const Trial<Integer>& trial, const ProductOf<Integer>& carry) const {
    disk.velocity += trial.change;
    disk.carry = carry;
  }
};

// The law's answer, still with its guard bits.
template <class Integer>
struct Proposal {
  Vector<Integer> rebound;  // The change in relative velocity.
  Vector<Integer> change;   // The first body's share of it.
};

template <class Integer, class Bodies>
[[gnu::always_inline]] inline Proposal<Integer> propose(const Bodies& bodies, const Vector<Integer>& d,
                                                        const Integer& restitution) {
  const Vector<Integer> rebound = law::rebound<Rounded<Integer>>(
      d, bodies.relative_velocity(), Rounded<Integer>::fraction(restitution, Integer{elastic}));
  return {rebound, bodies.share_of(rebound)};
}

// The way to round one component so as to pay the carry back: more relative speed afterwards is more energy.
template <class Integer>
inline Integer lean_against(const Integer& carry_sign, const Integer& u, const Integer& rebound) {
  return -carry_sign * sign((u << guard_bits) + rebound);
}

// Drops the guard bits: up for a lean of 1, down for -1 and to the nearest for 0. Going by way of eighths
// swallows the error in the guard bits, so a whole number comes out exactly, whatever the lean.
template <class Integer>
inline Integer round_leaning(const Integer& guarded, const Integer& lean) {
  const Integer eighths = shift_rounded(guarded, guard_bits - 3);
  return shift_rounded(eighths * 2 + lean * 7, 4);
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

// Rounds a proposal and applies it. Returns the change in the first body's velocity.
template <class Integer, class Bodies>
[[gnu::always_inline]] inline Vector<Integer> settle(const Bodies& bodies, const Vector<Integer>& d,
                                                     const Proposal<Integer>& proposal, bool is_elastic) {
  const Vector<Integer> u = bodies.relative_velocity();
  const ProductOf<Integer> carry = bodies.carry();
  const Vector<Integer> lean{lean_against(sign(carry), u.x, proposal.rebound.x),
                             lean_against(sign(carry), u.y, proposal.rebound.y)};
  Trial<Integer> trial =
      bodies.trial({round_leaning(proposal.change.x, lean.x), round_leaning(proposal.change.y, lean.y)});
  if (is_elastic && needs_nudge(carry, trial.gain, bodies.mass(), d, u)) [[unlikely]] {
    trial = bodies.trial({nudged(trial.change.x, lean.x, d.x), nudged(trial.change.y, lean.y, d.y)});
  }
  bodies.commit(trial, is_elastic ? carry + trial.gain : carry_after_loss(carry, trial.gain));
  return trial.change;
}

// One whole bounce of a DiskPair or DiskAndSurface.
template <class Integer, class Bodies>
[[gnu::always_inline]] inline Vector<Integer> resolve(const Bodies& bodies, const Vector<Integer>& d,
                                                      const Integer& restitution) {
  return settle(bodies, d, propose(bodies, d, restitution), restitution == elastic);
}

}  // namespace carom::grid
