// Playing a replay: simulating it again, from any tick.
#pragma once

#include "carom/replay.hpp"

namespace carom {

struct PlayOptions {
  // A replay of one of these games is driven from its inputs, by the game. Any other is driven from its
  // commands, which needs no game code. They must outlive the Player.
  std::span<const GameType> games;
  Execution execution;
  // Whether a state that differs from the stored hash is an error.
  bool check_hashes = true;
};

class Player {
 public:
  // Starts at `tick`, or at the first. Refuses a replay of another build of one of the games.
  static Result<Player> create(Replay replay, const PlayOptions& options = {},
                               std::optional<std::uint64_t> tick = {});

  // From the nearest keyframe, or from here if that is nearer.
  Result<> seek(std::uint64_t target);
  // An error is damage, a refused command or a wrong hash. After one, only seek() is of use.
  Result<> step();
  // For now: a growing replay may bring more.
  [[nodiscard]] bool at_end() const { return ticks_.at_end(); }

  [[nodiscard]] const Replay& replay() const { return replay_; }
  [[nodiscard]] std::uint64_t tick() const { return world().tick(); }
  [[nodiscard]] const World& world() const { return simulation_ ? simulation_->world() : world_; }
  // Null unless a game drives it.
  [[nodiscard]] const Simulation* simulation() const { return simulation_ ? &*simulation_ : nullptr; }
  [[nodiscard]] std::span<const std::byte> game_state() const;  // Empty unless a game drives it.

  // What is stored of the last step().
  [[nodiscard]] const TickRecord& record() const { return ticks_.record(); }
  // What the last step() applied: the stored commands, or the game's.
  [[nodiscard]] std::span<const Command> commands() const;
  // Whether the state after the last step() has the stored hashes.
  [[nodiscard]] Result<> check_hashes() const;
  // Whether a keyframe of the present tick holds the present state.
  [[nodiscard]] Result<> check_keyframe(KeyframePlace place) const;

 private:
  Player(Replay replay, const PlayOptions& options);
  Result<> start_game(const GameType& type);
  Result<> load(KeyframePlace place);

  Replay replay_;
  PlayOptions options_;
  TickReader ticks_;
  World world_;
  std::optional<Simulation> simulation_;
  Bytes first_game_state_;
  bool in_step_ = false;  // Whether the state is that of the reader's place.
};

// The game that drives this replay, or null if it is to be driven from its commands.
Result<const GameType*> game_for(const ReplayHeader& header, std::span<const GameType> games);

// A keyframe's world, under the rules that the replay names.
Result<World> restore_world(const Keyframe& keyframe);

// A game at tick 0 of its setup's scene.
Result<Simulation> start_simulation(const GameType& type, const GameSetup& setup);

}  // namespace carom
