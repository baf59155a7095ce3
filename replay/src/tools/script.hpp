// A run that can be edited and played again: what rerun, check and shrink work on.
#pragma once

#include "carom/player.hpp"
#include "carom/replay_writer.hpp"

namespace carom {

// A world, alone or driven by a game, that can record itself.
class Stepper {
 public:
  explicit Stepper(World world) : world_(std::move(world)) {}
  explicit Stepper(Simulation simulation) : simulation_(std::move(simulation)) {}

  Result<> record(const Sink& sink, const ReplayHeader& header);
  // A game takes the inputs. A world alone takes the commands, and leaves out those that it refuses.
  Result<> step(std::span<const SeatInput> inputs, std::span<const Command> wanted);
  // The game's own result, if it has one, takes the place of this one.
  Result<> finish(std::string_view result);

  [[nodiscard]] const World& world() const { return simulation_ ? simulation_->world() : world_; }
  [[nodiscard]] const Game* game() const { return simulation_ ? &simulation_->game() : nullptr; }
  [[nodiscard]] std::span<const std::byte> game_state() const;
  // What the last step applied.
  [[nodiscard]] std::span<const Command> commands() const {
    return simulation_ ? simulation_->commands() : applied_;
  }

 private:
  World world_;
  std::optional<Simulation> simulation_;
  std::vector<Command> applied_;
  std::optional<ReplayWriter> writer_;
};

// From `tick` on the seat has this input. Its action lasts for that tick alone.
struct TimedInput {
  std::uint64_t tick = 0;
  Seat seat = 0;
  SeatInput input;
};

struct Script {
  ReplayHeader header;
  const GameType* game = nullptr;
  World start;
  Bytes game_state;
  std::vector<TimedCommand> commands;  // Without a game. By tick, as are the inputs.
  std::vector<TimedInput> inputs;      // With one.
  std::uint64_t end_tick = 0;
};

// Plays a script, which may grow meanwhile.
class ScriptRun {
 public:
  static Result<ScriptRun> create(const Script& script);

  [[nodiscard]] bool at_end() const { return stepper.world().tick() >= script_->end_tick; }
  Result<> step();
  // Of the last step.
  [[nodiscard]] std::span<const SeatInput> inputs() const { return inputs_; }

  Stepper stepper;

 private:
  ScriptRun(const Script& script, Stepper start);

  const Script* script_;
  std::size_t next_ = 0;  // In the commands or the inputs.
  std::vector<SeatInput> inputs_;
  std::vector<Command> commands_;
};

// What remains of a replay from the player's tick on. Without a game, the script takes its commands.
Result<Script> script_of(const Player& player, const GameType* game);
Result<Script> script_of(const Replay& replay, std::span<const GameType> games);
Result<Script> script_of(Scene scene, std::uint64_t ticks);
// Disks and links are renumbered, and what refers to one that is gone is left out. Ticks count from 0.
Scene scene_of(const Script& script);

Result<Bytes> record(const Script& script, std::string_view result = {});

// The header for a new replay of the same run, with or without the game to drive it.
ReplayHeader header_for_copy(ReplayHeader header, bool with_game);

}  // namespace carom
