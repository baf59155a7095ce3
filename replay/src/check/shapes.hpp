// The little geometry that the properties need. It is exact, and shares nothing with the kernel it checks.
#pragma once

#include <algorithm>
#include <span>

#include "carom/definitions.hpp"

namespace carom {

// Both products are below 2^110 for vectors within the limits.
inline Wide wide_cross(Vec a, Vec b) {
  return wide_product(a.x.raw, b.y.raw) - wide_product(a.y.raw, b.x.raw);
}
inline Wide wide_length_squared(Vec a) {
  return wide_product(a.x.raw, a.x.raw) + wide_product(a.y.raw, a.y.raw);
}
inline Fixed length_of(Vec a) { return {square_root(wide_length_squared(a))}; }

// An upright box, at first empty.
struct Bounds {
  Vec low{Fixed::max(), Fixed::max()};
  Vec high{-Fixed::max(), -Fixed::max()};

  void add(Vec point, Fixed radius = {}) {
    low = {std::min(low.x, point.x - radius), std::min(low.y, point.y - radius)};
    high = {std::max(high.x, point.x + radius), std::max(high.y, point.y + radius)};
  }
  [[nodiscard]] bool empty() const { return low.x > high.x; }
  [[nodiscard]] bool holds(Vec point) const {
    return point.x >= low.x && point.x <= high.x && point.y >= low.y && point.y <= high.y;
  }
};

// Of a world's walls, arcs, bumpers and pockets.
inline Bounds bounds_of(const WorldDef& layout) {
  Bounds bounds;
  for (const WallDef& wall : layout.walls) {
    for (const Vec point : wall.points) bounds.add(point);
  }
  for (const ArcDef& arc : layout.arcs) bounds.add(arc.position, arc.radius);
  for (const BumperDef& bumper : layout.bumpers) bounds.add(bumper.position, bumper.radius);
  for (const PocketDef& pocket : layout.pockets) bounds.add(pocket.position, pocket.radius);
  return bounds;
}

// By the even-odd rule, which only crossing an edge can change. A point on an edge is inside.
inline bool polygon_holds(std::span<const Vec> polygon, Vec point) {
  bool inside = false;
  for (Vec from = polygon.back(); const Vec to : polygon) {
    const Vec a = from - point;
    const Vec b = to - point;
    from = to;
    if (std::min(a.y, b.y).raw > 0 || std::max(a.y, b.y).raw < 0) continue;
    const Wide side = wide_cross(a, b);
    if (side == 0 && std::min(a.x, b.x).raw <= 0 && std::max(a.x, b.x).raw >= 0) return true;
    if ((a.y.raw > 0) != (b.y.raw > 0) && (side > 0) == (b.y.raw > 0)) inside = !inside;
  }
  return inside;
}

}  // namespace carom
