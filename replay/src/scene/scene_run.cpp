#include "carom/scene_run.hpp"

#include <fmt/core.h>

#include "carom/json.hpp"

namespace carom {

Result<SceneRun> SceneRun::create(Scene scene) {
  if (!std::ranges::is_sorted(scene.commands, {}, &TimedCommand::tick)) {
    return Error{"must be in order of tick", "commands"};
  }
  Result<World> world = World::create(std::exchange(scene.world, {}));
  CAROM_TRY(world);
  return SceneRun{std::move(world).value(), std::move(scene)};
}

Result<> SceneRun::apply(const Command& command) {
  CAROM_TRY(world_.apply(command));
  pending_.push_back(command);
  return {};
}

Result<> SceneRun::step() {
  Result<> outcome;
  for (const TimedCommand& timed : commands_at(*scene_, world_.tick())) {
    const Result<> applied = apply(timed.command);
    if (applied || !outcome) continue;
    JsonWriter json;
    write_command(json.begin_object().field("tick", timed.tick), timed.command, names());
    outcome =
        Error{fmt::format("the command {} is refused: {}", json.end_object().text(), applied.error().text())};
  }
  applied_.swap(pending_);
  pending_.clear();
  world_.step();
  if (writer_) CAROM_TRY(writer_->add_tick(applied_, world_));
  return outcome;
}

Result<> SceneRun::restore(std::span<const std::byte> snapshot) {
  CAROM_TRY(refuse_while_recording());
  return world_.restore(snapshot);
}

Result<> SceneRun::assign(const SceneRun& other) {
  CAROM_TRY(refuse_while_recording());
  world_ = other.world_;
  scene_ = other.scene_;
  return {};
}

Result<> SceneRun::record(Sink sink, const Metadata& metadata) {
  CAROM_TRY(refuse_while_recording());
  const ReplayHeader header{.names = names(), .check = check(), .metadata = metadata};
  Result<ReplayWriter> writer = ReplayWriter::create(std::move(sink), header, Keyframe::of(world_));
  CAROM_TRY(writer);
  writer_ = std::move(writer).value();
  pending_.clear();  // The first state holds their effect.
  return {};
}

Result<> SceneRun::record(const std::filesystem::path& path, const Metadata& metadata) {
  CAROM_TRY(refuse_while_recording());
  Result<OutputFile> file = OutputFile::create(path, OutputFile::Unfinished::keep);
  CAROM_TRY(file);
  CAROM_TRY(record(file->sink(), metadata));
  file_ = std::move(file).value();
  return {};
}

Result<> SceneRun::finish_recording(std::string_view result) {
  if (!writer_) return Error{"the world is not being recorded"};
  std::optional<OutputFile> file = std::exchange(file_, {});
  CAROM_TRY(std::exchange(writer_, {})->finish(result));
  return file ? file->commit() : Result<>{};
}

}  // namespace carom
