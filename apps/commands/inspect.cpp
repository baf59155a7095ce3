#include <fmt/core.h>

#include "shared.hpp"

namespace carom::cli {
namespace {

struct InspectOptions {
  std::filesystem::path replay;
  std::optional<std::uint64_t> at;
  bool events = false;
  bool inputs = false;
  std::string format;
  std::optional<std::uint64_t> from;
  std::optional<std::uint64_t> to;
  std::vector<std::string> disks;
  std::uint64_t every = 1;
  std::optional<std::filesystem::path> output;
  bool json = false;

  [[nodiscard]] bool exports_rows() const { return format == "csv" || format == "jsonl"; }

  Result<> validate() const {
    if (!format.empty() && !exports_rows() && format != "scene") {
      return Error{"must be csv, jsonl or scene, not " + quote(format), "--export"};
    }
    if (int{events} + int{inputs} + int{!format.empty()} > 1)
      return Error{"give one of --events, --inputs and --export"};
    if (at && (from || to)) return Error{"give either --at, or --from and --to"};
    if (from && to && *from > *to) return Error{"comes after --to", "--from"};
    if ((from || to) && !events && !inputs && !exports_rows()) {
      return Error{"--from and --to go with --events, --inputs, or --export csv or jsonl"};
    }
    if (!disks.empty() && !events && !exports_rows())
      return Error{"goes with --events, or --export csv or jsonl", "--disk"};
    if (every == 0) return Error{"must be at least 1", "--every"};
    if (output && format.empty()) return Error{"goes with --export", "--output"};
    return output ? check_distinct(replay, *output) : Result<>{};
  }
};

// Prints a list too long to hold: a line per item or, with --json, one object.
class Listing {
 public:
  Listing(std::string_view key, bool json) : json_(json) {
    if (json_) writer_.begin_object().key(key).begin_array();
  }

  void add(const std::function<void(JsonWriter&)>& write_fields) {
    write_fields(writer_.begin_object());
    writer_.end_object();
    print(json_ ? writer_.take() : std::exchange(writer_, {}).take());
  }

  void close() {
    if (json_) print(writer_.end_array().end_object());
  }

 private:
  bool json_;
  JsonWriter writer_;
};

class Inspection {
 public:
  Inspection(const InspectOptions& options, const Replay& replay, Selection selection,
             const PlayOptions& play)
      : options_(options),
        replay_(replay),
        names_(replay.header().names),
        selection_(std::move(selection)),
        play_(play) {}

  Result<> show_state() const {
    const Result<Player> player = Player::create(replay_, play_, options_.at.value_or(replay_.last_tick()));
    CAROM_TRY(player);
    JsonWriter json;
    if (options_.json) {
      write_state(json.begin_object(), player->world(), names_);
      write_summary(json.key("replay").begin_object(), replay_);
      return print(json.end_object().end_object()), Result<>{};
    }
    print_summary(player->world().tick_rate());
    print_state(player->world(), names_);
    return {};
  }

  Result<> list_events() const {
    Listing listing{"events", options_.json};
    const auto show = [&](std::uint64_t tick, const Event& event) {
      if (!options_.json) return print(event_line(tick, event));
      listing.add([&](JsonWriter& json) { write_event(json.field("tick", tick), event); });
    };
    Result<> listed = for_each_event(replay_, selection_, show, play_);
    listing.close();
    return listed;
  }

  Result<> list_inputs() const {
    Listing listing{"inputs", options_.json};
    std::vector<SeatInput> before;
    for (TickReader ticks{replay_, replay_.keyframe_before(selection_.ticks.first)}; !ticks.at_end();) {
      CAROM_TRY(ticks.next());
      const TickRecord& record = ticks.record();
      if (record.tick > selection_.ticks.last) break;
      if (record.tick < selection_.ticks.first || (record.commands.empty() && record.inputs == before))
        continue;
      listing.add([&](JsonWriter& json) { write_inputs(json, record, names_); });
      before = record.inputs;
      for (SeatInput& input : before) input.action = {};
    }
    listing.close();
    return {};
  }

  Result<> export_to(const Sink& sink) const {
    if (options_.exports_rows()) {
      const auto format = options_.format == "csv" ? TrajectoryFormat::csv : TrajectoryFormat::json_lines;
      return export_trajectories(replay_, selection_, format, sink, options_.every, play_);
    }
    const Result<Scene> scene = export_scene(replay_, options_.at.value_or(replay_.last_tick()), play_);
    CAROM_TRY(scene);
    const std::string text = to_json(*scene);
    return sink(std::as_bytes(std::span{text}));
  }

