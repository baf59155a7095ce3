// Finds the fixed boxes near a path. Like all searches it only has to miss nothing, so it uses floating
// point.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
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
};

// All within `radius` of the line from `from` to `from + travel`.
struct Swath {
  Point from;
  Point travel;
  double radius = 0;
};

class BoxTree {
 public:
  BoxTree() = default;
  explicit BoxTree(std::span<const Box> boxes);

  // About how far apart the boxes are, as seen from a point.
  [[nodiscard]] double spacing_near(Point point) const {
    if (nodes_.size() <= 1 + width) return vast;
    const Point outside{std::max(bounds_.low.x - point.x, point.x - bounds_.high.x),
                        std::max(bounds_.low.y - point.y, point.y - bounds_.high.y)};
    return spacing_ + std::max({outside.x, outside.y, 0.0});
  }

  // Calls found(index) for each box that the swath may touch, which answers with the least distance from the
  // swath's start to what is in it. Returns such a distance for all the boxes, of at most `horizon`.
  template <class Found>
  double search(const Swath& swath, double horizon, Found&& found) const {
    double nearest = horizon;
    std::array<std::uint32_t, 3 * depth_max + 2> stack;  // NOLINT(*-member-init): written before it is read.
    stack[0] = 0;
    for (std::size_t waiting = nodes_.empty() ? 0 : 1; waiting > 0;) {
      const Node& node = nodes_[stack[--waiting]];
      const auto [distance, apart] = node.measure(swath);
      if (!node.is_leaf) {
        for (std::size_t lane = 0; lane < width; ++lane) {
          stack[waiting] = node.child[lane];
          waiting += std::size_t{std::min(apart[lane], distance[lane] - nearest) <= 0};
        }
        continue;
      }
      unsigned touched = 0;
      for (std::size_t lane = 0; lane < width; ++lane) {
        touched |= unsigned{apart[lane] <= 0} << lane;
        nearest = std::min(nearest, distance[lane] + vast * static_cast<double>(apart[lane] <= 0));
      }
      for (; touched != 0; touched &= touched - 1) {
        const int lane = std::countr_zero(touched);
        nearest = std::min(nearest, std::max(distance[lane], found(node.child[lane])));
      }
    }
    return nearest;
  }

 private:
  static constexpr std::size_t width = 4;
  static constexpr std::size_t depth_max = 16;
  static constexpr double vast = 0x1p80;
  using Lanes = std::array<double, width>;

  struct Measures {
    Lanes distance;  // From the swath's start, along one axis, and so never more than the true one.
    Lanes apart;     // Positive if an axis, or the swath's side, divides them.
  };

  // Four boxes that are tested together, without a branch. An unused one is a point far away.
  struct Node {
    Lanes x{vast, vast, vast, vast};
    Lanes y{};
    Lanes half_width{};
    Lanes half_height{};
    std::array<std::uint32_t, width> child{};  // In a leaf, the index of the box.
    bool is_leaf = false;

    [[nodiscard]] Measures measure(const Swath& swath) const {
      const Point half = swath.travel * 0.5;
      const Point size{std::abs(half.x), std::abs(half.y)};
      Measures measures;  // NOLINT(*-member-init)
      for (std::size_t lane = 0; lane < width; ++lane) {
        const Point offset{x[lane] - swath.from.x, y[lane] - swath.from.y};
        const Point reach{half_width[lane] + swath.radius, half_height[lane] + swath.radius};
        const double aside =
            std::abs(cross(half, offset)) - (size.x * reach.y + size.y * reach.x) * (1 + 0x1p-20);
        measures.distance[lane] =
            larger(std::abs(offset.x) - half_width[lane], std::abs(offset.y) - half_height[lane]);
        measures.apart[lane] = larger(aside, larger(std::abs(offset.x - half.x) - reach.x - size.x,
                                                    std::abs(offset.y - half.y) - reach.y - size.y));
      }
      return measures;
    }
    static double larger(double a, double b) { return a > b ? a : b; }
  };

  struct Item {
    Box box;
    std::uint32_t index;
  };

  static Box bounds_of(std::span<const Item> items);
  static std::array<std::span<Item>, 2> halve(std::span<Item> items);
  std::uint32_t add(std::span<Item> items);

  std::vector<Node> nodes_;  // The root is first.
  Box bounds_;
  double spacing_ = 0;
};

}  // namespace carom
