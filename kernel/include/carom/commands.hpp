// Every way to change a world between ticks. A first state and its commands determine a whole run.
#pragma once

#include <optional>
#include <variant>

#include "carom/definitions.hpp"

namespace carom {

// Sets whatever is given, in the order listed. On a disk out of play, motion is ignored unless `position`
// brings it back.
struct ChangeDisk {
  DiskId disk = 0;
  std::optional<Vec> position;  // Places it at rest.
  std::optional<Fixed> radius;  // A new radius or mass keeps the velocity and the spin.
  std::optional<Fixed> mass;
  std::optional<Vec> velocity;
  std::optional<Vec> impulse;
  std::optional<Fixed> spin;
  std::optional<Vec> roll;
  std::optional<Vec> force;
  std::optional<Fixed> damping;
  std::optional<Fixed> restitution;
  std::optional<Fixed> friction;
  std::optional<Layers> layers;
  std::optional<Layers> mask;
  std::optional<std::uint64_t> tag;

  bool operator==(const ChangeDisk&) const = default;
  static void fields(auto& self, auto&& visit) {
    CAROM_FIELD(disk), CAROM_FIELD(position), CAROM_FIELD(radius), CAROM_FIELD(mass), CAROM_FIELD(velocity);
    CAROM_FIELD(impulse), CAROM_FIELD(spin), CAROM_FIELD(roll), CAROM_FIELD(force), CAROM_FIELD(damping);
    CAROM_FIELD(restitution), CAROM_FIELD(friction), CAROM_FIELD(layers), CAROM_FIELD(mask), CAROM_FIELD(tag);
  }
};

// A level cue stroke, which replaces the ball's motion.
struct Strike {
  DiskId disk = 0;
  Vec direction;  // Of any length but zero.
  Fixed speed;    // The ball's, as it leaves the tip.
  Vec tip;        // In radii from the centre as the player sees it, x right and y up; at most 1 long.

  bool operator==(const Strike&) const = default;
  static void fields(auto& self, auto&& visit) {
    CAROM_FIELD(disk), CAROM_FIELD(direction), CAROM_FIELD(speed), CAROM_FIELD(tip);
  }
};

// The new disk's id is World::next_disk_id().
struct AddDisk {
  DiskDef add_disk;

  bool operator==(const AddDisk&) const = default;
  static void fields(auto& self, auto&& visit) { CAROM_FIELD(add_disk); }
};

// Removes a disk for good, with its links.
struct RemoveDisk {
  DiskId disk = 0;

  bool operator==(const RemoveDisk&) const = default;
  static void fields(auto& self, auto&& visit) { CAROM_FIELD(disk); }
};

// Sets whatever is given. A paddle pushes disks by its velocity and spin; a new position or angle is a jump.
struct MovePaddle {
  std::uint32_t paddle = 0;
  std::optional<Vec> position;
  std::optional<Fixed> angle;
  std::optional<Vec> velocity;
  std::optional<Fixed> spin;

  bool operator==(const MovePaddle&) const = default;
  static void fields(auto& self, auto&& visit) {
    CAROM_FIELD(paddle), CAROM_FIELD(position), CAROM_FIELD(angle), CAROM_FIELD(velocity), CAROM_FIELD(spin);
  }
};

// The new link's id is World::next_link_id().
struct AddLink {
  LinkDef add_link;

  bool operator==(const AddLink&) const = default;
  static void fields(auto& self, auto&& visit) { CAROM_FIELD(add_link); }
};

struct RemoveLink {
  LinkId remove_link = 0;

  bool operator==(const RemoveLink&) const = default;
  static void fields(auto& self, auto&& visit) { CAROM_FIELD(remove_link); }
};

struct SetGravity {
  Vec gravity;

  bool operator==(const SetGravity&) const = default;
  static void fields(auto& self, auto&& visit) { CAROM_FIELD(gravity); }
};

// Changes which layers a wall, arc, bumper, pocket, paddle or sensor acts on. Zero switches it off.
struct SetMask {
  Part part;
  Layers mask = all_layers;

  bool operator==(const SetMask&) const = default;
  static void fields(auto& self, auto&& visit) { CAROM_FIELD(part), CAROM_FIELD(mask); }
};

using Command = std::variant<ChangeDisk, Strike, AddDisk, RemoveDisk, MovePaddle, AddLink, RemoveLink,
                             SetGravity, SetMask>;

// Checks what can be checked without a world: that each number is in range. The error's place is the field.
Result<> validate(const Command& command);
// Checks all of it. The error's place is a path such as "disks[3].radius".
Result<> validate(const WorldDef& definition);

}  // namespace carom
