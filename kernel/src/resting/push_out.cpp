// The part of IslandSolver that moves overlapped disks apart, by inverse mass and without changing a
// velocity.
#include "contacts/touching.hpp"
#include "resting/island_solver.hpp"

namespace carom {

void IslandSolver::split_pushes() {
  for (std::size_t index = 0; index < lines_.size(); ++index) {
    const Line& line = lines_[index];
    const Raw push = scale_.from_row(rows_[island_.rows[index]], lanes_.impulse(line.lane));
    const Int other_mass = nodes_[line.other_node].mass;
    const auto [own, other] =
        other_mass == 0 ? std::pair{push, Raw{}} : grid::split_push(push, nodes_[line.node].mass, other_mass);
    pushes_[line.node] += own;
    pushes_[line.other_node] += other;
  }
}

// The sweeps go on from where they were, now asking that overlaps be gone by the end of the tick. What that
// adds to a velocity is given once, as a change of place.
void IslandSolver::push_apart() {
  pushes_.assign(nodes_.size(), {});
  const auto place_of = [this](std::size_t node) {
    return Raw{scale_.from_lane(lanes_.nodes[node].x), scale_.from_lane(lanes_.nodes[node].y)};
  };
  for (std::size_t node = 1; bears_ && node < nodes_.size(); ++node) pushes_[node] = -place_of(node);
  relax(Sweep::parting, sweeps_max());
  if (!bears_) split_pushes();

  for (std::size_t node = 1; node < nodes_.size(); ++node) {
    Raw& push = pushes_[node];
    if (bears_) push += place_of(node);
    const Slot slot = island_.disks[node - 1];
    if (taxicab(push) > limits::speed_max.raw || stage_.neighbours.has_parts_near(slot, taxicab(push)))
      push = clear_of_walls(slot, short_of_walls(slot, push));
  }
  if (bears_ && mass_ratio_ > mass_ratio_wide) keep_pushes_shallow();

  Tally fall;
  for (std::size_t node = 1; node < nodes_.size(); ++node) {
    const Raw push = pushes_[node];
    const Slot slot = island_.disks[node - 1];
    Motion& motion = state_.motions[slot];
    motion.position += push;
    motion.clearance -= taxicab(push);
    if (motion.is(flag::forced))
      fall.add_product(wide_dot(state_.extras[slot].field, push), nodes_[node].mass);
  }
  state_.ledger[Source::fields].work.add(fall, 2 * energy_scale);
  state_.ledger[Source::push_out].work.add(fall, -2 * energy_scale);
}

// Sweeps that have not converged, or a wall that stopped a light disk, can leave a heavy one pushed into it.
// Then all the pushes shrink alike.
void IslandSolver::keep_pushes_shallow() {
  Int part = unit_one;
  for (std::size_t index = 0; index < lines_.size(); ++index) {
    const Row& row = rows_[island_.rows[index]];
    const Line& line = lines_[index];
    if (!row.other.is_disk()) continue;
    const Int closing = row.part_along(pushes_[line.other_node] - pushes_[line.node]);
    const Int room =
        std::max<Int>(row.gap, 0) + std::min(nodes_[line.node].radius, nodes_[line.other_node].radius) / 16;
    if (closing > room) part = std::min(part, multiply_divide(room, unit_one, closing));
  }
  for (Raw& push : pushes_) push = times(push, part);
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
