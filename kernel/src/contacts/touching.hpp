// Finds what a disk touches at an instant.
#pragma once

#include "contacts/contact.hpp"
#include "tick/stage.hpp"

namespace carom {

// Whether a disk bounces off this part, as far as its kind goes.
inline bool is_solid_to(const State& state, Slot slot, Target part) {
  return part.is_paddle() ? !state.motions[slot].is(flag::crushed)
                          : state.scenery->obstacles[part.index()].is_solid();
}

inline std::optional<Contact> contact_with_disk(const State& state, Slot slot, Slot other, Instant now) {
  if (state.motions[other].is(flag::out | flag::frozen) || !state.disks_meet(slot, other))
    return std::nullopt;
  return contact_between(state, std::min(slot, other), std::max(slot, other), now);
}

// These visit each Contact of a disk that is at `now`, in no set order, but for the targets that are to be
// skipped.
void for_each_part_contact(Stage& stage, Slot slot, Instant now, const auto& skip, const auto& visit) {
  const State& state = stage.state;
  const Int blur = blur_of(state.motions[slot].velocity);
  if (!stage.neighbours.has_parts_near(slot, blur)) return;
  for (const Target part : stage.neighbours.parts_near(slot, {}, blur)) {
    if (skip(part) || !is_solid_to(state, slot, part)) continue;
    if (const auto contact = contact_with_part(state, slot, part, gap_of(state, slot, part, now), now))
      visit(*contact);
  }
}

void for_each_contact(Stage& stage, Slot slot, Instant now, const auto& skip, const auto& visit) {
  for (const Slot other : stage.neighbours.disks_at(slot, now)) {
    if (skip(Target::disk(other))) continue;
    if (const auto contact = contact_with_disk(stage.state, slot, other, now)) visit(*contact);
  }
  for_each_part_contact(stage, slot, now, skip, visit);
}

inline bool touches_part(Stage& stage, Slot slot, Instant now) {
  bool any = false;
  for_each_part_contact(stage, slot, now, [](Target) { return false; }, [&](const Contact&) { any = true; });
  return any;
}

}  // namespace carom
