// A world that plays its scene's commands as their ticks come, and can record itself.
#pragma once

#include <memory>
#include <optional>
#include <utility>

#include "carom/replay_writer.hpp"

namespace carom {

class SceneRun {
 public:
  static Result<SceneRun> create(Scene scene) {
    Result<World> world = World::create(std::exchange(scene.world, {}));
    CAROM_TRY(world);
    return SceneRun{std::move(world).value(), std::move(scene)};
  }
  // The scene supplies the names and the commands; its own world is not used.
  explicit SceneRun(World world, Scene scene = {})
      : SceneRun(std::move(world), std::make_shared<const Scene>(std::move(scene))) {}

  [[nodiscard]] const World& world() const { return world_; }
  [[nodiscard]] const DiskNames& names() const { return scene_->names; }
  // Whether the world is still, and the scene has no command left that could move it.
  [[nodiscard]] bool at_rest() const { return !has_commands_left() && world_.at_rest(); }
  // The same run, which is not being recorded.
  [[nodiscard]] SceneRun copy() const { return {world_, scene_}; }

  void set_execution(const Execution& execution) { world_.set_execution(execution); }

  Result<> apply(const Command& command) {
    CAROM_TRY(world_.apply(command));
    if (writer_) applied_.push_back(command);
    return {};
  }

  // Always steps. An error is a command of the scene's that was refused, or a recording that failed.
  Result<> step() {
    Result<> outcome;
    if (has_commands_left()) {
      for (const TimedCommand& timed : commands_at(*scene_, world_.tick())) {
        const Result<> applied = apply(timed.command);
        if (outcome && !applied)
          outcome = Error{applied.error().text(), "tick " + std::to_string(timed.tick)};
      }
    }
    world_.step();
    if (!writer_) return outcome;
    const Result<> recorded = writer_->add_tick(applied_, world_);
    applied_.clear();
    return recorded ? outcome : recorded;
  }

  // Both are refused while recording, since a replay cannot jump.
  Result<> restore(std::span<const std::byte> snapshot) {
    CAROM_TRY(refuse_while_recording());
    return world_.restore(snapshot);
  }
  Result<> assign(const SceneRun& other) {
    CAROM_TRY(refuse_while_recording());
    world_ = other.world_;
    scene_ = other.scene_;
    return {};
  }

  // Records from the present state on.
  Result<> record(Sink sink) {
    CAROM_TRY(refuse_while_recording());
    Result<ReplayWriter> writer = ReplayWriter::create(
        std::move(sink), {.names = names(), .check = scene_->check}, Keyframe::of(world_));
    CAROM_TRY(writer);
    writer_ = std::move(writer).value();
    return {};
  }
  // The file appears whole at finish_recording(). Until then it is a partial file, which `recover` can read.
  Result<> record(const std::filesystem::path& path) {
    CAROM_TRY(refuse_while_recording());
    Result<OutputFile> file = OutputFile::create(path, OutputFile::Unfinished::keep);
    CAROM_TRY(file);
    CAROM_TRY(record(file->sink()));
    file_ = std::move(file).value();
    return {};
  }
  [[nodiscard]] bool recording() const { return writer_.has_value(); }
  Result<> flush_recording() { return writer_ ? writer_->flush() : Result<>{}; }
  // The replay ends with the last step: commands applied since are not in it.
  Result<> finish_recording() {
    if (!writer_) return Error{"the world is not being recorded"};
    std::optional<OutputFile> file = std::exchange(file_, {});
    applied_.clear();
    CAROM_TRY(std::exchange(writer_, {})->finish());
    return file ? file->commit() : Result<>{};
  }

 private:
  SceneRun(World world, std::shared_ptr<const Scene> scene)
      : world_(std::move(world)), scene_(std::move(scene)) {}

  [[nodiscard]] bool has_commands_left() const {
    return !scene_->commands.empty() && scene_->commands.back().tick >= world_.tick();
  }
  [[nodiscard]] Result<> refuse_while_recording() const {
    return writer_ ? Error{"the world is being recorded; finish that first"} : Result<>{};
  }

  World world_;
  std::shared_ptr<const Scene> scene_;
  std::optional<OutputFile> file_;
  std::optional<ReplayWriter> writer_;
  std::vector<Command> applied_;  // Since the last step, while recording.
};

}  // namespace carom
