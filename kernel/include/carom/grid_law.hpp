// The impact law as the world calls it, on bare integers and without range checks. Users want
// carom/collide.hpp.
//
// Velocities are in units of 1e-9 with components up to 2^51, masses in 1e-9 from 1e6 to 1e15, restitutions
// in 1e-9. `d` is any non-zero vector along the normal with components below 2^62, pointing from b (or the
// surface) toward a, and `u` is a's velocity less b's.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <utility>

#include "carom/grid_steps.hpp"

namespace carom::grid {

using Raw = Vector<std::int64_t>;
using Impulse = Vector<Wide>;
using Mover = BasicMover<std::int64_t>;

// The same direction exactly, with its larger component from 2^61 to 2^62 in size.
inline Raw stretched(Raw d) {
  const int spare_bits = std::countl_zero(static_cast<std::uint64_t>(magnitude(d.x) | magnitude(d.y))) - 2;
  return {d.x << spare_bits, d.y << spare_bits};
}

// Whether the closing speed is above the law's own rounding, which is 4 to 6 units. Never true just after a
// bounce with the same d.
inline bool approaching(Raw d, Raw u) { return closes_faster_than(closing_noise, d, u); }

// Bounces two disks that are not separating. Returns the momentum that a gained and b lost.
inline Impulse bounce(Mover& a, Mover& b, Raw d, std::int64_t restitution) {
  const bool a_is_light = a.mass <= b.mass;
  Mover& light = a_is_light ? a : b;
  Mover& heavy = a_is_light ? b : a;
  const std::int64_t side = a_is_light ? 1 : -1;
  const Raw change = resolve(DiskPair<std::int64_t>{light, heavy}, stretched(d) * side, restitution);
  return momentum_of(change, light.mass * side);
}

// Bounces a disk off an immovable surface that moves at `surface`. Returns the momentum that it gained.
inline Impulse bounce_off(Mover& a, Raw d, Raw surface, std::int64_t restitution) {
  return momentum_of(resolve(DiskAndSurface<std::int64_t>{a, surface}, stretched(d), restitution), a.mass);
}

// Adds exactly this momentum, and leaves the carry alone.
inline void give(Mover& a, Impulse impulse) {
  const Absorbed<std::int64_t> absorbed = absorb(a, impulse);
  a.velocity += absorbed.change;
  a.remainder = absorbed.remainder;
}

// The parts of a push that a and b take, by inverse mass. The first less the second is the push, exactly.
inline std::pair<Raw, Raw> split_push(Raw push, std::int64_t mass_a, std::int64_t mass_b) {
  return law::split<Rounded<std::int64_t>>(push, mass_a, mass_b);
}

// This disk's part of the most that rounding can add in a bounce, as twice the energy in units of
// mass * velocity^2 (1e-27), unscaled. It includes the credit that later bounces may pay out.
inline Wide energy_error_bound(const Mover& a) {
  return wide_product(a.mass, (taxicab(a.velocity) + closing_brisk) * 4 * overdraft) +
         std::max(Wide{0}, Wide{-a.carry}) * 2;
}

}  // namespace carom::grid
