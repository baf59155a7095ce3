#include "resting/island_solver.hpp"

#include <algorithm>
#include <cstdlib>

namespace carom {

void IslandSolver::solve(const Island& island, bool bears, bool is_heap) {
  island_ = island;
  is_heap_ = is_heap;
  if (bears) {
    for (const Slot slot : island.disks) {
      hold(state_, slot);
      state_.motions[slot].set(flag::solved);
    }
  }
  take_nodes();
  lay_out_lanes();
  if (bears) solve_impulses();
  push_apart();
}

void IslandSolver::take_nodes() {
  nodes_.resize(island_.disks.size() + 1);
  Node* node = nodes_.data();
  *node = {};
  for (const Slot slot : island_.disks) {
    const Body& body = state_.bodies[slot];
    *++node = {state_.motions[slot].velocity,
               body.rim,
               body.mass,
               static_cast<std::int32_t>(body.restitution),
               body.friction,
               2 * taxicab(state_.extras[slot].field)};
  }
}

// Each row in turn goes to the first run that has neither of its disks.
void IslandSolver::lay_out_lanes() {
  constexpr std::uint32_t shared_runs = 64;
  lines_.resize(island_.rows.size());
  lanes_.make_room(lines_.size());
  lanes_.inertia = static_cast<std::int32_t>(state_.settings.inertia);
  std::vector<std::uint32_t>& ends = lanes_.run_ends;
  ends.clear();
  for (std::size_t index = 0; index < lines_.size(); ++index) {
    const Row& row = rows_[island_.rows[index]];
    Line& line = lines_[index];
    line.node = islands_.node_of(row.disk);
    line.other_node = islands_.node_of(row.partner);
    Node& a = nodes_[line.node];
    Node& b = nodes_[line.other_node == LaneRows::fixed_node ? line.node : line.other_node];
    std::uint32_t run = std::countr_one(a.runs_taken | b.runs_taken);
    if (run < shared_runs) {
      a.runs_taken |= std::uint64_t{1} << run;
      b.runs_taken |= std::uint64_t{1} << run;
    } else {
      run += std::max(a.next_spare_run, b.next_spare_run);
      a.next_spare_run = b.next_spare_run = run - shared_runs + 1;
    }
    if (run >= ends.size()) ends.resize(run + 1);
    ++ends[run];
    line.lane = run;
  }
  std::exclusive_scan(ends.begin(), ends.end(), ends.begin(), 0U);

  for (std::size_t index = 0; index < lines_.size(); ++index) {
    const Row& row = rows_[island_.rows[index]];
    Line& line = lines_[index];
    const std::uint32_t lane = line.lane = ends[line.lane]++;
    const Int mass = nodes_[line.node].mass;
    const Int other_mass = nodes_[line.other_node].mass;
    const Int share =
        other_mass == 0 ? unit_one : divide_down(Wide{other_mass} << unit_bits, mass + other_mass);
    line.reduced_mass = times(share, mass);
    lanes_.node[lane] = static_cast<std::int32_t>(line.node);
    lanes_.other_node[lane] = static_cast<std::int32_t>(line.other_node);
    lanes_.normal_x[lane] = to_multiplier(row.normal.x);
    lanes_.normal_y[lane] = to_multiplier(row.normal.y);
    // All of a change goes to a disk on something fixed, to the last bit.
    lanes_.share[lane] = other_mass == 0 ? 1 << lane_bits : to_multiplier(share >> (unit_bits - lane_bits));
    lanes_.impulse_min[lane] = row.kind == Row::Kind::rod ? -LaneRows::impulse_max : 0;
  }
}

// A small island is solved until it is right. A heap gets the scene's setting, and more for a wide range of
// masses.
int IslandSolver::sweeps_max() const {
  const int setting = state_.settings.solver_iterations;
  if (!is_heap_) return setting * static_cast<int>(std::clamp<std::size_t>(1024 / lines_.size(), 2, 32));
  const auto by_mass = [](const Node& a, const Node& b) { return a.mass < b.mass; };
  const auto [lightest, heaviest] = std::minmax_element(nodes_.begin() + 1, nodes_.end(), by_mass);
  return setting * static_cast<int>(std::clamp<Int>(square_root(heaviest->mass / lightest->mass) / 2, 1, 32));
}

static int knob(const char* name, int fallback) {
  const char* v = std::getenv(name);
  return v ? std::atoi(v) : fallback;
}
void IslandSolver::relax(Sweep kind, int sweeps) {
  // What is still unsolved after a few sweeps is a long chain or a large mass ratio, which need an overshoot
  // near 1. The last sweeps have none, to smooth what that leaves.
  static const int plain_sweeps = knob("PLAIN", 4);
  static const int last_sweeps = knob("LAST", 2);
  static const int heap_over = knob("OVER", 0);
  for (int sweep = 1; sweep <= sweeps; ++sweep) {
    const bool overshoots = sweep > plain_sweeps && sweep <= sweeps - last_sweeps;
    std::int32_t overshoot =
        overshoots ? (1 << lane_bits) / (sweep + plain_sweeps) * (sweep - plain_sweeps) : 0;
    if (is_heap_ && heap_over && sweep <= sweeps - last_sweeps)
      overshoot = (1 << lane_bits) / 100 * heap_over;
    if (sweep_rows(lanes_, kind, overshoot) <= 2 + sweep / 32) return;
    // A heavy disk's share of a small step rounds to nothing, so now and then it is given the totals afresh.
    if (sweep % 16 == 0 && sweep < sweeps) {
      lanes_.nodes.assign(nodes_.size(), {});
      sweep_rows(lanes_, Sweep::first_guess, 0);
    }
  }
}

}  // namespace carom
