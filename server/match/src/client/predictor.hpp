// Runs ahead of the confirmed state on a guess: this player's pending inputs, and no change from the others.
// It is a second simulation, so nothing that is hashed or sent has ever been touched by a guess.
#pragma once

#include "client/own_inputs.hpp"
#include "client/presenter.hpp"

namespace carom::netcode {

class Predictor {
 public:
  Predictor(Simulation simulation, Seat seat) : simulation_(std::move(simulation)), seat_(seat) {}

  // Null unless it is ahead of the confirmed state.
  [[nodiscard]] const Simulation* ahead() const { return guesses_.empty() ? nullptr : &simulation_; }
  [[nodiscard]] std::uint64_t rollbacks() const { return rollbacks_; }
  [[nodiscard]] std::uint64_t rolled_back_ticks() const { return rolled_back_ticks_; }

  // Takes the changes of the tick that was just confirmed, and the seats after them.
  void check(std::span<const Change> changes, const SeatTable& confirmed);
  // The confirmed state has been replaced.
  void invalidate() { valid_ = false; }
  // Rolls back if a guess was wrong, and steps to `tick`. `presenter` may be null.
  void run_to(std::uint64_t tick, const Simulation& confirmed, const SeatTable& confirmed_seats,
              const OwnInputs& inputs, Presenter* presenter);

 private:
  Simulation simulation_;
  Seat seat_;
  SeatTable seats_;
  std::vector<SeatInput> guesses_;  // This seat's, for each tick from the confirmed one on.
  std::vector<Change> changes_;
  bool valid_ = false;
  std::uint64_t rollbacks_ = 0;
  std::uint64_t rolled_back_ticks_ = 0;
};

}  // namespace carom::netcode
