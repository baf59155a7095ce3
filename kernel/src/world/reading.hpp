// A state in users' units.
#pragma once

#include "state/state.hpp"

namespace carom {

// The speed of a point at `radius` that turns at `rate`.
inline Int rim_of(Fixed rate, Fixed radius) { return (rate * radius).raw; }
// The shortest decimal that gives that rim speed, so that a spin reads back as it was typed.
Fixed rate_of(Int rim, Fixed radius);

// Roll is stored as the velocity that it would give: (r wy, -r wx).
inline Raw roll_of(Vec rates, Fixed radius) { return {rim_of(rates.y, radius), -rim_of(rates.x, radius)}; }

DiskState disk_state(const State& state, Slot slot);
TotalVec exact_position_of(const State& state, Slot slot);
PaddleDef paddle_definition(const State& state, std::uint32_t index);
WorldDef layout_of(const State& state);

// The momentum and kinetic energy of all the disks.
Account stock_of(const State& state);
Total energy_tolerance_of(const State& state);
bool is_at_rest(const State& state);

}  // namespace carom
