#include "tick/stepper.hpp"

#include "motion/paddle.hpp"

namespace carom {

void Stepper::for_each_awake(Flags with, const auto& visit) {
  if ((state_.awake_flags & with) == 0) return;
  for (const Slot slot : state_.active) {
    if (state_.motions[slot].is(with) && !state_.motions[slot].is(flag::idle)) visit(slot);
  }
}

void Stepper::step() {
  stage_.log.clear(state_.active.size() / 8 + 24);
  tidy();
  for_each_awake(flag::lively, [this](Slot slot) {
    if (state_.extras[slot].decay == unit_one) return;
    damp(state_, slot);
    stage_.neighbours.forget_paths();
  });
  resting_.run();
  if (!state_.visits.empty()) end_stale_visits(stage_);
  for_each_awake(flag::lively, [this](Slot slot) {
    const Motion& motion = state_.motions[slot];
    if (motion.is(flag::curved | flag::held)) return;
    const Raw before = motion.velocity;
    plan_piece(state_, slot);
    if (motion.is(flag::curved) || motion.velocity != before) stage_.neighbours.forget_paths();
  });
  impacts_.run();

  end_tick();
}

// Housekeeping, each part put off until it has cost more than doing it would.
void Stepper::tidy() {
  const std::size_t slots = state_.ids.size();
  if (state_.removed > slots / 4 + 16) {
    state_.compact();
    stage_.neighbours.forget();
  }
  state_.sort_active();
  if (idle_visits_ > 2 * slots + 64) {
    idle_visits_ = 0;
    state_.park_idle();
    stage_.neighbours.forget();
  }
}

// Whether it would stay where it is with nothing to lean on.
bool Stepper::has_stopped(Slot slot) const {
  const Motion& motion = state_.motions[slot];
  if (motion.is(flag::overlapped | flag::heap | flag::crushed | flag::solved | flag::curved)) return false;
  const Extra& extra = state_.extras[slot];
  const Int grip = state_.settings.rolling;
  return state_.bodies[slot].rim == 0 && is_zero(extra.roll) &&
         wide_dot(extra.field, extra.field) <= wide_product(grip, grip);
}

inline void Stepper::end_tick_of(Slot slot) {
  Motion& motion = state_.motions[slot];
  if (is_zero(motion.velocity) && has_stopped(slot)) motion.set(flag::asleep);
  motion.since = 0;
  motion.impacts = motion.loss = 0;
  motion.clear(flag::passing);
}

// Takes to the end of the tick the disks that nothing need be booked or reported for, and leaves the rest
// pending.
[[gnu::flatten]] Stepper::Census Stepper::end_tick_quietly(std::span<const Slot> slots) {
  const bool has_sensors = !state_.scenery->edges.empty();
  const Flags unusual = flag::idle | flag::lively | flag::passing;
  const Int coordinate_max = state_.settings.coordinate_max;
  Motion* const motions = state_.motions.data();
  Census census;
  for (const Slot slot : slots) {
    Motion& motion = motions[slot];
    if (!motion.is(unusual) && !has_sensors) [[likely]] {
      const Raw travel = over(motion.velocity, tick_end - motion.since);
      const Int distance = taxicab(travel);
      motion.position += travel;
      motion.clearance -= distance;
      // Its speed was checked when it last changed.
      if (distance != 0 && is_within(coordinate_max, motion.position)) [[likely]] {
        motion.since = 0;
        motion.impacts = motion.loss = 0;
        census.flags |= motion.flags;
        continue;
      }
    } else if (motion.is(flag::idle)) {
      ++census.idle;
      continue;
    } else if (has_sensors || (motion.is(flag::lively) &&
                               (!motion.is(flag::held) || state_.extras[slot].decay != unit_one))) {
      motion.set(flag::pending);
      census.flags |= flag::pending;
      continue;
    } else {
      advance(state_, slot, tick_end);
      if (motion.is(flag::lively) && stage_.is_within_limits(slot)) end_lively_tick(state_, slot);
    }
    if (stage_.is_within_limits(slot)) [[likely]] {
      end_tick_of(slot);
    } else {
      motion.since = tick_end;
      motion.set(flag::pending);
    }
    census.flags |= motion.flags;
  }
  return census;
}

void Stepper::end_tick() {
  constexpr std::size_t idle_worth_parking = 32;
  state_.sort_active();
  const std::span<const Slot> active{state_.active};
  const unsigned shares = stage_.crew.shares_for(active.size());
  stage_.crew.run(shares, [&](Share share) { censuses_[share.index] = end_tick_quietly(share.of(active)); });
  Census all;
  for (const Census& census : std::span{censuses_}.first(shares))
    all = {all.idle + census.idle, static_cast<Flags>(all.flags | census.flags)};
  if (all.idle >= idle_worth_parking) idle_visits_ += all.idle;

  for (const Slot slot : (all.flags & flag::pending) != 0 ? active : active.first(0)) {
    Motion& motion = state_.motions[slot];
    if (!motion.is(flag::pending)) continue;
    stage_.advance(slot, tick_end);
    if (motion.is(flag::lively)) {
      if (motion.is(flag::curved) && state_.extras[slot].until <= tick_end) stage_.neighbours.forget_paths();
      end_lively_tick(state_, slot);
    }
    if (stage_.take_out_if_beyond_limits(slot, tick_end)) continue;
    end_tick_of(slot);
    all.flags |= motion.flags;
  }
  state_.awake_flags = all.flags;

  for (std::uint32_t index = 0; index < state_.paddles.size(); ++index)
    state_.paddles[index] = PaddleSweep{state_, index}.at_end();
  ++state_.tick;
}

}  // namespace carom
