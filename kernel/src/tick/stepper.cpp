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
  stage_.log.clear(state_.active.size() / 4 + 64);
  tidy();
  for_each_awake(flag::lively, [this](Slot slot) {
    if (state_.extras[slot].decay != unit_one) damp(state_, slot);
  });
  resting_.run();
  if (!state_.visits.empty()) end_stale_visits(stage_);
  for_each_awake(flag::lively, [this](Slot slot) {
    if (!state_.motions[slot].is(flag::curved | flag::held)) plan_piece(state_, slot);
  });
  impacts_.run();
  impacts_.thaw();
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

void Stepper::end_tick() {
  constexpr std::size_t idle_worth_parking = 32;
  state_.sort_active();
  std::size_t idle = 0;
  Flags awake_flags = 0;
  for (const Slot slot : state_.active) {
    Motion& motion = state_.motions[slot];
    if (motion.is(flag::idle)) {
      ++idle;
      continue;
    }
    stage_.advance(slot, tick_end);
    if (motion.is(flag::lively)) end_lively_tick(state_, slot);
    if (stage_.take_out_if_beyond_limits(slot, tick_end)) continue;
    if (is_zero(motion.velocity) && has_stopped(slot)) motion.set(flag::asleep);
    motion.since = 0;
    motion.impacts = motion.loss = 0;
    motion.clear(flag::passing);
    awake_flags |= motion.flags;
  }
  state_.awake_flags = awake_flags;
  if (idle >= idle_worth_parking) idle_visits_ += idle;

  for (std::uint32_t index = 0; index < state_.paddles.size(); ++index)
    state_.paddles[index] = PaddleSweep{state_, index}.at_end();
  ++state_.tick;
}

}  // namespace carom
