// Projected over-relaxation on 32-bit integers, with the same result at any vector width. It is the
// approximate inside of the resting solver: what it finds is then given to the disks exactly.
#pragma once

#include <cstdint>
#include <vector>

#include "resting/row.hpp"

namespace carom {

// Fractions are made odd, so that rounding a product never meets a tie and a mirrored scene stays mirrored.
inline std::int32_t to_multiplier(Int fraction) {
  return static_cast<std::int32_t>(sign(fraction) * ((magnitude(fraction) - 1) | 1));
}

// One disk's motion. `turn` is the change in velocity that, given at its rim, would have made its spin.
struct alignas(16) LaneNode {
  std::int32_t x = 0;
  std::int32_t y = 0;
  std::int32_t turn = 0;
  std::int32_t can_turn = -1;  // All bits or none.
};

// Rows by column, in runs that share no node, so that each run can be done in any order.
struct LaneRows {
  static constexpr std::int32_t impulse_max = 1 << 29;
  static constexpr std::int32_t speed_max = 1 << 27;
  static constexpr std::int32_t fixed_node = 0;  // Stands for all that is not a disk, and takes no share.

  std::vector<std::int32_t> node, other_node;
  std::vector<std::int32_t> normal_x, normal_y;
  std::vector<std::int32_t> share;        // The fraction of a change that falls to `node`.
  std::vector<std::int32_t> spare_speed;  // How much faster it opens than it must, before any impulse.
  std::vector<std::int32_t> slip;
  std::vector<std::int32_t> friction;  // A sixteenth of it, so that it is a fraction.
  std::vector<std::int32_t> impulse_min;
  std::vector<std::int32_t> impulse, tangent_impulse;  // Over the reduced mass.
  std::vector<std::uint32_t> run_ends;
  std::vector<LaneNode> nodes;
  std::int32_t inertia = 5;  // In tenths of m r^2.

  void make_room(std::size_t count) {
    if (node.size() >= count) return;
    for (auto* column : {&node, &other_node, &normal_x, &normal_y, &share, &spare_speed, &slip, &friction,
                         &impulse_min, &impulse, &tangent_impulse})
      column->resize(count + count / 2);
  }
};

enum class Sweep : std::uint8_t {
  first_guess,  // Gives the nodes the impulses that the rows start with.
  smooth,       // Along the normals only.
  rough,
};

// One pass over the rows. Each step along a normal goes too far by the fraction `overshoot`. Returns the
// largest.
std::int32_t sweep_rows(LaneRows& rows, Sweep kind, std::int32_t overshoot);

}  // namespace carom
