// The half of ImpactPhase that keeps the agenda true.
#include "motion/paddle.hpp"
#include "tick/impact_phase.hpp"

namespace carom {

inline void ImpactPhase::schedule(Slot slot, Target target, Forecast forecast) {
  Motion& motion = state_.motions[slot];
  if (forecast.overlapped) [[unlikely]] {
    Motion& awake = motion.is(flag::asleep) && target.is_disk() ? state_.motions[target.index()] : motion;
    if (!awake.is(flag::asleep)) awake.set(flag::overlapped);
    if (target.is_disk() && !state_.motions[target.index()].is(flag::asleep))
      state_.motions[target.index()].set(flag::overlapped);
  }
  if (forecast.instant == never) return;
  agenda_.add({forecast.instant, slot, target, motion.stamp,
               target.is_disk() ? state_.motions[target.index()].stamp : 0});
}

inline void ImpactPhase::forecast_pair(Slot one, Slot another) {
  const Slot first = std::min(one, another);
  const Slot second = std::max(one, another);
  const Motion& a = state_.motions[first];
  const Motion& b = state_.motions[second];
  Int reach = a.radius + b.radius;
  if (a.is(flag::idle | flag::layered | flag::heap | flag::solved) ||
      b.is(flag::idle | flag::layered | flag::heap)) {
    if (a.is(flag::out) || b.is(flag::out) || (a.flags & b.flags & flag::asleep) != 0 ||
        !state_.disks_meet(first, second))
      return;
    const bool on_cores =
        (a.flags & b.flags & flag::heap) != 0 ||
        ((a.flags & b.flags & flag::solved) != 0 && resting_.has_row(first, Target::disk(second)));
    reach = on_cores ? a.core() + b.core() : a.hard_radius() + b.hard_radius();
  }
  schedule(first, Target::disk(second), forecast_disks(state_, first, second, reach));
}

void ImpactPhase::forecast_part(Slot slot, Target part) {
  const Motion& motion = state_.motions[slot];
  if (part.is_paddle() ? motion.is(flag::crushed)
                       : state_.scenery->obstacles[part.index()].shape == Obstacle::Shape::sensor)
    return;
  const bool on_core = motion.is(flag::heap) || (motion.is(flag::solved) && resting_.has_row(slot, part));
  schedule(slot, part, carom::forecast_part(state_, slot, part, on_core ? motion.core() : motion.radius));
}

inline void ImpactPhase::forecast_parts(Slot slot) {
  const Motion& motion = state_.motions[slot];
  if (const Instant end = piece_end(state_, slot); end < tick_end) schedule(slot, {}, {end});
  if (motion.is(flag::frozen) || !stage_.neighbours.has_parts_near(slot, travel_bound(state_, slot))) return;
  const Int stray = motion.is(flag::curved) ? taxicab(state_.extras[slot].bend) : 0;
  for (const Target part :
       stage_.neighbours.parts_near(slot, over(motion.velocity, tick_end - motion.since), stray))
    forecast_part(slot, part);
}

void ImpactPhase::forecast_all() {
  Neighbours& neighbours = stage_.neighbours;
  neighbours.file_paths(0);
  const std::span<const ItemPair> pairs = neighbours.pairs();
  agenda_.reset(pairs.size() * 2);
  for (const auto [first, second] : pairs) forecast_pair(first, second);
  for (const Slot slot : state_.active) {
    if (!state_.motions[slot].is(flag::idle)) forecast_parts(slot);
  }
  for (std::uint32_t index = 0; index < state_.paddles.size(); ++index) {
    if (!PaddleSweep{state_, index}.moves()) continue;
    const Target paddle = Target::paddle(index);
    for (const Slot slot : neighbours.disks_near(neighbours.paddle_trace(index))) {
      if (state_.motions[slot].is(flag::asleep) && state_.acts_on(paddle, slot)) forecast_part(slot, paddle);
    }
  }
}

void ImpactPhase::restart(std::span<const Slot> slots, Instant now) {
  for (const Slot slot : slots) {
    if (stage_.take_out_if_beyond_limits(slot, now)) continue;
    Motion& motion = state_.motions[slot];
    ++motion.stamp;
    motion.clear(flag::digested | flag::solved);
    motion.set(flag::pending);
    if (motion.is(flag::lively)) plan_piece(state_, slot);
    stage_.neighbours.refile(slot, now);
  }
  for (const Slot slot : slots) {
    if (!state_.motions[slot].is(flag::pending)) continue;
    for (const Slot other : stage_.neighbours.disks_near(slot, now, tick_end)) {
      if (!state_.motions[other].is(flag::pending)) forecast_pair(slot, other);
    }
    state_.motions[slot].clear(flag::pending);
    forecast_parts(slot);
  }
}

}  // namespace carom
