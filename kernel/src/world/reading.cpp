#include "world/reading.hpp"

#include "motion/paddle.hpp"

namespace carom {

Fixed rate_of(Int rim, Fixed radius) {
  if (rim == 0) return {};
  const Fixed nearest = Fixed{rim} / radius;
  for (Int step = 1'000'000; step > 1; step /= 10) {
    if (const Fixed shorter = nearest / step * step; rim_of(shorter, radius) == rim) return shorter;
  }
  return nearest;
}

DiskState disk_state(const State& state, Slot slot) {
  const Motion& motion = state.motions[slot];
  const Body& body = state.bodies[slot];
  const Extra& extra = state.extras[slot];
  const Fixed radius = state.settings.to_fixed(motion.radius);
  return {.id = state.ids[slot],
          .in_play = !motion.is(flag::out),
          .asleep = motion.is(flag::asleep),
          .position = state.settings.to_vec(motion.position),
          .velocity = to_vec(motion.velocity),
          .radius = radius,
          .mass = {body.mass},
          .restitution = {body.restitution},
          .friction = {body.friction},
          .spin = rate_of(body.rim, radius),
          .roll = {rate_of(-extra.roll.y, radius), rate_of(extra.roll.x, radius)},
          .angle = extra.angle == 0 ? Fixed{} : state.settings.to_fixed(extra.angle),
          .damping = extra.damping,
          .force = extra.force,
          .layers = extra.layers,
          .mask = extra.mask,
          .tag = extra.tag};
}

TotalVec exact_position_of(const State& state, Slot slot) {
  const auto decimal = [rate = state.settings.tick_rate](Int length) {
    return Total::decimal(Wide{length / rate} * 1000 + multiply_divide(length % rate, 1000, rate), 12);
  };
  const Raw position = state.motions[slot].position;
  return {decimal(position.x), decimal(position.y)};
}

PaddleDef paddle_definition(const State& state, std::uint32_t index) {
  const Paddle& paddle = state.paddles[index];
  PaddleDef definition = state.scenery->definition.paddles[index];
  definition.position = state.settings.to_vec(paddle.position);
  definition.velocity = to_vec(paddle.velocity);
  definition.angle = state.settings.to_fixed(paddle.angle);
  definition.spin = {paddle.spin};
  definition.mask = state.masks[index];
  return definition;
}

WorldDef layout_of(const State& state) {
  WorldDef layout = state.scenery->definition;
  layout.gravity = state.gravity;
  for (std::uint32_t index = 0; index < state.paddles.size(); ++index)
    layout.paddles[index] = paddle_definition(state, index);
  auto mask = state.masks.begin();
  for_each_part_list(layout, [&](PartKind /*kind*/, auto& list) {
    for (auto& part : list) part.mask = *mask++;
  });
  return layout;
}

Account stock_of(const State& state) {
  Book all;
  for (Slot slot = 0; slot < state.ids.size(); ++slot) all.add(state.stock(slot), 1);
  return all.account();
}

// Each disk's velocity may be rounded many times in a tick, at up to the fastest speed about. Resting
// contacts are also allowed a fraction of the energy of their disks.
Total energy_tolerance_of(const State& state) {
  constexpr Int roundings = 64;
  Int fastest = 0;
  for (const Paddle& paddle : state.paddles) fastest = std::max(fastest, taxicab(paddle.velocity));
  Book tolerance;
  Wide mass = 0;
  for (Slot slot = 0; slot < state.ids.size(); ++slot) {
    const Motion& motion = state.motions[slot];
    if (motion.is(flag::out)) continue;
    const Extra& extra = state.extras[slot];
    const Int speed = taxicab(motion.velocity) + magnitude(state.bodies[slot].rim) + taxicab(extra.roll) +
                      2 * taxicab(extra.field);
    fastest = std::max(fastest, speed);
    mass += state.bodies[slot].mass;
    tolerance.work.add_product(grid::energy_error_bound(state.mover(slot)), energy_scale / 2);
    if (motion.is(flag::forced | flag::heap) || !state.links.empty())
      tolerance.work.add_product(wide_product(speed, speed * energy_scale) >> 24, state.bodies[slot].mass);
  }
  tolerance.work.add_product(mass * roundings * energy_scale, fastest + roundings);
  return tolerance.account().work;
}

bool is_at_rest(const State& state) {
  for (std::uint32_t index = 0; index < state.paddles.size(); ++index) {
    if (PaddleSweep{state, index}.moves()) return false;
  }
  return std::all_of(state.active.begin(), state.active.end(),
                     [&](Slot slot) { return state.motions[slot].is(flag::idle); });
}

}  // namespace carom
