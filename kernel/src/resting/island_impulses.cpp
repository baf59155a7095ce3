// The part of IslandSolver that gives the disks what the sweeps found, with momentum exact and no energy
// added.
#include "contacts/contact.hpp"
#include "resting/island_solver.hpp"

namespace carom {
namespace {

Int part_of(Int value, Int sixteenths) { return value * sixteenths / 16; }

}  // namespace

// Works out the disks' motion under that part of the impulses.
bool IslandSolver::adds_no_energy(Int sixteenths) {
  Book gain;
  for (const std::uint32_t index : fixed_lines_) {
    const Row& row = rows_[island_.rows[index]];
    const Line& line = lines_[index];
    if (!row.other.is_paddle()) continue;
    const Raw change = scale_.from_row(row, part_of(lanes_.impulse(line.lane), sixteenths),
                                       part_of(lanes_.tangent_impulse(line.lane), sixteenths));
    gain.add_work(-grid::momentum_of(change, nodes_[line.node].mass), details_[row.detail].surface);
  }
  const Int inertia = state_.settings.inertia;
  const Int rim_per_turn = -20 / inertia;  // Doubled, so that it is whole.
  outcomes_.resize(nodes_.size());
  for (std::size_t node = 1; node < nodes_.size(); ++node) {
    const Slot slot = island_.disks[node - 1];
    const LaneNode& first = first_nodes_[node];
    const LaneNode& last = lanes_.nodes[node];
    const auto change = [&](Int from, Int to) { return scale_.from_lane(part_of(to - from, sixteenths)); };
    const Outcome before{state_.motions[slot].velocity, state_.bodies[slot].rim};
    const Outcome& after =
        outcomes_[node] = {before.velocity + Raw{change(first.x, last.x), change(first.y, last.y)},
                           before.rim + change(first.turn, last.turn) * rim_per_turn / 2};
    if ((taxicab(after.velocity) + magnitude(after.rim)) >> 54 != 0) return false;
    const auto energy = [&](const Outcome& motion) {
      return wide_dot(motion.velocity, motion.velocity) * (energy_scale / 2) +
             wide_product(motion.rim, motion.rim * inertia);
    };
    const Wide earlier = energy(before);
    const Wide rounding = (earlier >> 22) + wide_product(taxicab(before.velocity) + 1, 4 * energy_scale);
    gain.work.add_product(energy(after) - earlier - rounding, nodes_[node].mass);
  }
  return !gain.work.is_positive();
}

// The lanes' rounding leaves a little momentum over. Something fixed takes it, or else the heaviest disk.
void IslandSolver::commit_impulses(Int sixteenths) {
  for (std::size_t index = 0; index < lines_.size(); ++index) {
    Row& row = rows_[island_.rows[index]];
    row.load = scale_.from_lane(part_of(lanes_.impulse(lines_[index].lane), sixteenths));
    row.tangent_load = scale_.from_lane(part_of(lanes_.tangent_impulse(lines_[index].lane), sixteenths));
  }
  Impulse gained;
  for (std::size_t node = 1; node < nodes_.size(); ++node) {
    const Slot slot = island_.disks[node - 1];
    Motion& motion = state_.motions[slot];
    gained += grid::momentum_of(outcomes_[node].velocity - motion.velocity, nodes_[node].mass);
    motion.velocity = outcomes_[node].velocity;
    state_.bodies[slot].rim = outcomes_[node].rim;
    if (outcomes_[node].rim != 0) motion.set(flag::lively);
  }
  for (const std::uint32_t index : fixed_lines_) {
    const Row& row = rows_[island_.rows[index]];
    const Raw change = scale_.from_row(row, row.load >> scale_.bits, row.tangent_load >> scale_.bits);
    const Impulse impulse = grid::momentum_of(change, nodes_[lines_[index].node].mass);
    book_part_impulse(state_, row.other, impulse, details_[row.detail].surface);
    gained -= impulse;
  }
  if (fixed_lines_.empty()) {
    state_.give(island_.disks[heaviest_node_ - 1], -gained);
  } else {
    book_part_impulse(state_, rows_[island_.rows[fixed_lines_[0]]].other, gained, {});
  }
}

}  // namespace carom