 private:
  void print_summary(std::uint32_t tick_rate) const {
    const ReplayHeader& header = replay_.header();
    print(fmt::format("replay    ticks {} to {} at {} a second, {}, {}", replay_.first_tick(),
                      replay_.last_tick(), tick_rate, count_of(replay_.keyframes().size(), "keyframe"),
                      count_of(replay_.intact_bytes(), "byte")));
    print(fmt::format("versions  format {}, rules {}", replay_version, header.rules_version));
    if (header.game) {
      print(fmt::format("game      {} build {}, {}, seed {}", quote(header.game->game),
                        quote(header.game->build), count_of(header.game->seats, "seat"), header.game->seed));
    }
    for (const auto& [key, value] : header.metadata) print("metadata  " + quote(key) + ": " + quote(value));
    if (!replay_.result().empty()) print("result    " + JsonWriter{}.value(replay_.result()).take());
    print("");
  }

  [[nodiscard]] std::string event_line(std::uint64_t tick, const Event& event) const {
    const Part other = event.other;
    std::string with;
    if (other.kind != PartKind::none) {
      with = fmt::format(
          " with {} {}", to_string(other.kind),
          other.kind == PartKind::disk ? disk_label(other.index, names_) : std::to_string(other.index));
    }
    return fmt::format("tick {} + {:.3f}  {}  disk {}{} at ({}, {}), impulse ({:.9g}, {:.9g})", tick,
                       event.instant.to_double(), to_string(event.kind), disk_label(event.disk, names_), with,
                       to_string(event.position.x), to_string(event.position.y), event.impulse.x.to_double(),
                       event.impulse.y.to_double());
  }

  const InspectOptions& options_;
  const Replay& replay_;
  const DiskNames& names_;
  Selection selection_;
  PlayOptions play_;
};

Outcome inspect(const InspectOptions& options, Games games) {
  CAROM_TRY(options.validate());
  const Result<Replay> replay = open_replay(options.replay);
  CAROM_TRY(replay);
  if (!replay->playable()) return report_fault(options.replay, *replay->problem());
  // The stored commands are enough, and work whatever the build of the game.
  const PlayOptions play{.games = replay->header().inputs_only ? games : Games{}};
  if (!options.inputs)
    CAROM_TRY(check_usable(options.replay, *replay, play, options.at ? options.at : options.from));

  Selection selection{.ticks = {options.at.value_or(options.from.value_or(0)),
                                options.at.value_or(options.to.value_or(UINT64_MAX))}};
  for (const std::string& name : options.disks) {
    const Result<DiskId> disk = find_disk(replay->header().names, name);
    CAROM_TRY(disk);
    selection.disks.push_back(*disk);
  }
  const Inspection inspection{options, *replay, std::move(selection), play};

  Outcome outcome = Exit::ok;
  if (options.output) {
    outcome = write_output(*options.output, options.replay,
                           [&](const Sink& sink) { return inspection.export_to(sink); });
  } else {
    const Result<> shown = !options.format.empty() ? inspection.export_to(print_bytes)
                           : options.events        ? inspection.list_events()
                           : options.inputs        ? inspection.list_inputs()
                                                   : inspection.show_state();
    if (!shown) outcome = report_fault(options.replay, shown.error());
  }
  return outcome && replay->problem() ? report_fault(options.replay, *replay->problem()) : outcome;
}

}  // namespace

void add_inspect(Program& program, Games games) {
  Command& command =
      program.add("inspect", "Show a replay's summary, state, events or inputs, or export them",
                  "inspect break.carom --events --disk cue --to 120");
  auto& options = command.make<InspectOptions>();
  command.option("replay", options.replay, "The replay file").required();
  command.option("--at", options.at, "The tick to show; the last by default").shown_as("TICK");
  command.option("--events", options.events, "List impacts and other events");
  command.option("--inputs", options.inputs, "List the commands and the players' inputs");
  command.option("--export", options.format, "Write trajectories, or the tick as a scene")
      .shown_as("csv|jsonl|scene");
  command.option("--from", options.from, "The first tick to list or export").shown_as("TICK");
  command.option("--to", options.to, "The last tick to list or export").shown_as("TICK");
  command.option("--disk", options.disks, "Only this disk; may be repeated").shown_as("NAME|ID");
  command.option("--every", options.every, "Export only every Nth tick");
  command.option("-o,--output", options.output, "Export to this file instead of standard output");
  command.json_flag(options.json);
  command.on_run([&options, games] { return inspect(options, games); });
}

}  // namespace carom::cli
