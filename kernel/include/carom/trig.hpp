// Roots and angles that give the same bits on every machine, for aiming and the like. Each result is within
// 1e-9 of the true value, for every input. Angles are in radians.
#pragma once

#include <cstdint>

#include "carom/fixed.hpp"

namespace carom {

inline constexpr Fixed pi = 3.141592654_fx;

// Zero for a negative value.
Fixed sqrt(Fixed value);
Fixed sin(Fixed angle);
Fixed cos(Fixed angle);
// The heading of (x, y), from -pi to pi. Zero for the origin.
Fixed atan2(Fixed y, Fixed x);
// Stops at Fixed::max().
Fixed length(Vec vector);
// The vector of this length and heading. Beyond a length of 1e8 the error grows in proportion.
Vec polar(Fixed length, Fixed heading);

namespace grid {

inline constexpr int direction_bits = 60;

// (cos, sin) in units of 2^-60, good to a few of them.
Vector<std::int64_t> direction(Fixed angle);

}  // namespace grid
}  // namespace carom
