#include <fmt/core.h>

#include "carom/check.hpp"
#include "carom/scene_run.hpp"
#include "shared.hpp"

namespace carom::cli {
namespace {

struct RunOptions {
  std::filesystem::path scene;
  std::optional<std::uint64_t> ticks;
  bool until_rest = false;
  std::optional<std::uint64_t> max_ticks;
  unsigned threads = 1;
  std::optional<std::filesystem::path> record;
  std::optional<Fixed> last;
  bool check = false;
  bool json = false;

  [[nodiscard]] std::uint64_t last_tick() const { return ticks.value_or(max_ticks.value_or(100'000)); }

  Result<> validate() const {
    if (ticks.has_value() == until_rest) return Error{"give either --ticks N or --until-rest"};
    CAROM_TRY(check_threads(threads));
    if (max_ticks && !until_rest) return Error{"goes with --until-rest", "--max-ticks"};
    if (last && (!record || last->raw <= 0))
      return Error{"must be above 0, and goes with --record", "--last"};
    return record ? check_distinct(scene, *record) : Result<>{};
  }
};

class Runner {
 public:
  Runner(const RunOptions& options, SceneRun run) : options_(options), run_(std::move(run)) {}

  Outcome run() {
    CAROM_TRY(prepare());
    const auto start = Clock::now();
    const Result<> stepped = step_all();
    const std::chrono::duration<double> elapsed = Clock::now() - start;
    if (!stepped) return stepped.error();
    const std::string result = violation_ ? violation_->text() : "";
    if (flight_) {
      CAROM_TRY(flight_->write(flight_file_->sink(), result));
      CAROM_TRY(flight_file_->commit());
    }
    if (run_.recording()) CAROM_TRY(run_.finish_recording(result));

    if (options_.json) {
      JsonWriter json;
      write_state(json.begin_object(), run_.world(), run_.names());
      print(json.field("step_seconds", elapsed.count()).end_object());
    } else {
      print_state(run_.world(), run_.names());
    }
    if (violation_) return note(result), Exit::failed;
    if (!options_.until_rest || run_.at_rest()) return Exit::ok;
    note(
        fmt::format("still moving after {}; --max-ticks allows more", count_of(run_.world().tick(), "tick")));
    return Exit::failed;
  }

 private:
  using Clock = std::chrono::steady_clock;

  Result<> prepare() {
    run_.set_execution({.threads = options_.threads});
    if (options_.check) monitor_.emplace(run_.world(), run_.check(), run_.names());
    if (!options_.record) return {};
    if (!options_.last) return run_.record(*options_.record);
    Result<OutputFile> file = OutputFile::create(*options_.record);
    CAROM_TRY(file);
    flight_file_ = std::move(*file);
    flight_.emplace(ReplayHeader{.names = run_.names(), .check = run_.check()}, *options_.last, run_.world());
    return {};
  }

  Result<> step_all() {
    const World& world = run_.world();
    Progress progress{"tick", options_.ticks.value_or(0)};
    // Small worlds step in less time than it takes to read the clock a few times.
    const std::uint64_t ticks_per_look = world.disk_count() < 1'000 ? 64 : 1;
    auto next_flush = Clock::now() + std::chrono::seconds{1};
    while (world.tick() < options_.last_tick() && !violation_ && !(options_.until_rest && run_.at_rest())) {
      CAROM_TRY(run_.step());
      if (flight_) flight_->add_tick(run_.commands(), world);
      if (monitor_) violation_ = monitor_->after_step(world, run_.commands());
      if (world.tick() % ticks_per_look != 0) continue;
      progress.update(world.tick());
      if (Clock::now() < next_flush) continue;
      CAROM_TRY(run_.flush_recording());  // So a killed run loses about a second at most.
      next_flush = Clock::now() + std::chrono::seconds{1};
    }
    return {};
  }

  const RunOptions& options_;
  SceneRun run_;
  std::optional<Monitor> monitor_;
  std::optional<Violation> violation_;
  std::optional<FlightRecorder> flight_;
  std::optional<OutputFile> flight_file_;
};

Outcome run_scene(const RunOptions& options) {
  CAROM_TRY(options.validate());
  Result<Scene> scene = load_scene(options.scene);
  CAROM_TRY(scene);
  Result<SceneRun> run = SceneRun::create(std::move(*scene));
  if (!run) return run.error().within(options.scene.string());
  const Outcome outcome = Runner{options, std::move(*run)}.run();
  return outcome || !outcome.error().place.empty() ? outcome : outcome.error().within(options.scene.string());
}

}  // namespace

void add_run(Program& program) {
  Command& command = program.add("run", "Simulate a scene and print its final state",
                                 "run scenes/pinball.json --until-rest --record game.carom");
  auto& options = command.make<RunOptions>();
  command.option("scene", options.scene, "The scene file").required();
  command.option("--ticks", options.ticks, "Step this many ticks; 0 prints the start");
  command.option("--until-rest", options.until_rest, "Step until nothing moves and no command is left");
  command.option("--max-ticks", options.max_ticks, "Where --until-rest gives up, with exit code 1 (100000)");
  command.option("--threads", options.threads, "Threads to use; the result is the same");
  command.option("--record", options.record, "Write a replay to this file");
  command.option("--last", options.last, "Record only the last seconds of the run").shown_as("SECONDS");
  command.option("--check", options.check, "Watch the properties, and stop with exit code 1 at a violation");
  command.json_flag(options.json);
  command.on_run([&] { return run_scene(options); });
}

}  // namespace carom::cli
