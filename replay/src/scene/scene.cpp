#include "carom/scene.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "carom/text.hpp"
#include "fields.hpp"

namespace carom {
namespace {

Result<> validate_property(const PropertyDef& property) {
  if (property.region.empty() && !property.speed_max && !property.stays_in_play && !property.rests_within) {
    return Error{"needs a region, speed_max, stays_in_play or rests_within"};
  }
  if (property.name.size() > limits::name_bytes_max) {
    return Error{fmt::format("must be at most {} bytes long", limits::name_bytes_max), "name"};
  }
  if (property.region.size() == 1)
    return Error{"needs two corners of a box, or a polygon's points", "region"};
  for (const Vec point : property.region) {
    if (std::max(abs(point.x), abs(point.y)) <= limits::coordinate_max) continue;
    return Error{"must lie within " + to_string(limits::coordinate_max) + " of the origin", "region"};
  }
  if (property.speed_max && property.speed_max->raw < 0) return Error{"must not be negative", "speed_max"};
  if (property.rests_within && property.rests_within->raw < 0) {
    return Error{"must not be negative", "rests_within"};
  }
  return {};
}

std::optional<Fixed> unless_usual(Fixed value, Fixed usual) {
  return value == usual ? std::nullopt : std::optional{value};
}

}  // namespace

Result<> validate(const CheckDef& check) {
  for (std::size_t index = 0; index < check.properties.size(); ++index) {
    const Result<> valid = validate_property(check.properties[index]);
    if (!valid) return valid.error().within(fmt::format("properties[{}]", index));
  }
  if (check.shot_speed_max && (check.shot_speed_max->raw <= 0 || *check.shot_speed_max > limits::speed_max)) {
    return Error{"must be above 0 and at most " + to_string(limits::speed_max), "shot_speed_max"};
  }
  return {};
}

std::string_view name_of(const DiskNames& names, DiskId disk) {
  const auto named = names.find(disk);
  return named == names.end() ? std::string_view{} : named->second;
}

Result<DiskId> find_disk(const DiskNames& names, std::string_view name_or_id) {
  std::vector<std::string_view> known;
  for (const auto& [id, name] : names) {
    if (name == name_or_id) return id;
    known.emplace_back(name);
  }
  DiskId id = 0;
  const auto [end, error] = std::from_chars(name_or_id.data(), name_or_id.data() + name_or_id.size(), id);
  if (error == std::errc{} && end == name_or_id.data() + name_or_id.size()) return id;
  return Error{"unknown disk " + quote(name_or_id) +
               (known.empty() ? "" : "; did you mean " + quote(nearest(name_or_id, known)) + "?")};
}

std::span<const TimedCommand> commands_at(const Scene& scene, std::uint64_t tick) {
  const auto found = std::ranges::equal_range(scene.commands, tick, {}, &TimedCommand::tick);
  return {found.begin(), found.end()};
}

Scene scene_of(const World& world, const DiskNames& names) {
  Scene scene{.world = world.layout()};
  std::vector<DiskId> ids;
  for (const DiskState& disk : world.disks()) {
    if (const auto name = name_of(names, disk.id); !name.empty()) scene.names.emplace(ids.size(), name);
    ids.push_back(disk.id);
    scene.world.disks.push_back({disk.position, disk.velocity, disk.radius, disk.mass,
                                 unless_usual(disk.restitution, scene.world.restitution),
                                 unless_usual(disk.friction, scene.world.friction), disk.spin, disk.roll,
                                 disk.angle, disk.damping, disk.force, disk.layers, disk.mask, disk.tag});
  }
  for (LinkState link : world.links()) {
    bool in_play = true;
    for_each_disk_id(link.definition, [&](DiskId& id) {
      in_play = in_play && std::ranges::binary_search(ids, id);
      id = static_cast<DiskId>(std::ranges::lower_bound(ids, id) - ids.begin());
    });
    if (in_play) scene.world.links.push_back(link.definition);
  }
  return scene;
}

}  // namespace carom
