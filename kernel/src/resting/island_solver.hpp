// Solves one island: the impulses that keep its rows from closing, then the pushes that undo its overlaps.
#pragma once

#include <span>
#include <vector>

#include "resting/islands.hpp"
#include "resting/lane_solver.hpp"
#include "tick/stage.hpp"

namespace carom {

class IslandSolver {
 public:
  IslandSolver(Stage& stage, const Islands& islands, std::vector<Row>& rows,
               const std::vector<RowDetail>& details)
      : stage_(stage), state_(stage.state), islands_(islands), rows_(rows), details_(details) {}

  // The disks are `held` first if `bears`; if not they are only pushed apart.
  void solve(const Island& island, bool bears, bool is_heap);
  // How far the last solve pushed a disk of the island.
  [[nodiscard]] Raw push_of(Slot slot) const { return nodes_[islands_.node_of(slot)].push; }

 private:
  // A disk of the island, with what its rows need close at hand.
  struct Node {
    Raw velocity;
    Int rim = 0;
    Int mass = 0;
    std::int32_t restitution = 0;
    Int friction = 0;
    Int kick = 0;  // About the speed that its field gives it in a tick.
    Impulse impulse;
    Raw push;
    std::uint64_t runs_taken = 0;
    std::uint32_t next_spare_run = 0;
  };
  // A row of the island, in velocities.
  struct Line {
    std::uint32_t lane = 0;
    std::uint32_t node = 0;
    std::uint32_t other_node = 0;
    Int reduced_mass = 0;
    Int spare_speed = 0;
    Int slip = 0;
  };

  void take_nodes();
  void lay_out_lanes();
  [[nodiscard]] int sweeps_max() const;
  void relax(Sweep kind, int sweeps);

  // Impulses.
  void solve_impulses();
  [[nodiscard]] Int measure_speeds();
  [[nodiscard]] Int least_opening_speed(const Row& row, const Line& line, Int speed, Int restitution) const;
  [[nodiscard]] bool commit_impulses(int scale_bits, Int sixteenths);

  // Push-out.
  void push_apart();
  [[nodiscard]] Raw short_of_walls(Slot slot, Raw push);
  [[nodiscard]] Raw clear_of_walls(Slot slot, Raw push);

  Stage& stage_;
  State& state_;
  const Islands& islands_;
  std::vector<Row>& rows_;
  const std::vector<RowDetail>& details_;
  Island island_;
  bool is_heap_ = false;
  LaneRows lanes_;
  std::vector<Node> nodes_;
  std::vector<Line> lines_;
  struct Outcome {
    grid::Mover mover;
    Int rim;
  };
  std::vector<Outcome> outcomes_;
  std::vector<Polar> walls_;
};

// The largest magnitude, over a power of two, that the lanes are given.
inline int scale_bits_for(Int largest) {
  return std::max(static_cast<int>(std::bit_width(static_cast<std::uint64_t>(largest))) - 20, 0);
}

inline std::int32_t to_lane(Int value, int scale_bits, Int limit) {
  return static_cast<std::int32_t>(std::clamp(shift_rounded(value * 2, scale_bits + 1), -limit, limit));
}

}  // namespace carom
