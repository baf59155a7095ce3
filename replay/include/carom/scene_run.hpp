// A world that plays its scene's commands as their ticks come, and can record itself.
#pragma once

#include <memory>
#include <optional>
#include <utility>

#include "carom/replay_writer.hpp"

namespace carom {

class SceneRun {
 public:
  static Result<SceneRun> create(Scene scene);
  // The scene supplies the names and the commands; its own world is not used.
  explicit SceneRun(World world, Scene scene = {})
      : SceneRun(std::move(world), std::make_shared<const Scene>(std::move(scene))) {}

  [[nodiscard]] const World& world() const { return world_; }
  [[nodiscard]] const DiskNames& names() const { return scene_->names; }
  [[nodiscard]] const CheckDef& check() const { return scene_->check; }
  // Whether the world is still, and the scene has no command left that could move it.
  [[nodiscard]] bool at_rest() const { return !has_commands_left() && world_.at_rest(); }
  // The same run, which is not being recorded.
  [[nodiscard]] SceneRun copy() const { return {world_, scene_}; }

  void set_execution(const Execution& execution) { world_.set_execution(execution); }

  // A command besides the scene's. It acts at once, and is recorded with the next step.
  Result<> apply(const Command& command);
  // Always steps. An error is a command of the scene's that was refused, or a recording that failed.
  Result<> step();
  // What the last step applied.
  [[nodiscard]] std::span<const Command> commands() const { return applied_; }

  // Both are refused while recording, since a replay cannot jump.
  Result<> restore(std::span<const std::byte> snapshot);
  Result<> assign(const SceneRun& other);

  // Records from the present state on.
  Result<> record(Sink sink, const Metadata& metadata = {});
  // Until finish_recording(), a file of that name that exists is left alone: see OutputFile.
  Result<> record(const std::filesystem::path& path, const Metadata& metadata = {});
  [[nodiscard]] bool recording() const { return writer_.has_value(); }
  Result<> flush_recording() { return writer_ ? writer_->flush() : Result<>{}; }
  // The replay ends with the last step: commands applied since are not in it.
  Result<> finish_recording(std::string_view result = {});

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
  std::vector<Command> pending_;  // Since the last step.
  std::vector<Command> applied_;
};

}  // namespace carom
