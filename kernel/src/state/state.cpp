#include "state/state.hpp"

#include <algorithm>

#include "storage/digest.hpp"
#include "storage/hash.hpp"

namespace carom {
namespace {

// exp(-numerator / denominator) as a fraction, for exponents up to 50: a short series on a 4,096th, then
// squared.
Int exponential_decay(Int numerator, Int denominator) {
  constexpr int halvings = 12;
  const Int small = multiply_divide(numerator, unit_one >> halvings, denominator);
  Int result = unit_one;
  for (Int order = 8; order > 0; --order) result = unit_one - times(small, result) / order;
  for (int i = 0; i < halvings; ++i) result = times(result, result);
  return result;
}

}  // namespace

State::State() : State(WorldDef{}) {}

State::State(const WorldDef& definition)
    : scenery(std::make_shared<Scenery>(definition)),
      settings(scenery->settings),
      gravity(definition.gravity),
      masks(scenery->first_masks),
      masks_digest(digest_of(masks)),
      dormant_digest(digest_of(dormant_loads)) {
  for (const PaddleDef& paddle : definition.paddles) {
    paddles.push_back({settings.place(paddle.position), to_raw(paddle.velocity),
                       settings.length(paddle.angle), paddle.spin.raw});
  }
}

std::optional<Slot> State::slot_of(DiskId id) const {
  const bool in_place = id < ids.size() && ids[id] == id;
  const auto found = in_place ? ids.begin() + id : std::lower_bound(ids.begin(), ids.end(), id);
  const auto slot = static_cast<Slot>(found - ids.begin());
  if (found == ids.end() || *found != id || motions[slot].is(flag::removed)) return std::nullopt;
  return slot;
}

Material State::material_of(Target part) const {
  return part.is_paddle() ? Material::of(scenery->definition.paddles[part.index()])
                          : scenery->obstacles[part.index()].material;
}

Book State::stock(Slot slot) const {
  const Body& body = bodies[slot];
  const Raw velocity = motions[slot].velocity;
  const Raw roll = extras[slot].roll;
  const Wide turning = wide_product(body.rim, body.rim) + wide_dot(roll, roll);
  Book book;
  book.add_impulse(momentum(slot));
  book.work.add_product(wide_dot(velocity, velocity) * (energy_scale / 2) + turning * settings.inertia,
                        body.mass);
  book.work.add(wide_dot(velocity, body.remainder) * energy_scale);
  return book;
}

void State::halt(Slot slot, Source source) {
  ledger[source].add_impulse(-momentum(slot));
  motions[slot].velocity = bodies[slot].remainder = extras[slot].roll = extras[slot].bend = {};
  bodies[slot].rim = extras[slot].until = 0;
  motions[slot].clear(flag::curved | flag::digested);
}

void State::refresh(Slot slot) {
  Motion& motion = motions[slot];
  Extra& extra = extras[slot];
  const Fixed mass{bodies[slot].mass};
  const Vec acceleration = extra.force == Vec{} ? gravity : gravity + extra.force / mass;
  extra.field = {settings.bend(acceleration.x), settings.bend(acceleration.y)};
  const bool damped = extra.damping != 0_fx;
  extra.decay =
      damped ? exponential_decay(extra.damping.raw, 2 * settings.tick_rate * Fixed::scale) : unit_one;
  motion.set(flag::forced, !is_zero(extra.field));
  motion.set(flag::curved, !is_zero(extra.bend));
  motion.set(flag::lively, motion.is(flag::forced) || damped || settings.drag || bodies[slot].rim != 0);
  motion.set(flag::layered, extra.layers != 1 || extra.mask != all_layers);
  motion.clear(flag::digested);
  motion.quiet_ticks = 0;
  awake_flags |= motion.flags;
}

void State::reserve_disks(std::size_t count) {
  ids.reserve(count);
  motions.reserve(count);
  bodies.reserve(count);
  extras.reserve(count);
  digests.reserve(count);
  active.reserve(count);
}

Slot State::append_disk(DiskId id) {
  const auto slot = static_cast<Slot>(ids.size());
  ids.push_back(id);
  motions.emplace_back();
  bodies.emplace_back();
  extras.emplace_back();
  digests.emplace_back();
  active.push_back(slot);
  return slot;
}

void State::compact() {
  // The digests make room for each disk's new slot.
  Slot kept = 0;
  for (Slot slot = 0; slot < ids.size(); ++slot)
    digests[slot].traits = motions[slot].is(flag::removed) ? no_slot : kept++;
  for (Slot slot = 0; slot < ids.size(); ++slot) {
    const auto to = static_cast<Slot>(digests[slot].traits);
    if (to == no_slot) continue;
    ids[to] = ids[slot];
    motions[to] = motions[slot];
    bodies[to] = bodies[slot];
    extras[to] = extras[slot];
    motions[to].clear(flag::parked | flag::digested);
    Slot& next = extras[to].next_sleeper;
    if (next != no_slot) next = static_cast<Slot>(digests[next].traits);
  }
  ids.resize(kept);
  motions.resize(kept);
  bodies.resize(kept);
  extras.resize(kept);
  digests.resize(kept);
  active.resize(kept);
  for (Slot slot = 0; slot < kept; ++slot) active[slot] = slot;
  active_sorted = true;
  parked_hash = 0;
  removed = 0;
}

void State::sort_active() {
  if (!active_sorted) std::sort(active.begin(), active.end());
  active_sorted = true;
}

void State::rouse_ring(Slot slot, Flags flags) {
  for (Slot member = slot; member != no_slot;) {
    Motion& motion = motions[member];
    if (motion.is(flag::parked)) {
      parked_hash -= disk_hash(*this, member);
      active.push_back(member);
      active_sorted = false;
    }
    motion.clear(flag::asleep | flag::parked | flag::digested);
    motion.set(flags);
    heap_woke |= motion.is(flag::heap);
    awake_flags |= motion.flags;
    member = std::exchange(extras[member].next_sleeper, no_slot);
    if (member == slot) break;
  }
}

void State::park_idle() {
  std::erase_if(active, [&](Slot slot) {
    if (!motions[slot].is(flag::idle)) return false;
    parked_hash += disk_hash(*this, slot);
    motions[slot].set(flag::parked);
    return true;
  });
}

}  // namespace carom
