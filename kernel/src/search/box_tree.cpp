#include "search/box_tree.hpp"

namespace carom {

BoxTree::BoxTree(std::span<const Box> boxes) {
  std::vector<Node> leaves;
  leaves.reserve(boxes.size());
  for (std::uint32_t item = 0; item < boxes.size(); ++item) leaves.push_back({boxes[item], item});
  add(leaves);
}

void BoxTree::add(std::span<Node> leaves) {
  constexpr std::size_t leaves_per_branch_max = 4;
  if (leaves.size() <= leaves_per_branch_max) {
    nodes_.insert(nodes_.end(), leaves.begin(), leaves.end());
    return;
  }
  const auto bounds = [](std::span<const Node> nodes) {
    Box box = nodes.front().box;
    for (const Node& node : nodes) box = box.with(node.box);
    return box;
  };
  const Box all = bounds(leaves);
  const auto axis = all.high.x - all.low.x > all.high.y - all.low.y ? &Point::x : &Point::y;
  const std::size_t half = leaves.size() / 2;
  std::nth_element(leaves.begin(), leaves.begin() + static_cast<std::ptrdiff_t>(half), leaves.end(),
                   [axis](const Node& a, const Node& b) {
                     return a.box.low.*axis + a.box.high.*axis < b.box.low.*axis + b.box.high.*axis;
                   });
  for (const std::span<Node> side : {leaves.first(half), leaves.subspan(half)}) {
    const std::size_t at = nodes_.size();
    nodes_.push_back({bounds(side)});
    add(side);
    nodes_[at].after = static_cast<std::uint32_t>(nodes_.size());
  }
}

}  // namespace carom
