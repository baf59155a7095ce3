// How a disk is stored: in three records, so that a tick of free flight touches only the first.
#pragma once

#include <cstdint>
#include <utility>

#include "carom/definitions.hpp"
#include "numbers/plane.hpp"

namespace carom {

// A disk's place in the arrays. Slots are in order of id, so either breaks a tie the same way.
using Slot = std::uint32_t;
inline constexpr Slot no_slot = UINT32_MAX;

using Flags = std::uint16_t;

namespace flag {

// Part of the state.
inline constexpr Flags asleep = 1 << 0;
inline constexpr Flags out = 1 << 1;         // Out of play.
inline constexpr Flags heap = 1 << 2;        // Its contacts are left to the resting solver.
inline constexpr Flags overlapped = 1 << 3;  // Found too deep in something during the last tick.
inline constexpr Flags crushed = 1 << 4;     // Trapped by a paddle, which no longer strikes it.
inline constexpr Flags stored = asleep | out | heap | overlapped | crushed;

// Only within a tick.
inline constexpr Flags held = 1 << 5;  // It has had this tick's fields and drag at once, and moves straight.
inline constexpr Flags solved = 1 << 6;   // Its velocity is the resting solver's.
inline constexpr Flags frozen = 1 << 7;   // Its group has used up the tick's work.
inline constexpr Flags pending = 1 << 8;  // Its next meetings are yet to be forecast.
inline constexpr Flags passing = held | solved | frozen | pending;

// Shortcuts, which follow from the rest.
inline constexpr Flags removed = 1 << 9;    // A dead slot; also `out`.
inline constexpr Flags curved = 1 << 10;    // Extra::bend is not zero.
inline constexpr Flags forced = 1 << 11;    // Extra::field is not zero.
inline constexpr Flags lively = 1 << 12;    // It may do more in a tick than add its velocity.
inline constexpr Flags layered = 1 << 13;   // Its layers or mask are not the defaults.
inline constexpr Flags parked = 1 << 14;    // Not in State::active.
inline constexpr Flags digested = 1 << 15;  // State::digests has it.

inline constexpr Flags idle = asleep | out;

}  // namespace flag

struct alignas(64) Motion {
  Raw position;  // At the instant `since`; likewise velocity.
  Raw velocity;
  Int radius = 0;
  Instant since = 0;
  Int clearance = 0;     // It can move at least this far and stay clear of all scenery.
  bool swerved = false;  // An impact has changed its DiskCourse, and nothing else, since it was digested.
  std::uint8_t quiet_ticks = 0;  // If it goes straight on, it is clear for this many more.
  std::uint16_t stamp = 0;       // Changes with its path, so that older forecasts are dropped.
  Flags flags = 0;
  std::uint8_t impacts = 0;  // In this tick, up to 255.
  std::uint8_t loss = 0;     // The sum of 1 - restitution over those, in sixteenths.

  [[nodiscard]] bool is(Flags any) const { return (flags & any) != 0; }
  void set(Flags all) { flags |= all; }
  void clear(Flags all) { flags &= static_cast<Flags>(~all); }
  void set(Flags all, bool on) { on ? set(all) : clear(all); }

  // The resting solver is approximate, so a disk in its care is struck only on this smaller core.
  [[nodiscard]] Int core() const { return radius - (radius >> 5); }
  [[nodiscard]] Int hard_radius() const { return is(flag::heap) ? core() : radius; }
};

struct alignas(64) Body {
  Wide carry = 0;  // See grid::Mover for these three.
  Raw remainder;
  Int mass = 0;
  Int rim = 0;          // Spin times radius: a velocity.
  Int restitution = 0;  // In 1e-9; likewise friction.
  Int friction = 0;
};

struct Extra {
  Raw field;          // The bend that gravity and its force give it.
  Raw bend;           // Of its present path,
  Instant until = 0;  // which holds until then, perhaps in a later tick.
  Raw roll;           // The velocity at which its roll would not slip on the cloth.
  Int angle = 0;      // In 1e-9 / tick_rate radians.
  Vec force;
  Fixed damping;
  Int decay = unit_one;  // The fraction of its motion that damping leaves in half a tick.
  std::uint64_t tag = 0;
  Layers layers = 1;
  Layers mask = all_layers;
  Slot next_sleeper = no_slot;  // Disks that fell asleep together form a ring, and wake together.
  std::uint32_t calm_ticks = 0;
};

// Where a disk is, and how it is moving, at some instant.
struct Pose {
  Raw position;
  Raw velocity;
  Raw bend;
};

}  // namespace carom
