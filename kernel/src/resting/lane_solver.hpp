// Projected over-relaxation on 32-bit integers, with the same result at any vector width. It is the
// approximate inside of the resting solver: what it finds is then given to the disks exactly.
#pragma once

#include <array>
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

// Rows by column. One that is all zero does nothing.
struct alignas(64) LaneBlock {
  static constexpr std::uint32_t size = 16;
  using Column = std::array<std::int32_t, size>;

  Column node, other_node;
  Column normal_x, normal_y;
  Column share;        // The fraction of a change that falls to `node`.
  Column spare_speed;  // How much faster it opens than it must, before any impulse,
  Column spare_room;   // and that less any overlap.
  Column slip;
  Column friction;  // A sixteenth of it, so that it is a fraction.
  Column impulse_min;
  Column impulse, tangent_impulse;  // Over the reduced mass.
};

// Rows in runs that share no node, so that each run can be done in any order. Each run starts a new block.
struct LaneRows {
  static constexpr std::int32_t impulse_max = 1 << 29;
  static constexpr std::int32_t speed_max = 1 << 27;
  static constexpr std::int32_t fixed_node = 0;  // Stands for all that is not a disk, and takes no share.
  // So few rows in a block are done one by one. After more, the rest of the block is zero.
  static constexpr std::uint32_t stragglers_max = 2;

  std::vector<LaneBlock> blocks;
  std::vector<std::uint32_t> run_ends;
  std::vector<LaneNode> nodes;
  std::int32_t inertia = 5;  // In tenths of m r^2.

  static std::uint32_t whole_blocks(std::uint32_t rows) {
    return (rows + LaneBlock::size - 1) / LaneBlock::size * LaneBlock::size;
  }
  // Takes run_ends as the size of each run, and leaves the start of each there.
  void lay_out();
  [[nodiscard]] std::int32_t impulse(std::uint32_t row) const {
    return blocks[row / LaneBlock::size].impulse[row % LaneBlock::size];
  }
  [[nodiscard]] std::int32_t tangent_impulse(std::uint32_t row) const {
    return blocks[row / LaneBlock::size].tangent_impulse[row % LaneBlock::size];
  }
};

enum class Sweep : std::uint8_t {
  first_guess,  // Gives the nodes the impulses that the rows start with.
  smooth,       // Along the normals only.
  rough,
  parting,  // As smooth, by spare_room.
};

// One pass over the rows. Each step along a normal goes too far by the fraction `overshoot`. Returns the
// largest.
std::int32_t sweep_rows(LaneRows& rows, Sweep kind, std::int32_t overshoot);

}  // namespace carom
