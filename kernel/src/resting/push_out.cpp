// The half of IslandSolver that moves overlapped disks apart, by inverse mass and without changing a
// velocity.
#include "contacts/touching.hpp"
#include "resting/island_solver.hpp"

namespace carom {

void IslandSolver::push_apart() {
  Int deepest = 0;
  for (std::size_t index = 0; index < lines_.size(); ++index) {
    const Row& row = rows_[island_.rows[index]];
    Line& line = lines_[index];
    const Int radius = std::min(state_.motions[row.disk].radius,
                                state_.motions[row.partner == no_slot ? row.disk : row.partner].radius);
    Int gap = row.gap;
    if (row.kind == Row::Kind::heap) {
      // A heap's sweeps leave contacts closing slightly, so it aims at the end of the tick, and allows some
      // overlap.
      gap += row.part_along(nodes_[line.node].velocity - nodes_[line.other_node].velocity -
                            details_[row.detail].surface);
      gap = gap < 0 ? std::min<Int>(gap + radius / 256, 0) : gap;
    } else if ((gap < 0 || row.kind == Row::Kind::rod) && magnitude(gap) <= overlap_tolerance(radius) / 2) {
      gap = 0;
    }
    // Deep overlaps come apart over several ticks, which gives the disks around them time to be found.
    line.spare_speed = row.is_link() ? std::clamp(gap, -limits::speed_max.raw, limits::speed_max.raw)
                                     : std::max(gap, -std::min(radius / 4, limits::speed_max.raw));
    deepest = std::max(deepest, row.kind == Row::Kind::rod ? magnitude(line.spare_speed) : -line.spare_speed);
  }
  if (deepest == 0) return;

  const int scale_bits = scale_bits_for(deepest);
  for (const Line& line : lines_) {
    lanes_.spare_speed[line.lane] = to_lane(line.spare_speed, scale_bits, LaneRows::speed_max);
    lanes_.impulse[line.lane] = lanes_.tangent_impulse[line.lane] = 0;
  }
  lanes_.nodes.assign(nodes_.size(), {});
  static const int div = std::getenv("PDIV") ? std::atoi(std::getenv("PDIV")) : 2;
  relax(Sweep::smooth, is_heap_ ? (sweeps_max() + div - 1) / div : sweeps_max());

  for (std::size_t index = 0; index < lines_.size(); ++index) {
    const Line& line = lines_[index];
    if (lanes_.impulse[line.lane] == 0) continue;
    const Raw fine = rows_[island_.rows[index]].axis() * Int{lanes_.impulse[line.lane]};
    const Raw push{shift_rounded(fine.x, lane_bits - scale_bits),
                   shift_rounded(fine.y, lane_bits - scale_bits)};
    Node& a = nodes_[line.node];
    Node& b = nodes_[line.other_node];
    const auto [own, other] = b.mass == 0 ? std::pair{push, Raw{}} : grid::split_push(push, a.mass, b.mass);
    a.push += own;
    b.push += other;
  }
  for (std::size_t index = 1; index < nodes_.size(); ++index) {
    Node& node = nodes_[index];
    if (is_zero(node.push)) continue;
    const Slot slot = island_.disks[index - 1];
    node.push = clear_of_walls(slot, short_of_walls(slot, node.push));
    Motion& motion = state_.motions[slot];
    motion.position += node.push;
    motion.clearance -= taxicab(node.push);
    if (!motion.is(flag::forced)) continue;
    const Wide fall = wide_dot(state_.extras[slot].field, node.push) * 2 * energy_scale;
    state_.ledger[Source::fields].work.add_product(fall, node.mass);
    state_.ledger[Source::push_out].work.add_product(-fall, node.mass);
  }
}

// Shortens a push that would carry a disk into something fixed, but not below half its radius.
Raw IslandSolver::short_of_walls(Slot slot, Raw push) {
  const Motion& motion = state_.motions[slot];
  const Int size = taxicab(push);
  const Int least = std::min(motion.radius / 2, limits::speed_max.raw);
  if (size <= least) return push;
  Instant free = size > limits::speed_max.raw ? 0 : tick_end;
  for (const Target part : stage_.neighbours.parts_near(slot, push, 0)) {
    if (free == 0 || part.is_paddle() || !is_solid_to(state_, slot, part)) continue;
    const auto measure = [&](Instant now) {
      const Pose pose{motion.position + over(push, now), push, {}};
      return gap_to_part(state_, part, pose, motion.core(), lip_of(motion), 0);
    };
    free = std::min(free, first_closing(measure, 0, tick_end, Until::contact));
  }
  return times_ratio(push, std::max(over(size, free), least), size);
}

// Cuts a push down so that it takes the disk no deeper into anything fixed than its core, or than it is. A
// long one is known to be clear, and for a short one each wall can be taken as flat.
Raw IslandSolver::clear_of_walls(Slot slot, Raw push) {
  const Motion& motion = state_.motions[slot];
  const Int size = taxicab(push);
  if (size > motion.radius / 2 + 2 || !stage_.neighbours.has_parts_near(slot, size)) return push;
  walls_.clear();
  for (const Target part : stage_.neighbours.parts_near(slot, {}, size)) {
    if (part.is_paddle() || !is_solid_to(state_, slot, part)) continue;
    const Gap gap = gap_to_part(state_, part, {motion.position, {}, {}}, motion.core(), lip_of(motion), 0);
    if (gap.solid && gap.distance <= size) walls_.push_back({std::max<Int>(gap.distance, 0), gap.normal});
  }
  const auto excess = [&](const Polar& wall) { return -along(push, wall.unit) - wall.length; };
  for (const Polar& wall : walls_) push += times(wall.unit, std::max<Int>(excess(wall), 0));
  const bool blocked = std::any_of(walls_.begin(), walls_.end(),
                                   [&](const Polar& wall) { return excess(wall) > grid::closing_noise; });
  return blocked ? Raw{} : push;
}

}  // namespace carom
