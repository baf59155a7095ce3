// Scene files: a world, names for its disks, commands for later ticks, and what `carom check` should test.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "carom/world.hpp"

namespace carom {

namespace limits {
inline constexpr std::size_t scene_bytes_max = std::size_t{1} << 30;
inline constexpr std::size_t name_bytes_max = 256;
inline constexpr std::size_t scene_commands_max = 4'000'000;
}  // namespace limits

// Holds only the disks that have a name. No two share one.
using DiskNames = std::map<DiskId, std::string>;

// Empty if the disk has none.
std::string_view name_of(const DiskNames& names, DiskId disk);
// Reads a name or, failing that, an id.
Result<DiskId> find_disk(const DiskNames& names, std::string_view name_or_id);

struct TimedCommand {
  std::uint64_t tick = 0;  // Applied before this tick is stepped.
  Command command;

  bool operator==(const TimedCommand&) const = default;
};

// Something that must hold after every tick. Each condition that is given is checked.
struct PropertyDef {
  std::string name;
  std::optional<DiskId> disk;  // Every disk, if absent.
  // The centre stays in this polygon or, given two points, in the upright box with those corners.
  std::vector<Vec> region;
  std::optional<Fixed> speed_max;
  bool stays_in_play = false;
  std::optional<Fixed> rests_within;  // Seconds after the last command.

  bool operator==(const PropertyDef&) const = default;
  static void fields(auto& self, auto&& visit) {
    CAROM_FIELD(name), CAROM_FIELD(disk), CAROM_FIELD(region), CAROM_FIELD(speed_max);
    CAROM_FIELD(stays_in_play), CAROM_FIELD(rests_within);
  }
};

inline constexpr std::array<std::string_view, 6> built_in_properties = {
    "momentum", "energy", "no_escape", "overlap", "comes_to_rest", "restore"};

struct CheckDef {
  std::vector<PropertyDef> properties;
  std::vector<std::string> skip;        // Built-in properties that this scene is not meant to keep.
  std::vector<DiskId> shot_disks;       // Those that random play shoots. All, if empty.
  std::optional<Fixed> shot_speed_max;  // Suits the scene's size, if absent.

  bool operator==(const CheckDef&) const = default;
  static void fields(auto& self, auto&& visit) {
    CAROM_FIELD(properties), CAROM_FIELD(skip), CAROM_FIELD(shot_disks), CAROM_FIELD(shot_speed_max);
  }
};

// The error's place is a path such as "properties[0].region".
Result<> validate(const CheckDef& check);

struct Scene {
  WorldDef world;
  DiskNames names;
  std::vector<TimedCommand> commands;  // By tick; within a tick, in the order to apply them.
  CheckDef check;
  std::string description;

  bool operator==(const Scene&) const = default;
};

// An error's place is "origin:line:column: disks[3].radius". World::create accepts the world of any scene
// that these return.
Result<Scene> parse_scene(std::string_view text, std::string_view origin = "scene");
Result<Scene> load_scene(const std::filesystem::path& path);
// One command as a scene file gives it, without "tick".
Result<Command> parse_command(std::string_view text, const DiskNames& names = {});

// Text that parse_scene reads back as the same scene. Defaults are left out.
std::string to_json(const Scene& scene);

// The commands of one tick.
std::span<const TimedCommand> commands_at(const Scene& scene, std::uint64_t tick);

// A scene that starts with the disks now in play, renumbered from 0. It holds positions to 1e-9 and no
// contact history, so its run resembles the world's own future without being the same to the bit.
Scene scene_of(const World& world, const DiskNames& names = {});

}  // namespace carom
