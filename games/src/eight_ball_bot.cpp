// The scripted eight-ball player. It pots the easiest ball that it can see, with an unsteady hand.
#include "carom/games/eight_ball.hpp"
#include "carom/trig.hpp"

namespace carom {
namespace {

struct Aim {
  Vec direction;
  Fixed ease;  // Larger for a straighter and shorter pot.
};

bool is_clear(const World& world, const DiskState& ball, Vec to) {
  const auto hit = world.cast({.from = ball.position, .to = to, .radius = ball.radius, .ignore = ball.id});
  return hit && (!*hit || (*hit)->part.kind != PartKind::disk || (*hit)->fraction > 0.98_fx);
}

// With no pot on, it tries at least to hit a ball of its own.
Aim aim_straight_at(const World& world, const DiskState& cue, const DiskState& ball) {
  const Vec direction = ball.position - cue.position;
  const Vec touching = ball.position - direction / length(direction) * (ball.radius + cue.radius);
  return {direction, is_clear(world, cue, touching) ? 0_fx : -1_fx};
}

// At the place where the cue ball must touch `ball` to send it to the pocket.
Aim aim_at(const World& world, const DiskState& cue, const DiskState& ball, Vec pocket) {
  const Fixed run = length(pocket - ball.position);
  const Vec line = (pocket - ball.position) / run;
  const Vec ghost = ball.position - line * (ball.radius + cue.radius);
  const Fixed approach = length(ghost - cue.position);
  const Fixed straightness = dot(line, (ghost - cue.position) / approach);
  if (straightness < 0.2_fx || !is_clear(world, cue, ghost) || !is_clear(world, ball, pocket)) {
    return aim_straight_at(world, cue, ball);
  }
  return {ghost - cue.position, straightness * straightness / (1_fx + run + approach)};
}

}  // namespace

void EightBall::play(const World& world, Seat seat, Random& random, SeatInput& input) const {
  const DiskState cue = *world.disk(cue_ball);
  if (state_.rolling || seat != state_.turn || !cue.in_play) return;
  Aim best{{1_fx, 0_fx}, -2_fx};
  const std::uint32_t allowed = state_.breaking ? 0 : targets(world);
  for (const DiskState& ball : world.disks()) {
    if (((allowed >> ball.id) & 1) == 0) continue;
    for (const PocketDef& pocket : world.layout().pockets) {
      const Aim aim = aim_at(world, cue, ball, pocket.position);
      if (aim.ease > best.ease) best = aim;
    }
  }
  const Fixed heading = atan2(best.direction.y, best.direction.x) + random.between(-0.004_fx, 0.004_fx);
  const Fixed speed = state_.breaking ? random.between(8_fx, 11_fx) : random.between(1.5_fx, 3_fx);
  input.action = Input::of(Shot{.direction = polar(1_fx, heading), .speed = speed});
}

}  // namespace carom
