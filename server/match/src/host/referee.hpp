// Stands in for the game in a relayed match: the state that most players hold is the right one.
#pragma once

#include "host/roster.hpp"
#include "wire/states.hpp"

namespace carom::netcode {

class Referee {
 public:
  // The last verdict.
  [[nodiscard]] const std::optional<Vote>& agreed() const { return agreed_; }
  // Whether this is the state that the last verdict describes.
  [[nodiscard]] bool vouches_for(const SavedState& state, std::uint32_t disks_max) const;

  // The vote is on a tick after the last verdict's.
  void count(Time now, Seat seat, Vote vote);
  // Gives a verdict once all connected players have voted or, after a second, half of them agree. Of equal
  // camps, that with the lowest seat wins. Returns a seat that voted for it, a different one each time.
  std::optional<Seat> decide(Time now, const Roster& roster);
  [[nodiscard]] std::optional<Time> next_deadline() const { return patience_ends_; }

 private:
  std::vector<std::pair<Seat, Vote>> ballot_;  // By seat, all on one tick.
  std::optional<Time> patience_ends_;
  std::optional<Vote> agreed_;
  std::size_t verdicts_ = 0;
};

}  // namespace carom::netcode
