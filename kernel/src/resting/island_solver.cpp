// The part of IslandSolver that lays an island out in lanes and sweeps them.
#include "resting/island_solver.hpp"

#include <algorithm>

#include "contacts/contact.hpp"

namespace carom {
namespace {

std::int32_t to_lane_friction(Int friction) {
  return to_multiplier(friction * (1 << (lane_bits - 4)) / Fixed::scale);
}

Int largest_part(Raw vector) { return std::max(magnitude(vector.x), magnitude(vector.y)); }

}  // namespace

[[gnu::flatten]] void IslandSolver::fill_lanes() {
  for (std::size_t index = 0; index < lines_.size(); ++index) {
    Line& line = lines_[index];
    line.lane = lanes_.run_ends[line.lane]++;
    fill_lane(rows_[island_.rows[index]], line);
  }
}

void IslandSolver::solve(const Island& island, bool bears, bool is_heap) {
  island_ = island;
  bears_ = bears;
  is_heap_ = is_heap;
  is_rough_ = needs_push_ = false;
  pushes_.clear();
  take_nodes();
  plan_runs();
  choose_scale();
  fill_lanes();
  restart_nodes();
  if (bears) {
    const Sweep kind = is_rough_ ? Sweep::rough : Sweep::smooth;
    relax(kind, sweeps_max());
    // The solution never adds energy, but a poor approximation to it may. Plain sweeps only lower the energy;
    // if they do not do it, less of the impulses has to.
    constexpr int retries_max = 4;
    Int sixteenths = 16;
    for (int retry = 0; !adds_no_energy(sixteenths); ++retry) {
      if (retry >= retries_max) sixteenths = std::max<Int>(2 * sixteenths - 17, 0);
      for (int sweep = 0; retry < retries_max && sweep < 4 << retry; ++sweep) sweep_rows(lanes_, kind, 0);
    }
    commit_impulses(sixteenths);
    steady_links();
  }
  if (needs_push_) push_apart();
}

// A heap of perfect rollers never stops shifting. So a disk that has come to rest in one does not roll again
// until it is moved.
inline bool IslandSolver::is_wedged(Slot slot) const {
  return is_heap_ && state_.motions[slot].is(flag::forced) && state_.extras[slot].calm_ticks > 0;
}

void IslandSolver::take_nodes() {
  nodes_.resize(island_.disks.size() + 1);
  Int lightest = INT64_MAX;
  heaviest_node_ = 0;
  std::uint32_t node = 0;
  for (const Slot slot : island_.disks) {
    if (bears_) {
      hold(state_, slot);
      state_.motions[slot].set(flag::solved);
      if (is_wedged(slot)) state_.bodies[slot].rim = 0;
    }
    const Body& body = state_.bodies[slot];
    nodes_[++node] = {body.mass, static_cast<std::int32_t>(body.restitution), to_lane_friction(body.friction),
                      2 * taxicab(state_.extras[slot].field), state_.motions[slot].radius};
    lightest = std::min(lightest, body.mass);
    if (body.mass > nodes_[heaviest_node_].mass) heaviest_node_ = node;
  }
  mass_ratio_ = nodes_[heaviest_node_].mass / lightest;
}

// Each row in turn goes to the first run that has neither of its disks. Leaves the start of each run.
void IslandSolver::plan_runs() {
  constexpr std::uint32_t shared_runs = 64;
  runs_.assign(nodes_.size(), {});
  lines_.resize(island_.rows.size());
  fixed_lines_.clear();
  std::vector<std::uint32_t>& sizes = lanes_.run_ends;
  sizes.assign(shared_runs, 0);
  Int heaviest_load = 0;
  Int deepest = 0;
  for (std::uint32_t index = 0; index < lines_.size(); ++index) {
    const Row& row = rows_[island_.rows[index]];
    const std::uint32_t node = islands_.node_of(row.disk);
    const std::uint32_t other_node = islands_.node_of(row.partner);
    if (other_node == LaneRows::fixed_node) fixed_lines_.push_back(index);
    Runs& a = runs_[node];
    Runs& b = runs_[other_node == LaneRows::fixed_node ? node : other_node];
    std::uint32_t run = std::countr_one(a.taken | b.taken);
    if (run < shared_runs) [[likely]] {
      a.taken |= std::uint64_t{1} << run;
      b.taken |= std::uint64_t{1} << run;
    } else {
      run += std::max(a.next_spare, b.next_spare);
      a.next_spare = b.next_spare = run - shared_runs + 1;
      if (run >= sizes.size()) sizes.resize(run + 1);
    }
    ++sizes[run];
    lines_[index] = {run, node, other_node};
    heaviest_load = std::max(heaviest_load, magnitude(row.load));
    deepest = std::max(deepest, row.kind == Row::Kind::rod ? magnitude(row.gap) : -row.gap);
  }
  heaviest_load_ = heaviest_load;
  deepest_ = deepest;
  while (sizes.back() == 0) sizes.pop_back();
  lanes_.lay_out();
}

// Also gives each node its velocity: against the heaviest, where nothing is fixed, which keeps more of its
// bits.
void IslandSolver::choose_scale() {
  const Raw frame = fixed_lines_.empty() ? state_.motions[island_.disks[heaviest_node_ - 1]].velocity : Raw{};
  const auto outcome_of = [&](Slot slot) {
    return bears_ ? Outcome{state_.motions[slot].velocity - frame, state_.bodies[slot].rim} : Outcome{};
  };
  const Int kick = std::min(nodes_[heaviest_node_].kick, INT64_MAX / mass_ratio_);
  Int largest = std::max({heaviest_load_ / 8, deepest_, bears_ ? kick * mass_ratio_ / 8 : 0});
  for (const Slot slot : island_.disks)
    largest = std::max({largest, largest_part(outcome_of(slot).velocity), magnitude(outcome_of(slot).rim)});
  for (const std::uint32_t index : fixed_lines_)
    largest = std::max(largest, largest_part(details_[rows_[island_.rows[index]].detail].surface));
  scale_ = LaneScale::for_values_to(largest);

  const Int inertia = state_.settings.inertia;
  lanes_.inertia = static_cast<std::int32_t>(inertia);
  first_nodes_.resize(nodes_.size());
  LaneNode* node = first_nodes_.data();
  for (const Slot slot : island_.disks) {
    const auto [velocity, rim] = outcome_of(slot);
    *++node = {scale_.to_lane(velocity.x), scale_.to_lane(velocity.y), scale_.to_lane(-rim * inertia / 10),
               is_wedged(slot) ? 0 : -1};
  }
}

// A gap may close within the tick. In a heap nothing else would make a fast contact bounce, so it does so
// here, a little early.
inline Int IslandSolver::least_opening_speed(const Row& row, const Line& line, Int restitution) const {
  const RowDetail& detail = details_[row.detail];
  if (row.kind == Row::Kind::rod) return detail.lift;
  const Int gap = std::max<Int>(row.gap, 0);
  const LaneNode& a = first_nodes_[line.node];
  const LaneNode& b = first_nodes_[line.other_node];
  Int closing = scale_.from_lane(shift_rounded(dot(Raw{b.x - a.x, b.y - a.y}, row.axis()), lane_bits));
  if (row.detail != 0) closing += row.part_along(detail.surface);
  const Int kick = nodes_[line.node].kick;
  if (closing > gap + 4 * kick && row.kind == Row::Kind::heap && row.load == 0) {
    const Int rebound = multiply_divide(closing - kick, restitution, grid::elastic);
    if (2 * rebound >= gap) return rebound;
  }
  return detail.lift - gap;
}

// Negative for a rod that is too short. A contact's deep overlap comes apart over several ticks, which gives
// the disks around it time to be found.
inline Int IslandSolver::overlap_to_undo(const Row& row, Int radius) const {
  if (row.kind == Row::Kind::heap) return std::clamp<Int>(-row.gap - radius / 256, 0, radius / 4);
  if (magnitude(row.gap) <= overlap_tolerance(radius) / 2) return 0;
  if (row.kind == Row::Kind::rod) return -row.gap;
  return std::clamp<Int>(-row.gap, 0, row.kind == Row::Kind::rope ? INT64_MAX : radius / 4);
}

inline void IslandSolver::fill_lane(const Row& row, const Line& line) {
  const Node& a = nodes_[line.node];
  const Node& b = nodes_[line.other_node];
  LaneBlock& block = lanes_.blocks[line.lane / LaneBlock::size];
  const std::uint32_t lane = line.lane % LaneBlock::size;
  Int restitution = std::min(a.restitution, b.restitution);
  std::int32_t friction = std::min(a.friction, b.friction);
  if (!row.other.is_disk()) [[unlikely]] {
    const Material material = row.is_link() ? Material{0, 0} : material_between(state_, row.disk, row.other);
    restitution = material.restitution;
    friction = to_lane_friction(material.friction);
  }
  block.node[lane] = static_cast<std::int32_t>(line.node);
  block.other_node[lane] = static_cast<std::int32_t>(line.other_node);
  block.normal_x[lane] = to_multiplier(row.normal.x);
  block.normal_y[lane] = to_multiplier(row.normal.y);
  // All of a change goes to a disk on something fixed, to the last bit.
  block.share[lane] =
      b.mass == 0 ? 1 << lane_bits
      : b.mass == a.mass
          ? 1 << (lane_bits - 1) | 1
          : static_cast<std::int32_t>(divide_down(Wide{b.mass} << lane_bits, a.mass + b.mass) | 1);
  block.friction[lane] = friction;
  block.impulse_min[lane] = row.kind == Row::Kind::rod ? -LaneRows::impulse_max : 0;
  block.impulse[lane] = scale_.to_lane(row.load, LaneRows::impulse_max);
  block.tangent_impulse[lane] = friction == 0 ? 0 : scale_.to_lane(row.tangent_load, LaneRows::impulse_max);
  is_rough_ |= friction != 0;

  const bool pushes_only = !bears_ || row.kind == Row::Kind::apart;
  Int spare = pushes_only ? (row.kind == Row::Kind::rod ? 0 : std::max<Int>(row.gap, 0))
                          : -least_opening_speed(row, line, restitution);
  block.slip[lane] = 0;
  if (row.detail != 0 && !pushes_only) [[unlikely]] {
    spare -= row.part_along(details_[row.detail].surface);
    block.slip[lane] = scale_.to_lane(-row.part_across(details_[row.detail].surface));
  }
  block.spare_speed[lane] = pushes_only ? LaneRows::speed_max : scale_.to_lane(spare);
  // A heap is left alone until some overlap is well past what it allows.
  const Int radius = std::min(a.radius, b.radius);
  const Int overlap = overlap_to_undo(row, radius);
  needs_push_ |= magnitude(overlap) > (row.kind == Row::Kind::heap ? radius / 128 : 0);
  block.spare_room[lane] = scale_.to_lane(spare - overlap);
}

// A small island is solved until it is right. A heap gets the scene's setting, and more for a wide range of
// masses.
int IslandSolver::sweeps_max() const {
  const Int factor = is_heap_ ? square_root(mass_ratio_) / 2 : 2048 / static_cast<Int>(lines_.size()) + 3;
  return state_.settings.solver_iterations * static_cast<int>(std::clamp<Int>(factor, 1, is_heap_ ? 32 : 64));
}

void IslandSolver::restart_nodes() {
  lanes_.nodes = first_nodes_;
  sweep_rows(lanes_, Sweep::first_guess, 0);
}

// Long chains and large mass ratios need steps that overshoot by nearly their own size. A small island shows
// that by taking many sweeps. The last sweep has none, to smooth what overshooting leaves.
std::int32_t IslandSolver::overshoot_for(int sweep, int sweeps) const {
  constexpr int plain_sweeps = 4;
  constexpr std::int32_t one = 1 << lane_bits;
  if (sweep == sweeps) return 0;
  const std::int32_t rising = one / (sweep + plain_sweeps) * std::max(sweep - plain_sweeps, 0);
  return is_heap_ ? std::max(one / 10 * 7, rising) : rising;
}

void IslandSolver::relax(Sweep kind, int sweeps) {
  for (int sweep = 1; sweep <= sweeps; ++sweep) {
    const bool solved = sweep_rows(lanes_, kind, overshoot_for(sweep, sweeps)) <= 2 + sweep / 32;
    // A heavy disk's share of a small step rounds to nothing, so now and then it is given the totals afresh.
    if (mass_ratio_ > mass_ratio_wide && (solved || sweep % 16 == 0)) restart_nodes();
    if (solved) return;
  }
}

}  // namespace carom
