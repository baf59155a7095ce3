// Scene text to Scene.
#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <set>
#include <unordered_map>

#include "carom/files.hpp"
#include "carom/scene.hpp"
#include "carom/text.hpp"
#include "fields.hpp"
#include "format/frame.hpp"
#include "scene/document.hpp"
#include "scene/keys.hpp"

namespace carom {
namespace {

using Node = JsonDocument::Node;
using Kind = JsonDocument::Kind;
using Keys = std::vector<std::string_view>;

// Unwinds the recursive descent. It never leaves this file.
struct Refusal {
  Node node;
  std::string message;
};

// The struct's own keys, in the order of fields(), and then those that SceneReader handles apart.
template <class T>
const Keys& keys_of() {
  static const Keys keys = [] {
    Keys found;
    const T sample;
    T::fields(sample, [&](const char* name, const auto&) { found.push_back(key_of<T>(name)); });
    if (OneOf<T, DiskDef>) found.emplace_back("name");
    if (OneOf<T, WorldDef>) found.insert(found.end(), {"commands", "check", "description", "$schema"});
    if (std::constructible_from<Command, T>) found.emplace_back("tick");
    return found;
  }();
  return keys;
}

const Keys& keys_of_command(std::size_t kind) {
  return std::visit([]<class T>(const T&) -> const Keys& { return keys_of<T>(); }, command_of_kind(kind));
}

class SceneReader {
 public:
  explicit SceneReader(const JsonDocument& document) : json_(document) {}

  Scene read_scene() {
    expect(JsonDocument::root, Kind::object);
    const std::vector<Pending> commands = order_commands();
    collect_names(commands);
    read(JsonDocument::root, scene_.world);
    refuse_unless(validate(scene_.world), JsonDocument::root);
    disks_so_far_ = scene_.world.disks.size();
    for (const Pending& pending : commands)
      scene_.commands.push_back({pending.tick, read_scene_command(pending.node)});
    if (const auto node = json_.member(JsonDocument::root, "check")) read_check(*node);
    if (const auto node = json_.member(JsonDocument::root, "description")) read(*node, scene_.description);
    return std::move(scene_);
  }

  Command read_lone_command(const DiskNames& names) {
    scene_.names = names;
    for (const auto& [disk, name] : scene_.names) ids_.emplace(name, disk);
    disks_so_far_ = SIZE_MAX;
    expect(JsonDocument::root, Kind::object);
    if (const auto tick = json_.member(JsonDocument::root, "tick")) throw Refusal{*tick, "has no place here"};
    return read_command(JsonDocument::root);
  }

 private:
  struct Pending {
    std::uint64_t tick;
    Node node;
  };
  // The value given for each key of keys_of(), or the root where there is none.
  using Members = std::array<Node, 24>;

  void expect(Node node, Kind wanted, const char* description = nullptr) const {
    static constexpr std::array names = {"null",     "false",  "true",     "a number",
                                         "a string", "a list", "an object"};
    if (json_.kind(node) == wanted) return;
    throw Refusal{
        node, fmt::format("must be {}, not {}", description ? description : names[static_cast<int>(wanted)],
                          names[static_cast<int>(json_.kind(node))])};
  }

  void refuse_unless(const Result<>& valid, Node within) const {
    if (!valid) throw Refusal{json_.follow(within, valid.error().place), valid.error().message};
  }

  [[nodiscard]] Refusal unknown(Node node, std::string_view what, const Keys& known) const {
    const std::string_view word = json_.text(node);
    const std::string hint = known.empty() ? "" : "; did you mean " + quote(nearest(word, known)) + "?";
    return {node, fmt::format("unknown {} {}{}", what, quote(word), hint)};
  }

  [[nodiscard]] Members match(Node object, const Keys& keys) const {
    expect(object, Kind::object);
    Members members{};
    json_.for_each(object, [&](Node key) {
      const auto known = std::ranges::find(keys, json_.text(key));
      if (known == keys.end()) throw unknown(key, "key", keys);
      Node& value = members.at(known - keys.begin());
      if (value != JsonDocument::root) throw Refusal{key, "duplicate key " + quote(*known)};
      value = key + 1;
    });
    return members;
  }

  void check_list(Node node, std::size_t items_max) const {
    expect(node, Kind::array);
    if (json_.size(node) > items_max)
      throw Refusal{node, fmt::format("may hold at most {} items", items_max)};
  }

  template <HasFields T>
  void read(Node node, T& value, std::string_view /*field*/ = {}) {
    const Members members = match(node, keys_of<T>());
    std::size_t index = 0;
    T::fields(value, [&](const char* name, auto& field) {
      if (const Node given = members[index++]; given != JsonDocument::root) return read(given, field, name);
      if (is_required<T>(name)) throw Refusal{node, "missing key " + quote(name)};
    });
  }

