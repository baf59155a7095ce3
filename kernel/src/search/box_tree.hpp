// Finds the fixed boxes near a path. Like all searches it only has to miss nothing, so it uses floating
// point.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <span>
#include <vector>

#include "numbers/plane.hpp"

namespace carom {

using Point = Vector<double>;

inline Point to_point(Raw raw) { return {static_cast<double>(raw.x), static_cast<double>(raw.y)}; }

struct Box {
  Point low;
  Point high;

  static Box around(Point a, Point b) {
    return {{std::min(a.x, b.x), std::min(a.y, b.y)}, {std::max(a.x, b.x), std::max(a.y, b.y)}};
  }
  static Box around(Raw a, Raw b) { return around(to_point(a), to_point(b)); }

  [[nodiscard]] Box grown(double margin) const {
    return {low - Point{margin, margin}, high + Point{margin, margin}};
  }
  [[nodiscard]] Box with(const Box& other) const {
    return {around(low, other.low).low, around(high, other.high).high};
  }
  [[nodiscard]] bool overlaps(const Box& other) const {
    return low.x <= other.high.x && other.low.x <= high.x && low.y <= other.high.y && other.low.y <= high.y;
  }
  // Along the axis on which the point is farther away, so never more than the true distance.
  [[nodiscard]] double distance_to(Point point) const {
    return std::max(std::max(low.x - point.x, point.x - high.x), std::max(low.y - point.y, point.y - high.y));
  }
};

// All within `radius` of the line from `from` to `from + travel`.
struct Swath {
  Point from;
  Point travel;
  double radius = 0;

  [[nodiscard]] Box box() const { return Box::around(from, from + travel).grown(radius); }
  // False if the box lies wholly to one side.
  [[nodiscard]] bool may_cross(const Box& box) const {
    const Point half = (box.high - box.low) * 0.5 + Point{radius, radius};
    const double aside = std::abs(cross(travel, (box.low + box.high) * 0.5 - from));
    return aside <= (std::abs(travel.x) * half.y + std::abs(travel.y) * half.x) * (1 + 0x1p-20);
  }
};

class BoxTree {
 public:
  BoxTree() = default;
  explicit BoxTree(std::span<const Box> boxes);

  // Calls found(index) for each box that the swath may touch, which answers with the least distance from the
  // swath's start to what is in it. Returns such a distance for all the boxes, of at most `horizon`.
  template <class Found>
  double search(const Swath& swath, double horizon, Found&& found) const {
    const Box bounds = swath.box();
    double nearest = horizon;
    for (std::uint32_t at = 0; at < nodes_.size();) {
      const Node& node = nodes_[at];
      const double distance = node.box.distance_to(swath.from);
      const bool touched = node.box.overlaps(bounds) && swath.may_cross(node.box);
      if (node.item == branch) {
        at = touched || distance < nearest ? at + 1 : node.after;
        continue;
      }
      nearest = std::min(nearest, touched ? std::max(distance, found(node.item)) : distance);
      ++at;
    }
    return nearest;
  }

 private:
  static constexpr std::uint32_t branch = UINT32_MAX;

  // In depth-first order.
  struct Node {
    Box box;
    std::uint32_t item = branch;
    std::uint32_t after = 0;  // The first node that is not below this one.
  };

  void add(std::span<Node> leaves);

  std::vector<Node> nodes_;
};

}  // namespace carom
