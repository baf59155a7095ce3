#include "sessions/prediction.hpp"

#include "carom/trig.hpp"
#include "sessions/playhead.hpp"

namespace carom::viewer {

Strike strike_of(const Aim& aim, Fixed speed_max) {
  return {aim.disk, polar(1_fx, aim.angle), aim.power * speed_max, aim.tip};
}

void Prediction::show(const World& world, const Strike& strike, Frame& frame) {
  if (strike != strike_ || world.hash() != world_hash_) {
    strike_ = strike;
    world_hash_ = world.hash();
    predict(world);
  }
  frame.add_paths(paths_);
  if (first_hit_) frame.json().field("first_hit", *first_hit_);
}

void Prediction::predict(const World& world) {
  paths_.clear();
  first_hit_.reset();
  future_ = world;
  if (!future_.apply(strike_)) return;
  const Budget budget{std::chrono::milliseconds{15}};
  const Fixed radius = world.disk(strike_.disk)->radius;
  PathTracer tracer{future_};
  const std::uint32_t seconds = world.at_rest() ? 3 : 1;
  for (std::uint32_t ticks = seconds * world.tick_rate(); ticks > 0 && !future_.at_rest(); --ticks) {
    future_.step();
    tracer.follow(future_);
    for (const Event& event : future_.events()) {
      if (first_hit_ || event.kind != EventKind::impact) continue;
      if (event.disk == strike_.disk) first_hit_ = to_point(event.position);
      if (event.other == Part{PartKind::disk, strike_.disk}) {
        first_hit_ = to_point(event.position - event.normal * (radius + future_.disk(event.disk)->radius));
      }
    }
    if (budget.spent()) break;
  }
  paths_ = tracer.paths();
  // Disks that are moving already would bury the shot's own lines.
  if (!world.at_rest()) std::erase_if(paths_, [&](const Path& path) { return path.disk != strike_.disk; });
}

}  // namespace carom::viewer
