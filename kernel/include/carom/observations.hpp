// What a world tells its user: disk states, events, totals and the answers to casts.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>

#include "carom/definitions.hpp"
#include "carom/total.hpp"

namespace carom {

struct DiskState {
  DiskId id = 0;
  bool in_play = true;  // False once it is pocketed or out of range, until it is placed again.
  bool asleep = false;
  Vec position;  // To the nearest 1e-9; see World::exact_position().
  Vec velocity;
  Fixed radius;
  Fixed mass;
  Fixed restitution;
  Fixed friction;
  Fixed spin;
  Vec roll;
  Fixed angle;  // From -pi to pi.
  Fixed damping;
  Vec force;
  Layers layers = 1;
  Layers mask = all_layers;
  std::uint64_t tag = 0;

  bool operator==(const DiskState&) const = default;
  static void fields(auto& self, auto&& visit) {
    CAROM_FIELD(id), CAROM_FIELD(in_play), CAROM_FIELD(position), CAROM_FIELD(velocity), CAROM_FIELD(radius);
    CAROM_FIELD(mass), CAROM_FIELD(restitution), CAROM_FIELD(friction), CAROM_FIELD(spin), CAROM_FIELD(roll);
    CAROM_FIELD(angle), CAROM_FIELD(damping), CAROM_FIELD(force), CAROM_FIELD(layers), CAROM_FIELD(mask);
    CAROM_FIELD(tag), CAROM_FIELD(asleep);
  }
};

struct LinkState {
  LinkId id = 0;
  LinkDef definition;  // With its length filled in.
};

enum class EventKind : std::uint8_t {
  impact,        // `disk` struck `other`. Of two disks, `disk` has the lower id.
  pocket,        // `disk` dropped into `other` and is out of play.
  sensor_enter,  // `disk` began to overlap `other`.
  sensor_exit,
  out_of_range,  // `disk` went past limits::coordinate_max or speed_max and is out of play.
  jam,           // The group around `disk` used up its impacts for this tick.
};

// The enumerator's name.
const char* to_string(EventKind kind);

struct Event {
  EventKind kind = EventKind::impact;
  DiskId disk = 0;
  Part other;
  Fixed instant;     // How far through the tick, from 0 to 1.
  Vec position;      // Of the disk's centre at that instant.
  Vec normal;        // Of an impact: the unit vector from `other` toward `disk`.
  TotalVec impulse;  // The momentum that `disk` gained. A disk that goes out of play loses all it had.

  bool operator==(const Event&) const = default;
};

// Since tick 0. `wall` also counts arcs, bumpers and paddles.
struct ImpactCounts {
  std::uint64_t disk = 0;
  std::uint64_t wall = 0;

  bool operator==(const ImpactCounts&) const = default;
};

// Where momentum and energy come from, other than from another disk.
enum class Source : std::uint8_t {
  commands,  // Includes the disks that the world began with.
  fields,    // Gravity and forces.
  felt,      // Felt, cloth and damping. They only take energy, so no work is booked; likewise walls.
  walls,     // Walls and arcs, and what holds a sleeping disk still.
  bumpers,
  paddles,
  links,
  push_out,  // Lifting overlapped disks against the fields.
  pockets,   // Disks that went out of play.
};
inline constexpr std::size_t source_count = 9;

// The enumerator's name.
const char* to_string(Source source);

struct Account {
  TotalVec impulse;
  Total work;

  bool operator==(const Account&) const = default;
};

// World::momentum() equals total().impulse exactly. total().work - World::energy() is the energy lost so
// far: no tick lowers it by more than World::energy_tolerance().
struct Accounts {
  std::array<Account, source_count> by_source;

  bool operator==(const Accounts&) const = default;
  const Account& operator[](Source source) const { return by_source[static_cast<std::size_t>(source)]; }
  [[nodiscard]] Account total() const;
};

// A ray or, with a radius, a disk swept from `from` to `to`.
struct Cast {
  Vec from;
  Vec to;
  Fixed radius;
  Layers layers = all_layers;    // It meets the disks on these layers, and the parts whose mask has one.
  std::optional<DiskId> ignore;  // Such as the cue ball that is being aimed.
};

struct CastHit {
  Part part;
  Fixed fraction;  // Of the way from `from` to `to`.
  Vec position;    // Of the cast's centre on contact.
  Vec normal;      // The unit vector from the part toward that centre.
};

// One stored value in which two worlds differ.
struct Difference {
  std::optional<DiskId> disk;  // Absent for what belongs to no disk.
  std::string field;           // Such as "velocity" or "paddles[0].angle".
  std::string first;
  std::string second;
};

}  // namespace carom