  template <class T>
  void read(Node node, std::optional<T>& value, std::string_view field) {
    if (json_.kind(node) != Kind::null) read(node, value.emplace(), field);
  }

  template <class T>
  void read(Node node, std::vector<T>& items, std::string_view field) {
    check_list(node, OneOf<T, DiskDef> ? limits::disks_max : limits::parts_max);
    items.reserve(json_.size(node));
    json_.for_each(node, [&](Node item) { read(item, items.emplace_back(), field); });
  }

  template <std::unsigned_integral T>
    requires(!std::same_as<T, bool>)
  void read(Node node, T& value, std::string_view field) {
    value = static_cast<T>(holds_disks(field) ? read_disk(node)
                                              : read_whole(node, std::numeric_limits<T>::max()));
  }

  void read(Node node, Fixed& value, std::string_view /*field*/ = {}) const {
    expect(node, Kind::number);
    const Result<Fixed> number = Fixed::parse(json_.text(node));
    if (!number) throw Refusal{node, number.error().message};
    value = *number;
  }

  void read(Node node, Vec& value, std::string_view /*field*/) const {
    expect(node, Kind::array, "a pair of numbers, [x, y]");
    if (const std::size_t size = json_.size(node); size != 2) {
      throw Refusal{node, "must be a pair of numbers, [x, y], not a list of " + std::to_string(size)};
    }
    read(node + 1, value.x);
    read(node + 2, value.y);
  }

  void read(Node node, bool& value, std::string_view /*field*/) const {
    value = json_.kind(node) == Kind::yes;
    if (!value) expect(node, Kind::no, "true or false");
  }

  void read(Node node, std::string& value, std::string_view /*field*/ = {}) const {
    expect(node, Kind::string);
    value = json_.text(node);
  }

  void read(Node node, PartKind& value, std::string_view /*field*/) const {
    expect(node, Kind::string);
    Keys kinds;
    for (auto code = static_cast<int>(PartKind::wall); code <= static_cast<int>(PartKind::sensor); ++code) {
      value = static_cast<PartKind>(code);
      if (json_.text(node) == kinds.emplace_back(to_string(value))) return;
    }
    throw unknown(node, "kind", kinds);
  }

  // 120, 120.0 and 1.2e2 are all the same.
  [[nodiscard]] std::uint64_t read_whole(Node node, std::uint64_t most) const {
    expect(node, Kind::number);
    const std::string_view text = json_.text(node);
    std::uint64_t value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    const std::string_view rest = text.substr(end - text.data());
    bool whole = error == std::errc{} && rest.find_first_not_of(".0") == std::string_view::npos;
    if (const Result<Fixed> number = Fixed::parse(text); !whole && number) {
      whole = number->raw >= 0 && number->raw % Fixed::scale == 0;
      value = number->raw / Fixed::scale;
    }
    if (whole && value <= most) return value;
    throw Refusal{node, fmt::format("must be a whole number from 0 to {}, not {:.40}", most, text)};
  }

  [[nodiscard]] DiskId read_disk(Node node) const {
    std::uint64_t disk = 0;
    if (json_.kind(node) == Kind::string) {
      const auto named = ids_.find(json_.text(node));
      if (named == ids_.end()) throw unknown(node, "disk", known_names());
      disk = named->second;
    } else {
      expect(node, Kind::number, "a disk's name or index");
      disk = read_whole(node, UINT32_MAX);
    }
    if (disk >= disks_so_far_) {
      throw Refusal{node, fmt::format("there is no disk {}: the scene has {} by then, counted from 0", disk,
                                      count_of(disks_so_far_, "disk"))};
    }
    if (removed_.contains(disk)) throw Refusal{node, "that disk has been removed by then"};
    return static_cast<DiskId>(disk);
  }

  [[nodiscard]] Keys known_names() const {
    Keys names;
    for (const auto& [id, name] : scene_.names) names.emplace_back(name);
    return names;
  }

  // Each added disk's id depends on the order of the commands, and anything may refer to it by name.
  [[nodiscard]] std::vector<Pending> order_commands() const {
    std::vector<Pending> commands;
    const auto list = json_.member(JsonDocument::root, "commands");
    if (!list) return commands;
    check_list(*list, limits::scene_commands_max);
    json_.for_each(*list, [&](Node command) {
      expect(command, Kind::object);
      const auto tick = json_.member(command, "tick");
      commands.push_back({tick ? read_whole(*tick, INT64_MAX) : 0, command});
    });
    std::ranges::stable_sort(commands, {}, &Pending::tick);
    return commands;
  }

