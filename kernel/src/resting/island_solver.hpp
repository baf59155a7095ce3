// Solves one island: the impulses that keep its rows from closing, then the pushes that undo its overlaps.
#pragma once

#include <span>
#include <vector>

#include "resting/islands.hpp"
#include "resting/lane_solver.hpp"
#include "tick/stage.hpp"

namespace carom {

// Between the world's velocities and lengths and the solver's 32 bits.
struct LaneScale {
  int bits = 0;

  // Leaves room for impulses 32 times as large as `largest`.
  static LaneScale for_values_to(Int largest) {
    return {std::max(bit_width(std::min(largest, 2 * limits::speed_max.raw)) - 24, 0)};
  }
  [[nodiscard]] std::int32_t to_lane(Int value, Int limit = LaneRows::speed_max) const {
    return static_cast<std::int32_t>(std::clamp(shift_rounded(value * 2, bits + 1), -limit, limit));
  }
  [[nodiscard]] Int from_lane(Int value) const { return value * (Int{1} << bits); }
  // `value` along a row's normal, and `across` along its tangent.
  [[nodiscard]] Raw from_row(const Row& row, Int value, Int across = 0) const {
    const Raw fine = row.axis() * value + perpendicular(row.axis()) * across;
    return {shift_rounded(fine.x, lane_bits - bits), shift_rounded(fine.y, lane_bits - bits)};
  }
};

class IslandSolver {
 public:
  IslandSolver(Stage& stage, const Islands& islands, std::vector<Row>& rows,
               const std::vector<RowDetail>& details)
      : stage_(stage), state_(stage.state), islands_(islands), rows_(rows), details_(details) {}

  // The disks are `held` first if `bears`; if not they are only pushed apart.
  void solve(const Island& island, bool bears, bool is_heap);

  // Of the last solve.
  [[nodiscard]] Int push_of(Slot slot) const {
    return pushes_.empty() ? 0 : taxicab(pushes_[islands_.node_of(slot)]);
  }
  [[nodiscard]] Int heaviest_load() const { return heaviest_load_; }

 private:
  static constexpr Int mass_ratio_wide = 16;  // Beyond this the sweeps need help.

  // What a disk's rows need of it. The first node stands for all that is fixed.
  struct Node {
    Int mass = 0;
    std::int32_t restitution = 0;
    std::int32_t friction = 0;  // As the lanes have it.
    Int kick = 0;               // About the speed that its field gives it in a tick.
    Int radius = INT64_MAX;
  };
  struct Runs {
    std::uint64_t taken = 0;
    std::uint32_t next_spare = 0;
  };
  struct Line {
    std::uint32_t lane;
    std::uint32_t node;
    std::uint32_t other_node;
  };
  struct Outcome {
    Raw velocity;
    Int rim;
  };

  // Setting up.
  [[nodiscard]] bool is_wedged(Slot slot) const;
  void take_nodes();
  void plan_runs();
  void choose_scale();
  void fill_lanes();
  void fill_lane(const Row& row, const Line& line);
  [[nodiscard]] Int overlap_to_undo(const Row& row, Int radius) const;
  [[nodiscard]] Int least_opening_speed(const Row& row, const Line& line, Int restitution) const;

  // Sweeping.
  [[nodiscard]] int sweeps_max() const;
  [[nodiscard]] std::int32_t overshoot_for(int sweep, int sweeps) const;
  void restart_nodes();
  void relax(Sweep kind, int sweeps);

  // Impulses.
  [[nodiscard]] bool adds_no_energy(Int sixteenths);
  void commit_impulses(Int sixteenths);
  void steady_links();

  // Push-out.
  void push_apart();
  void split_pushes();
  void keep_pushes_shallow();
  [[nodiscard]] Raw short_of_walls(Slot slot, Raw push);
  [[nodiscard]] Raw clear_of_walls(Slot slot, Raw push);

  Stage& stage_;
  State& state_;
  const Islands& islands_;
  std::vector<Row>& rows_;
  const std::vector<RowDetail>& details_;

  Island island_;
  bool bears_ = false;
  bool is_heap_ = false;
  bool is_rough_ = false;
  bool needs_push_ = false;
  Int mass_ratio_ = 1;
  Int heaviest_load_ = 0;
  Int deepest_ = 0;
  std::uint32_t heaviest_node_ = 0;
  LaneScale scale_;
  LaneRows lanes_;

  std::vector<LaneNode> first_nodes_;
  std::vector<Node> nodes_;
  std::vector<Runs> runs_;                  // By node.
  std::vector<Line> lines_;                 // By row of the island,
  std::vector<std::uint32_t> fixed_lines_;  // and those of them with only one disk.
  std::vector<Outcome> outcomes_;           // By node,
  std::vector<Raw> pushes_;                 // like these.
  std::vector<Polar> walls_;
};

}  // namespace carom
