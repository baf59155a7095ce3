// What the phases of a tick share.
#pragma once

#include "motion/flight.hpp"
#include "search/neighbours.hpp"
#include "tick/event_log.hpp"

namespace carom {

struct Stage {
  State state;
  Neighbours neighbours{state};
  EventLog log;

  Stage() = default;
  Stage(const Stage&) = delete;
  Stage& operator=(const Stage&) = delete;

  // Moves a disk along its piece, and reports the sensors that it passes.
  void advance(Slot slot, Instant now);
  // Removes a disk from play where it is. It keeps its slot, and can be placed again.
  void take_out(Slot slot, EventKind why, Part into, Instant now);
  // Does so if it is too far away or too fast.
  bool take_out_if_beyond_limits(Slot slot, Instant now);
};

// Reports the sensors that a disk enters and leaves on its way to `until`.
void watch_sensors(Stage& stage, Slot slot, Instant until);
// Reports the exits of disks that were moved, removed or masked off since their last piece.
void end_stale_visits(Stage& stage);

inline void Stage::advance(Slot slot, Instant now) {
  if (!state.scenery->edges.empty()) watch_sensors(*this, slot, now);
  carom::advance(state, slot, now);
}

inline bool Stage::take_out_if_beyond_limits(Slot slot, Instant now) {
  const Motion& motion = state.motions[slot];
  const auto size = [](Raw vector) { return std::max(magnitude(vector.x), magnitude(vector.y)); };
  Int speed = size(motion.velocity);
  if (motion.is(flag::lively))
    speed = std::max({speed, magnitude(state.bodies[slot].rim), size(state.extras[slot].roll)});
  if (speed <= limits::speed_max.raw && size(motion.position) <= state.settings.coordinate_max) [[likely]]
    return false;
  take_out(slot, EventKind::out_of_range, {}, now);
  return true;
}

}  // namespace carom
