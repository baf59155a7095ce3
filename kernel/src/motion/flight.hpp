// How a disk moves between meetings: in pieces of constant acceleration, from fields, felt and cloth.
#pragma once

#include "state/state.hpp"

namespace carom {

inline Pose pose_at(const State& state, Slot slot, Instant now) {
  const Motion& motion = state.motions[slot];
  const Instant elapsed = now - motion.since;
  if (!motion.is(flag::curved))
    return {motion.position + over(motion.velocity, elapsed), motion.velocity, {}};
  const Raw bend = state.extras[slot].bend;
  if (elapsed == 0) return {motion.position, motion.velocity, bend};
  return {motion.position + over(motion.velocity + over(bend, elapsed), elapsed),
          motion.velocity + over(bend * 2, elapsed), bend};
}

// When its present piece ends, or the tick if that is sooner.
inline Instant piece_end(const State& state, Slot slot) {
  return state.motions[slot].is(flag::curved) ? std::min(state.extras[slot].until, tick_end) : tick_end;
}

// No less than the distance that it covers in a whole tick of its present piece.
inline Int travel_bound(const State& state, Slot slot) {
  const Motion& motion = state.motions[slot];
  return taxicab(motion.velocity) + (motion.is(flag::curved) ? taxicab(state.extras[slot].bend) : 0);
}

// The part of advance() that changes velocity, roll and spin.
void advance_lively(State& state, Slot slot, Instant now);

// Moves a disk along its piece.
inline void advance(State& state, Slot slot, Instant now) {
  Motion& motion = state.motions[slot];
  const Raw position = pose_at(state, slot, now).position;
  if (motion.is(flag::lively)) advance_lively(state, slot, now);
  motion.clearance -= taxicab(position - motion.position);
  motion.position = position;
  motion.since = now;
}

// Chooses a lively disk's next piece.
void plan_piece(State& state, Slot slot);

// Gives a disk at once all that fields and drag would do to it in the rest of the tick, and makes it `held`.
// Contacts can then cancel that, which is how a disk rests without bouncing for ever.
void hold(State& state, Slot slot);

// Half a tick of damping. One comes before the motion and one after, which is right to second order.
void damp(State& state, Slot slot);

// Turns a lively disk by its spin, and carries its piece over to the next tick if that will still hold.
void end_lively_tick(State& state, Slot slot);

}  // namespace carom
