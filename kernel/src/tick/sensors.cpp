// Sensors change no motion, so they are looked at after the fact, a piece of a path at a time.
#include <algorithm>

#include "motion/gap.hpp"
#include "tick/stage.hpp"

namespace carom {
namespace {

Gap gap_to_sensor_at(const State& state, Slot slot, Target sensor, Instant now) {
  return gap_to_part(state, sensor, pose_at(state, slot, now), state.motions[slot].radius, 0, now);
}

// A disk leaves a little farther out than it enters, so that rounding cannot make it flicker.
bool has_left(const State& state, Slot slot, Target sensor, Instant now) {
  const Gap gap = gap_to_sensor_at(state, slot, sensor, now);
  return gap.distance > gap.blur + touch_tolerance(state.motions[slot].radius);
}

Instant next_entry(const State& state, Slot slot, Target sensor, Instant from, Instant until) {
  const auto measure = [&](Instant now) { return gap_to_sensor_at(state, slot, sensor, now); };
  Instant now = from;
  while ((now = first_closing(measure, now, until, Until::arrival)) != never) {
    if (const Gap gap = measure(now); gap.distance <= gap.blur) break;
  }
  return now;
}

// A sensor is convex, so a piece leaves it once.
Instant next_exit(const State& state, Slot slot, Target sensor, Instant inside, Instant outside) {
  if (!has_left(state, slot, sensor, outside)) return never;
  while (outside - inside > 1) {
    const Instant middle = (inside + outside) / 2;
    (has_left(state, slot, sensor, middle) ? outside : inside) = middle;
  }
  return outside;
}

void watch_sensor(Stage& stage, Slot slot, Target sensor, Instant until) {
  State& state = stage.state;
  const Visit visit{state.ids[slot], sensor.index()};
  auto place = std::lower_bound(state.visits.begin(), state.visits.end(), visit);
  for (Instant now = state.motions[slot].since;;) {
    const bool inside = place != state.visits.end() && *place == visit;
    now = (inside ? next_exit : next_entry)(state, slot, sensor, now, until);
    if (now == never) return;
    stage.log.add({inside ? EventKind::sensor_exit : EventKind::sensor_enter, visit.disk,
                   state.part_of(sensor), now, pose_at(state, slot, now).position});
    place = inside ? state.visits.erase(place) : state.visits.insert(place, visit);
  }
}

}  // namespace

void watch_sensors(Stage& stage, Slot slot, Instant until) {
  const State& state = stage.state;
  const Motion& motion = state.motions[slot];
  if (!stage.neighbours.has_parts_near(slot, travel_bound(state, slot))) return;
  const Raw travel = pose_at(state, slot, until).position - motion.position;
  const Int stray = motion.is(flag::curved) ? taxicab(state.extras[slot].bend) / 4 : 0;
  for (const Target part : stage.neighbours.parts_near(slot, travel, stray)) {
    if (part.is_obstacle() && state.scenery->obstacles[part.index()].shape == Obstacle::Shape::sensor)
      watch_sensor(stage, slot, part, until);
  }
}

void end_stale_visits(Stage& stage) {
  const State& state = stage.state;
  std::erase_if(stage.state.visits, [&](const Visit& visit) {
    const Target sensor = Target::obstacle(visit.obstacle);
    const std::optional<Slot> slot = state.slot_of(visit.disk);
    if (slot && !state.motions[*slot].is(flag::out) && state.acts_on(sensor, *slot) &&
        (state.motions[*slot].is(flag::asleep) || !has_left(state, *slot, sensor, 0)))
      return false;
    stage.log.add({EventKind::sensor_exit, visit.disk, state.part_of(sensor), 0,
                   slot ? state.motions[*slot].position : Raw{}});
    return true;
  });
}

}  // namespace carom
