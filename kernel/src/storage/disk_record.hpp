// All that is stored of a disk between ticks, in the world's own units.
#pragma once

#include "state/state.hpp"

namespace carom {

// What a smooth impact changes.
struct DiskCourse {
  Raw velocity;
  Raw remainder;
  Wide carry = 0;

  bool operator==(const DiskCourse&) const = default;
  static void fields(auto& self, auto&& visit) {
    CAROM_FIELD(velocity), CAROM_FIELD(remainder), CAROM_FIELD(carry);
  }
};

// What most ticks leave alone.
struct DiskTraits {
  DiskId id = 0;
  Int radius = 0;
  Int mass = 0;
  Int restitution = 0;
  Int friction = 0;
  Int spin = 0;
  Raw roll;
  Int angle = 0;
  Fixed damping;
  Vec force;
  std::uint64_t layers = 0;  // With the layers that it does not meet above them.
  std::uint64_t tag = 0;
  Raw bend;
  Instant until = 0;
  std::uint32_t calm_ticks = 0;
  std::uint32_t next_sleeper = 0;  // One more than its id, or zero.

  bool operator==(const DiskTraits&) const = default;
  static void fields(auto& self, auto&& visit) {
    CAROM_FIELD(id), CAROM_FIELD(radius);
    CAROM_FIELD(mass), CAROM_FIELD(restitution), CAROM_FIELD(friction), CAROM_FIELD(spin), CAROM_FIELD(roll);
    CAROM_FIELD(angle), CAROM_FIELD(damping), CAROM_FIELD(force), CAROM_FIELD(layers), CAROM_FIELD(tag);
    CAROM_FIELD(bend), CAROM_FIELD(until), CAROM_FIELD(calm_ticks), CAROM_FIELD(next_sleeper);
  }
};

struct DiskRecord {
  Raw position;
  Flags flags = 0;
  DiskCourse course;
  DiskTraits traits;

  bool operator==(const DiskRecord&) const = default;
  static void fields(auto& self, auto&& visit) {
    CAROM_FIELD(position), CAROM_FIELD(flags);
    DiskCourse::fields(self.course, visit);
    DiskTraits::fields(self.traits, visit);
  }
};

inline DiskRecord record_of(const State& state, Slot slot) {
  const Motion& motion = state.motions[slot];
  const Body& body = state.bodies[slot];
  const Extra& extra = state.extras[slot];
  return {motion.position,
          static_cast<Flags>(motion.flags & flag::stored),
          {motion.velocity, body.remainder, body.carry},
          {.id = state.ids[slot],
           .radius = motion.radius,
           .mass = body.mass,
           .restitution = body.restitution,
           .friction = body.friction,
           .spin = body.rim,
           .roll = extra.roll,
           .angle = extra.angle,
           .damping = extra.damping,
           .force = extra.force,
           .layers = std::uint64_t{~extra.mask} << 32 | extra.layers,
           .tag = extra.tag,
           .bend = extra.bend,
           .until = extra.until,
           .calm_ticks = extra.calm_ticks,
           .next_sleeper = extra.next_sleeper == no_slot ? 0 : state.ids[extra.next_sleeper] + 1}};
}

// Appends a disk, but does not join it to its ring of sleepers.
inline Slot append_record(State& state, const DiskRecord& record) {
  const DiskTraits& traits = record.traits;
  const Slot slot = state.append_disk(traits.id);
  state.motions[slot] = {.position = record.position,
                         .velocity = record.course.velocity,
                         .radius = traits.radius,
                         .flags = record.flags};
  state.bodies[slot] = {record.course.carry, record.course.remainder, traits.mass,
                        traits.spin,         traits.restitution,      traits.friction};
  state.extras[slot] = {.bend = traits.bend,
                        .until = traits.until,
                        .roll = traits.roll,
                        .angle = traits.angle,
                        .force = traits.force,
                        .damping = traits.damping,
                        .tag = traits.tag,
                        .layers = static_cast<Layers>(traits.layers),
                        .mask = ~static_cast<Layers>(traits.layers >> 32),
                        .calm_ticks = traits.calm_ticks};
  state.refresh(slot);
  if ((record.flags & flag::out) == 0) ++state.in_play;
  return slot;
}

}  // namespace carom
