// Inputs for the law's properties. Each number is often at an end of its range, or of a random magnitude.
#pragma once

#include <rapidcheck.h>

#include <algorithm>

#include "carom/definitions.hpp"
#include "carom/exact.hpp"
#include "carom/grid_law.hpp"

namespace carom::draw {

inline std::int64_t uniform(std::int64_t low, std::int64_t high) {
  const auto offset = *rc::gen::resize(rc::kNominalSize, rc::gen::arbitrary<std::uint64_t>());
  return narrow(low + Wide{offset} % (Wide{high} - low + 1));
}

inline std::int64_t between(std::int64_t low, std::int64_t high) {
  const std::int64_t way = uniform(0, 7);
  if (way == 0) return std::min(low + uniform(0, 3) / 2, high);
  if (way == 1) return std::max(high - uniform(0, 3) / 2, low);
  return std::clamp(uniform(low, high) >> (way < 4 ? 0 : uniform(0, bit_width(high))), low, high);
}

inline std::int64_t either_way(std::int64_t size) { return between(0, size) * (uniform(0, 1) * 2 - 1); }
inline grid::Raw raw(std::int64_t size) { return {either_way(size), either_way(size)}; }
inline grid::Raw non_zero(std::int64_t size) {
  const grid::Raw vector = raw(size);
  return vector == grid::Raw{} ? grid::Raw{0, -size} : vector;
}

inline Vec vec(grid::Raw units) { return {{units.x}, {units.y}}; }
inline Vec velocity() { return vec(raw(limits::speed_max.raw)); }
inline Fixed mass() { return {between(limits::mass_min.raw, limits::mass_max.raw)}; }
inline Fixed restitution() { return {between(0, Fixed::scale)}; }

inline Collision collision() {
  Collision drawn{
      {velocity(), mass()}, {velocity(), mass()}, vec(non_zero(4'000'000'000'000'000'000)), restitution()};
  if (uniform(0, 3) == 0) drawn.b.mass = drawn.a.mass;
  return drawn;
}

inline exact::Collision exactly(const Collision& given) {
  using exact::from_fixed;
  return {{from_fixed(given.a.velocity), from_fixed(given.a.mass)},
          {from_fixed(given.b.velocity), from_fixed(given.b.mass)},
          from_fixed(given.normal),
          from_fixed(given.restitution),
          given.flip_y};
}

// One in which the disks are not separating.
inline Collision hit() {
  Collision drawn = collision();
  const exact::Collision same = exactly(drawn);
  if (dot(same.a.velocity - same.b.velocity, same.normal) < 0) drawn.normal = -drawn.normal;
  return drawn;
}

}  // namespace carom::draw
