#include <fmt/format.h>

#include <algorithm>

#include "carom/replay_tools.hpp"
#include "tools/script.hpp"

namespace carom {
namespace {

Result<Player> start_at(const Replay& replay, TickRange ticks, const PlayOptions& options) {
  if (ticks.first > ticks.last)
    return Error{fmt::format("tick {} comes after tick {}", ticks.first, ticks.last)};
  return Player::create(replay, options, std::min(std::max(ticks.first, replay.first_tick()), ticks.last));
}

bool selects(const Selection& selection, DiskId disk) {
  return selection.disks.empty() || std::ranges::contains(selection.disks, disk);
}

std::string csv_cell(std::string_view text) {
  if (text.empty()) return {};
  // A spreadsheet would run a cell that starts with one of these.
  std::string cell = std::string_view{"=+-@\t\r"}.contains(text.front()) ? "\"'" : "\"";
  for (const char letter : text) cell.append(letter == '"' ? 2 : 1, letter);
  return cell + '"';
}

std::string trajectory_line(TrajectoryFormat format, const World& world, const DiskState& disk,
                            const DiskNames& names) {
  if (format == TrajectoryFormat::json_lines) {
    JsonWriter json;
    write_disk(json.begin_object().field("tick", world.tick()), world, disk, names);
    return json.end_object().take();
  }
  const TotalVec position = *world.exact_position(disk.id);
  return fmt::format("{},{},{},{},{},{},{},{},{},{},{}", world.tick(), disk.id,
                     csv_cell(name_of(names, disk.id)), to_string(position.x), to_string(position.y),
                     to_string(disk.velocity.x), to_string(disk.velocity.y), to_string(disk.spin),
                     to_string(disk.angle), to_string(disk.roll.x), to_string(disk.roll.y));
}

std::string hex_of(const Input& input) { return fmt::format("{:02x}", fmt::join(input.bytes(), "")); }

}  // namespace

Result<> for_each_event(const Replay& replay, const Selection& selection,
                        const std::function<void(std::uint64_t tick, const Event& event)>& visit,
                        const PlayOptions& options) {
  Result<Player> player = start_at(replay, selection.ticks, options);
  CAROM_TRY(player);
  while (!player->at_end() && player->tick() <= selection.ticks.last) {
    CAROM_TRY(player->step());
    for (const Event& event : player->world().events()) {
      const bool other_selected = event.other.kind == PartKind::disk && selects(selection, event.other.index);
      if (other_selected || selects(selection, event.disk)) visit(player->tick() - 1, event);
    }
  }
  return {};
}

Result<> export_trajectories(const Replay& replay, const Selection& selection, TrajectoryFormat format,
                             const Sink& sink, std::uint64_t every, const PlayOptions& options) {
  constexpr std::size_t batch_bytes = 1 << 16;
  if (every == 0) return Error{"must be at least 1", "every"};
  Result<Player> player = start_at(replay, selection.ticks, options);
  CAROM_TRY(player);
  const std::uint64_t last = std::min(selection.ticks.last, replay.last_tick());
  std::string text =
      format == TrajectoryFormat::csv ? "tick,id,name,x,y,vx,vy,spin,angle,roll_x,roll_y\n" : "";
  std::vector<DiskState> disks;
  for (;;) {
    player->world().read_disks(disks);
    for (const DiskState& disk : disks) {
      if (!selects(selection, disk.id)) continue;
      text.append(trajectory_line(format, player->world(), disk, replay.header().names)).push_back('\n');
      if (text.size() < batch_bytes) continue;
      CAROM_TRY(sink(std::as_bytes(std::span{text})));
      text.clear();
    }
    if (last - player->tick() < every) return sink(std::as_bytes(std::span{text}));
    CAROM_TRY(player->seek(player->tick() + every));
  }
}

Result<Scene> export_scene(const Replay& replay, std::uint64_t tick, const PlayOptions& options) {
  const Result<Player> player = Player::create(replay, options, tick);
  CAROM_TRY(player);
  const Result<Script> script = script_of(*player, nullptr);
  CAROM_TRY(script);
  return scene_of(*script);
}

void write_summary(JsonWriter& json, const Replay& replay) {
  const ReplayHeader& header = replay.header();
  json.field("format_version", replay_version).field("rules_version", header.rules_version);
  json.field("first_tick", replay.first_tick()).field("last_tick", replay.last_tick());
  json.field("keyframes", replay.keyframes().size()).field("bytes", replay.intact_bytes());
  json.field("finished", replay.finished());
  if (const std::optional<Error> problem = replay.problem()) json.field("problem", problem->text());
  if (!replay.result().empty()) json.field("result", replay.result());
  if (header.game) {
    json.key("game").begin_object().field("id", header.game->game).field("build", header.game->build);
    json.field("seats", header.game->seats).field("seed", header.game->seed);
    json.field("options", header.game->options).field("inputs_only", header.inputs_only).end_object();
  }
  json.key("metadata").begin_object();
  for (const auto& [key, value] : header.metadata) json.field(key, value);
  json.end_object();
}

void write_inputs(JsonWriter& json, const TickRecord& record, const DiskNames& names) {
  json.field("tick", record.tick);
  if (!record.inputs.empty()) {
    json.key("seats").begin_array();
    for (const SeatInput& input : record.inputs) {
      json.begin_object().field("present", input.present);
      if (!input.held.empty()) json.field("held", hex_of(input.held));
      if (!input.action.empty()) json.field("action", hex_of(input.action));
      json.end_object();
    }
    json.end_array();
  }
  json.key("commands").begin_array();
  for (const Command& command : record.commands) {
    write_command(json.begin_object(), command, names);
    json.end_object();
  }
  json.end_array();
}

}  // namespace carom
