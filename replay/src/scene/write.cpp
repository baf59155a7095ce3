// Scene to scene text.
#include "carom/json.hpp"
#include "fields.hpp"
#include "scene/keys.hpp"

namespace carom {
namespace {

class SceneWriter {
 public:
  SceneWriter(JsonWriter& json, const DiskNames& names, std::optional<DiskId> next_disk)
      : json_(json), names_(names), next_disk_(next_disk) {}

  // The fields that differ from their defaults; with `spread`, each on a line of its own.
  template <HasFields T>
  void write_fields(const T& value, bool spread = false) {
    visit_with_defaults(value, [&](const char* name, const auto& field, const auto& usual) {
      if (field == usual && !is_required<T>(name)) return;
      if (spread) json_.new_line();
      json_.key(key_of<T>(name));
      write(field, name);
    });
  }

  void write_command(const Command& command) {
    std::visit([&](const auto& alternative) { write_fields(alternative); }, command);
  }

 private:
  template <class T>
  void write(const T& value, std::string_view field) {
    if constexpr (HasFields<T>) {
      json_.begin_object();
      if (OneOf<T, DiskDef> && next_disk_) {
        if (const auto name = name_of(names_, (*next_disk_)++); !name.empty()) json_.field("name", name);
      }
      write_fields(value);
      json_.end_object();
    } else if constexpr (std::same_as<T, DiskId>) {
      const std::string_view name = holds_disks(field) ? name_of(names_, value) : "";
      name.empty() ? json_.value(value) : json_.value(name);
    } else {
      json_.value(value);
    }
  }

  template <class T>
  void write(const std::optional<T>& value, std::string_view field) {
    write(*value, field);
  }

  template <class T>
  void write(const std::vector<T>& items, std::string_view field) {
    json_.begin_array();
    for (const T& item : items) {
      if (HasFields<T>) json_.new_line();
      write(item, field);
    }
    if (HasFields<T>) json_.new_line();
    json_.end_array();
  }

  JsonWriter& json_;
  const DiskNames& names_;
  std::optional<DiskId> next_disk_;  // The id of the next DiskDef to be written, if known.
};

}  // namespace

void write_command(JsonWriter& json, const Command& command, const DiskNames& names) {
  SceneWriter{json, names, std::nullopt}.write_command(command);
}

std::string to_json(const Scene& scene) {
  JsonWriter json;
  SceneWriter writer{json, scene.names, 0};
  json.begin_object();
  if (!scene.description.empty()) json.new_line().field("description", scene.description);
  writer.write_fields(scene.world, true);
  if (!scene.commands.empty()) {
    json.new_line().key("commands").begin_array();
    for (const TimedCommand& timed : scene.commands) {
      json.new_line().begin_object().field("tick", timed.tick);
      writer.write_command(timed.command);
      json.end_object();
    }
    json.new_line().end_array();
  }
  if (scene.check != CheckDef{}) {
    json.new_line().key("check").begin_object();
    writer.write_fields(scene.check, true);
    json.new_line().end_object();
  }
  return json.new_line().end_object().take() + "\n";
}

}  // namespace carom
