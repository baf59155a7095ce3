// The half of IslandSolver that changes velocities.
#include "contacts/contact.hpp"
#include "contacts/friction.hpp"
#include "resting/island_solver.hpp"

namespace carom {

// A gap may close within the tick. In a heap nothing else would make a fast contact bounce, so it does so
// here, a little early.
inline Int IslandSolver::least_opening_speed(const Row& row, const Line& line, Int speed,
                                             Int restitution) const {
  const Int lift = row.detail == 0 ? 0 : details_[row.detail].lift;
  if (row.kind == Row::Kind::rod) return lift;
  const Int gap = std::max<Int>(row.gap, 0);
  const Int kick = nodes_[line.node].kick;
  if (row.kind == Row::Kind::heap && row.load == 0 && -speed > gap + 4 * kick) {
    const Int rebound = multiply_divide(-speed - kick, restitution, grid::elastic);
    if (2 * rebound >= gap) return rebound;
  }
  return lift - gap;
}

// Returns the size of the largest change that the rows call for.
Int IslandSolver::measure_speeds() {
  constexpr int load_headroom_bits = 6;
  Int largest = 0;
  for (std::size_t index = 0; index < lines_.size(); ++index) {
    const Row& row = rows_[island_.rows[index]];
    Line& line = lines_[index];
    const Node& a = nodes_[line.node];
    const Node& b = nodes_[line.other_node];
    Material material{0, 0};
    if (row.other.is_disk()) {
      material = {std::min(a.restitution, b.restitution), std::min(a.friction, b.friction)};
    } else if (!row.is_link()) {
      material = material_between(state_, row.disk, row.other);
    }
    const Raw velocity = a.velocity - b.velocity - details_[row.detail].surface;
    const Int speed = row.part_along(velocity);
    line.spare_speed = row.kind == Row::Kind::apart
                           ? INT64_MAX / 4
                           : speed - least_opening_speed(row, line, speed, material.restitution);
    line.slip = row.part_across(velocity) - a.rim - b.rim;
    lanes_.friction[line.lane] = to_multiplier(material.friction * (1 << (lane_bits - 4)) / Fixed::scale);
    const Int needed = row.kind == Row::Kind::rod ? magnitude(line.spare_speed) : -line.spare_speed;
    largest = std::max({largest, needed, magnitude(row.load) >> load_headroom_bits});
  }
  return std::min(largest, limits::speed_max.raw);
}

void IslandSolver::solve_impulses() {
  const int scale_bits = scale_bits_for(measure_speeds());
  bool rough = false;
  for (std::size_t index = 0; index < lines_.size(); ++index) {
    const Row& row = rows_[island_.rows[index]];
    const Line& line = lines_[index];
    lanes_.spare_speed[line.lane] = to_lane(line.spare_speed, scale_bits, LaneRows::speed_max);
    lanes_.slip[line.lane] = to_lane(line.slip, scale_bits, LaneRows::speed_max);
    lanes_.impulse[line.lane] = to_lane(row.load, scale_bits, LaneRows::impulse_max);
    const bool grips = lanes_.friction[line.lane] != 0;
    lanes_.tangent_impulse[line.lane] =
        grips ? to_lane(row.tangent_load, scale_bits, LaneRows::impulse_max) : 0;
    rough |= grips;
  }
  lanes_.nodes.assign(nodes_.size(), {});
  sweep_rows(lanes_, Sweep::first_guess, 0);
  relax(rough ? Sweep::rough : Sweep::smooth, sweeps_max());
  // The solution never adds energy, but a poor approximation to it may. Less of it then has to do.
  for (const Int sixteenths : {16, 15, 12, 8, 4, 0}) {
    if (commit_impulses(scale_bits, sixteenths)) return;
  }
}

// Gives each row's impulse to one disk and takes it from the other, unless that would add energy.
bool IslandSolver::commit_impulses(int scale_bits, Int sixteenths) {
  const auto scaled = [&](std::int32_t lane_value) { return Int{lane_value} * sixteenths / 16; };
  const auto impulse_of = [&](const Row& row, const Line& line) {
    const Raw fine = row.axis() * scaled(lanes_.impulse[line.lane]) +
                     perpendicular(row.axis()) * scaled(lanes_.tangent_impulse[line.lane]);
    const int bits = lane_bits - scale_bits;
    return grid::momentum_of({shift_rounded(fine.x, bits), shift_rounded(fine.y, bits)}, line.reduced_mass);
  };
  Book paddles;
  for (Node& node : nodes_) node.impulse = {};
  for (std::size_t index = 0; index < lines_.size(); ++index) {
    const Line& line = lines_[index];
    Row& row = rows_[island_.rows[index]];
    row.load = scaled(lanes_.impulse[line.lane]) << scale_bits;
    row.tangent_load = scaled(lanes_.tangent_impulse[line.lane]) << scale_bits;
    const Impulse impulse = impulse_of(row, line);
    nodes_[line.node].impulse += impulse;
    nodes_[line.other_node].impulse -= impulse;
    if (row.other.is_paddle()) paddles.add_work(-impulse, details_[row.detail].surface);
  }

  const Int inertia = state_.settings.inertia;
  Tally gain = paddles.work;
  outcomes_.resize(nodes_.size());
  for (std::size_t index = 1; index < nodes_.size(); ++index) {
    const Node& node = nodes_[index];
    if (std::max(magnitude(node.impulse.x), magnitude(node.impulse.y)) >> 53 > node.mass) return false;
    const grid::Mover before = state_.mover(island_.disks[index - 1]);
    auto& [after, rim] = outcomes_[index] = {
        before, node.rim - rim_change(scaled(lanes_.nodes[index].turn), inertia) * (Int{1} << scale_bits)};
    if (magnitude(rim) >> 53 != 0) return false;
    grid::give(after, node.impulse);
    const auto energy = [&](Raw velocity, Int spin) {
      return wide_dot(velocity, velocity) * (energy_scale / 2) + wide_product(spin, spin * inertia);
    };
    const Wide earlier = energy(before.velocity, node.rim);
    const Wide rounding = (earlier >> 24) + Wide{taxicab(before.velocity) + 1} * 4 * energy_scale;
    gain.add_product(energy(after.velocity, rim) - earlier - rounding, node.mass);
  }
  if (gain.is_positive()) return false;

  for (std::size_t index = 1; index < nodes_.size(); ++index) {
    const Slot slot = island_.disks[index - 1];
    state_.store(slot, outcomes_[index].mover);
    nodes_[index].velocity = outcomes_[index].mover.velocity;
    state_.bodies[slot].rim = outcomes_[index].rim;
    if (outcomes_[index].rim != 0) state_.motions[slot].set(flag::lively);
  }
  for (std::size_t index = 0; index < lines_.size(); ++index) {
    if (lines_[index].other_node != LaneRows::fixed_node) continue;
    const Row& row = rows_[island_.rows[index]];
    book_part_impulse(state_, row.other, impulse_of(row, lines_[index]), details_[row.detail].surface);
  }
  return true;
}

}  // namespace carom
