// When a disk next meets another, or a part, if nothing comes between. A forecast depends on the two present
// pieces alone, never on when or in what order it is made.
#pragma once

#include "motion/flight.hpp"
#include "motion/gap.hpp"

namespace carom {

struct Forecast {
  Instant instant = never;
  bool overlapped = false;  // They start too deep in each other.
};

Forecast forecast_curved(const State& state, Slot first, Slot second, Int reach, Instant from, Instant limit);

// `first` is the lower slot.
inline Forecast forecast_disks(const State& state, Slot first, Slot second, Int reach) {
  const Instant from = std::max(state.motions[first].since, state.motions[second].since);
  const Instant limit = std::min(piece_end(state, first), piece_end(state, second));
  const Pose a = pose_at(state, first, from);
  const Pose b = pose_at(state, second, from);
  const Raw d = a.position - b.position;
  const Raw u = a.velocity - b.velocity;
  const Int range = reach + taxicab(u) + taxicab(a.bend - b.bend);
  if (std::max(magnitude(d.x), magnitude(d.y)) > range) return {};
  if (a.bend != b.bend) return forecast_curved(state, first, second, reach, from, limit);

  const Wide distance_squared = wide_dot(d, d);
  const Wide excess = distance_squared - wide_product(reach, reach);
  if (excess <= 0) {
    const Int sunk = reach - overlap_tolerance(reach);
    return {grid::approaching(axis_between(a.position, b.position), u) ? from : never,
            distance_squared < wide_product(sunk, sunk)};
  }
  const Wide opening = wide_dot(d, u);
  if (opening >= 0) return {};
  const Instant wait = first_root(wide_dot(u, u), opening, excess, limit - from);
  return {wait == never ? never : from + wait};
}

// For a solid part or a pocket.
Forecast forecast_part(const State& state, Slot slot, Target part, Int radius);

}  // namespace carom
