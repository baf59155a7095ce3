#include <fmt/core.h>

#include "carom/scene_run.hpp"
#include "shared.hpp"

namespace carom::cli {
namespace {

struct RunOptions {
  std::filesystem::path scene;
  std::optional<std::uint64_t> ticks;
  bool until_rest = false;
  std::uint64_t max_ticks = 100'000;
  unsigned threads = 1;
  std::optional<std::filesystem::path> record;
  bool json = false;
};

Outcome run_scene(const RunOptions& options) {
  if (options.ticks.has_value() == options.until_rest) return Error{"give either --ticks N or --until-rest"};
  Result<Scene> scene = load_scene(options.scene);
  CAROM_TRY(scene);
  Result<SceneRun> run = SceneRun::create(std::move(*scene));
  CAROM_TRY(run);
  run->set_execution({.threads = options.threads});
  if (options.record) CAROM_TRY(run->record(*options.record));
  const auto start = std::chrono::steady_clock::now();
  while (run->world().tick() < options.ticks.value_or(options.max_ticks) &&
         !(options.until_rest && run->at_rest())) {
    CAROM_TRY(run->step());
  }
  const std::chrono::duration<double> seconds = std::chrono::steady_clock::now() - start;
  if (run->recording()) CAROM_TRY(run->finish_recording());
  JsonWriter json;
  write_state(json.begin_object(), run->world(), run->names());
  print(json.field("step_seconds", seconds.count()).end_object());
  return options.until_rest && !run->at_rest() ? Exit::failed : Exit::ok;
}

}  // namespace

void add_run(Program& program) {
  Command& command = program.add("run", "Simulate a scene and print its final state",
                                 "run scenes/pool.json --until-rest --record break.carom");
  auto& options = command.make<RunOptions>();
  command.option("scene", options.scene, "The scene file").required();
  command.option("--ticks", options.ticks, "Step this many ticks; 0 prints the start");
  command.option("--until-rest", options.until_rest, "Step until nothing moves and no command is left");
  command.option("--max-ticks", options.max_ticks, "Where --until-rest gives up, with exit code 1");
  command.option("--threads", options.threads, "Threads to use; the result is the same");
  command.option("--record", options.record, "Write a replay to this file");
  command.json_flag(options.json);
  command.on_run([&] { return run_scene(options); });
}

}  // namespace carom::cli
