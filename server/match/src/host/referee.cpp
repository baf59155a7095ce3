#include "host/referee.hpp"

namespace carom::netcode {

bool Referee::vouches_for(const SavedState& state, std::uint32_t disks_max) const {
  if (!agreed_ || state.tick != agreed_->tick || hash_game_state(state.game) != agreed_->game_hash)
    return false;
  const auto world = World::from_snapshot(state.world);
  return world && world->tick() == state.tick && world->disk_count() <= disks_max &&
         world->hash() == agreed_->world_hash;
}

void Referee::count(Time now, Seat seat, Vote vote) {
  if (!ballot_.empty() && vote.tick < ballot_.front().second.tick) return;
  if (ballot_.empty() || vote.tick > ballot_.front().second.tick) {
    ballot_.clear();
    patience_ends_ = now + std::chrono::seconds{1};
  }
  const auto place = std::ranges::lower_bound(ballot_, seat, {}, &std::pair<Seat, Vote>::first);
  if (place == ballot_.end() || place->first != seat) ballot_.emplace(place, seat, std::move(vote));
}

std::optional<Seat> Referee::decide(Time now, const Roster& roster) {
  if (ballot_.empty()) return std::nullopt;
  if (patience_ends_ && now >= *patience_ends_) patience_ends_.reset();
  const auto voted = std::ranges::count_if(
      ballot_, [&](const auto& entry) { return roster.places()[entry.first].peer.has_value(); });
  const bool complete = voted == roster.connected();
  if (!complete && patience_ends_) return std::nullopt;

  std::vector<Seat> winners;
  const Vote* winning = nullptr;
  for (const auto& candidate : ballot_) {
    std::vector<Seat> camp;
    for (const auto& [seat, vote] : ballot_) {
      if (vote == candidate.second) camp.push_back(seat);
    }
    if (camp.size() <= winners.size()) continue;
    winners = std::move(camp);
    winning = &candidate.second;
  }
  if (winning == nullptr || (!complete && 2 * winners.size() < roster.connected())) return std::nullopt;
  agreed_ = *winning;
  ballot_.clear();
  patience_ends_.reset();
  return winners[verdicts_++ % winners.size()];
}

}  // namespace carom::netcode