  void collect_names(const std::vector<Pending>& commands) {
    DiskId next = 0;
    const auto collect = [&](Node disk) {
      if (const auto name = json_.member(disk, "name")) add_name(*name, next);
      ++next;
    };
    if (const auto disks = json_.member(JsonDocument::root, "disks")) {
      check_list(*disks, limits::disks_max);
      json_.for_each(*disks, collect);
    }
    disks_so_far_ = next;
    for (const Pending& command : commands) {
      if (const auto disk = json_.member(command.node, "add_disk")) collect(*disk);
    }
  }

  void add_name(Node node, DiskId disk) {
    if (json_.kind(node) == Kind::null) return;
    expect(node, Kind::string);
    const std::string_view name = json_.text(node);
    if (name.empty() || name.size() > limits::name_bytes_max) {
      throw Refusal{node, fmt::format("must be from 1 to {} bytes long", limits::name_bytes_max)};
    }
    if (const auto [holder, added] = ids_.emplace(name, disk); !added) {
      throw Refusal{node, fmt::format("disk {} is already named {}", holder->second, quote(name))};
    }
    scene_.names.emplace_hint(scene_.names.end(), disk, name);
  }

  // The kind that knows the most of the keys given; of equals, the first.
  [[nodiscard]] std::size_t kind_of_command(Node node) const {
    std::array<int, std::variant_size_v<Command>> known{};
    json_.for_each(node, [&](Node key) {
      bool found = false;
      for (std::size_t kind = 0; kind < known.size(); ++kind) {
        if (std::ranges::contains(keys_of_command(kind), json_.text(key))) ++known[kind], found = true;
      }
      if (found) return;
      Keys all;
      for (std::size_t kind = 0; kind < known.size(); ++kind) {
        std::ranges::copy(keys_of_command(kind), std::back_inserter(all));
      }
      throw unknown(key, "key", all);
    });
    return std::ranges::max_element(known) - known.begin();
  }

  Command read_command(Node node) {
    Command command = command_of_kind(kind_of_command(node));
    std::visit([&](auto& alternative) { read(node, alternative); }, command);
    refuse_unless(validate(command), node);
    return command;
  }

  Command read_scene_command(Node node) {
    Command command = read_command(node);
    if (!json_.member(node, "tick")) throw Refusal{node, "missing key \"tick\""};
    if (const auto* move = std::get_if<MovePaddle>(&command);
        move && move->paddle >= scene_.world.paddles.size()) {
      throw Refusal{json_.follow(node, "paddle"), "the scene has no such paddle; they are counted from 0"};
    }
    if (const auto* removal = std::get_if<RemoveDisk>(&command)) removed_.insert(removal->disk);
    if (std::holds_alternative<AddDisk>(command)) ++disks_so_far_;
    return command;
  }

  void read_check(Node node) {
    removed_.clear();
    CheckDef& check = scene_.check;
    read(node, check);
    const Keys built_in{built_in_properties.begin(), built_in_properties.end()};
    for (std::size_t index = 0; index < check.skip.size(); ++index) {
      if (std::ranges::contains(built_in, check.skip[index])) continue;
      throw unknown(json_.follow(node, fmt::format("skip[{}]", index)), "built-in property", built_in);
    }
    refuse_unless(validate(check), node);
  }

  const JsonDocument& json_;
  Scene scene_;
  std::unordered_map<std::string_view, DiskId> ids_;
  std::size_t disks_so_far_ = 0;
  std::set<std::uint64_t> removed_;
};

template <class T>
Result<T> parse(std::string_view text, std::string_view origin, auto&& read) {
  if (text.size() > limits::scene_bytes_max) {
    return Error{fmt::format("is larger than the limit of {} bytes", limits::scene_bytes_max),
                 std::string{origin}};
  }
  const Result<JsonDocument> document = JsonDocument::parse(text, origin);
  CAROM_TRY(document);
  try {
    SceneReader reader{*document};
    return read(reader);
  } catch (const Refusal& refusal) {
    return document->error_at(refusal.node, refusal.message);
  }
}

}  // namespace

Result<Scene> parse_scene(std::string_view text, std::string_view origin) {
  if (text.starts_with(replay_signature)) return Error{"is a replay, not a scene", std::string{origin}};
  return parse<Scene>(text, origin, [](SceneReader& reader) { return reader.read_scene(); });
}

Result<Command> parse_command(std::string_view text, const DiskNames& names) {
  return parse<Command>(text, "command",
                        [&](SceneReader& reader) { return reader.read_lone_command(names); });
}

Result<Scene> load_scene(const std::filesystem::path& path) {
  const Result<std::string> text = read_file(path, limits::scene_bytes_max);
  CAROM_TRY(text);
  return parse_scene(*text, path.string());
}

}  // namespace carom
