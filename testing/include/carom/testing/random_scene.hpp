// Worlds and inputs made from a seed. A seed gives the same scene on every machine.
#pragma once

#include <cstdint>
#include <vector>

#include "carom/scene.hpp"

namespace carom::testing {

// What a random scene may have besides elastic disks and commands that change their motion. Each scene takes
// a random subset of those allowed, since a fault often hides when everything is present.
using Features = std::uint32_t;
namespace feature {
inline constexpr Features none = 0;
inline constexpr Features inelastic = 1 << 0;
inline constexpr Features friction = 1 << 1;  // And spin.
inline constexpr Features fields = 1 << 2;    // Gravity and forces.
inline constexpr Features drag = 1 << 3;      // Felt and damping.
inline constexpr Features cloth = 1 << 4;
inline constexpr Features obstacles = 1 << 5;  // Inner walls, arcs and plain bumpers.
inline constexpr Features kickers = 1 << 6;
inline constexpr Features pockets = 1 << 7;
inline constexpr Features sensors = 1 << 8;
// The rest can force disks to overlap for a while.
inline constexpr Features links = 1 << 9;
inline constexpr Features paddles = 1 << 10;
inline constexpr Features layers = 1 << 11;
inline constexpr Features placing = 1 << 12;  // Commands that add, remove, move and resize disks.
inline constexpr Features all = (1 << 13) - 1;
}  // namespace feature

struct SceneOptions {
  Features features = feature::all;
  std::uint32_t disks_max = 12;
  std::uint32_t commands_max = 8;
  std::uint32_t ticks = 60;  // Commands fall before this tick.
};

// Disks that do not overlap, inside walls[0], which is closed. Scale, place and tick rate all vary.
Scene random_scene(std::uint64_t seed, const SceneOptions& options = {});

// Commands for a world of your own, in order of tick, with sizes and speeds that suit its disks.
std::vector<TimedCommand> random_inputs(std::uint64_t seed, const WorldDef& world,
                                        const SceneOptions& options = {});

// Applies the commands for the world's tick, passing over any that it refuses, and steps it.
void step(World& world, const std::vector<TimedCommand>& commands);

}  // namespace carom::testing
