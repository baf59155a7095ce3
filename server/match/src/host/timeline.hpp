// The recent past of a match: a few checkpoints, and every tick since the oldest.
#pragma once

#include "wire/states.hpp"

namespace carom::netcode {

class Timeline {
 public:
  Timeline(Checkpoint first, std::uint32_t tick_rate, std::uint32_t spectator_delay_ticks);

  [[nodiscard]] std::uint64_t tick() const { return ticks_.end(); }
  [[nodiscard]] const TickLog& ticks() const { return ticks_; }
  [[nodiscard]] const SeatTable& seats() const { return seats_; }
  [[nodiscard]] const Checkpoint& newest() const { return checkpoints_.back(); }
  // The last one that is not after `tick`, or null.
  [[nodiscard]] const Checkpoint* checkpoint_before(std::uint64_t tick) const;
  // How far a peer may fall behind and still catch up tick by tick.
  [[nodiscard]] std::uint64_t window_ticks() const { return window_ticks_; }

  // A tick takes two calls, since the game runs on its inputs in between.
  std::span<const SeatInput> begin_tick(std::span<const Change> changes);
  void end_tick(std::span<const Change> changes, std::uint32_t check) { ticks_.append(changes, check); }
  // Takes logged ticks, which must leave no gap.
  void append(protocol::Ticks::Reader ticks);

  // The state is of a tick after newest()'s, and not after tick().
  void add_checkpoint(SavedState state);
  // Steps a simulation that stands at a checkpoint on to `tick`. False if it strays from the stored checks.
  bool replay(Simulation& simulation, std::uint64_t tick) const;

 private:
  void prune();

  TickLog ticks_;
  SeatTable seats_;
  std::vector<Checkpoint> checkpoints_;
  std::uint64_t window_ticks_;
  std::uint64_t delay_ticks_;
};

}  // namespace carom::netcode
