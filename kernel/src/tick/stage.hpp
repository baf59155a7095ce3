// What the phases of a tick share.
#pragma once

#include "motion/flight.hpp"
#include "search/neighbours.hpp"
#include "tick/event_log.hpp"

namespace carom {

struct Stage {
  State state;
  Crew crew;
  Neighbours neighbours{state, crew};
  EventLog log;

  Stage() = default;
  Stage(const Stage&) = delete;
  Stage& operator=(const Stage&) = delete;

  // Moves a disk along its piece, and reports the sensors that it passes.
  void advance(Slot slot, Instant now);
  // Removes a disk from play where it is. It keeps its slot, and can be placed again.
  void take_out(Slot slot, EventKind why, Part into, Instant now);
  // Whether it is neither too far away nor too fast.
  [[nodiscard]] bool is_within_limits(Slot slot) const;
  bool take_out_if_beyond_limits(Slot slot, Instant now) {
    if (is_within_limits(slot)) return false;
    take_out(slot, EventKind::out_of_range, {}, now);
    return true;
  }
};

// Reports the sensors that a disk enters and leaves on its way to `until`.
void watch_sensors(Stage& stage, Slot slot, Instant until);
// Reports the exits of disks that were moved, removed or masked off since their last piece.
void end_stale_visits(Stage& stage);

inline void Stage::advance(Slot slot, Instant now) {
  if (!state.scenery->edges.empty()) watch_sensors(*this, slot, now);
  carom::advance(state, slot, now);
}

inline bool Stage::is_within_limits(Slot slot) const {
  const Motion& motion = state.motions[slot];
  const Int speed_max = limits::speed_max.raw;
  if (motion.is(flag::lively) &&
      !(is_within(speed_max, {state.bodies[slot].rim, 0}) && is_within(speed_max, state.extras[slot].roll)))
    return false;
  return is_within(speed_max, motion.velocity) && is_within(state.settings.coordinate_max, motion.position);
}

}  // namespace carom
