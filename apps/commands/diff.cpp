#include <fmt/core.h>

#include "shared.hpp"

namespace carom::cli {
namespace {

struct DiffOptions {
  std::filesystem::path first;
  std::optional<std::filesystem::path> second;
  GameChoice games;
  bool json = false;
};

std::string inputs_json(const TickRecord& record, const Replay& replay) {
  JsonWriter json;
  write_inputs(json.begin_object(), record, replay.header().names);
  return json.end_object().take();
}

void print_difference_as_json(const ReplayDifference& difference, const Replay& first, const Replay& second) {
  const Difference& what = difference.what;
  JsonWriter json;
  json.begin_object().field("same", false).field("tick", difference.tick).field("disk", what.disk);
  const std::string_view name = what.disk ? name_of(first.header().names, *what.disk) : "";
  if (!name.empty()) json.field("name", name);
  json.field("field", what.field).field("first", what.first).field("second", what.second);
  json.field("values_tick", difference.values_tick).field("inputs_differ_at", difference.inputs_differ_at);
  json.key("first_inputs").begin_array();
  for (const TickRecord& record : difference.first_inputs) json.raw(inputs_json(record, first));
  json.end_array().key("second_inputs").begin_array();
  for (const TickRecord& record : difference.second_inputs) json.raw(inputs_json(record, second));
  print(json.end_array().end_object());
}

void print_difference(const ReplayDifference& difference, const Replay& first, const Replay& second) {
  const Difference& what = difference.what;
  const std::string disk = what.disk ? "disk " + disk_label(*what.disk, first.header().names) + ", " : "";
  const std::string when = difference.values_tick == difference.tick
                               ? ""
                               : fmt::format(", as stored at tick {}", difference.values_tick);
  print(fmt::format("The replays part at tick {}: {}{}{}", difference.tick, disk, what.field, when));
  print("  first:  " + what.first + "\n  second: " + what.second);
  if (difference.inputs_differ_at)
    print(fmt::format("Their inputs first differ at tick {}.", *difference.inputs_differ_at));
  if (!difference.first_inputs.empty()) print("The last inputs of the first:");
  for (const TickRecord& record : difference.first_inputs) print("  " + inputs_json(record, first));
  if (!difference.second_inputs.empty()) print("The last inputs of the second:");
  for (const TickRecord& record : difference.second_inputs) print("  " + inputs_json(record, second));
}

Result<std::pair<Replay, Replay>> open_both(const DiffOptions& options) {
  const Result<Replay> first = open_replay(options.first);
  CAROM_TRY(first);
  if (!options.second) {
    auto halves = split_bundle(*first);
    return halves ? halves : halves.error().within(options.first.string());
  }
  const Result<Replay> second = open_replay(*options.second);
  CAROM_TRY(second);
  return std::pair{*first, *second};
}

Outcome compare(const DiffOptions& options) {
  const Result<std::pair<Replay, Replay>> both = open_both(options);
  CAROM_TRY(both);
  const auto& [first, second] = *both;
  const PlayOptions play = options.games.options();
  Exit exit = Exit::ok;
  for (const auto& [path, replay] :
       {std::pair{options.first, first}, {options.second.value_or(options.first), second}}) {
    if (replay.problem()) exit = report_fault(path, *replay.problem());
    if (!replay.playable()) return exit;
    if (!replay.header().inputs_only) CAROM_TRY(check_usable(path, replay, play));
  }

  const Result<std::optional<ReplayDifference>> difference = [&] {
    Progress progress{"tick"};
    return diff(first, second, play, updates_of(progress));
  }();
  if (!difference) return note(difference.error().text()), Exit::failed;
  if (*difference) {
    (options.json ? print_difference_as_json : print_difference)(**difference, first, second);
    return Exit::failed;
  }
  print(options.json ? R"({"same": true, "tick": null, "disk": null, "field": null})"
                     : fmt::format("The replays agree from tick {} to their end, at tick {}.",
                                   std::max(first.first_tick(), second.first_tick()), first.last_tick()));
  return exit;
}

}  // namespace

void add_diff(Program& program, Games games) {
  Command& command = program.add("diff", "Find the first tick, disk and field where two replays part",
                                 "diff mine.carom theirs.carom");
  auto& options = command.make<DiffOptions>();
  command.option("first", options.first, "A replay or, alone, a desync bundle").required();
  command.option("second", options.second, "The replay to compare it with");
  options.games.add_to(command, games);
  command.json_flag(options.json);
  command.on_run([&] { return compare(options); });
}

}  // namespace carom::cli
