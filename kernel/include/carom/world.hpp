// The simulation. The same definition and commands give the same bits on every machine.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "carom/commands.hpp"
#include "carom/observations.hpp"

namespace carom {

// The newest rules. It rises whenever any run would give a different result.
inline constexpr std::uint32_t rules_version = 1;
// Changes whenever the bytes of a snapshot change their layout.
inline constexpr std::uint32_t snapshot_version = 1;

// A whole world as portable bytes.
using Snapshot = std::vector<std::byte>;

// How a world does its work. None of it changes any result.
struct Execution {
  unsigned threads = 1;
  bool all_pairs = false;  // Try every pair instead of searching: slow, and the reference for tests.
};

// One thread at a time may use a World, through const calls too, as they fill caches. Any number may copy
// from it at once. A call that returns an error has changed nothing.
class World {
 public:
  static Result<World> create(const WorldDef& definition);
  static Result<World> from_snapshot(std::span<const std::byte> snapshot);

  World();  // Empty, with the default settings.
  // Assignment is the quickest save and restore: it reuses the target's memory, and leaves it its Execution.
  World(const World& other);
  World& operator=(const World& other);
  World(World&& other) noexcept;
  World& operator=(World&& other) noexcept;
  ~World();

  void set_execution(const Execution& execution);
  // The version of the rules that it steps by: the newest for a new world, and a snapshot's own once
  // restored.
  [[nodiscard]] std::uint32_t rules() const;
  Result<> set_rules(std::uint32_t version);

  // Changing it.
  Result<> apply(const Command& command);
  Result<DiskId> add_disk(const DiskDef& disk);
  Result<> remove_disk(DiskId disk) { return apply(RemoveDisk{disk}); }
  void step();

  // What the last step() did, in order of time. Valid until the next step, restore or assignment.
  [[nodiscard]] std::span<const Event> events() const;

  // Reading it.
  [[nodiscard]] std::uint64_t tick() const;
  [[nodiscard]] std::uint32_t tick_rate() const;
  [[nodiscard]] DiskId next_disk_id() const;
  [[nodiscard]] LinkId next_link_id() const;
  [[nodiscard]] std::size_t disk_count() const;  // Of those in play.
  // Absent if there never was such a disk or it was removed.
  [[nodiscard]] std::optional<DiskState> disk(DiskId id) const;
  // The disks in play, by id. The second form reuses the vector's memory.
  [[nodiscard]] std::vector<DiskState> disks() const;
  void read_disks(std::vector<DiskState>& disks) const;
  // Positions are stored in units of 1e-9 / tick_rate. This has the twelve places that tell those apart.
  [[nodiscard]] std::optional<TotalVec> exact_position(DiskId id) const;
  [[nodiscard]] std::vector<LinkState> links() const;
  // The settings and parts as they are now, paddles included. Its disks and links are empty.
  [[nodiscard]] const WorldDef& layout() const;

  // Totals.
  [[nodiscard]] TotalVec momentum() const;
  [[nodiscard]] Total energy() const;  // Kinetic, rotation included.
  [[nodiscard]] Accounts accounts() const;
  // The most energy that rounding can add in a tick that begins or ends in this state.
  [[nodiscard]] Total energy_tolerance() const;
  [[nodiscard]] ImpactCounts impacts() const;
  [[nodiscard]] Fixed worst_overlap() const;
  // Whether further steps would move nothing.
  [[nodiscard]] bool at_rest() const;

  // Queries. A cast meets disks, walls, arcs, bumpers and paddles, but none that `from` is inside, and none
  // that it overlaps at first and moves away from.
  [[nodiscard]] Result<std::optional<CastHit>> cast(const Cast& cast) const;
  // The disks that overlap a circle or an upright box, by id.
  [[nodiscard]] Result<std::vector<DiskId>> disks_in_circle(Vec centre, Fixed radius,
                                                            Layers layers = all_layers) const;
  [[nodiscard]] Result<std::vector<DiskId>> disks_in_box(Vec low, Vec high, Layers layers = all_layers) const;

  // Covers all that affects the future. Not cryptographic.
  [[nodiscard]] std::uint64_t hash() const;
  [[nodiscard]] Snapshot snapshot() const;
  Result<> restore(std::span<const std::byte> snapshot);
  // Compares all that hash() covers: the disks by id, then the rest.
  friend std::optional<Difference> first_difference(const World& first, const World& second);

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace carom
