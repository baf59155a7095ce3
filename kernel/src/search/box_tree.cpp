#include "search/box_tree.hpp"

namespace carom {

BoxTree::BoxTree(std::span<const Box> boxes) {
  if (boxes.empty()) return;
  std::vector<Item> items;
  items.reserve(boxes.size());
  for (std::uint32_t index = 0; index < boxes.size(); ++index) items.push_back({boxes[index], index});
  add(items);
  bounds_ = bounds_of(items);
  const Point size = bounds_.high - bounds_.low;
  spacing_ = std::max(size.x, size.y) / std::sqrt(static_cast<double>(boxes.size()));
}

Box BoxTree::bounds_of(std::span<const Item> items) {
  Box box = items.front().box;
  for (const Item& item : items) box = box.with(item.box);
  return box;
}

// Across the longer side, unless they fit a leaf.
std::array<std::span<BoxTree::Item>, 2> BoxTree::halve(std::span<Item> items) {
  if (items.size() <= width) return {items, {}};
  const Box all = bounds_of(items);
  const auto axis = all.high.x - all.low.x > all.high.y - all.low.y ? &Point::x : &Point::y;
  const std::size_t half = (items.size() / 2 + width - 1) / width * width;
  std::nth_element(items.begin(), items.begin() + static_cast<std::ptrdiff_t>(half), items.end(),
                   [axis](const Item& a, const Item& b) {
                     return a.box.low.*axis + a.box.high.*axis < b.box.low.*axis + b.box.high.*axis;
                   });
  return {items.first(half), items.subspan(half)};
}

std::uint32_t BoxTree::add(std::span<Item> items) {
  constexpr double rounding = 1024;  // Of a centre, at the largest coordinates.
  const auto at = static_cast<std::uint32_t>(nodes_.size());
  nodes_.push_back({.is_leaf = items.size() <= width});
  std::size_t lane = 0;
  const auto add_child = [&](const Box& box, std::uint32_t child) {
    Node& node = nodes_[at];
    node.x[lane] = (box.low.x + box.high.x) / 2;
    node.y[lane] = (box.low.y + box.high.y) / 2;
    node.half_width[lane] = (box.high.x - box.low.x) / 2 + rounding;
    node.half_height[lane] = (box.high.y - box.low.y) / 2 + rounding;
    node.child[lane++] = child;
  };
  if (nodes_[at].is_leaf) {
    for (const Item& item : items) add_child(item.box, item.index);
    return at;
  }
  for (const std::span<Item> half : halve(items)) {
    for (const std::span<Item> quarter : halve(half)) {
      if (!quarter.empty()) add_child(bounds_of(quarter), add(quarter));
    }
  }
  return at;
}

}  // namespace carom
