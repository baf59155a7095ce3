#include "host/timeline.hpp"

namespace carom::netcode {

Timeline::Timeline(Checkpoint first, std::uint32_t tick_rate, std::uint32_t spectator_delay_ticks)
    : ticks_(static_cast<Seat>(first.seats.inputs.size()), first.state.tick),
      seats_(first.seats),
      window_ticks_(2 * checkpoint_interval(tick_rate)),
      delay_ticks_(spectator_delay_ticks) {
  checkpoints_.push_back(std::move(first));
}

const Checkpoint* Timeline::checkpoint_before(std::uint64_t tick) const {
  const Checkpoint* found = nullptr;
  for (const Checkpoint& checkpoint : checkpoints_) {
    if (checkpoint.state.tick <= tick) found = &checkpoint;
  }
  return found;
}

std::span<const SeatInput> Timeline::begin_tick(std::span<const Change> changes) {
  seats_.advance(changes);
  return seats_.inputs;
}

void Timeline::append(protocol::Ticks::Reader ticks) {
  const std::uint64_t from = tick();
  expect(ticks.getFirst() == from, "a tick is missing or repeated");
  ticks_.append(ticks);
  for (std::uint64_t next = from; next < tick(); ++next) seats_.advance(ticks_.changes(next));
}

void Timeline::add_checkpoint(SavedState state) {
  SeatTable seats = newest().seats;
  for (std::uint64_t next = newest().state.tick; next < state.tick; ++next)
    seats.advance(ticks_.changes(next));
  checkpoints_.push_back({std::move(state), std::move(seats)});
  prune();
}

bool Timeline::replay(Simulation& simulation, std::uint64_t tick) const {
  SeatTable seats = checkpoint_before(simulation.tick())->seats;
  for (std::uint64_t next = simulation.tick(); next < tick; ++next) {
    seats.advance(ticks_.changes(next));
    simulation.step(seats.inputs);
    if (check_of(simulation.world().hash(), simulation.game_hash()) != ticks_.check(next)) return false;
  }
  return true;
}

void Timeline::prune() {
  const auto age = [&](std::size_t index) { return tick() - checkpoints_[index].state.tick; };
  while (checkpoints_.size() > 1 && age(1) >= window_ticks_ + delay_ticks_) {
    checkpoints_.erase(checkpoints_.begin());
  }
  ticks_.forget_before(checkpoints_.front().state.tick);

  // Those that only delayed spectators still need are thinned, so that a long delay keeps few.
  for (std::size_t index = 1; index + 1 < checkpoints_.size() && age(index + 1) >= window_ticks_;) {
    if (age(index - 1) - age(index) < delay_ticks_ / 8) {
      checkpoints_.erase(checkpoints_.begin() + static_cast<std::ptrdiff_t>(index));
    } else {
      ++index;
    }
  }
}

}  // namespace carom::netcode
