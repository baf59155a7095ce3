// Two things that touch at an instant, and the impact between them when nothing else has a part in it.
#pragma once

#include <optional>

#include "motion/flight.hpp"
#include "motion/gap.hpp"

namespace carom {

struct Contact {
  Slot disk = 0;
  Target other;  // Of two disks, the higher slot.
  Raw axis;      // Along the normal, toward `disk`.
  Raw surface;   // The velocity of a paddle at the contact.
  Material material;
};

// Two disks use the lesser of their values, and a part's own win over a disk's.
inline Material material_between(const State& state, Slot disk, Target other) {
  const Body& body = state.bodies[disk];
  if (other.is_disk()) {
    const Body& second = state.bodies[other.index()];
    return {std::min(body.restitution, second.restitution), std::min(body.friction, second.friction)};
  }
  const Material own = state.material_of(other);
  return {own.restitution < 0 ? body.restitution : own.restitution,
          own.friction < 0 ? body.friction : own.friction, own.kick};
}

// Absent unless they touch. `first` is the lower slot.
inline std::optional<Contact> contact_between(const State& state, Slot first, Slot second, Instant now) {
  const Pose a = pose_at(state, first, now);
  const Pose b = pose_at(state, second, now);
  const Raw axis = axis_between(a.position, b.position);
  const Int reach = state.motions[first].hard_radius() + state.motions[second].hard_radius();
  const Int range = reach + touch_tolerance(reach) + blur_of(a.velocity - b.velocity);
  if (wide_dot(axis, axis) > wide_product(range, range)) return std::nullopt;
  const Target other = Target::disk(second);
  return Contact{first, other, axis, {}, material_between(state, first, other)};
}

Gap gap_of(const State& state, Slot disk, Target other, Instant now);
std::optional<Contact> contact_with_part(const State& state, Slot disk, Target part, const Gap& gap,
                                         Instant now);

// The velocity of `disk` relative to the other, both having been advanced to the instant.
inline Raw relative_velocity(const State& state, const Contact& contact) {
  const Raw other = contact.other.is_disk() ? state.motions[contact.other.index()].velocity : contact.surface;
  return state.motions[contact.disk].velocity - other;
}

// Of the two bodies together, for an impulse between them.
Int reduced_mass(const State& state, const Contact& contact);

// Books an impulse that a part, moving at `surface`, gave to a disk.
void book_part_impulse(State& state, Target part, Impulse impulse, Raw surface);

// Resolves a closing contact. Returns the momentum that `disk` gained.
Impulse strike(State& state, const Contact& contact, Int restitution);

// Sends a disk off a hollow or turning surface just fast enough to get on.
void glide(State& state, const Contact& contact, const Gap& gap);

// Friction comes in two steps, so that contacts which act together can all be measured first. A rub is an
// impulse over the reduced mass: x along the tangent, and y up the side of a ball.
Raw measure_rub(const State& state, const Contact& contact, Raw normal, Int normal_impulse);
Impulse apply_rub(State& state, const Contact& contact, Raw normal, Raw rub);

}  // namespace carom
