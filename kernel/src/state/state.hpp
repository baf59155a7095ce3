// Everything that a world holds between ticks. Assigning it is a complete save or restore.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "carom/world.hpp"
#include "state/disk.hpp"
#include "state/ledger.hpp"
#include "state/memory.hpp"
#include "state/scenery.hpp"
#include "state/target.hpp"

namespace carom {

struct Paddle {
  Raw position;
  Raw velocity;
  Int angle = 0;  // In 1e-9 / tick_rate radians, so that spin is also the turn per tick.
  Int spin = 0;

  [[nodiscard]] bool operator==(const Paddle&) const = default;
  static void fields(auto& self, auto&& visit) {
    CAROM_FIELD(position), CAROM_FIELD(velocity), CAROM_FIELD(angle), CAROM_FIELD(spin);
  }
};

struct Link {
  LinkId id = 0;
  LinkDef definition;  // With its length filled in.

  static void fields(auto& self, auto&& visit) { CAROM_FIELD(id), CAROM_FIELD(definition); }
};

// What a resting contact bore in the last tick, as a change in relative velocity: the next one's first guess.
struct Load {
  DiskId disk = 0;
  std::uint64_t other = 0;  // A Target's kind, above the 32 bits of its id or index.
  Int normal = 0;
  Int tangent = 0;

  [[nodiscard]] std::pair<DiskId, std::uint64_t> key() const { return {disk, other}; }

  static void fields(auto& self, auto&& visit) {
    CAROM_FIELD(disk), CAROM_FIELD(other), CAROM_FIELD(normal), CAROM_FIELD(tangent);
  }
};

// A disk that overlaps a sensor.
struct Visit {
  DiskId disk = 0;
  std::uint32_t obstacle = 0;

  friend auto operator<=>(Visit, Visit) = default;
  static void fields(auto& self, auto&& visit) { CAROM_FIELD(disk), CAROM_FIELD(obstacle); }
};

struct DiskDigests {
  std::uint64_t traits = 0;
  std::uint64_t with_course = 0;
};

struct State {
  State();
  // With none of the definition's disks or links yet.
  explicit State(const WorldDef& definition);

  std::shared_ptr<const Scenery> scenery;
  Settings settings;
  std::uint32_t rules = rules_version;  // Code that gives different results in two versions branches on this.

  std::uint64_t tick = 0;
  DiskId next_disk_id = 0;
  LinkId next_link_id = 0;
  std::uint64_t disk_impacts = 0;
  std::uint64_t wall_impacts = 0;
  Vec gravity;
  std::vector<Paddle> paddles;
  std::vector<Link> links;          // By id.
  std::vector<Load> loads;          // Sorted.
  std::vector<Load> dormant_loads;  // Of sleeping heaps, which would sag if they woke without them. Sorted.
  std::vector<Visit> visits;        // Sorted.
  std::vector<Layers> masks;        // Of each part, paddles first.
  Ledger ledger;

  // The above, but for those that seldom change or that the future does not depend on.
  static void fields(auto& self, auto&& visit) {
    CAROM_FIELD(tick), CAROM_FIELD(next_disk_id), CAROM_FIELD(next_link_id), CAROM_FIELD(disk_impacts);
    CAROM_FIELD(wall_impacts), CAROM_FIELD(gravity), CAROM_FIELD(paddles), CAROM_FIELD(links);
    CAROM_FIELD(loads), CAROM_FIELD(visits);
  }

  // By slot.
  Array<DiskId> ids;
  Array<Motion> motions;
  Array<Body> bodies;
  Array<Extra> extras;
  Array<DiskDigests> digests;

  // Shortcuts. Idle disks are parked in batches, and a tick then spends nothing on them.
  std::vector<Slot> active;  // All that are not parked.
  bool active_sorted = true;
  std::uint64_t parked_hash = 0;
  std::uint64_t masks_digest = 0;
  std::uint64_t dormant_digest = 0;
  bool heap_woke = false;  // Some dormant loads may be of disks that no longer sleep.
  std::size_t in_play = 0;
  std::size_t removed = 0;
  Flags awake_flags = 0;  // Includes every flag of every awake disk.

  // Absent if there never was such a disk or it was removed.
  [[nodiscard]] std::optional<Slot> slot_of(DiskId id) const;
  [[nodiscard]] Part part_of(Target target) const {
    if (target.is_disk()) return {PartKind::disk, ids[target.index()]};
    if (target.is_obstacle()) return scenery->obstacles[target.index()].part;
    return target.is_paddle() ? Part{PartKind::paddle, target.index()} : Part{};
  }
  [[nodiscard]] Material material_of(Target part) const;

  [[nodiscard]] grid::Mover mover(Slot slot) const {
    const Body& body = bodies[slot];
    return {motions[slot].velocity, body.mass, body.remainder, body.carry};
  }
  void store(Slot slot, const grid::Mover& mover) {
    motions[slot].velocity = mover.velocity;
    bodies[slot].remainder = mover.remainder;
    bodies[slot].carry = mover.carry;
  }
  void give(Slot slot, Impulse impulse) {
    grid::Mover changed = mover(slot);
    grid::give(changed, impulse);
    store(slot, changed);
  }

  [[nodiscard]] Impulse momentum(Slot slot) const {
    const Body& body = bodies[slot];
    return grid::momentum_of(motions[slot].velocity, body.mass) + Impulse{body.remainder.x, body.remainder.y};
  }
  // Its momentum and kinetic energy.
  [[nodiscard]] Book stock(Slot slot) const;
  // Runs `change`, and books all that it did to the disk's momentum and energy.
  void booking(Source source, Slot slot, auto&& change) {
    ledger[source].add(stock(slot), -1);
    change();
    ledger[source].add(stock(slot), 1);
  }
  // Stops a disk dead, and books its momentum.
  void halt(Slot slot, Source source);

  [[nodiscard]] bool disks_meet(Slot a, Slot b) const {
    if (((motions[a].flags | motions[b].flags) & flag::layered) == 0) return true;
    return (extras[a].mask & extras[b].layers) != 0 && (extras[b].mask & extras[a].layers) != 0;
  }
  [[nodiscard]] Layers mask_of(Target part) const {
    return masks[part.is_paddle() ? part.index() : scenery->obstacles[part.index()].mask_index];
  }
  [[nodiscard]] Layers layers_of(Slot slot) const {
    return motions[slot].is(flag::layered) ? extras[slot].layers : 1;
  }
  [[nodiscard]] bool acts_on(Target part, Slot slot) const { return (mask_of(part) & layers_of(slot)) != 0; }

  // Works out a disk's shortcuts again, after a change to its mass, force, damping, spin or layers.
  void refresh(Slot slot);
  void reserve_disks(std::size_t count);
  Slot append_disk(DiskId id);
  // Closes the gaps that removed disks left, which changes slots.
  void compact();
  void sort_active();

  // Must come before any change to a disk that may be idle. Wakes it with all that fell asleep with it, and
  // gives those the flags.
  void rouse(Slot slot, Flags flags = 0) {
    if (motions[slot].is(flag::asleep | flag::parked)) rouse_ring(slot, flags);
  }
  void park_idle();

 private:
  void rouse_ring(Slot slot, Flags flags);
};

}  // namespace carom
