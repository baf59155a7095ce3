#include "tick/stage.hpp"

namespace carom {

void Stage::take_out(Slot slot, EventKind why, Part into, Instant now) {
  Motion& motion = state.motions[slot];
  log.add({why, state.ids[slot], into, now, motion.position, {}, -state.momentum(slot)});
  state.ledger[Source::pockets].work.add(state.stock(slot).work, -1);
  state.halt(slot, Source::pockets);
  const Int limit = state.settings.coordinate_max;
  motion.position = {std::clamp(motion.position.x, -limit, limit),
                     std::clamp(motion.position.y, -limit, limit)};
  motion.since = motion.clearance = 0;
  motion.impacts = motion.loss = 0;
  motion.clear(flag::stored | flag::passing);
  motion.set(flag::out);
  ++motion.stamp;
  state.bodies[slot].carry = 0;
  state.extras[slot].calm_ticks = 0;
  --state.in_play;
}

}  // namespace carom
