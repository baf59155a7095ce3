// The world's own units, and the vector arithmetic on them.
//
// A length is in units of 1e-9 / tick_rate, so a velocity in 1e-9 per second is also a length per tick and
// free flight is an exact addition. A `bend` is half the velocity gained in a tick: after t ticks a disk is
// at position + velocity t + bend t^2. Coordinates are below 2^61, velocities 2^51 and radii 2^54.
#pragma once

#include <cstdint>

#include "carom/grid_law.hpp"
#include "numbers/first_root.hpp"

namespace carom {

using Int = std::int64_t;
using Instant = Int;  // From 0 to tick_end.
using grid::Impulse;
using grid::Raw;
using grid::taxicab;

inline constexpr int unit_bits = 60;  // Unit vectors and other fractions are in units of 2^-60.
inline constexpr Int unit_one = Int{1} << unit_bits;

inline Wide wide_dot(Raw a, Raw b) { return wide_product(a.x, b.x) + wide_product(a.y, b.y); }
inline Wide wide_cross(Raw a, Raw b) { return wide_product(a.x, b.y) - wide_product(a.y, b.x); }
inline bool is_zero(Raw vector) { return (vector.x | vector.y) == 0; }

// Whether neither component is larger than `limit`.
inline bool is_within(Int limit, Raw vector) {
  return std::max<std::uint64_t>(vector.x + limit, vector.y + limit) <= 2 * static_cast<std::uint64_t>(limit);
}

// The part of a vector along a unit vector.
inline Int along(Raw vector, Raw unit) { return shift_rounded(wide_dot(vector, unit), unit_bits); }

inline Int times(Int fraction, Int value) { return multiply_shift(fraction, value, unit_bits); }
inline Raw times(Raw unit, Int length) { return {times(unit.x, length), times(unit.y, length)}; }

// What a rate per tick adds up to in part of a tick.
inline Int over(Int rate, Instant duration) { return multiply_shift(rate, duration, instant_bits); }
inline Raw over(Raw rate, Instant duration) {
  return duration == tick_end ? rate : Raw{over(rate.x, duration), over(rate.y, duration)};
}

inline Raw times_ratio(Raw vector, Int numerator, Int denominator) {
  return {multiply_divide(vector.x, numerator, denominator),
          multiply_divide(vector.y, numerator, denominator)};
}

struct Polar {
  Int length;
  Raw unit;  // Along x for a length of zero.
};

// For components below 2^62.
inline Polar to_polar(Raw vector) {
  if (vector.y == 0) return {magnitude(vector.x), {vector.x < 0 ? -unit_one : unit_one, 0}};
  const int spare_bits =
      std::countl_zero(static_cast<std::uint64_t>(magnitude(vector.x) | magnitude(vector.y))) - 2;
  const Raw large{vector.x << spare_bits, vector.y << spare_bits};
  const Int length = square_root(wide_dot(large, large));
  return {shift_rounded(Wide{length} * 2, spare_bits + 1), times_ratio(large, unit_one, length)};
}

// Two things this close count as touching, where `reach` is the distance between them at contact. The
// constant covers positions that were typed to nine places.
inline Int touch_tolerance(Int reach) { return (reach >> 20) + 16; }

// Anything deeper is pushed apart.
inline Int overlap_tolerance(Int reach) { return 4 * touch_tolerance(reach); }

}  // namespace carom
