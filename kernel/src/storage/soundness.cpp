#include "storage/soundness.hpp"

#include <algorithm>

#include "carom/trig.hpp"
#include "validate.hpp"
#include "world/reading.hpp"

namespace carom {
namespace {

bool is_within(Int value, Int low, Int high) { return low <= value && value <= high; }
bool is_within(Int value, Int size) { return is_within(value, -size, size); }
bool is_within(Raw vector, Int size) { return is_within(vector.x, size) && is_within(vector.y, size); }

bool rises(const auto& list, const auto& key) {
  return std::adjacent_find(list.begin(), list.end(),
                            [&](const auto& a, const auto& b) { return key(a) >= key(b); }) == list.end();
}

bool all(const auto& list, const auto& test) { return std::all_of(list.begin(), list.end(), test); }

bool paddles_are_sound(const State& state) {
  if (state.paddles.size() != state.scenery->definition.paddles.size()) return false;
  for (std::uint32_t index = 0; index < state.paddles.size(); ++index) {
    const Paddle& paddle = state.paddles[index];
    if (!is_within(paddle.position, state.settings.coordinate_max) || !is_within(paddle.angle, INT64_MAX / 2))
      return false;
    if (!validate(paddle_definition(state, index))) return false;
  }
  return true;
}

// Each sleeper that names a next one is named by exactly one, which makes rings.
bool rings_are_sound(const State& state) {
  std::vector<bool> named(state.ids.size());
  for (Slot slot = 0; slot < state.ids.size(); ++slot) {
    const Slot next = state.extras[slot].next_sleeper;
    if (next == no_slot) continue;
    if (!state.motions[slot].is(flag::asleep) || named[next] || state.extras[next].next_sleeper == no_slot)
      return false;
    named[next] = true;
  }
  return true;
}

}  // namespace

bool is_sound(const State& state, const DiskRecord& record) {
  const Settings& settings = state.settings;
  const DiskTraits& disk = record.traits;
  const Int speed_max = limits::speed_max.raw;
  const bool in_order = disk.id < state.next_disk_id && (state.ids.empty() || disk.id > state.ids.back());
  const bool in_range =
      (record.flags & ~flag::stored) == 0 && (record.flags & flag::idle) != flag::idle &&
      is_within(record.position, settings.coordinate_max) && is_within(record.course.velocity, speed_max) &&
      is_within(disk.spin, speed_max) && is_within(disk.roll, settings.cloth ? speed_max : 0) &&
      is_within(disk.angle, settings.length(pi)) && disk.calm_ticks <= limits::tick_rate_max &&
      is_within(disk.bend, std::max(settings.sliding, settings.rolling)) &&
      is_within(disk.until, is_zero(disk.bend) ? 0 : 1, 128 * tick_end) &&
      magnitude(record.course.carry) >> 120 == 0;
  const bool still =
      is_zero(record.course.velocity) && is_zero(disk.roll) && is_zero(disk.bend) && disk.spin == 0;
  const DiskDef rest{.radius = {disk.radius / settings.tick_rate},
                     .mass = {disk.mass},
                     .restitution = Fixed{disk.restitution},
                     .friction = Fixed{disk.friction},
                     .damping = disk.damping,
                     .force = disk.force};
  return in_order && in_range && (still || (record.flags & flag::idle) == 0) && validate(rest, false) &&
         is_within(record.course.remainder, disk.mass / 2);
}

const char* first_unsound_part(const State& state) {
  const auto link_is_sound = [&](const Link& link) {
    const LinkDef& def = link.definition;
    return link.id < state.next_link_id && def.length && validate(def) && state.slot_of(def.disk) &&
           (!def.other || state.slot_of(*def.other));
  };
  const auto load_is_sound = [](const Load& load) {
    return is_within(Raw{load.normal, load.tangent}, Int{1} << 59);
  };
  const auto visit_is_sound = [&obstacles = state.scenery->obstacles](const Visit& visit) {
    return visit.obstacle < obstacles.size() && obstacles[visit.obstacle].shape == Obstacle::Shape::sensor;
  };
  const auto loads_are_sound = [&](const std::vector<Load>& loads) {
    return rises(loads, [](const Load& load) { return load.key(); }) && all(loads, load_is_sound);
  };
  if (state.masks.size() != state.scenery->first_masks.size()) return "masks";
  if (!paddles_are_sound(state)) return "paddles";
  if (!rises(state.links, [](const Link& link) { return link.id; }) || !all(state.links, link_is_sound))
    return "links";
  if (!loads_are_sound(state.loads) || !loads_are_sound(state.dormant_loads)) return "contacts";
  if (!rises(state.visits, [](Visit visit) { return visit; }) || !all(state.visits, visit_is_sound))
    return "sensors";
  return rings_are_sound(state) ? nullptr : "sleeping disks";
}

}  // namespace carom
