#include "motion/flight.hpp"

#include "carom/trig.hpp"

namespace carom {
namespace {

// A bend is rounded, so it is aimed afresh this often.
constexpr Int piece_ticks_max = 64;

void straighten(State& state, Slot slot) {
  state.extras[slot].bend = {};
  state.extras[slot].until = 0;
  state.motions[slot].clear(flag::curved);
}

void curve(State& state, Slot slot, Raw bend, Instant until) {
  if (is_zero(bend)) return;
  state.extras[slot].bend = bend;
  state.extras[slot].until = until;
  state.motions[slot].set(flag::curved);
}

void set_velocity_by_drag(State& state, Slot slot, Raw velocity) {
  Raw& current = state.motions[slot].velocity;
  state.ledger[Source::felt].add_impulse(grid::momentum_of(velocity - current, state.bodies[slot].mass));
  current = velocity;
}

// Books the fields' part in a change of velocity whose values before and after add up to `velocity_sum`.
void book_field(State& state, Slot slot, Raw change, Raw velocity_sum) {
  const Body& body = state.bodies[slot];
  Book& book = state.ledger[Source::fields];
  book.add_impulse(grid::momentum_of(change, body.mass));
  book.work.add_product(wide_dot(change, velocity_sum) * (energy_scale / 2), body.mass);
  book.work.add(wide_dot(change, body.remainder) * energy_scale);
}

// Bends the path against `excess`, which then falls by `rate` bends a tick until it is gone. Returns false if
// it is as good as gone already.
bool bend_against(State& state, Slot slot, Raw excess, Int bend, Int rate, Instant now) {
  if (taxicab(excess) <= 8 + bend / 1024) return false;
  const Polar polar = to_polar(excess);
  const Int per_tick = bend * rate;
  const Instant duration = polar.length / piece_ticks_max >= per_tick
                               ? piece_ticks_max * tick_end
                               : multiply_divide(polar.length, tick_end, per_tick);
  curve(state, slot, -times(polar.unit, bend), now + std::max<Instant>(duration, 1));
  return true;
}

// A ball slides until its slip is gone, then rolls until it stops. Felt only does the second.
void plan_drag(State& state, Slot slot, Instant now) {
  const Settings& settings = state.settings;
  Motion& motion = state.motions[slot];
  Raw& roll = state.extras[slot].roll;
  if (settings.cloth && roll != motion.velocity) {
    if (settings.sliding == 0 || bend_against(state, slot, motion.velocity - roll, settings.sliding, 7, now))
      return;
    roll = times_ratio(motion.velocity * 5 + roll * 2, 1, 7);
    set_velocity_by_drag(state, slot, roll);
  }
  if (settings.rolling == 0 || bend_against(state, slot, motion.velocity, settings.rolling, 2, now)) return;
  state.ledger[Source::felt].add_impulse(-state.momentum(slot));
  motion.velocity = roll = state.bodies[slot].remainder = {};
}

// Changes velocity and roll by a stretch of the present piece, in which the fields gave `by_field`.
void follow_bend(State& state, Slot slot, Instant duration, Raw by_field) {
  Motion& motion = state.motions[slot];
  Extra& extra = state.extras[slot];
  const Raw change = over(extra.bend * 2, duration);
  if (state.settings.cloth)
    extra.roll += extra.roll == motion.velocity ? change : -over(extra.bend * 5, duration);
  if (!is_zero(by_field)) book_field(state, slot, by_field, motion.velocity * 2 + change);
  motion.velocity += by_field;
  if (change != by_field) set_velocity_by_drag(state, slot, motion.velocity + change - by_field);
}

Int toward_zero(Int value, Int step) { return value - std::clamp(value, -step, step); }

}  // namespace

[[gnu::flatten]] void advance_lively(State& state, Slot slot, Instant now) {
  Motion& motion = state.motions[slot];
  const Instant elapsed = now - motion.since;
  const bool in_field = motion.is(flag::forced) && !motion.is(flag::held);
  if (in_field || motion.is(flag::curved))
    follow_bend(state, slot, elapsed, in_field ? over(state.extras[slot].field * 2, elapsed) : Raw{});

  Int& rim = state.bodies[slot].rim;
  if (rim == 0 || !state.settings.cloth) return;
  const Int rate = state.settings.tick_rate;
  const Wide decay_per_second =
      wide_product(state.settings.spin_decay.raw, motion.radius) / wide_product(rate, Fixed::scale);
  rim = toward_zero(rim, over(narrow(decay_per_second / rate), elapsed));
}

void plan_piece(State& state, Slot slot) {
  straighten(state, slot);
  const Motion& motion = state.motions[slot];
  const Settings& settings = state.settings;
  if (motion.is(flag::held)) return;
  if (!motion.is(flag::forced)) {
    if (settings.drag) plan_drag(state, slot, motion.since);
    return;
  }
  const Raw field = state.extras[slot].field;
  if (!settings.drag) return curve(state, slot, field, tick_end);
  // With both a field and drag, the bend is nearly constant only for a disk on felt that is far from
  // stopping.
  const Polar velocity = to_polar(motion.velocity);
  if (settings.cloth || velocity.length <= 4 * (taxicab(field) + settings.rolling)) return hold(state, slot);
  curve(state, slot, field - times(velocity.unit, settings.rolling), tick_end);
}

void hold(State& state, Slot slot) {
  Motion& motion = state.motions[slot];
  if (motion.is(flag::held)) return;
  motion.set(flag::held);
  if (!motion.is(flag::lively)) return;
  straighten(state, slot);
  if (motion.is(flag::forced)) {
    const Raw change = over(state.extras[slot].field * 2, tick_end - motion.since);
    book_field(state, slot, change, motion.velocity * 2 + change);
    motion.velocity += change;
  }
  for (Instant now = motion.since; state.settings.drag && now < tick_end; straighten(state, slot)) {
    plan_drag(state, slot, now);
    const Instant end = piece_end(state, slot);
    follow_bend(state, slot, end - now, {});
    now = end;
  }
}

void damp(State& state, Slot slot) {
  Extra& extra = state.extras[slot];
  // Rounding toward zero lets it come to rest.
  const auto damped = [&](Int value) {
    return narrow(wide_product(magnitude(value), extra.decay) >> unit_bits) * sign(value);
  };
  const Raw velocity = state.motions[slot].velocity;
  set_velocity_by_drag(state, slot, {damped(velocity.x), damped(velocity.y)});
  extra.roll = {damped(extra.roll.x), damped(extra.roll.y)};
  state.bodies[slot].rim = damped(state.bodies[slot].rim);
  straighten(state, slot);
}

void end_lively_tick(State& state, Slot slot) {
  Motion& motion = state.motions[slot];
  Extra& extra = state.extras[slot];
  if (const Int rim = state.bodies[slot].rim; rim != 0) {
    const Int rate = state.settings.tick_rate;
    const Int half_turn = pi.raw * rate;
    extra.angle += multiply_divide(rim, Fixed::scale * rate, motion.radius);
    if (magnitude(extra.angle) > half_turn)
      extra.angle -= divide_rounded(extra.angle, 2 * half_turn) * 2 * half_turn;
  }
  if (extra.decay != unit_one) damp(state, slot);
  if (extra.until > tick_end) {
    extra.until -= tick_end;
  } else {
    straighten(state, slot);
  }
  motion.clear(flag::digested);
}

}  // namespace carom
