// The generated scenes that benchmarks and tests share. Each is the same on every machine.
#pragma once

#include <cstdint>
#include <random>

#include "carom/definitions.hpp"

namespace carom::scenes {

// Seeded choices in integers alone, as the standard's distributions differ between libraries.
class Dice {
 public:
  explicit Dice(std::uint64_t seed) : engine_(seed) {}

  std::uint64_t below(std::uint64_t count) { return engine_() % count; }
  Fixed between(Fixed low, Fixed high);
  Vec heading(Fixed length);  // In any direction.

 private:
  std::mt19937_64 engine_;
};

// From the origin to the given corner.
WallDef box(Fixed width, Fixed height);

// Elastic disks of diameter 1, in no spatial order, that cover the share `packing` of a square box.
WorldDef lattice(int count, Fixed packing, Fixed speed, std::uint64_t seed = 1);

inline WorldDef gas(int count, std::uint64_t seed = 1) { return lattice(count, 0.3_fx, 5_fx, seed); }
inline WorldDef dense(int count, std::uint64_t seed = 1) { return lattice(count, 0.65_fx, 5_fx, seed); }
// A lockstep match's size: a few fast disks with room to move.
inline WorldDef arena(int count = 25, std::uint64_t seed = 1) { return lattice(count, 0.05_fx, 15_fx, seed); }

// A gas with radii from 0.1 to 0.5, in which every 400th disk grows to radius 5 if there is room.
WorldDef mixed(int count, std::uint64_t seed = 1);

// Rough, nearly inelastic disks that fall into a heap, from `rows` rows.
WorldDef pile(int count, std::uint64_t seed = 1, int rows = 25);

// A cue ball on its way to a rack of fifteen, on the cloth of a nine-foot table without pockets.
WorldDef pool_break();

}  // namespace carom::scenes
