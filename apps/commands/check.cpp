// The commands that look for a failure and make it small: check and shrink.
#include <fmt/core.h>

#include "carom/shrink.hpp"
#include "shared.hpp"

namespace carom::cli {
namespace {

using Path = std::filesystem::path;

struct CheckCommandOptions {
  std::optional<Path> scene;
  std::string game;
  Seat seats = 2;
  std::optional<std::uint64_t> runs;
  CheckOptions search{.threads = processor_count()};
  std::optional<Path> output;
  std::optional<Path> junit;
  std::optional<Path> gtest;
  bool json = false;
};

struct ShrinkCommandOptions {
  Path replay;
  Path output;
  std::string command;
  std::optional<Path> gtest;
  GameChoice games;
  bool json = false;
};

Result<Shrunk> shrink_and_save(const Replay& replay, ShrinkOptions options, const Path& output,
                               const std::optional<Path>& gtest, std::string_view command = {}) {
  // Made first, so that a bad path is found before the long part.
  Result<OutputFile> file = OutputFile::create(output);
  CAROM_TRY(file);
  Progress progress{"shrinking, trial"};
  options.on_trials = updates_of(progress);
  Result<Shrunk> shrunk = shrink(replay, options);
  CAROM_TRY(shrunk);
  CAROM_TRY(file->write(shrunk->replay));
  CAROM_TRY(file->commit());
  if (gtest) CAROM_TRY(write_file(*gtest, to_gtest(*shrunk, command)));
  return shrunk;
}

std::string size_text(CaseSize size, bool needs_game) {
  return fmt::format("{}, {} and {}", count_of(size.ticks, "tick"), count_of(size.disks, "disk"),
                     count_of(size.inputs, needs_game ? "input" : "command"));
}

std::string shrunk_text(const Shrunk& shrunk, const Path& output) {
  return fmt::format(
      "Shrank {} to {}, in {}:\n  {}", size_text(shrunk.before, shrunk.needs_game),
      size_text(shrunk.after, shrunk.needs_game), output.string(),
      shrunk.violation ? shrunk.violation->text() : fmt::format("the command exits {}", shrunk.verdict));
}

void write_violation(JsonWriter& json, const Violation& violation) {
  json.field("property", violation.property).field("tick", violation.tick).field("disk", violation.disk);
  json.field("detail", violation.detail);
}

void write_shrunk(JsonWriter& json, const Shrunk& shrunk, const Path& output) {
  json.field("replay", output.string()).field("ticks", shrunk.after.ticks).field("disks", shrunk.after.disks);
  json.field(shrunk.needs_game ? "inputs" : "commands", shrunk.after.inputs).field("trials", shrunk.trials);
  shrunk.violation ? write_violation(json, *shrunk.violation) : void(json.field("verdict", shrunk.verdict));
}

Result<CheckReport> search(const CheckCommandOptions& options, Games games) {
  if (!options.scene && options.game.empty()) return Error{"give a scene, or --game"};
  const auto game = std::find_if(games.rbegin(), games.rend(),
                                 [&](const GameType& type) { return type.id == options.game; });
  if (!options.game.empty() && game == games.rend())
    return Error{"this program has no game " + quote(options.game)};
  const Result<std::string> text =
      options.scene ? read_file(*options.scene, limits::scene_bytes_max) : game->scene;
  CAROM_TRY(text);
  if (!options.scene && text->empty()) return Error{"this game needs a scene"};
  const Result<Scene> scene = parse_scene(*text, options.scene.value_or("scene").string());
  CAROM_TRY(scene);

  CheckOptions settings = options.search;
  // About the same work for a scene of any size.
  settings.runs =
      options.runs.value_or(std::clamp<std::uint64_t>(5'000 / (scene->world.disks.size() + 1), 1, 100));
  Progress progress{"run", settings.runs};
  settings.on_runs = updates_of(progress);
  if (options.game.empty()) return check_scene(*scene, settings);
  return check_game(*game, {.game = game->id, .build = game->build, .seats = options.seats, .scene = *text},
                    settings);
}

// In the current folder, under a name that no earlier failure has.
Path free_name(const std::string& stem, std::uint64_t seed) {
  for (unsigned attempt = 1;; ++attempt) {
    Path path = fmt::format("{}-seed{}{}{}", stem, seed, attempt == 1 ? "" : fmt::format("-{}", attempt),
                            replay_extension);
    if (std::error_code absent; !std::filesystem::exists(path, absent)) return path;
  }
}

// Prints a line per property or, with --json, starts the object.
void report_properties(const CheckReport& report, bool as_json, JsonWriter& json) {
  json.begin_object().field("ok", !report.failure).field("runs", report.runs).field("ticks", report.ticks);
  json.key("properties").begin_array();
  for (const PropertyStatus& property : report.properties) {
    const bool failed = report.failure && report.failure->violation.property == property.name;
    const char* const status = failed ? "failed" : property.skipped ? "skipped" : "held";
    const bool has_reason = !failed && property.skipped;
    json.begin_object().field("name", property.name).field("status", status);
    if (has_reason) json.field("reason", *property.skipped);
    json.end_object();
    if (!as_json)
      print(fmt::format("{:<8} {}{}", status, quote(property.name),
                        has_reason ? ": " + *property.skipped : ""));
  }
  json.end_array();
}

Outcome check(const CheckCommandOptions& options, Games games) {
  for (const std::optional<Path>& output : {options.output, options.junit, options.gtest}) {
    if (options.scene && output) CAROM_TRY(check_distinct(*options.scene, *output));
  }
  CAROM_TRY(check_threads(options.search.threads));
  const Result<CheckReport> report = search(options, games);
  CAROM_TRY(report);
  const std::string subject = options.scene ? options.scene->stem().string() : options.game;
  JsonWriter json;
  report_properties(*report, options.json, json);
  if (report->failure) {
    const CheckFailure& failure = *report->failure;
    const std::string found = fmt::format("With seed {0}, {1}\nTo see it again: --seed {0} --runs 1",
                                          failure.seed, failure.violation.text());
    options.json ? note(found) : print(found);
    const Path output = options.output.value_or(free_name(subject, failure.seed));
    const Result<Shrunk> shrunk =
        shrink_and_save(Replay::from_bytes(failure.replay).value(), {.games = games}, output, options.gtest);
    CAROM_TRY(shrunk);
    write_violation(json.field("seed", failure.seed), failure.violation);
    write_shrunk(json.field("replay", output.string()).key("shrunk").begin_object(), *shrunk, output);
    print(options.json ? json.end_object().end_object().take() : shrunk_text(*shrunk, output));
  } else {
    print(options.json
              ? json.end_object().take()
              : fmt::format("No failure in {} from seed {}, {} in all.", count_of(report->runs, "run"),
                            options.search.seed, count_of(report->ticks, "tick")));
  }
  if (options.junit) CAROM_TRY(write_file(*options.junit, to_junit(*report, subject)));
  return report->failure ? Exit::failed : Exit::ok;
}

Outcome shrink_file(const ShrinkCommandOptions& options) {
  if (options.gtest) CAROM_TRY(check_distinct(options.replay, *options.gtest));
  const Result<Replay> replay = open_replay(options.replay);
  CAROM_TRY(replay);
  if (replay->problem()) return report_fault(options.replay, *replay->problem());
  CAROM_TRY(check_usable(options.replay, *replay, options.games.options()));
  const ShrinkOptions settings{.judge = options.command.empty() ? Judge{} : command_judge(options.command),
                               .games = options.games.options().games};
  const Result<Shrunk> shrunk =
      shrink_and_save(*replay, settings, options.output, options.gtest, options.command);
  CAROM_TRY(shrunk);
  JsonWriter json;
  write_shrunk(json.begin_object(), *shrunk, options.output);
  print(options.json ? json.end_object().take() : shrunk_text(*shrunk, options.output));
  return Exit::ok;
}

}  // namespace

void add_check(Program& program, Games games) {
  Command& command = program.add("check", "Search seeded random play for a violated property",
                                 "check scenes/pool.json --runs 500 --junit report.xml");
  auto& options = command.make<CheckCommandOptions>();
  command.option("scene", options.scene, "The scene file");
  command.option("--seed", options.search.seed, "The seed of the first run; each further run takes the next");
  command.option("--runs", options.runs, "How many runs: 100 by default, fewer above 50 disks");
  command.option("--max-ticks", options.search.max_ticks, "The length of each run");
  command.option("--game", options.game, "Let this game's scripted players play, instead of random shots");
  command.option("--players", options.seats, "Seats in the game");
  command.option("--threads", options.search.threads, "Runs to play at once; the result is the same");
  command.option("-o,--output", options.output,
                 "Where a failure's shrunk replay goes; SCENE-seedN.carom by default");
  command.option("--junit", options.junit, "Write a JUnit XML report to this file");
  command.option("--gtest", options.gtest, "Write a failure as a GoogleTest case to this file");
  command.json_flag(options.json);
  command.on_run([&options, games] { return check(options, games); });
}

void add_shrink(Program& program, Games games) {
  Command& command = program.add("shrink", "Find the smallest replay with the same failure",
                                 "shrink bug.carom -o small.carom --gtest bug_test.cpp");
  auto& options = command.make<ShrinkCommandOptions>();
  command.option("replay", options.replay, "A replay that violates a property, or that --command judges")
      .required();
  command.option("-o,--output", options.output, "The replay to write").required();
  command.option("--command", options.command,
                 "Keep this shell command's exit code; {} is the replay to judge");
  command.option("--gtest", options.gtest, "Also write the result as a GoogleTest case to this file");
  options.games.add_to(command, games);
  command.json_flag(options.json);
  command.on_run([&] { return shrink_file(options); });
}

}  // namespace carom::cli
