#include "carom/json.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/json/serialize.hpp>
#include <cmath>

namespace carom {
namespace {

// JSON allows the control characters U+0080 to U+009F as they are, but a terminal obeys them.
std::string escaped(std::string_view text) {
  const std::string json = boost::json::serialize(boost::json::string_view{text});
  std::string safe;
  for (std::size_t at = 0; at < json.size(); ++at) {
    if (json[at] == '\xC2' && (json[at + 1] & 0xE0) == 0x80) {
      safe += fmt::format("\\u{:04x}", json[++at] & 0xFF);
    } else {
      safe += json[at];
    }
  }
  return safe;
}

}  // namespace

void JsonWriter::break_line() {
  text_.append("\n").append(2 * depth_, ' ');
  wants_line_ = false;
}

void JsonWriter::separate() {
  if (after_value_) text_ += wants_line_ ? "," : ", ";
  if (wants_line_) break_line();
}

JsonWriter& JsonWriter::raw(std::string_view json) {
  separate();
  text_ += json;
  after_value_ = true;
  return *this;
}

JsonWriter& JsonWriter::open(char bracket) {
  raw({&bracket, 1});
  ++depth_;
  after_value_ = false;
  return *this;
}

JsonWriter& JsonWriter::close(char bracket) {
  --depth_;
  if (wants_line_) break_line();
  text_ += bracket;
  after_value_ = true;
  return *this;
}

JsonWriter& JsonWriter::key(std::string_view name) {
  value(name);
  text_ += ": ";
  after_value_ = false;
  return *this;
}

JsonWriter& JsonWriter::value(std::string_view text) {
  // Keys come by the million and need no escapes.
  if (!std::ranges::all_of(text, [](char letter) { return letter >= '_' && letter <= 'z'; })) {
    return raw(escaped(text));
  }
  raw("\"");
  text_.append(text).push_back('"');
  return *this;
}

JsonWriter& JsonWriter::value(double number) {
  return raw(std::isfinite(number) ? fmt::format("{}", number) : "null");
}

JsonWriter& JsonWriter::value(Part part) {
  return begin_object().field("kind", part.kind).field("index", part.index).end_object();
}

JsonWriter& JsonWriter::new_line() { return wants_line_ = true, *this; }

std::string JsonWriter::take() { return std::exchange(text_, {}); }

std::string hash_text(std::uint64_t hash) { return fmt::format("{:016x}", hash); }

void write_disk(JsonWriter& json, const World& world, const DiskState& disk, const DiskNames& names) {
  json.field("id", disk.id);
  if (const std::string_view name = name_of(names, disk.id); !name.empty()) json.field("name", name);
  json.field("position", world.exact_position(disk.id)).field("velocity", disk.velocity);
  json.field("spin", disk.spin).field("angle", disk.angle);
  if (world.layout().cloth) json.field("roll", disk.roll);
}

void write_state(JsonWriter& json, const World& world, const DiskNames& names) {
  json.field("tick", world.tick()).field("hash", hash_text(world.hash())).key("disks").begin_array();
  for (const DiskState& disk : world.disks()) {
    write_disk(json.begin_object(), world, disk, names);
    json.end_object();
  }
  json.end_array().field("momentum", world.momentum()).field("energy", world.energy());
  const ImpactCounts impacts = world.impacts();
  json.key("impacts").begin_object().field("disk", impacts.disk).field("wall", impacts.wall).end_object();
  json.field("worst_overlap", world.worst_overlap());
}

void write_event(JsonWriter& json, const Event& event) {
  json.field("kind", to_string(event.kind)).field("disk", event.disk);
  if (event.other.kind != PartKind::none) json.field("other", event.other);
  json.field("instant", event.instant).field("position", event.position);
  if (event.kind == EventKind::impact) json.field("normal", event.normal);
  json.field("impulse", event.impulse);
}

std::string state_json(const World& world, const DiskNames& names) {
  JsonWriter json;
  write_state(json.begin_object(), world, names);
  return json.end_object().take();
}

}  // namespace carom
