#include "world/editor.hpp"

#include <string>

#include "contacts/friction.hpp"
#include "motion/gap.hpp"
#include "motion/paddle.hpp"
#include "storage/digest.hpp"
#include "storage/disk_record.hpp"
#include "validate.hpp"
#include "world/reading.hpp"

namespace carom {
namespace {

Error missing(const char* kind, std::uint32_t number, const char* field) {
  return {std::string{"there is no "} + kind + " " + std::to_string(number), field};
}

Error too_many(const char* things, std::uint32_t count_max, const char* field) {
  return {
      "a world holds at most " + std::to_string(count_max) + " " + things + ", and gives out each id once",
      field};
}

void assign_if_given(auto& value, const auto& given) {
  if (given) value = *given;
}

// The disk as it would be after the change. Its position is left out, as only a given one can be out of
// range.
DiskDef changed(const DiskState& now, const ChangeDisk& change) {
  DiskDef disk{.radius = change.radius.value_or(now.radius),
               .mass = change.mass.value_or(now.mass),
               .restitution = change.restitution.value_or(now.restitution),
               .friction = change.friction.value_or(now.friction),
               .damping = change.damping.value_or(now.damping),
               .force = change.force.value_or(now.force),
               .layers = change.layers.value_or(now.layers),
               .mask = change.mask.value_or(now.mask),
               .tag = change.tag.value_or(now.tag)};
  if (!now.in_play && !change.position) return disk;
  const DiskState motion = change.position ? DiskState{} : now;
  disk.velocity = change.velocity.value_or(motion.velocity) + change.impulse.value_or(Vec{}) / disk.mass;
  disk.spin = change.spin.value_or(motion.spin);
  disk.roll = change.roll.value_or(motion.roll);
  return disk;
}

}  // namespace

Result<Slot> Editor::find(DiskId id, const char* field) const {
  if (const std::optional<Slot> slot = state_.slot_of(id)) return *slot;
  return missing("disk", id, field);
}

void Editor::rewrite(Slot slot, const DiskDef& disk, const ChangeDisk& change) {
  Motion& motion = state_.motions[slot];
  Body& body = state_.bodies[slot];
  Extra& extra = state_.extras[slot];
  if (change.position) {
    if (motion.is(flag::out)) ++state_.in_play;
    motion.position = state_.settings.place(*change.position);
    motion.clear(flag::stored);
  }
  if (change.position || change.radius) motion.clearance = 0;
  if (change.position || change.velocity || change.mass) {
    body.remainder = {};
    body.carry = 0;
  }
  if (change.position || change.radius || change.spin) body.rim = rim_of(disk.spin, disk.radius);
  if (change.position || change.radius || change.roll) extra.roll = roll_of(disk.roll, disk.radius);
  motion.radius = state_.settings.length(disk.radius);
  body.mass = disk.mass.raw;
  body.restitution = disk.restitution->raw;
  body.friction = disk.friction->raw;
  extra.force = disk.force;
  extra.damping = disk.damping;
  extra.layers = disk.layers;
  extra.mask = disk.mask;
  extra.tag = disk.tag;
  extra.bend = {};
  extra.until = extra.calm_ticks = 0;
  if (!motion.is(flag::out)) {
    if (change.position || change.velocity) motion.velocity = to_raw(change.velocity.value_or(Vec{}));
    if (change.impulse) state_.give(slot, grid::momentum_of(to_raw(*change.impulse), Fixed::scale));
    // The remainder may have tipped it over.
    const Int limit = limits::speed_max.raw;
    motion.velocity = {std::clamp(motion.velocity.x, -limit, limit),
                       std::clamp(motion.velocity.y, -limit, limit)};
  }
  state_.refresh(slot);
}

Result<> Editor::apply(const ChangeDisk& change) {
  const Result<Slot> slot = find(change.disk, "disk");
  CAROM_TRY(slot);
  const DiskDef disk = changed(disk_state(state_, *slot), change);
  if (const Result<> valid = validate(disk, state_.settings.cloth); !valid) {
    const bool by_impulse = change.impulse && valid.error().place == "velocity";
    return by_impulse ? Error{"the velocity that it gives " + valid.error().message, "impulse"}
                      : valid.error();
  }
  state_.rouse(*slot);
  state_.booking(Source::commands, *slot, [&] { rewrite(*slot, disk, change); });
  return {};
}

// The tip's impulse m v, at an offset b from the centre, gives a rim speed of v b / (inertia / 10).
Result<> Editor::apply(const Strike& strike) {
  const Result<Slot> slot = find(strike.disk, "disk");
  CAROM_TRY(slot);
  Raw direction = to_raw(strike.direction);
  if (magnitude(direction.x) >> 62 != 0 || magnitude(direction.y) >> 62 != 0) direction = direction / Int{2};
  const Raw unit = to_polar(direction).unit;
  const Fixed radius = state_.settings.to_fixed(state_.motions[*slot].radius);
  const auto rim = [&](Fixed offset) {
    return rim_change((strike.speed * offset).raw, state_.settings.inertia);
  };
  const Raw roll = times(unit, state_.settings.cloth ? rim(strike.tip.y) : 0);
  return apply(ChangeDisk{.disk = strike.disk,
                          .velocity = to_vec(times(unit, strike.speed.raw)),
                          .spin = Fixed{rim(strike.tip.x)} / radius,
                          .roll = Vec{Fixed{-roll.y}, Fixed{roll.x}} / radius});
}

void Editor::add_disk(const DiskDef& disk) {
  const Settings& settings = state_.settings;
  const WorldDef& defaults = state_.scenery->definition;
  const Int turn = 2 * settings.length(pi);
  const Int angle = settings.length(disk.angle);
  const Slot slot = append_record(
      state_, {settings.place(disk.position),
               0,
               {.velocity = to_raw(disk.velocity)},
               {.id = state_.next_disk_id++,
                .radius = settings.length(disk.radius),
                .mass = disk.mass.raw,
                .restitution = disk.restitution.value_or(defaults.restitution).raw,
                .friction = disk.friction.value_or(defaults.friction).raw,
                .spin = rim_of(disk.spin, disk.radius),
                .roll = roll_of(disk.roll, disk.radius),
                .angle = magnitude(angle) * 2 <= turn ? angle : angle - divide_rounded(angle, turn) * turn,
                .damping = disk.damping,
                .force = disk.force,
                .layers = std::uint64_t{~disk.mask} << 32 | disk.layers,
                .tag = disk.tag}});
  state_.ledger[Source::commands].add(state_.stock(slot), 1);
}

Result<> Editor::apply(const AddDisk& add) {
  if (const Result<> valid = validate(add.add_disk, state_.settings.cloth); !valid)
    return valid.error().within("add_disk");
  if (state_.ids.size() - state_.removed >= limits::disks_max || state_.next_disk_id == UINT32_MAX)
    return too_many("disks", limits::disks_max, "add_disk");
  add_disk(add.add_disk);
  return {};
}

Result<> Editor::apply(const RemoveDisk& remove) {
  const Result<Slot> slot = find(remove.disk, "disk");
  CAROM_TRY(slot);
  state_.rouse(*slot);
  std::erase_if(state_.links, [&](const Link& link) {
    const bool attached = link.definition.disk == remove.disk || link.definition.other == remove.disk;
    if (attached) rouse_link(link.definition);
    return attached;
  });
  Motion& motion = state_.motions[*slot];
  state_.ledger[Source::commands].work.add(state_.stock(*slot).work, -1);
  state_.halt(*slot, Source::commands);
  if (!motion.is(flag::out)) --state_.in_play;
  motion.flags = flag::out | flag::removed;
  ++state_.removed;
  return {};
}

// What was asleep against it may have lost its support, or be in its way.
void Editor::rouse_around_paddle(std::uint32_t index) {
  stage_.neighbours.file_places();
  for (const Slot slot : stage_.neighbours.disks_near(stage_.neighbours.paddle_trace(index), 0, 0)) {
    const Motion& motion = state_.motions[slot];
    if (!motion.is(flag::asleep)) continue;
    const Gap gap =
        gap_to_part(state_, Target::paddle(index), {motion.position, {}, {}}, motion.radius, 0, 0);
    if (gap.distance <= motion.radius / 64) state_.rouse(slot);
  }
}

Result<> Editor::apply(const MovePaddle& move) {
  if (move.paddle >= state_.paddles.size()) return missing("paddle", move.paddle, "paddle");
  PaddleDef definition = paddle_definition(state_, move.paddle);
  assign_if_given(definition.angle, move.angle);
  assign_if_given(definition.velocity, move.velocity);
  assign_if_given(definition.spin, move.spin);
  CAROM_TRY(validate(definition));

  Paddle moved = state_.paddles[move.paddle];
  if (move.position) moved.position = state_.settings.place(*move.position);
  if (move.angle) moved.angle = state_.settings.length(*move.angle);
  moved.velocity = to_raw(definition.velocity);
  moved.spin = definition.spin.raw;
  if (moved == state_.paddles[move.paddle]) return {};
  if (!PaddleSweep{state_, move.paddle}.moves()) rouse_around_paddle(move.paddle);
  state_.paddles[move.paddle] = moved;
  if (move.position || move.angle) rouse_around_paddle(move.paddle);
  return {};
}

void Editor::rouse_link(const LinkDef& link) {
  state_.rouse(*state_.slot_of(link.disk));
  if (link.other) state_.rouse(*state_.slot_of(*link.other));
}

Result<> Editor::apply(const AddLink& add) {
  LinkDef link = add.add_link;
  const Result<Slot> slot = find(link.disk, "add_link.disk");
  const Result<Slot> other = find(link.other.value_or(link.disk), "add_link.other");
  CAROM_TRY(slot);
  CAROM_TRY(other);
  if (state_.links.size() >= limits::parts_max || state_.next_link_id == UINT32_MAX)
    return too_many("links", limits::parts_max, "add_link");
  if (!link.length) {
    const Raw end = link.other ? state_.motions[*other].position : state_.settings.place(link.anchor);
    link.length = state_.settings.to_fixed(to_polar(end - state_.motions[*slot].position).length);
    if (const Result<> valid = validate(link); !valid) return valid.error().within("add_link");
  }
  rouse_link(link);
  state_.links.push_back({state_.next_link_id++, link});
  return {};
}

Result<> Editor::apply(const RemoveLink& remove) {
  const auto found = std::partition_point(state_.links.begin(), state_.links.end(),
                                          [&](const Link& link) { return link.id < remove.remove_link; });
  if (found == state_.links.end() || found->id != remove.remove_link)
    return missing("link", remove.remove_link, "remove_link");
  rouse_link(found->definition);
  state_.links.erase(found);
  return {};
}

void Editor::rouse_all() {
  for (Slot slot = 0; slot < state_.ids.size(); ++slot) {
    if (!state_.motions[slot].is(flag::removed)) state_.rouse(slot);
  }
}

Result<> Editor::apply(const SetGravity& set) {
  if (set.gravity == state_.gravity) return {};
  rouse_all();
  state_.gravity = set.gravity;
  for (Slot slot = 0; slot < state_.ids.size(); ++slot) {
    if (state_.motions[slot].is(flag::removed)) continue;
    state_.extras[slot].bend = {};
    state_.extras[slot].until = 0;
    state_.refresh(slot);
  }
  return {};
}

Result<> Editor::apply(const SetMask& set) {
  const std::optional<std::uint32_t> index = state_.scenery->mask_index(set.part);
  if (!index) return missing(to_string(set.part.kind), set.part.index, "part");
  if (state_.masks[*index] == set.mask) return {};
  rouse_all();
  state_.masks[*index] = set.mask;
  state_.masks_digest = digest_of(state_.masks);
  return {};
}

}  // namespace carom
