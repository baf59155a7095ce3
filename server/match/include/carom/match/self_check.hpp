// Finds state that a game forgot to save, on one machine and before it becomes a desync.
#pragma once

#include "carom/game.hpp"

namespace carom {

// Runs each tick three times: straight on, on a new game loaded from the saved state, and on one rolled
// back from a wrong guess.
class SelfCheck {
 public:
  static Result<SelfCheck> create(GameType type, GameSetup setup);

  // The error names the tick, and the first field or disk on which the runs differ.
  Result<> step(std::span<const SeatInput> inputs);
  [[nodiscard]] const Simulation& simulation() const { return straight_; }

 private:
  SelfCheck(GameType type, GameSetup setup, Simulation straight, Simulation rolled_back);

  GameType type_;
  GameSetup setup_;
  World first_world_;
  Simulation straight_;
  Simulation rolled_back_;
  Random guesses_;
};

// A setup for a type, with its id, build and scene.
GameSetup setup_for(const GameType& type, Seat seats, std::uint64_t seed = 0);

// Checks a match of Game::play() against itself, until it has a result or for that many ticks.
Result<> self_check(const GameType& type, const GameSetup& setup, std::uint64_t ticks);

}  // namespace carom
