#include "frame.hpp"

#include <array>
#include <cmath>

namespace carom::viewer {
namespace {

Facts disk_facts(DiskId id, const World& world) {
  const std::optional<DiskState> disk = world.disk(id);
  if (!disk) return {{"state", "absent"}};
  const TotalVec position = *world.exact_position(id);
  const char* awake = disk->asleep ? "asleep" : "awake";
  return {{"state", disk->in_play ? awake : "out of play"},
          {"x", to_string(position.x)},
          {"y", to_string(position.y)},
          {"vx", to_string(disk->velocity.x)},
          {"vy", to_string(disk->velocity.y)},
          {"spin", to_string(disk->spin)},
          {"roll x", to_string(disk->roll.x)},
          {"roll y", to_string(disk->roll.y)},
          {"radius", to_string(disk->radius)},
          {"mass", to_string(disk->mass)}};
}

}  // namespace

Sample Sample::of(const World& world) {
  const TotalVec momentum = world.momentum();
  return {world.tick(), std::hypot(momentum.x.to_double(), momentum.y.to_double()),
          world.energy().to_double(), world.impacts().disk + world.impacts().wall,
          world.worst_overlap().to_double()};
}

JsonWriter& Frame::begin_setup(std::string_view mode, std::string_view title, const World& world,
                               const DiskNames& names) {
  const Bounds bounds = bounds_of(world);
  json_.key("setup").begin_object().field("mode", mode).field("title", title);
  json_.field("bounds", std::vector{bounds.low, bounds.high}).field("y_down", falls_toward_positive_y(world));
  json_.key("looks").begin_object();
  for (const auto& [id, name] : names) write(id, look_of(name));
  return json_.end_object();
}

void Frame::add_scenery(const World& world, std::string_view game) {
  write("scenery", scenery(world.layout(), game));
}

void Frame::add_players(const World& world, std::string_view game) {
  if (game != football) return;
  json_.key("players").begin_object();
  for (const DiskState& disk : world.disks()) write(disk.id, footballer_look(disk));
  json_.end_object();
}

void Frame::add_state(const World& world) {
  json_.field("hash", hash_text(world.hash())).key("sample");
  write(Sample::of(world));
  write("machinery", machinery(world));
}

void Frame::add_contacts(std::span<const Contact> contacts) {
  json_.key("contacts").begin_array();
  for (const auto& [position, normal] : contacts) {
    json_.value(std::vector{position.x, position.y, normal.x, normal.y});
  }
  json_.end_array();
}

void Frame::add_paths(std::span<const Path> paths) {
  json_.key("paths").begin_array();
  for (const Path& path : paths) {
    json_.begin_object().field("disk", path.disk).field("points", path.points).end_object();
  }
  json_.end_array();
}

void Frame::add_survey(std::span<const Sample> samples) {
  json_.key("survey").begin_array();
  for (const Sample& sample : samples) write(sample);
  json_.end_array();
}

void Frame::add_facts(std::string_view key, const Facts& facts) {
  json_.key(key).begin_object();
  for (const auto& [name, text] : facts) json_.field(name, text);
  json_.end_object();
}

std::vector<std::byte> Frame::finish() && {
  const std::string& text = json_.end_object().text();
  const std::array sizes{static_cast<double>(text.size()), static_cast<double>(disks_.size()),
                         static_cast<double>(ghosts_.size())};
  std::vector<std::byte> message;
  const auto append = [&](const auto& part) {
    const std::span<const std::byte> bytes = std::as_bytes(std::span{part});
    message.insert(message.end(), bytes.begin(), bytes.end());
  };
  message.reserve(sizeof(double) * (sizes.size() + disks_.size() + ghosts_.size()) + text.size() +
                  file_.size());
  append(sizes), append(disks_), append(ghosts_), append(text), append(file_);
  return message;
}

void Frame::append_disks(std::span<const DiskState> disks, std::vector<double>& numbers) {
  numbers.reserve(8 * disks.size());
  for (const DiskState& disk : disks) {
    numbers.insert(numbers.end(),
                   {static_cast<double>(disk.id), disk.position.x.to_double(), disk.position.y.to_double(),
                    disk.velocity.x.to_double(), disk.velocity.y.to_double(), disk.radius.to_double(),
                    disk.angle.to_double(), disk.asleep ? 1.0 : 0.0});
  }
}

void Frame::write(const Sample& sample) {
  json_.begin_array().value(sample.tick).value(sample.momentum).value(sample.energy);
  json_.value(sample.impacts).value(sample.overlap).end_array();
}

void Frame::write(DiskId disk, const std::optional<Look>& look) {
  if (!look) return;
  json_.key(std::to_string(disk)).begin_object().field("colour", look->colour);
  json_.field("label", look->label).field("striped", look->striped).end_object();
}

void Frame::write(std::string_view key, std::span<const Shape> shapes) {
  json_.key(key).begin_array();
  for (const Shape& shape : shapes) {
    json_.begin_object().field("points", shape.points).field("radius", shape.radius);
    json_.field("closed", shape.closed).field("fill", shape.fill).field("stroke", shape.stroke).end_object();
  }
  json_.end_array();
}

Facts describe_disk(DiskId id, const DiskNames& names, const World& world, const World* second) {
  Facts facts = disk_facts(id, world);
  const Facts others = second != nullptr ? disk_facts(id, *second) : facts;
  for (std::size_t row = 0; row < std::min(facts.size(), others.size()); ++row) {
    if (facts[row] != others[row]) facts[row].second += "\n" + others[row].second + " (second)";
  }
  if (names.contains(id)) facts.emplace(facts.begin(), "name", names.at(id));
  facts.emplace(facts.begin(), "id", std::to_string(id));
  return facts;
}

}  // namespace carom::viewer
